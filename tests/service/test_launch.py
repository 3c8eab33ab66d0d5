"""The launcher's command and settings suit the machine, and yield to the user's."""

import os

import pytest

from weald.launch.cores import Cores, count_cores
from weald.launch.mpi import parallel

BINDING = "OMPI_MCA_hwloc_base_binding_policy"
OVERSUBSCRIBE = "OMPI_MCA_rmaps_base_oversubscribe"
YIELD = "OMPI_MCA_mpi_yield_when_idle"


def launch(ranks, usable=4, **environment):
    return parallel(["engine", "run"], ranks, "mpiexec", Cores(usable, 4), environment)


def test_one_rank_needs_no_launcher():
    command = launch(1)
    assert command.words == ["engine", "run"]
    assert command.environment["OMPI_MCA_ess_singleton_isolated"] == "1"
    assert command.environment["OMP_NUM_THREADS"] == "1"


def test_any_mpi_understands_the_command():
    assert launch(8).words == ["mpiexec", "-n", "8", "engine", "run"]


def test_own_launcher_starts_even_one_rank():
    command = launch(1, WEALD_LAUNCHER="'/my mpi/run' --flag")
    assert command.words == ["/my mpi/run", "--flag", "-n", "1", "engine", "run"]


@pytest.mark.parametrize(
    ("ranks", "usable", "expected"),
    [
        (4, 4, set()),
        (2, 4, {BINDING}),
        (2, 2, {BINDING}),
        (3, 2, {BINDING, OVERSUBSCRIBE, YIELD}),
        (5, 4, {BINDING, OVERSUBSCRIBE, YIELD}),
    ],
)
def test_only_a_run_with_the_whole_machine_is_bound(ranks, usable, expected):
    assert {BINDING, OVERSUBSCRIBE, YIELD} & launch(ranks, usable).environment.keys() == expected


@pytest.mark.parametrize("variable", ["SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "WEALD_LAUNCHER"])
def test_network_of_a_cluster_is_left_alone(variable):
    transports = {"OMPI_MCA_pml", "OMPI_MCA_btl"}
    assert transports <= launch(2).environment.keys()
    assert not transports & launch(2, **{variable: "1"}).environment.keys()


def test_ranks_on_several_nodes_do_not_count_against_this_one():
    assert YIELD not in launch(64, SLURM_JOB_ID="1", SLURM_JOB_NUM_NODES="16").environment
    assert YIELD in launch(64, SLURM_JOB_ID="1", SLURM_JOB_NUM_NODES="1").environment


@pytest.mark.parametrize(
    ("threads", "expected"), [(2, {BINDING}), (3, {BINDING, OVERSUBSCRIBE, YIELD})]
)
def test_threads_count_against_the_cores_and_are_not_bound_to_one(threads, expected):
    command = parallel(["engine"], 2, "mpiexec", Cores(4, 4), {}, threads=threads)
    assert {BINDING, OVERSUBSCRIBE, YIELD} & command.environment.keys() == expected


def test_srun_is_told_the_cores_of_each_rank():
    job = {"SLURM_JOB_ID": "1", "SLURM_CPUS_PER_TASK": "8", "WEALD_LAUNCHER": "srun"}
    command = parallel(["engine"], 2, "mpiexec", Cores(4, 4), job, threads=8)
    assert command.environment["SRUN_CPUS_PER_TASK"] == "8"


def test_settings_of_the_user_win():
    own = {"OMPI_MCA_btl": "tcp,self", "OMP_NUM_THREADS": "3", YIELD: "0"}
    assert own.items() <= launch(8, **own).environment.items()


def test_cores_count_once_within_the_affinity_and_the_quota(tmp_path, monkeypatch):
    for processor in range(8):
        topology = tmp_path / f"devices/system/cpu/cpu{processor}/topology"
        topology.mkdir(parents=True)
        (topology / "thread_siblings_list").write_text(f"{processor % 4},{processor % 4 + 4}\n")
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 4, 5})
    assert count_cores(tmp_path) == Cores(usable=3, total=4)

    (tmp_path / "fs/cgroup").mkdir(parents=True)
    (tmp_path / "fs/cgroup/cpu.max").write_text("200000 100000\n")
    assert count_cores(tmp_path) == Cores(usable=2, total=4)
