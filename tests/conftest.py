"""Fixtures that give a test the built `weald` command, in a scratch folder of its own."""

import os
import signal

import pytest

from cluster.private_slurm import private_slurm
from driver import BUILT_WEALD, Weald

os.environ["WEALD_PREFIX"] = str(BUILT_WEALD.parents[1])  # for the Python API

# A shell's background job ignores interrupts, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

if "PYTEST_XDIST_WORKER" in os.environ:  # Ranks then share their cores with other tests.
    os.environ.setdefault("OMPI_MCA_mpi_yield_when_idle", "1")
    os.environ.setdefault("OMPI_MCA_hwloc_base_binding_policy", "none")
    os.environ.setdefault("PRTE_MCA_hwloc_default_binding_policy", "none")


@pytest.fixture
def weald(tmp_path):
    with Weald(tmp_path) as command:
        yield command


@pytest.fixture(scope="module")
def module_weald(tmp_path_factory):
    """For a run that several tests of one file look at."""
    with Weald(tmp_path_factory.mktemp("module")) as command:
        yield command


@pytest.fixture(scope="session")
def slurm():
    with private_slurm() as cluster:
        yield cluster
