"""Ranks are really killed, and a relaunch ends with the bits of a run that lost none."""

import resource
import signal
import subprocess
import time

import pytest

from cases.protection import (
    ENDLESS,
    assert_unharmed,
    end_soon,
    faults,
    flip,
    flow,
    kill,
    level,
    on_nodes,
    processes,
    recoveries,
    send,
)
from driver import CONFIGS, wait_until

DISK = level("disk", 12)


@pytest.mark.parametrize(
    ("ranks", "levels", "drill", "source"),
    [
        (1, [level("memory"), DISK], kill(0), ("disk", 12)),
        (2, [level("buddy"), DISK], kill(0), ("buddy", 15)),
        (3, [level("buddy"), DISK], kill([0, 1]), ("disk", 12)),
        (3, [level("memory")], kill(2, 15, "checkpoint"), ("memory", 10)),
        (3, [level("memory"), DISK], kill(1, 14), ("disk", 12)),
        (5, [level("memory", parity=3)], kill([0, 2, 3]), ("memory", 15)),
        (5, [level("memory", group=2)], kill([0, 1]), ("memory", 15)),
        (2, [DISK], kill(0, 24, "checkpoint"), ("disk", 12)),
        (2, [level("memory")], kill(1, 1, "adapt"), ("start", 0)),
    ],
)
def test_run_goes_on_from_the_newest_level_that_is_whole(weald, calm, ranks, levels, drill, source):
    run = weald.run(flow(levels, [drill]), ranks=ranks)
    lost = drill["rank"] if isinstance(drill["rank"], list) else [drill["rank"]]
    assert faults(run) == [("rank-lost", 0, lost)]
    assert recoveries(run) == [("relaunch", *source)]
    assert_unharmed(run, calm(ranks))
    assert "lost rank" in run.output
    assert "Recovered by a relaunch" in run.output


def test_lost_shards_are_rebuilt_before_the_next_step(weald, calm):
    run = weald.run(flow([level("memory")], [kill(1, 17), kill(0, 18), kill(2, 19)]), ranks=3)
    assert recoveries(run) == [("relaunch", "memory", 15)] * 3
    assert run.stderr.count("too few nodes") == 1
    assert_unharmed(run, calm(3))


def test_rank_is_lost_during_a_recovery(weald, calm):
    run = weald.run(flow([level("memory", parity=2)], [kill(1), kill(0, 0, "recovery")]), ranks=3)
    assert faults(run) == [("rank-lost", 0, [1]), ("rank-lost", 0, [0])]
    assert recoveries(run) == [("relaunch", "memory", 15)]
    assert_unharmed(run, calm(3))


def test_run_is_given_up_if_it_gets_no_further_and_can_be_resumed(weald, calm):
    drills = [kill(1), kill(0, 0, "recovery")]
    run = weald.run(flow([DISK], drills, relaunches=1), ranks=2, expect=4)
    assert (run.summary["reason"], len(faults(run))) == ("lost", 2)
    assert "resilience.relaunches" in run.stderr
    assert_unharmed(weald.resume(run.folder), calm(2))


@pytest.mark.parametrize("kind", ["buddy", "memory"])
def test_guards_lie_on_other_nodes_where_there_are_enough(weald, calm, kind):
    on_nodes(weald, 2)
    run = weald.run(flow([level(kind)], [kill([2, 3])]), ranks=4)
    assert (recoveries(run), run.warnings) == ([("relaunch", kind, 15)], "")
    assert_unharmed(run, calm(4))


def test_too_few_nodes_are_reported(weald):
    run = weald.run(flow([level("buddy"), level("memory")], steps=1), ranks=2)
    assert run.warnings.count("too few nodes") == 2


def wait_for_checkpoints(run, count):
    wanted = len(run.events("checkpoint")) + count
    wait_until(lambda: len(run.events("checkpoint")) >= wanted)


def test_frozen_rank_is_replaced_after_the_stall(weald, calm):
    run = weald.start(flow([level("buddy")], steps=ENDLESS, stall="3 s"), ranks=2)
    wait_for_checkpoints(run, 1)
    send(processes(run)[1], signal.SIGSTOP)
    wait_until(lambda: run.events("recovery"))
    assert faults(run)[0] == ("stall", 0, [1])
    steps = end_soon(weald, run)
    assert_unharmed(run, calm(2, steps))


def test_corrupt_shard_counts_as_lost_and_the_store_is_private_and_removed(weald, calm):
    store = weald.folder / "store"
    store.mkdir()
    run = weald.start(flow([level("memory", path=str(store))], steps=ENDLESS), ranks=3)
    wait_for_checkpoints(run, 2)
    for process in processes(run):
        send(process, signal.SIGSTOP)
    assert {path.stat().st_mode & 0o077 for path in store.rglob("*")} == {0}
    for path in store.glob("*/*/rank-1/*"):
        with path.open("r+b") as shard:
            shard.seek(5000)
            shard.write(b"cosmic rays")
    for process in processes(run):
        send(process)
    wait_until(lambda: run.events("recovery"))
    steps = end_soon(weald, run)
    assert recoveries(run)[0][1] == "memory"
    assert "failed their checksum" in run.warnings
    assert_unharmed(run, calm(3, steps))
    assert list(store.iterdir()) == []


