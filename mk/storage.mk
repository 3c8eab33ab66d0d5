# The codecs, and the cost of writing.

.PHONY: bench-storage

bench: bench-storage
bench-storage: engine ## The part of bench that compresses and writes fields
	$(VENV)/bin/python tests/benchmarks/storage.py $(WEALD)
