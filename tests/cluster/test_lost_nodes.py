"""A batch job outlives a killed rank and a lost node, within its one allocation."""

import pytest

from cluster.flows import vortex, wait_for_launch
from cluster.private_slurm import private_slurm
from cluster.test_slurm import submit
from driver import wait_until

SRUN = "srun --mpi=pmix"
DISK = {"checkpoint": [{"type": "disk", "every": {"steps": 10}}]}


@pytest.fixture(scope="module")
def pair():
    """Two nodes with two CPUs each."""
    with private_slurm(["n1", "n2"], cpus=2) as cluster:
        # Their shared memory would have the same names, so ranks talk as over a network.
        cluster.variables |= {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
        yield cluster


@pytest.mark.parametrize("launcher", ["", SRUN])
def test_killed_rank_is_relaunched_in_the_same_job(login, slurm, launcher):
    login.environment["WEALD_LAUNCHER"] = launcher
    drill = {
        "checkpoint": [{"type": "buddy", "every": {"steps": 10}}],
        "faults": [{"type": "kill", "rank": 1, "step": 14}],
        "resilience": {"spares": 1},
    }
    run, job = submit(login, vortex(steps=20) | drill, ranks=2)
    slurm.wait_for(job, "COMPLETED")
    assert [slurm.field(job, name) for name in ("NumTasks", "RestartCnt")] == ["3", "0"]
    assert [(event["step"], event["ranks"]) for event in run.events("fault")] == [(14, [1])]
    assert [(event["level"], event["step"]) for event in run.events("recovery")] == [("buddy", 10)]
    login.environment["WEALD_LAUNCHER"] = ""
    assert run.summary["state_hash"] == login.run(vortex(steps=20), ranks=2).summary["state_hash"]


class TestOnTwoNodes:
    @pytest.fixture
    def slurm(self, pair):
        yield pair
        pair("scontrol", "update", "node=n2", "state=resume", check=False)

    @pytest.mark.parametrize(
        ("launcher", "resilience", "ranks", "processes", "words"),
        [
            (SRUN, {"spares": 2}, 2, 2, "with 0 spares left"),
            (SRUN, {}, 3, 3, "3 processes share 2 CPUs"),
            ("", {"shrink": True}, 3, 2, "on 2 ranks"),
            ("", {}, 3, 3, "3 processes share 2 CPUs"),
        ],
    )
    def test_run_goes_on_without_a_node_that_is_down(
        self, login, slurm, launcher, resilience, ranks, processes, words
    ):
        login.environment["WEALD_LAUNCHER"] = launcher
        run, job = submit(login, vortex() | DISK | {"resilience": resilience}, ranks=ranks)
        wait_for_launch(run)
        wait_until(lambda: run.events("checkpoint"), 120)
        assert nodes_of(run.events("start")[0]) == {"n1", "n2"}

        slurm("scontrol", "update", "node=n2", "state=down", "reason=drill")
        wait_until(lambda: run.events("recovery") or run.events("end"), 120, pause=0.1)
        (recovery,) = run.events("recovery")
        assert (recovery["level"], len(recovery["processes"])) == ("disk", processes)
        assert nodes_of(recovery) == {"n1"}
        assert (slurm.field(job, "State"), slurm.field(job, "RestartCnt")) == ("RUNNING", "0")
        output = (run.folder / "job.txt").read_text()
        assert "goes on without n2" in output
        assert words in output
        login("stop", run.folder)


def nodes_of(event):
    """The nodes share one host name, so only Slurm's variable tells them apart."""
    nodes = set()
    for process in event["processes"]:
        with open(f"/proc/{process['pid']}/environ") as file:
            variables = dict(it.split("=", 1) for it in file.read().split("\0") if it)
        nodes.add(variables["SLURMD_NODENAME"])
    return nodes
