"""Under an MPI with ULFM, the survivors repair a loss without a relaunch."""

import signal
import time
from pathlib import Path

import pytest

from cases.protection import (
    ENDLESS,
    ULFM_LAUNCHER,
    assert_unharmed,
    end_soon,
    faults,
    flow,
    kill,
    level,
    needs_ulfm,
    processes,
    recoveries,
    send,
)
from driver import TEST_PLUGINS, wait_until

MEMORY = [level("memory")]


@pytest.fixture
def ulfm(weald):
    weald.environment["WEALD_LAUNCHER"] = str(ULFM_LAUNCHER)
    return weald


def repaired(weald, case, methods, ranks):
    """About one repair in a hundred hangs inside Open MPI, and rightly ends in a relaunch."""
    for _ in range(3):
        run = weald.run(case, ranks=ranks)
        if [method for method, *_ in recoveries(run)] == methods:
            return run
    pytest.fail(f"three runs were not recovered by {methods}:\n{run.output}")


@needs_ulfm
@pytest.mark.parametrize("drill", [kill(0), kill(2, 20, "checkpoint"), kill(1, 16, "adapt")])
def test_spare_takes_the_place_of_a_lost_rank(ulfm, calm, drill):
    run = repaired(ulfm, flow(MEMORY, [drill], spares=1), ["spare"], ranks=3)
    pids = [process["pid"] for process in run.events("start")[0]["processes"]]
    pids[drill["rank"]] = pids.pop()
    assert {it["rank"]: it["pid"] for it in processes(run)} == dict(enumerate(pids))
    assert faults(run) == [("rank-lost", 0, [drill["rank"]])]
    assert_unharmed(run, calm(3))


@needs_ulfm
def test_run_is_relaunched_once_the_spares_are_spent(ulfm, calm):
    case = flow(MEMORY, [kill(1, 8), kill(0)], spares=1)
    run = repaired(ulfm, case, ["spare", "relaunch"], ranks=2)
    assert [source for _, *source in recoveries(run)] == [["memory", 5], ["memory", 15]]
    assert_unharmed(run, calm(2))


@needs_ulfm
def test_survivors_share_the_mesh_down_to_one(ulfm, calm):
    case = flow(MEMORY, [kill(1, 8), kill(0)], shrink=True)
    run = repaired(ulfm, case, ["shrink", "shrink"], ranks=3)
    assert (run.summary["ranks"], recoveries(run)[-1]) == (1, ("shrink", "memory", 15))
    for key, column in calm(3).series("integrals").items():
        assert run.series("integrals")[key] == pytest.approx(column, rel=1e-8)


@needs_ulfm
def test_spare_serves_any_team(ulfm, calm):
    case = flow(MEMORY, [kill(1, team=1)], spares=1, teams=2)
    run = repaired(ulfm, case, ["spare"], ranks=2)
    assert faults(run) == [("rank-lost", 1, [1])]
    assert_unharmed(run, calm(2))


def processor_ticks(process):
    words = Path(f"/proc/{process['pid']}/stat").read_text().rpartition(")")[2].split()
    return int(words[11]) + int(words[12])


@needs_ulfm
def test_spare_sleeps_and_a_repair_that_it_blocks_ends_in_a_relaunch(ulfm, calm):
    run = ulfm.start(flow(MEMORY, steps=ENDLESS, spares=1), ranks=2).wait_for_step(6)
    _, worker, spare = processes(run)
    before = processor_ticks(worker), processor_ticks(spare)
    while processor_ticks(worker) < before[0] + 50:
        time.sleep(0.05)
    assert processor_ticks(spare) - before[1] <= 5

    send(spare, signal.SIGSTOP)
    send(worker)
    wait_until(lambda: run.events("recovery"), 120)
    assert recoveries(run)[0][:2] == ("relaunch", "memory")
    steps = end_soon(ulfm, run)
    assert_unharmed(run, calm(2, steps))


@needs_ulfm
def test_crash_is_a_defect_and_spends_no_spare(ulfm):
    case = flow(MEMORY, spares=1)
    case["output"].append({"type": "mishap", "by": "crash", "step": 7, "every": {"steps": 1}})
    run = ulfm.run(case, *TEST_PLUGINS, ranks=2, expect=1)
    assert run.summary["reason"] == "defect"


def test_spares_without_ulfm_are_reported_and_a_relaunch_serves(weald, calm):
    weald.environment["WEALD_LAUNCHER"] = "mpiexec"
    run = weald.run(flow(MEMORY, [kill(0)], spares=1), ranks=2)
    assert "has no ULFM" in run.warnings
    assert recoveries(run) == [("relaunch", "memory", 15)]
    assert_unharmed(run, calm(2))
