# The wheel, the shells whose completion is tested, and how soon the command answers.

SHELL_PACKAGES := fish zsh

.PHONY: wheel bench-start shell-packages

wheel: $(VENV)/.runtime node-packages ## Build a wheel for x86-64-v3 into dist/
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(VENV)/bin/python -m pip wheel --verbose --no-deps \
	  --disable-pip-version-check --wheel-dir dist .

test tools: shell-packages

bench: bench-start
bench-start: engine ## The part of bench that times --help, check and a new plugin's build
	$(VENV)/bin/python tests/benchmarks/start.py $(WEALD)

shell-packages:
	@$(INSTALL) $(SHELL_PACKAGES)
