# The speed and the memory of ADER-DG.

.PHONY: bench-waves

bench: bench-waves
bench-waves: engine ## The part of bench that times ADER-DG, threads and balancing
	$(VENV)/bin/python tests/benchmarks/waves.py $(WEALD)
	$(VENV)/bin/python tests/benchmarks/tasking.py $(WEALD)
