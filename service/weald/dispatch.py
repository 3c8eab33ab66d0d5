"""Sends what the user has typed to the foreground or to Slurm."""

import os
from dataclasses import replace

from weald import engine, runs
from weald.display import console
from weald.errors import Exit, WealdError
from weald.folder.run_folder import RunFolder
from weald.launch.mpi import is_in_allocation
from weald.launch.settings import LaunchSettings
from weald.launchers import Job, JobRecord, launcher_named, start
from weald.launchers.plan import plan_for
from weald.launchers.slurm import frequency_warning
from weald.sweep.folder import expect_no_sweep
from weald.sweep.table import update_table_around


def dispatch(job: Job, slurm: bool | None) -> int:
    """Returns the exit code. If `slurm` is None, the job goes where the folder's last one went."""
    engine.override_arguments(job.overrides)
    expect_no_sweep(job.folder.path)
    if slurm is None:
        slurm = _was_batch_job(job.folder) and not is_in_allocation(os.environ)
    job.expect_sound(is_batch=slurm)
    job = _revived(job)
    code = _submit(job) if slurm else runs.run_here(job)
    update_table_around(job.folder)
    return code


def _was_batch_job(folder: RunFolder) -> bool:
    record = JobRecord.load(folder)
    name = record.launcher if record else LaunchSettings.load(folder).launcher
    return name == "slurm" and launcher_named(name).is_available()


def _revived(job: Job) -> Job:
    """To resume a job that ended before it began is to start it again."""
    record = None if job.case or job.folder.holds_run() else JobRecord.load(job.folder)
    if record is None:
        return job
    first = record.job
    anew = {key: value for key, value in vars(job).items() if value}
    anew["overrides"] = [*first.overrides, *job.overrides]
    anew["case"] = first.case and job.folder.path / first.case
    return replace(first, **anew)


def _submit(job: Job) -> int:
    """A faulty case is refused now, and not after its wait in the queue."""
    folder = job.folder
    plan = plan_for(job, console.warn)
    if plan.is_finished:
        runs.say_finished(folder)
        return Exit.COMPLETED
    if plan.case is None and not os.path.exists(folder.case):
        raise WealdError(f"{folder.path} is not a run folder: it has no case.yaml.")
    if plan.case is not None and os.path.exists(plan.case) and not os.path.isfile(plan.case):
        raise WealdError(f"{plan.case} is not a file. A batch job needs its case in one.")
    engine.expect_valid(plan.case or folder.case, plan.overrides, plan.settings)
    handle = start("slurm", job)
    if warning := frequency_warning(job):
        console.warn(warning)
    name = engine.shell_argument(folder.path)
    console.say(f"Submitted Slurm job {handle.partition(':')[0]} for {folder.path}")
    console.say(f"To see how it does: weald status {name}\nTo stop it: weald stop {name}")
    return Exit.COMPLETED
