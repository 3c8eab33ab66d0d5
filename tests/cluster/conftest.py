"""Fixtures that give a test the built `weald` command on a cluster of its own."""

import pytest

from cluster.private_slurm import without_slurm
from driver import Weald


@pytest.fixture
def weald(tmp_path):
    """The command, with an empty site profile."""
    with Weald(tmp_path) as command:
        (tmp_path / "site.ini").touch()
        command.environment = without_slurm(command.environment) | {"WEALD_SITE": "site.ini"}
        command.environment.pop("WEALD_LAUNCHER", None)
        yield command


@pytest.fixture
def login(weald, slurm):
    """The command on the cluster's login node."""
    weald.environment |= slurm.variables
    yield weald
    slurm.drain()
