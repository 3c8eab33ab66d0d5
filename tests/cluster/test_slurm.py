"""Batch jobs on a real Slurm: they requeue themselves, and stay cancelled."""

import re

import pytest

from cluster.flows import status, vortex, wait_for_launch
from driver import wait_until


def submit(weald, case, *options, **settings):
    run = weald.run(case, "--slurm", *options, **settings)
    return run, job_of(run)


def job_of(invocation):
    return re.search(r"Submitted Slurm job (\d+)", invocation.stdout)[1]


def warn_of_the_limit(slurm, job):
    slurm("scancel", "--batch", "--signal=USR1", job)


def test_job_requeues_itself_and_ends_as_an_unbroken_run_would(login, slurm):
    run, job = submit(login, vortex(), "--time", "10min", ranks=2, overrides={"degree": 5})
    wait_for_launch(run)
    assert status(login, run)["status"] == "running"
    assert "at work" in login.resume(run.folder, "--no-slurm", expect=2).stderr

    warn_of_the_limit(slurm, job)
    slurm.wait_for(job, "PENDING")
    assert status(login, run)["status"] == "queued"
    assert "is waiting" in login.resume(run.folder, expect=2).stderr
    stopped_at = run.summary["steps"]
    login("set", run.folder, f"time.steps={stopped_at + 200}")
    slurm.release(job)
    slurm.wait_for(job, "COMPLETED")

    assert [event["step"] for event in run.events("start")] == [0, stopped_at]
    assert (run.summary["status"], run.summary["job_id"]) == ("completed", job)
    unbroken = login.run(vortex(steps=run.summary["steps"]), ranks=2, overrides={"degree": 5})
    assert run.summary["state_hash"] == unbroken.summary["state_hash"]
    assert not (run.folder / "job.json").exists()


def test_stop_ends_a_running_job_for_good_and_resume_submits_another(login, slurm):
    run, job = submit(login, vortex(), "--partition", "other", "--time", "120", ranks=2)
    wait_for_launch(run)
    assert "stopped (request)" in login("stop", run.folder).stdout
    slurm.wait_for(job, "FAILED")  # Slurm's word for every exit code but 0, here 75.
    assert slurm.field(job, "RestartCnt") == "0"

    steps = run.summary["steps"] + 3
    second = job_of(login.resume(run.folder, overrides={"time.steps": steps}))
    slurm.wait_for(second, "COMPLETED")
    flags = [slurm.field(second, name) for name in ("Partition", "TimeLimit", "NumTasks")]
    assert flags == ["other", "2:00:00", "2"]
    assert run.summary["steps"] == steps


@pytest.mark.parametrize(("ranks", "is_warned"), [(1, True), (2, False)])
def test_cancelled_job_checkpoints_and_stays_cancelled(login, slurm, ranks, is_warned):
    run, job = submit(login, vortex(), ranks=ranks)
    wait_for_launch(run)
    if is_warned:
        warn_of_the_limit(slurm, job)
    slurm("scancel", job)
    slurm.wait_for(job, "CANCELLED")
    assert status(login, run)["status"] == "stopped"
    assert [event["step"] for event in run.events("checkpoint")] == [run.summary["steps"]]


def test_job_that_slurm_requeues_goes_on(login, slurm):
    """As after preemption: there is no warning, only SIGTERM."""
    run, job = submit(login, vortex(), ranks=2)
    wait_for_launch(run)
    slurm("scontrol", "requeue", job)
    slurm.release(job)
    wait_for_launch(run, 2)
    assert run.events("start")[1]["step"] == run.events("checkpoint")[0]["step"] > 0


def test_stop_cancels_a_job_that_has_requeued_itself_at_its_walltime(login, slurm):
    run, job = submit(login, vortex(walltime="1 s"))
    wait_until(lambda: slurm.field(job, "RestartCnt") == "1", 120, pause=0.1)
    login("stop", run.folder)
    slurm.wait_for(job, "CANCELLED")
    assert (status(login, run)["status"], run.summary["reason"]) == ("stopped", "walltime")


