"""Every ending of a launch gives the right exit code, one message and a whole run folder."""

import json
import shutil
import signal
import time

import pytest

from driver import is_alive, wait_until
from weald.supervisor.signals import Requests

ENDLESS = 10**6


def case(**behaviour):
    return json.dumps(behaviour)


def pids(run):
    return [process["pid"] for process in run.events("start")[-1]["processes"]]


def last_arguments(run):
    lines = [line for line in run.log.splitlines() if line.startswith("arguments ")]
    return json.loads(lines[-1].removeprefix("arguments "))


def assert_marked_failed(run, reason):
    events = run.events()
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert run.events("end") == events[-1:]
    for record in (events[-1], run.summary):
        assert (record["status"], record["reason"]) == ("failed", reason)
    assert run.summary["results"]
    assert run.output.count(run.summary["message"]) == 1
    assert run.summary["message"] in run.log


@pytest.mark.parametrize("ranks", [1, 2])
def test_user_sees_the_results_and_the_log_gets_the_rest(weald, ranks):
    run = weald.run(case(warning="The mesh is coarse."), ranks=ranks)
    assert "l2 = 1.25e-07" in run.stdout
    assert run.stderr == "Warning: The mesh is coarse.\n"
    assert f"ranks {ranks}" in run.log
    assert "arguments" not in run.output
    assert "weald-verdict" not in run.log + run.output


def test_each_run_gets_a_new_folder_by_default(weald):
    (weald.folder / "cavity.yaml").write_text(case())
    for invocation in [weald.spawn("run", "cavity.yaml") for _ in range(2)]:
        invocation.wait()
    assert len(list(weald.folder.glob("runs/cavity-*/summary.json"))) == 2


@pytest.mark.parametrize("ranks", [1, 2])
def test_bad_input_prints_only_its_message_and_leaves_nothing(weald, ranks):
    message = "case.yaml:3:1: no such key\n  3 | mesch:"
    run = weald.run(case(refuse=message), ranks=ranks, expect=2)
    assert run.output == message + "\n"
    assert not run.folder.exists()


def test_folder_of_a_refused_run_is_untouched(weald):
    folder = weald.run(case()).folder
    before = {path: path.read_bytes() for path in folder.iterdir()}
    weald.run(case(), ranks=2, folder=folder, expect=2)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_first_of_the_ranks_that_fail_alone_is_shown(weald):
    run = weald.run(case(alone=["Rank 1 gave up.", "Rank 0 too."], torn=True), ranks=2, expect=3)
    assert_marked_failed(run, "numerics")
    assert run.summary["message"] == "Rank 1 gave up."
    for hidden in ("Rank 0 too.", "MPI_ABORT"):
        assert hidden in run.log
        assert hidden not in run.output


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    ("number", "code", "reason"), [(signal.SIGKILL, 4, "lost"), (signal.SIGSEGV, 1, "defect")]
)
def test_crash_is_recorded_and_leaves_no_process(weald, ranks, number, code, reason):
    run = weald.run(case(signal=number, torn=True, child=ranks == 1), ranks=ranks, expect=code)
    assert_marked_failed(run, reason)
    assert not any(map(is_alive, pids(run)))


def test_crash_before_the_start_event_is_recorded(weald):
    assert_marked_failed(weald.run(case(signal_in_setup=signal.SIGKILL), expect=4), "lost")


def test_exit_zero_without_a_verdict_is_no_success(weald):
    assert_marked_failed(weald.run(case(vanish=0), expect=1), "defect")


@pytest.mark.parametrize(
    ("launcher", "words"),
    [("./absent-launcher", "absent-launcher"), ("sh -c 'echo no slots >&2; exit 132'", "no slots")],
)
def test_launcher_that_cannot_start_is_quoted(weald, launcher, words):
    weald.environment["WEALD_LAUNCHER"] = launcher
    run = weald.run(case(), expect=4)
    assert words in run.stderr
    assert "Traceback" not in run.stderr
    assert not run.folder.exists()


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_signal_stops_the_run_in_order(weald, ranks, number):
    run = weald.start(case(steps=ENDLESS), ranks=ranks, folder=weald.folder / "a run")
    run.wait_for_step(20).process.send_signal(number)
    assert run.wait(75).summary["status"] == "stopped"
    assert f"weald resume '{run.folder}'" in run.stdout


