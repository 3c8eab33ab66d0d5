# Slurm, and the container image.

IMAGE ?= $(BUILD)/image
SLURM_PACKAGES := munge slurmctld slurmd slurm-client
IMAGE_PACKAGES := mmdebstrap uidmap debian-archive-keyring ca-certificates charliecloud-runtime

.PHONY: image test-cluster validate-cluster slurm-packages image-packages

image: image-packages ## Build the container image as a folder, for `weald run --image`
	JOBS=$(JOBS) containers/unpacked.sh $(IMAGE)

test tools: slurm-packages
test-cluster: engine $(VENV)/.test slurm-packages
	$(PYTEST) -m 'not slow' tests/cluster

validate: validate-cluster
validate-cluster: engine $(VENV)/.test slurm-packages image
	WEALD_TEST_IMAGE=$(IMAGE) $(PYTEST) -m slow tests/cluster

slurm-packages:
	@$(INSTALL) $(SLURM_PACKAGES)

image-packages:
	@$(INSTALL) $(IMAGE_PACKAGES)
