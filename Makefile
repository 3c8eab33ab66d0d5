# The front door to CMake, pytest and the linters. `make help` lists the targets.

BUILD ?= build
PRESET ?= release
JOBS ?= $(shell nproc)
PYTHON ?= python3
INSTALL_PACKAGES ?= yes

# Debian's Trilinos links against Scotch, but does not depend on its headers and libraries.
BUILD_PACKAGES := build-essential cmake ninja-build ccache python3-venv trilinos-all-dev \
  libp4est-dev libyaml-cpp-dev nlohmann-json3-dev libboost-dev libboost-program-options-dev \
  libboost-filesystem-dev libboost-test-dev libopenmpi-dev openmpi-bin libmuparser-dev \
  libxxhash-dev libisal-dev libeigen3-dev libhypre-dev libtbb-dev pkg-config libptscotch-dev \
  libscotch-dev libhdf5-openmpi-dev libzfp-dev libzstd-dev
LINT_PACKAGES := clang-19 clang-format-19 clang-tidy-19

VENV := $(BUILD)/venv
WEALD := $(BUILD)/bin/weald
# Only what weald depends on: CMake builds the engine, and a path file finds the command line.
PIP_INSTALL := $(VENV)/bin/python -m pip install --quiet --disable-pip-version-check \
  --config-settings=wheel.cmake=false --config-settings=wheel.exclude=weald
PYTEST := WEALD=$(WEALD) $(VENV)/bin/python -m pytest
INSTALL := $(if $(filter yes,$(INSTALL_PACKAGES)),scripts/install_packages.sh,:)

CXX_SOURCES = $(shell find engine plugins templates tests tools -type f -not -path 'tests/sdk/v*' \
  \( -name '*.[ch]' -o -name '*.[ch]pp' \))
REFERENCES := docs/plugins.md docs/keys.md docs/sdk-reference.md
PYTHON_SOURCES := service scripts tests
TYPED_SOURCES := service scripts $(wildcard tests/benchmarks/*.py)
CORES = $$($(VENV)/bin/python -c \
  'from weald.launch.cores import count_cores; print(count_cores().usable)')

# Ninja and clang-tidy run in parallel themselves, and two installers must not run at once.
.NOTPARALLEL:
.PHONY: help build engine run test tools validate bench bench-engine bench-meshes \
  bench-scaling bench-solvers lint lint-python lint-cpp format docs clean build-packages lint-packages

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: engine ## Build build/bin/weald and all that it serves, installing what is missing

engine: $(BUILD)/build.ninja
	cmake --build $(BUILD) --parallel $(JOBS)

run: engine ## Run the adaptive Taylor-Green vortex on all cores
	$(WEALD) run configs/taylor-green-adaptive.yaml -n $(CORES)

# A test spends part of its time waiting, so there is one more worker than cores.
test: build lint-packages $(VENV)/.test ## Run all but the slow tests
	ctest --test-dir $(BUILD) --output-on-failure
	$(PYTEST) -n $$(($(JOBS) + 1)) --dist worksteal -m 'not slow' \
	  tests/install tests/sdk tests/cluster tests/server tests/manual tests/service tests/cases

tools: lint-packages $(VENV)/.lint $(VENV)/.test ## Install all that lint and test need

validate: build $(VENV)/.test validate-flows ## Run the slow tests
	$(PYTEST) -m slow tests/install tests/sdk tests/service tests/cases

bench: bench-engine bench-meshes bench-scaling bench-solvers ## Measure speed and memory

bench-meshes: engine ## The part of bench that loads large mesh files
	$(VENV)/bin/python tests/benchmarks/meshes.py $(WEALD)

bench-scaling: engine ## The part of bench that checks the model, and predicts many ranks
	cmake --build $(BUILD) --target partitions
	$(VENV)/bin/python tests/benchmarks/scaling.py $(WEALD) $(BUILD)/tests/partitions

bench-solvers: engine ## The part of bench that compares the solvers
	$(VENV)/bin/python tests/benchmarks/solvers.py $(WEALD)

bench-engine: engine ## The part of bench that compares the engine with deal.II
	@$(INSTALL) libdeal.ii-dev
	cmake -S tests/benchmarks/dealii -B $(BUILD)/yardstick -G Ninja >/dev/null
	cmake --build $(BUILD)/yardstick
	$(VENV)/bin/python tests/benchmarks/speed.py $(WEALD) $(BUILD)/yardstick/dealii_poisson

lint: lint-python lint-cpp ## Check style, types, boundaries and the generated docs

lint-python: $(VENV)/.lint ## The part of lint that needs no build
	$(VENV)/bin/ruff check $(PYTHON_SOURCES)
	$(VENV)/bin/ruff format --check $(PYTHON_SOURCES)
	$(VENV)/bin/mypy $(TYPED_SOURCES)

lint-cpp: lint-packages engine ## The rest of lint
	@echo clang-format-19 --dry-run && clang-format-19 --dry-run --Werror $(CXX_SOURCES)
	$(VENV)/bin/python scripts/check_boundaries.py . $(BUILD)
	$(VENV)/bin/python scripts/reference.py --check $(WEALD) $(REFERENCES)
	cmake --preset lint -B $(BUILD)/lint >/dev/null
	run-clang-tidy-19 -p $(BUILD)/lint -j $(JOBS) -quiet -clang-tidy-binary clang-tidy-19 \
	  -config-file .clang-tidy

format: lint-packages $(VENV)/.lint ## Format all source
	@echo clang-format-19 -i && clang-format-19 -i $(CXX_SOURCES)
	$(VENV)/bin/ruff check --select I --fix $(PYTHON_SOURCES)
	$(VENV)/bin/ruff format $(PYTHON_SOURCES)

docs: engine ## Write the reference pages from the declarations
	$(VENV)/bin/python scripts/reference.py $(WEALD) $(REFERENCES)

clean: ## Remove the build and its Python environment; runs/ stays
	rm -rf $(BUILD) build-wheel .mypy_cache .pytest_cache .ruff_cache

build-packages:
	@$(INSTALL) $(BUILD_PACKAGES)

lint-packages:
	@$(INSTALL) $(LINT_PACKAGES)

$(BUILD)/build.ninja: CMakePresets.json $(VENV)/.runtime
	cmake --preset $(PRESET) -B $(BUILD) -DWEALD_PYTHON="$(abspath $(VENV))/bin/python"
	@touch $@

$(VENV)/.runtime: pyproject.toml | build-packages
	@echo "Installing the command line's Python packages into $(VENV)"
	$(PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) .
	echo "$(CURDIR)/service" >"$$($(VENV)/bin/python -c \
	  'import sysconfig; print(sysconfig.get_path("purelib"))')/weald.pth"
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: $(VENV)/.runtime
	@echo "Installing the Python packages of \`make $*\` into $(VENV)"
	$(PIP_INSTALL) '.[$*]'
	@touch $@

# Each of these adds its part's prerequisites to the targets above.
include $(wildcard mk/*.mk)
