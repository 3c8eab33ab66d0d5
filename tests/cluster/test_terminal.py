"""Status, stop, set and --resume, on runs in the foreground and of the local launcher."""

import json
import os
import signal

import pytest

from cluster.flows import status, vortex, wait_for_launch
from driver import BUILT_WEALD, Run, wait_until
from weald import launchers
from weald.folder.run_folder import RunFolder
from weald.launchers.status import status_of


def test_run_is_watched_steered_and_stopped(weald):
    run = weald.start(vortex(), ranks=2).wait_for_step(2)
    assert f"{run.folder}: running" in weald("status", run.folder).stdout
    assert "degree" in weald("set", run.folder, "degree=5", expect=2).stderr
    assert "KEY=VALUE" in weald("set", run.folder, "time.end", expect=2).stderr
    assert "output.error.every" in weald("set", run.folder, "output.error.every={steps: 3}").stdout
    wait_until(lambda: len(run.events("sample")) > 2)
    assert [event["key"] for event in run.events("change")] == ["output.error.every"]

    assert "stopped (request)" in weald("stop", run.folder).stdout
    run.wait(75)
    shown = weald("status", run.folder).stdout
    assert f"newest checkpoint at step {run.summary['steps']}" in shown
    assert f"weald resume {run.folder}" in shown
    assert "stopped" in weald("stop", run.folder).stdout
    assert "--set time.end=9" in weald("set", run.folder, "time.end=9", expect=2).stderr


@pytest.mark.parametrize("command", [["status"], ["stop"], ["set", "time.end=1"]])
def test_folder_without_a_run_is_refused(weald, command):
    assert "holds no run" in weald(command[0], ".", *command[1:], expect=2).stderr


@pytest.mark.parametrize("summary", ['{"status": "runn', '{"status": "running", "steps": []}'])
def test_status_survives_a_damaged_summary(weald, summary):
    (weald.folder / "summary.json").write_text(summary)
    assert ".: failed" in weald("status", ".").stdout


def test_one_command_goes_on_until_the_run_is_done(weald):
    case, folder = weald.case_file(vortex()), weald.folder / "chain"
    first = {"time.walltime": "1 s", "time.end": 1e6}
    steps = weald.run(case, "--resume", folder=folder, overrides=first, expect=75).summary["steps"]

    # Repeating the command does not undo a change made since.
    weald.resume(folder, overrides={"time.end": 2e6}, expect=75)
    run = weald.run(case, "--resume", folder=folder, overrides=first, expect=75)
    assert [event["end_time"] for event in run.events("start")] == [1e6, 2e6, 2e6]
    assert run.events("start")[1]["step"] == steps

    last = {"time.steps": run.summary["steps"] + 1, "time.walltime": None}
    events = weald.run(case, "--resume", folder=folder, overrides=last).events()
    case.write_text(case.read_text().replace("0.05", "0.06"))
    done = weald.run(case, "--resume", folder=folder, overrides=last)
    assert "nothing left to do" in done.stdout
    assert "is not the case that this run began with" in done.stderr
    assert done.events() == events


def test_run_that_died_before_any_checkpoint_is_failed_and_starts_over(weald):
    run = weald.start(vortex()).wait_for_step(2)
    run.process.kill()
    wait_until(lambda: status(weald, run)["status"] != "running")
    assert (run.summary["status"], status(weald, run)["reason"]) == ("running", "lost")

    weald.run(vortex(stepz=3), "--resume", folder=run.folder, expect=2)
    assert not (run.folder / "attempt-1").exists()
    again = weald.run(vortex(steps=3), "--resume", folder=run.folder)
    assert "starts over" in again.stderr
    assert [event["step"] for event in again.events("step")] == [1, 2, 3]
    assert (run.folder / "attempt-1/events.jsonl").exists()


def test_of_simultaneous_launches_into_one_new_folder_one_starts(weald):
    folder = weald.folder / "new" / "run"
    runs = [weald.start(vortex(), folder=folder, ranks=ranks) for ranks in (1, 2, 1)]
    wait_until(lambda: sum(run.process.poll() is None for run in runs) <= 1)
    (winner,) = (run for run in runs if run.process.poll() is None)
    winner.wait_for_step(1).process.terminate()
    for run in runs:
        run.wait(75 if run is winner else 2)
        assert ("Running" in run.stdout) == (run is winner)
    assert [event["status"] for event in winner.events("end")] == ["stopped"]
    assert json.loads((folder / "launch.json").read_text())["ranks"] == winner.summary["ranks"]


def test_ranks_that_start_as_separate_worlds_are_stopped(weald):
    launcher = weald.folder / "foreign-mpiexec"
    launcher.write_text('#!/bin/sh\nshift 2\n"$@" &\n"$@"\nwait\n')
    launcher.chmod(0o755)
    weald.environment["WEALD_LAUNCHER"] = str(launcher)
    run = weald.run(vortex(steps=1), ranks=2, expect=4)
    assert "MPI" in run.stderr
    assert len(run.stderr.splitlines()) == len(set(run.stderr.splitlines()))
    assert not run.folder.exists()


@pytest.mark.parametrize(
    ("options", "words"), [(["--time", "1h"], "add --slurm"), (["--resume"], "-o DIR")]
)
def test_flag_that_would_do_nothing_is_refused(weald, options, words):
    assert words in weald("run", weald.case_file(vortex()), *options, expect=2).stderr


@pytest.fixture
def local(monkeypatch, weald):
    monkeypatch.setenv("WEALD_PREFIX", str(BUILT_WEALD.parents[1]))
    monkeypatch.setenv("WEALD_SITE", str(weald.folder / "site.ini"))
    return launchers.launcher_named("local")


def test_local_job_runs_detached_and_its_death_is_noticed(weald, local):
    folder = RunFolder(weald.folder / "run")
    run = Run(folder.path, weald("--version"))
    handle = launchers.start("local", launchers.Job(folder, weald.case_file(vortex())))
    try:
        assert status_of(folder).is_active
        wait_for_launch(run)
        launchers.stop(folder)
        wait_until(lambda: not status_of(folder).is_active)
        assert status_of(folder).reason == "request"

        handle = launchers.start("local", launchers.Job(folder))
        assert status_of(folder).is_active
        wait_for_launch(run, 2)
        os.kill(int(handle.partition(":")[0]), signal.SIGKILL)
        wait_until(lambda: not status_of(folder).is_active)
        assert status_of(folder).reason == "lost"
    finally:
        local.cancel(handle)


def test_local_job_that_is_refused_keeps_the_message(weald, local):
    folder = RunFolder(weald.folder / "run")
    launchers.start("local", launchers.Job(folder, weald.case_file(vortex(stepz=3))))
    wait_until(lambda: not status_of(folder).is_active)
    assert status_of(folder).status == "failed"
    assert "stepz" in status_of(folder).message
