# The tests of the manual, whose tutorials use Gmsh and Slurm.

.PHONY: test-manual manual-packages

test tools: manual-packages
test-manual: build $(VENV)/.test manual-packages slurm-packages ## Follow the tutorials, and check the links
	$(PYTEST) tests/manual

manual-packages:
	@$(INSTALL) gmsh
