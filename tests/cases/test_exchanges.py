"""Every method of gather-scatter gives the same bits, or gives way to one that does."""

import csv
import re
import subprocess

import pytest

from cases.flows import small_adaptive_flow
from cases.protection import ULFM_LAUNCHER, needs_ulfm, on_nodes
from cases.systems import hanging, square
from driver import BUILT_WEALD, TEST_PLUGINS

METHODS = ["neighborhood", "crystal-router", "one-sided", "shared-memory"]
WITH_WINDOWS = METHODS[2:]


def carried(run):
    return run.events("timers")[-1]["exchanges"]


def bytes_sent(run):
    return sum(timer["bytes"] for timer in run.events("timers")[-1]["tree"])


@pytest.fixture(scope="module")
def pairwise(module_weald):
    cases = {
        "flow": (small_adaptive_flow(8), 3),
        "solid": (hanging(), 7),
        "sparse": (square(1, 3), 6),
    }
    keys = {"parallel.exchange": "pairwise"}
    return [
        (case, n, module_weald.run(case, ranks=n, overrides=keys)) for case, n in cases.values()
    ]


@pytest.mark.parametrize("method", METHODS)
def test_method_carries_every_exchange_and_changes_no_bit(weald, pairwise, method):
    for case, ranks, expected in pairwise:
        run = weald.run(case, ranks=ranks, overrides={"parallel.exchange": method})
        assert run.summary["state_hash"] == expected.summary["state_hash"]
        assert carried(run) == {method: carried(expected)["pairwise"]}


def test_shared_memory_trades_messages_between_nodes(weald, pairwise):
    case, ranks, expected = pairwise[1]
    keys = {"parallel.exchange": "shared-memory"}
    together = weald.run(case, ranks=ranks, overrides=keys)
    on_nodes(weald, 4)
    apart = weald.run(case, ranks=ranks, overrides=keys)
    assert apart.summary["state_hash"] == expected.summary["state_hash"]
    assert bytes_sent(together) < bytes_sent(apart) < bytes_sent(expected)


def test_trial_changes_no_bit_and_a_resume_may_take_another_method(weald):
    case = small_adaptive_flow(60, checkpoint=[{"type": "disk", "every": {"steps": 50}}])
    del case["adapt"]
    run = weald.run(case, ranks=3)
    assert sum(carried(run).values()) > 6000
    expected = run.summary["state_hash"]
    keys = {"parallel.exchange": "crystal-router"}
    assert weald.resume(run.folder, "--step", 50, overrides=keys).summary["state_hash"] == expected


def assert_gives_way(weald, pairwise, method, reason, **keys):
    case, ranks, expected = pairwise[0]
    run = weald.run(case, ranks=ranks, overrides={"parallel.exchange": method, **keys})
    assert run.summary["state_hash"] == expected.summary["state_hash"]
    assert carried(run) == carried(expected)
    assert run.warnings.count(f"pairwise takes the place of {method}") == 1
    assert reason in run.warnings


@needs_ulfm
@pytest.mark.parametrize("method", WITH_WINDOWS)
def test_windows_give_way_under_ulfm(weald, pairwise, method):
    weald.environment["WEALD_LAUNCHER"] = str(ULFM_LAUNCHER)
    assert_gives_way(weald, pairwise, method, "ULFM")


@pytest.mark.parametrize("method", WITH_WINDOWS)
def test_windows_give_way_where_shared_memory_lacks_room(weald, pairwise, method):
    cramped = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        'mount -t tmpfs -o size=64k none /dev/shm && exec "$@"',
    ]
    if subprocess.run([*cramped, "sh", "true"], check=False).returncode:
        pytest.skip("this user may not mount a file system in a namespace")
    weald.program[:0] = [*cramped, "sh"]
    for transport in ("vader", "sm"):  # of Open MPI 4 and 5, which keep their messages there too
        weald.environment[f"OMPI_MCA_btl_{transport}_backing_directory"] = str(weald.folder)
    assert_gives_way(weald, pairwise, method, "/dev/shm")


@pytest.mark.parametrize("method", WITH_WINDOWS)
def test_windows_give_way_where_mpi_refuses_them(weald, pairwise, method):
    weald.environment["OMPI_MCA_osc"] = "^sm,rdma,pt2pt,ucx"
    assert_gives_way(weald, pairwise, method, "refused")


def test_one_sided_gives_way_among_teams(weald, pairwise):
    assert_gives_way(weald, pairwise, "one-sided", "teams", **{"resilience.teams": 2})


@pytest.mark.parametrize("method", WITH_WINDOWS)
def test_kernel_that_throws_during_an_exchange_ends_the_run(weald, method):
    case = square(4, 2) | {"output": [{"type": "faulty-kernel"}], "parallel": {"exchange": method}}
    run = weald.run(case, *TEST_PLUGINS, ranks=2, expect=3)
    assert run.output.count("the kettle has boiled dry") == 1


def test_only_a_change_of_mesh_gathers_from_all_ranks(weald):
    """A step's calls, MueLu's too, carry no data that grow with the number of ranks."""
    table = weald.folder / "calls.csv"
    weald.environment["WEALD_MPI_CALLS"] = str(table)
    weald.environment["LD_PRELOAD"] = str(BUILT_WEALD.parents[1] / "tests/libmpi_calls.so")
    multigrid = {"type": "multigrid", "coarse": "muelu", "coarse_ranks": 3}
    keys = {"physics.solvers.pressure.preconditioner": multigrid, "mesh.level": 5, "degree": 3}
    keys |= {"adapt.max_level": 6, "adapt.every": {"steps": 2}}
    weald.run(small_adaptive_flow(4), ranks=3, overrides=keys)
    calls = {(phase, name) for phase, name, *_ in csv.reader(table.read_text().splitlines())}
    assert {("adapt", "Allgather"), ("set-up", "Allgatherv"), ("step", "Isend")} <= calls
    in_steps = {name for phase, name in calls if phase in ("step", "after step")}
    assert not [name for name in in_steps if re.search("(?i)gather|scatter|alltoall|comm_", name)]
