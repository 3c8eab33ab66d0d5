"""The inside of a job: what `weald job` does once a launcher has started it."""

import time
from dataclasses import replace

from weald import runs
from weald.display import console
from weald.errors import Exit, WealdError
from weald.folder import claim
from weald.folder.run_folder import RunFolder
from weald.launchers.job import Job
from weald.launchers.record import Failure, JobRecord
from weald.launchers.registry import launcher_named
from weald.supervisor.signals import Requests, catch_signals
from weald.sweep.table import update_table_around

# The submitter writes the record at once, but a network file system may hide it for a minute.
_RECORD_PATIENCE_SECONDS = 90.0
_POLL_SECONDS = 0.05


def work(folder: RunFolder, token: str) -> int:
    """Runs the folder's job, if `token` says that it is this one. Returns the exit code."""
    with catch_signals() as requests:
        _await_record(folder, token, requests)
        try:
            return _claim_and_launch(folder, token, requests)
        finally:
            update_table_around(folder)


def _claim_and_launch(folder: RunFolder, token: str, requests: Requests) -> int:
    with claim.hold(folder, _RECORD_PATIENCE_SECONDS):
        record = JobRecord.load(folder)
        if record is None or record.token != token:
            raise WealdError(f"{folder.path} no longer waits for this job.")
        if folder.cancelled.exists() or requests.terminated:
            console.say("The job was cancelled.")
            return Exit.STOPPED
        return _launch(record, requests)


def _await_record(folder: RunFolder, token: str, requests: Requests) -> None:
    deadline = time.monotonic() + _RECORD_PATIENCE_SECONDS
    while time.monotonic() < deadline and not requests.terminated:
        record = JobRecord.load(folder)
        if record is not None and record.token == token:
            return
        time.sleep(_POLL_SECONDS)


def _launch(record: JobRecord, requests: Requests) -> int:
    folder = record.job.folder
    try:
        outcome = runs.launch(_what_is_left(record), requests, record.launcher)
    except WealdError as error:
        _keep_failure(record, Failure("launch", str(error)), requests)
        raise
    verdict = outcome.verdict
    if verdict.failed and not outcome.started:
        _keep_failure(record, Failure(verdict.reason, verdict.message), requests)
    elif requests.terminated:
        pass  # The record stays: the scheduler may have preempted the job, and will start it again.
    elif not (verdict.code == Exit.STOPPED and _requeue(record, requests)):
        JobRecord.remove(folder)
    return verdict.code


def _what_is_left(record: JobRecord) -> Job:
    """A requeued job goes on from where it stopped, and changes no key a second time."""
    job = record.job
    if job.case is not None:
        return replace(job, resume=True)
    if record.has_begun(job.folder.read_summary()):
        return replace(job, overrides=(), step=None)
    return job


def _keep_failure(record: JobRecord, failure: Failure, requests: Requests) -> None:
    if not requests.terminated:
        replace(record, failure=failure).save()


def _requeue(record: JobRecord, requests: Requests) -> bool:
    folder, launcher = record.job.folder, launcher_named(record.launcher)
    reason = folder.read_summary().get("reason")
    is_out_of_time = reason == "walltime" or (reason == "signal" and requests.out_of_time)
    if not is_out_of_time or folder.cancelled.exists():
        return False
    try:
        if not launcher.requeue(record.handle):
            return False
    except WealdError as error:
        console.warn(f"{record.title} could not be requeued: {error}")
        return False
    console.say(f"{record.title} is back in the queue, and will go on by itself.")
    if folder.cancelled.exists():  # A `stop` of this very moment took the job for a running one.
        launcher.withdraw(record.handle)
    return True
