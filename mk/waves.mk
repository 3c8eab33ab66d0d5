# The speed and the memory of ADER-DG.

.PHONY: bench-waves

bench: bench-waves
bench-waves: engine ## The part of bench that times euler and elastic
	$(VENV)/bin/python tests/benchmarks/waves.py $(WEALD)
