# An MPI with ULFM for the tests of repair in place, and the cost of protection.

ULFM_LAUNCHER := $(BUILD)/ulfm/launcher

.PHONY: ulfm bench-resilience

test tools validate: ulfm
ulfm: ## Install Open MPI 5 into the build, for the tests of repair in place
	@[ -x $(ULFM_LAUNCHER) ] \
	  || { [ "$(INSTALL_PACKAGES)" = yes ] && scripts/make_ulfm_launcher.sh $(BUILD)/ulfm; } \
	  || echo "Without Open MPI 5, the tests of repair in place are skipped."

bench: bench-resilience
bench-resilience: engine ulfm
	$(VENV)/bin/python tests/benchmarks/protection.py $(WEALD)
