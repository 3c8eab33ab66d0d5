"""Runs what is left of a sweep: one run after another here, or each as a Slurm job."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from weald import engine, launchers, runs
from weald.display import console
from weald.display.wording import count
from weald.errors import Exit, WealdError
from weald.launchers import Job, JobRecord
from weald.launchers.occupancy import occupy, without_record
from weald.launchers.record import Failure
from weald.launchers.slurm import frequency_warning
from weald.launchers.status import Status, has_status, status_of, statuses_of
from weald.supervisor.signals import Requests, catch_signals
from weald.sweep.combinations import Combination, combinations_of
from weald.sweep.folder import SweepFolder
from weald.sweep.preparation import job_of, prepare
from weald.sweep.report import show_sweep
from weald.sweep.table import Row, update_table
from weald.verdict import code_of


def run_sweep(job: Job, case: Path, variations: Sequence[str], is_batch: bool) -> int:
    """`job` has the sweep's folder, and what its runs share. Returns the exit code."""
    engine.override_arguments(job.overrides)
    job.expect_sound(is_batch)
    wanted = combinations_of(variations, job)
    sweep = prepare(job, case, wanted, is_batch)
    sweep.stopped.unlink(missing_ok=True)
    statuses = statuses_of([sweep.run_of(it) for it in wanted])
    left = [it for it, status in zip(wanted, statuses, strict=True) if _is_left(status)]
    update_table(sweep)
    with catch_signals() as requests:
        was_whole = (_submit_all if is_batch else _run_all)(sweep, left, job, requests)
    if is_batch and left and was_whole:
        return Exit.COMPLETED
    names = {it.name for it in wanted}
    rows = [row for row in show_sweep(sweep) if row.combination.name in names]
    return _code_of_all(rows, is_batch) if was_whole else Exit.STOPPED


def _is_left(status: Status | None) -> bool:
    """A run whose numerics failed would fail again. One that the system failed may not."""
    if status is None:
        return True
    is_final = code_of(status.status, status.reason) in (Exit.COMPLETED, Exit.NUMERICS)
    return not (status.is_active or is_final)


def _run_all(sweep: SweepFolder, left: Sequence[Combination], job: Job, requests: Requests) -> bool:
    """Returns False if it was asked to stop."""
    for number, combination in enumerate(left, start=1):
        own = job_of(combination, job, sweep)
        if has_status(own.folder) and not _is_left(status_of(own.folder)):
            continue  # The same command has taken it, in another terminal.
        console.say(f"\nRun {number:,} of {len(left):,}: {combination}")
        try:
            _run(own, requests)
        except WealdError as error:
            console.complain(str(error))
        update_table(sweep)
        if number < len(left) and (requests.stop or sweep.stopped.exists()):
            return False
    return True


def _run(job: Job, requests: Requests) -> None:
    """A launch that fails before there is a run leaves its message in a record, for the table."""
    with occupy(job):
        baseline = job.folder.read_summary().get("updated")
        try:
            with without_record(job.folder):
                outcome = runs.launch(job, requests, "local")
            verdict = outcome.verdict
            if outcome.started or not verdict.failed:
                return
            failure = Failure(verdict.reason, verdict.message)
        except WealdError as error:
            console.complain(str(error))
            failure = Failure("launch", str(error))
        with contextlib.suppress(OSError):
            JobRecord("local", "", "", job.absolute(), baseline, failure).save()


def _submit_all(
    sweep: SweepFolder, left: Sequence[Combination], job: Job, requests: Requests
) -> bool:
    """Returns False if it was asked to stop. Each job writes the table as it ends."""
    try:
        for number, combination in enumerate(left):
            if requests.stop or sweep.stopped.exists():
                return False
            try:
                handle = launchers.start("slurm", job_of(combination, job, sweep))
            except WealdError as error:
                raise WealdError(
                    f"{error}\n{number:,} of {count(len(left), 'job')} were submitted. "
                    f"{sweep.advice}",
                    error.code,
                ) from error
            console.say(f"Submitted Slurm job {handle.partition(':')[0]} for {combination}")
    finally:
        update_table(sweep)
    if left:
        if warning := frequency_warning(job):
            console.warn(warning)
        name = engine.shell_argument(sweep.path)
        console.say(f"Each job adds its results to {sweep.table}")
        console.say(f"To see how they do: weald status {name}\nTo stop them: weald stop {name}")
    return True


def _code_of_all(rows: Sequence[Row], is_batch: bool) -> int:
    """That of the first failure. Jobs that are still at work are no fault of their submitter."""
    statuses = [row.status for row in rows]
    for status in statuses:
        if status.status == "failed":
            return code_of(status.status, status.reason)
    is_done = is_batch or all(status.status == "completed" for status in statuses)
    return Exit.COMPLETED if is_done else Exit.STOPPED
