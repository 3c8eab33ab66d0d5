"""A job that is lost is started again, and one that has failed is not."""

import json
import os
import signal
import time

import pytest

from driver import is_alive, wait_until
from service.test_supervisor import ENDLESS, assert_marked_failed, last_arguments

KILLED = {"signal": signal.SIGKILL}


def case(*jobs, steps=3, store=None, **layout):
    """Each of `jobs` says what goes wrong in one of them. The next one runs to its end."""
    tree = {"steps": steps, "jobs": jobs, "layout": {"relaunches": 3, **layout}}
    return json.dumps(tree | ({"store": str(store)} if store else {}))


def story(run):
    events = run.events()
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    pids = [process["pid"] for event in events for process in event.get("processes", [])]
    assert not any(map(is_alive, pids))
    return " ".join(event["type"] for event in events if event["type"] != "step")


def faults(run):
    return [(event["kind"], event["step"], event["ranks"]) for event in run.events("fault")]


def test_killed_job_is_relaunched_from_its_folder(weald):
    before = time.time()
    tree = case(KILLED | {"torn": True})
    run = weald.run(tree, "--plugin-path", ".", overrides={"time.end": 2}, ranks=2)
    assert story(run) == "start fault recovery end"
    assert faults(run) == [("rank-lost", 3, [0])]
    words = last_arguments(run)
    lost_at, began_at = (float(words[words.index(it) + 1]) for it in ("--lost-at", "--began-at"))
    assert words[:4] == ["resume", str(run.folder), "--plugin-path", "."]
    assert "--set" not in words
    start, fault = (run.events(kind)[0]["timestamp"] for kind in ("start", "fault"))
    assert before < began_at < start < lost_at <= fault
    for line in ("Fault at step 3: lost rank 0", "Recovered by a relaunch", "with 1 recovery"):
        assert run.stdout.count(line) == 1


@pytest.mark.parametrize(
    ("job", "fault"),
    [
        ({"vanish": 0, "repair": True}, ("rank-lost", 3, [0])),
        ({"lost": [5, 2], "vanish": 1}, ("rank-lost", 4, [2, 5])),
        ({"verdict": {"code": 4, "reason": "lost"}, "hang": True}, ("rank-lost", 3, [0])),
        (
            {"words": "srun: error: n2: task 1: Killed", "child": True, "hang": True},
            ("rank-lost", 3, [1]),
        ),
    ],
    ids=["silent exit under ULFM", "drill", "failed repair", "launcher that waits"],
)
def test_each_sign_of_a_loss_is_heeded(weald, job, fault):
    run = weald.run(case(job))
    assert story(run) == "start fault recovery end"
    assert faults(run) == [fault]
    assert "weald-notice" not in run.log + run.output


def test_killed_launcher_leaves_no_rank_and_is_replaced(weald):
    run = weald.start(case({"steps": ENDLESS}), ranks=2).wait_for_step(1)
    engine = run.events("start")[0]["processes"][0]["pid"]
    os.kill(os.getsid(engine), signal.SIGKILL)
    assert story(run.wait()) == "start fault recovery end"


def test_frozen_rank_is_named_and_replaced(weald):
    run = weald.run(case({"signal": signal.SIGSTOP, "child": True}, stall=2), ranks=2)
    assert faults(run)[0] == ("stall", 3, [0])
    assert story(run).endswith("fault recovery end")


@pytest.mark.parametrize(
    ("job", "code", "reason"),
    [
        ({"signal": signal.SIGSEGV, "repair": True}, 1, "defect"),
        (
            {"verdict": {"code": 1, "message": "A crash."}, "repair": True, "hang": True},
            1,
            "defect",
        ),
        ({"verdict": {"code": 4, "message": "The disk is full."}, **KILLED}, 4, "system"),
        ({"vanish": 1}, 1, "defect"),
    ],
)
def test_failure_is_not_retried_and_its_store_is_removed(weald, job, code, reason):
    store = weald.folder / "store"
    run = weald.run(case(job, store=store), expect=code)
    assert story(run) == "start end"
    assert_marked_failed(run, reason)
    assert not store.exists()


def test_loss_before_the_start_or_after_the_end_is_not_relaunched(weald):
    assert story(weald.run(case({"signal_in_setup": signal.SIGKILL}), expect=4)) == "fault end"
    assert story(weald.run(case({"signal_after_end": signal.SIGKILL}))) == "start end"


