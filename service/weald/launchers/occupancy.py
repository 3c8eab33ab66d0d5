"""Takes a folder for a new launch, unless a run works there or a job waits for it."""

import contextlib
import os
from collections.abc import Iterator

from weald.engine import shell_argument
from weald.errors import WealdError
from weald.folder import claim, liveness, requests
from weald.folder.run_folder import RunFolder
from weald.launchers.job import Job
from weald.launchers.launcher import JobState
from weald.launchers.record import JobRecord
from weald.launchers.registry import launcher_named


@contextlib.contextmanager
def occupy(job: Job) -> Iterator[None]:
    """Within this block the folder is the job's, and has no earlier job's requests."""
    folder = job.folder
    _expect_room(job)  # Spares the refused the wait for the claim, and leaves their folder alone.
    with claim.hold(folder):
        _expect_room(job)
        _expect_no_job(folder)
        if os.path.isdir(folder.path) and not _has_valid_ticket(folder):
            requests.clear(folder)
        yield


@contextlib.contextmanager
def without_record(folder: RunFolder) -> Iterator[None]:
    """For a launch that has no record of its own, in a folder that it occupies.

    The earlier record returns if no run comes of the block: it is all there is to resume.
    """
    earlier, was_cancelled = JobRecord.load(folder), os.path.exists(folder.cancelled)
    if os.path.isdir(folder.path):
        JobRecord.remove(folder)
    try:
        yield
    finally:
        if earlier is not None and not folder.holds_run():
            if was_cancelled:
                folder.cancelled.touch()
            earlier.save()


def _has_valid_ticket(folder: RunFolder) -> bool:
    """Then the requests were made while the job waited in the service's queue, and are its own."""
    record = JobRecord.load(folder)
    return record is not None and record.is_ticket and not folder.cancelled.exists()


def _expect_room(job: Job) -> None:
    folder = job.folder
    if folder.read_summary().get("status") == "running" and liveness.is_alive(folder):
        raise claim.busy(folder)
    if job.case is not None and not job.resume and folder.holds_run():
        raise WealdError(
            f"{folder.path} already holds a run. Choose another folder, add --resume, or go on "
            f"with: weald resume {shell_argument(folder.path)}"
        )


def _expect_no_job(folder: RunFolder) -> None:
    record = JobRecord.load(folder)
    if record is None or record.failure is not None or folder.cancelled.exists():
        return
    state = launcher_named(record.launcher).state(record.handle)
    if state in (JobState.WAITING, JobState.RUNNING):
        raise WealdError(
            f"{folder.path}: {record.title} is {state.value} for this folder. "
            "Stop it first, or wait until it has ended."
        )