def test_hangup_stops_the_run_but_not_under_nohup(weald):
    command = weald.program
    for wrapper, goes_on in [(["env", "--default-signal=HUP"], False), (["nohup"], True)]:
        weald.program = wrapper + command
        run = weald.start(case(steps=ENDLESS)).wait_for_step(1)
        run.process.send_signal(signal.SIGHUP)
        if goes_on:
            run.wait_for_step(len(run.events()) + 50).process.terminate()
        run.wait(75)


def test_signal_waits_until_the_engine_can_take_it(weald):
    run = weald.start(case(steps=ENDLESS, setup_seconds=1))
    wait_until((run.folder / "summary.json").exists)
    run.process.terminate()
    assert run.wait(75).summary["status"] == "stopped"


def test_second_interrupt_kills_every_process(weald):
    run = weald.start(case(steps=ENDLESS, deaf=True, child=True)).wait_for_step(1)
    run.process.send_signal(signal.SIGINT)
    wait_until(lambda: "Ctrl-C again" in run.stdout)
    time.sleep(0.3)  # Any sooner, the second would pass for a wrapper's echo of the first.
    assert all(map(is_alive, pids(run)))
    run.process.send_signal(signal.SIGINT)
    assert_marked_failed(run.wait(130), "killed")
    assert not any(map(is_alive, pids(run)))


def test_interrupt_that_a_wrapper_delivers_twice_counts_once(monkeypatch):
    requests = Requests()
    for moment, is_killed in [(100.0, False), (100.01, False), (101.0, True)]:
        monkeypatch.setattr(time, "monotonic", lambda moment=moment: moment)
        requests.note(signal.SIGINT, None)
        assert (requests.stop, requests.kill) == (True, is_killed)


@pytest.mark.parametrize("ranks", [1, 2])
def test_engine_does_not_outlive_a_killed_supervisor(weald, ranks):
    run = weald.start(case(steps=ENDLESS), ranks=ranks).wait_for_step(1)
    run.process.kill()
    wait_until(lambda: not any(map(is_alive, pids(run))))


def test_resume_remembers_the_flags_in_a_moved_folder(weald):
    plugins = weald.folder / "my: 'plug\"ins' $HOME é"
    plugins.mkdir()
    first = weald.run(case(warning="Careful."), "--plugin-path", plugins.name, ranks=2)
    moved = first.folder.rename(weald.folder / "moved: '$x' é")
    run = weald.resume(moved, "--step", 2, overrides={"time.end": 2})
    assert last_arguments(run) == [
        *("resume", str(moved), "--step", "2", "--set", "time.end=2"),
        *("--plugin-path", str(plugins), "--supervised", "--expect-ranks", "2"),
    ]
    assert run.log.count("ranks 2") == 2
    assert run.output.count("Careful.") == 1


def test_resume_takes_flags_anew_and_remembers_those(weald):
    old, new = weald.folder / "old", weald.folder / "new"
    old.mkdir()
    new.mkdir()
    folder = weald.run(case(), "--plugin-path", old, ranks=2).folder
    weald.resume(folder, "--plugin-path", new, ranks=1)
    run = weald.resume(folder)
    assert last_arguments(run)[2:4] == ["--plugin-path", str(new)]
    assert run.log.count("ranks 1") == 2

    shutil.rmtree(new)
    run = weald.resume(folder)
    assert f"{new} is gone" in run.stderr
    assert "--plugin-path" not in last_arguments(run)


def test_crash_after_a_resume_is_not_hidden_by_the_earlier_ending(weald):
    folder = weald.run(case()).folder
    (folder / "case.yaml").write_text(case(signal=signal.SIGKILL))
    run = weald.resume(folder, expect=4)
    assert [event["status"] for event in run.events("end")] == ["completed", "failed"]


def test_flags_of_a_newer_version_are_refused(weald):
    folder = weald.run(case()).folder
    (folder / "launch.json").write_text('{"version": 2}')
    assert "version 2" in weald.resume(folder, expect=2).stderr