def limit_files(run, size):
    """A write beyond this size of file then fails, as on a full disk."""
    for process in processes(run):
        resource.prlimit(process["pid"], resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_run_outlasts_a_full_disk(weald, calm):
    run = weald.start(flow([level("disk")], steps=ENDLESS, stall="3 s"), ranks=2)
    wait_for_checkpoints(run, 1)
    limit_files(run, 0)
    wait_until(lambda: "Is the disk full?" in run.output)
    time.sleep(4)
    assert list(run.folder.glob("checkpoints/step-*/manifest.json"))
    limit_files(run, resource.RLIM_INFINITY)
    wait_for_checkpoints(run, 2)
    steps = end_soon(weald, run)
    assert faults(run) == []
    assert run.warnings.count("Any earlier one is kept") == 1
    assert run.summary["state_hash"] == calm(2, steps).summary["state_hash"]
    assert run.series("integrals") == calm(2, steps).series("integrals")


def test_final_state_that_cannot_be_saved_is_a_failure_and_keeps_the_one_before(weald, calm):
    run = weald.start(flow([level("disk", 7)], steps=ENDLESS), ranks=2)
    wait_for_checkpoints(run, 1)
    limit_files(run, 0)
    wait_until(lambda: "disk checkpoint of step" in run.log)
    run.process.send_signal(signal.SIGUSR1)
    assert run.wait(expect=4).summary["status"] == "failed"
    assert not run.events("recovery")
    steps = int(max(run.folder.glob("checkpoints/step-*")).name.removeprefix("step-")) + 9
    resumed = weald.resume(run.folder, overrides={"time.steps": steps})
    assert resumed.summary["state_hash"] == calm(2, steps).summary["state_hash"]


def test_store_that_fills_up_keeps_the_earlier_checkpoint(weald):
    """The store is a file system of its own, which holds one generation and no second."""
    store = weald.folder / "store"
    store.mkdir()
    mount = f'mount -t tmpfs -o size=$0 none {store} && exec "$@"'
    if subprocess.run(["unshare", "-rm", "sh", "-c", mount, "1m", "true"], check=False).returncode:
        pytest.skip("this user may not mount a file system in a namespace")
    case = flow([level("buddy", path=str(store))], [kill(1)]) | {"adapt": None}
    whole = weald.run(case, ranks=2, overrides={"faults": None})
    size = 3 * whole.events("checkpoint")[0]["bytes"]
    weald.program[:0] = ["unshare", "-rm", "sh", "-c", mount, str(size)]
    run = weald.run(case, ranks=2)
    assert "checkpoint of step 10 has failed: cannot write" in run.warnings
    assert "checkpoint of step 15" not in run.warnings
    assert recoveries(run) == [("relaunch", "buddy", 5)]
    assert_unharmed(run, whole)


def test_level_in_memory_needs_no_schedule(weald):
    run = weald.run(flow(["memory"], [kill(1)]), ranks=2)
    assert recoveries(run)[0][1] == "memory"


@pytest.mark.parametrize(
    ("drill", "teams", "method"),
    [(kill(1), 1, "relaunch"), (kill(0, 0, "adapt"), 1, "relaunch"), (flip(0), 2, "rollback")],
)
def test_steady_run_survives_too(weald, drill, teams, method):
    keys = {"adapt.passes": 2, "output": None, "resilience.teams": teams}
    run = weald.run(CONFIGS / "front.yaml", ranks=2, overrides={**keys, "faults": [drill]})
    assert recoveries(run) == [(method, "start", 0)]
    whole = weald.run(CONFIGS / "front.yaml", ranks=2, overrides=keys)
    assert run.summary["state_hash"] == whole.summary["state_hash"]


def test_drill_that_never_fires_is_reported(weald):
    run = weald.run(flow([], [kill(0, 1, "checkpoint")], steps=2))
    assert "faults.0 has not fired" in run.warnings


def test_automatic_interval_follows_young_from_the_reported_cost(weald):
    run = weald.run(flow([{"type": "buddy", "every": "auto"}], mtbf="1000 h"), ranks=2)
    (first,) = run.events("checkpoint")
    assert first["interval"] == pytest.approx((2 * first["seconds"] * 3.6e6) ** 0.5, rel=0.01)
    assert "automatic interval of buddy" in run.output


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (flow([level("memory", group=2, parity=2)]), "below the group's size"),
        (flow([level("memory", group=3)]), "larger than the run"),
        (flow([level("buddy", stride=2)]), "its own partner"),
        (flow([level("buddy", path="store")]), "must be absolute"),
        (flow([], [kill(2)]), "there is no rank 2"),
        (flow([], [kill(0, team=1)]), "There is no team 1"),
    ],
)
def test_impossible_protection_is_refused(weald, case, words):
    run = weald.run(case, ranks=2, expect=2)
    assert run.stderr.count(words) == 1
    assert not run.folder.exists()