def test_waiting_job_takes_the_profile_is_cancelled_and_can_be_resumed(login, slurm):
    (login.folder / "site.ini").write_text(
        "[slurm]\npartition = closed\naccount = flow\ntime = 0-3\nlauncher = srun --mpi=pmix\n"
        "options = --comment='two words'\n"
    )
    run, job = submit(
        login, vortex(steps=5), "--account", "waves", "--cpu-frequency", "2.2 GHz", ranks=2
    )
    assert "srun" not in run.stderr
    assert "CPU_max_freq=2200000" in slurm("scontrol", "show", "job", job)
    flags = [slurm.field(job, name) for name in ("Partition", "Account", "TimeLimit", "Comment")]
    assert flags == ["closed", "waves", "3:00:00", "two words"]
    assert status(login, run)["status"] == "queued"
    assert "is waiting" in login.run(vortex(), folder=run.folder, expect=2).stderr
    login("stop", run.folder)
    assert slurm.field(job, "State") == "CANCELLED"
    assert status(login, run)["reason"] == "cancelled"

    (run.folder / "job.txt").write_text("Last words.")
    before = {path.name: path.read_bytes() for path in run.folder.glob("job.*")}
    assert "nvalid partition" in login.resume(run.folder, "--partition", "nope", expect=4).stderr
    login.resume(run.folder, "--no-slurm", overrides={"degre": 3}, expect=2)
    assert {path.name: path.read_bytes() for path in run.folder.glob("job.*")} == before
    assert status(login, run)["reason"] == "cancelled"

    slurm.wait_for(job_of(login.resume(run.folder, "--partition", "debug")), "COMPLETED")
    assert (run.summary["steps"], run.summary["ranks"]) == (5, 2)
    count = len(slurm.jobs())
    again = login.run(vortex(steps=5), "--slurm", "--resume", folder=run.folder)
    assert "nothing left to do" in again.stdout
    assert len(slurm.jobs()) == count


def test_refusals_come_at_once_and_leave_nothing(login, slurm):
    count = len(slurm.jobs())
    for options, code, words in [
        (["--partition", "nowhere"], 4, "nvalid partition"),
        (["--cpu-frequency", "2.2"], 2, "such as 2.2GHz"),
        (["--time", "0"], 2, "with its unit"),
        (["--set", "physics.viscosty=1"], 2, 'Did you mean "viscosity"'),
    ]:
        run = login.run(vortex(), "--slurm", *options, expect=code)
        assert words in run.stderr
        assert not run.folder.exists()
    assert len(slurm.jobs()) == count


def test_odd_text_stays_text(login, slurm):
    odd = "a b'\"; $(touch leak) `touch leak` %j \\ é\n#SBATCH --partition=closed"
    case = login.folder / f"{odd}.yaml"
    login.case_file(vortex(steps=3)).rename(case)
    run, job = submit(login, case, "--account", "$(touch leak)", folder=login.folder / odd)
    assert "leak" not in slurm("scontrol", "write", "batch_script", job, "-")
    slurm.wait_for(job, "COMPLETED")
    assert run.summary["steps"] == 3
    assert "Completed" in (run.folder / "job.txt").read_text()
    assert not list(login.folder.rglob("leak"))


def test_failure_is_reported_and_not_requeued(login, slurm):
    login.environment["WEALD_LAUNCHER"] = "absent-launcher"
    run, job = submit(login, vortex())
    slurm.wait_for(job, "FAILED")
    shown = status(login, run)
    assert shown["status"] == "failed"
    assert "Cannot start absent-launcher" in shown["message"]


@pytest.mark.slow
def test_slurm_itself_warns_of_the_limit(login, slurm):
    run, job = submit(login, vortex(), "--time", "2min", ranks=2)
    wait_until(lambda: slurm.field(job, "RestartCnt") == "1", 240, pause=1)
    assert (run.summary["status"], run.summary["reason"]) == ("stopped", "signal")
    assert run.events("checkpoint")[-1]["step"] == run.summary["steps"] > 0