@pytest.mark.parametrize(
    ("words", "failures", "launches", "code"),
    [
        ("srun: error: task 0 launch failed: Unspecified error", 2, 3, 0),
        ("srun: error: task 0 launch failed: Unspecified error", 9, 3, 4),
        ("srun: error: Invalid MPI type", 1, 1, 4),
    ],
    ids=["twice", "for ever", "another fault"],
)
def test_step_that_slurm_cannot_set_up_is_tried_three_times(weald, words, failures, launches, code):
    launcher, tally = weald.folder / "launcher", weald.folder / "tally"
    launcher.write_text(
        f'#!/bin/sh\necho >>"{tally}"\nshift 2\n'
        f'[ "$(wc -l <"{tally}")" -gt {failures} ] && exec "$@"\necho "{words}" >&2\n'
    )
    launcher.chmod(0o755)
    weald.environment["WEALD_LAUNCHER"] = str(launcher)
    run = weald.run(case(), ranks=2, expect=code)
    assert tally.read_text().count("\n") == launches
    assert run.stderr.count("Trying again") == launches - 1
    if code:
        assert words in run.stderr
    else:
        assert story(run) == "start end"


def test_only_attempts_that_get_no_further_count(weald):
    run = weald.run(
        case(*(KILLED | {"steps": steps} for steps in (3, 2, 4, 4, 1)), relaunches=2), expect=4
    )
    assert [step for _, step, _ in faults(run)] == [3, 2, 4, 4, 1]
    assert_marked_failed(run, "lost")
    assert "in 2 attempts it did not get beyond step 4" in run.stderr
    assert "--resume" in run.stdout


def test_loss_in_a_relaunch_is_another_fault_of_the_same_outage(weald):
    run = weald.run(case(KILLED, {"signal_in_setup": signal.SIGKILL}))
    assert story(run) == "start fault fault recovery end"
    words = last_arguments(run)
    assert float(words[words.index("--lost-at") + 1]) <= run.events("fault")[0]["timestamp"]


def test_run_between_two_jobs_is_running_and_keeps_its_store_and_its_stop(weald):
    store = weald.folder / "store"
    jobs = [{"deaf": True}, {"setup_seconds": 3600}]
    run = weald.start(case(*jobs, steps=ENDLESS, store=store)).wait_for_step(1)
    run.process.send_signal(signal.SIGUSR1)
    wait_until(lambda: "Stopping" in run.stdout)
    os.kill(run.events("start")[0]["processes"][0]["pid"], signal.SIGKILL)
    wait_until((store / "1").exists)
    assert (store / "0").exists()
    assert f"{run.folder}: running" in weald("status", run.folder).stdout
    os.kill(int((run.folder / "pid").read_text()), signal.SIGKILL)
    assert story(run.wait(75)) == "start fault fault recovery end"
    assert not store.exists()


def test_run_that_a_scheduler_ends_is_not_relaunched(weald):
    run = weald.start(case({"deaf": True}, steps=ENDLESS)).wait_for_step(1)
    run.process.terminate()
    wait_until(lambda: "Stopping" in run.stdout)
    os.kill(run.events("start")[0]["processes"][0]["pid"], signal.SIGKILL)
    assert story(run.wait(4)) == "start end"


def test_teams_and_spares_come_on_top_of_the_ranks(weald):
    run = weald.run(case(teams=2, spares=1))
    assert "ranks 3" in run.log
    assert last_arguments(run)[-2:] == ["--expect-ranks", "1"]


@pytest.mark.parametrize(
    ("version", "layout", "has_ulfm"),
    [("5.0.3", {"shrink": True}, True), ("4.1.6", {"spares": 1}, False), ("5.0.3", {}, False)],
)
def test_open_mpi_5_is_told_to_outlive_a_loss_if_the_case_can(weald, version, layout, has_ulfm):
    mpiexec = weald.folder / "mpiexec"
    mpiexec.write_text(f'#!/bin/sh\necho "mpiexec (Open MPI) {version} got $*"\nexit 1\n')
    mpiexec.chmod(0o755)
    weald.environment["PATH"] = f"{weald.folder}:{os.environ['PATH']}"
    run = weald.run(case(**layout), ranks=2, expect=4)
    assert (" got --with-ft ulfm -n 2 " if has_ulfm else " got -n ") in run.stderr
