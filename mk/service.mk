# The HTTP service: `make serve`, its tests, and its speed targets.

SERVE_FLAGS ?=
MONITORING_PACKAGES := prometheus

.PHONY: serve test-server bench-server monitoring-packages

serve: build ## Serve the dashboard over runs/, and print its link
	$(WEALD) serve $(SERVE_FLAGS)

test tools: monitoring-packages
test-server: engine $(VENV)/.test monitoring-packages slurm-packages
	$(PYTEST) tests/server

bench: bench-server
bench-server: engine
	$(VENV)/bin/python tests/benchmarks/serving.py $(WEALD)

monitoring-packages:
	@$(INSTALL) $(MONITORING_PACKAGES)
