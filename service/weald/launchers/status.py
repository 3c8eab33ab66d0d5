"""How a run is doing: its summary, corrected by what its lock and its launcher say."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from weald.folder import claim, liveness
from weald.folder.documents import Document
from weald.folder.run_folder import RunFolder
from weald.launchers.launcher import JobState
from weald.launchers.record import JobRecord
from weald.launchers.registry import launcher_named

_ENDINGS = ("completed", "stopped", "failed")
_LAST_WORDS_BYTES = 2000


@dataclass(frozen=True)
class Status:
    """`status` is queued, running, completed, stopped or failed. Only an ending has a reason."""

    status: str
    reason: str | None = None
    message: str = ""

    @property
    def is_active(self) -> bool:
        return self.status not in _ENDINGS


_RUNNING = Status("running")
_STARTING = Status("queued", None, "The run is starting.")
_CANCELLED = Status("stopped", "cancelled", "The job was cancelled before it started.")
_LOST = Status(
    "failed",
    "lost",
    "The run died without recording an ending: it was killed, or its machine went down.",
)
_UNREADABLE = Status("failed", "unreadable", "summary.json is missing or damaged.")


def has_status(folder: RunFolder) -> bool:
    """Whether the folder holds a run, or a launch has taken it for one."""
    return folder.holds_run() or os.path.exists(folder.job) or claim.held_since(folder) is not None


def statuses_of(folders: Sequence[RunFolder]) -> list[Status | None]:
    """None for those that have none. A scheduler is asked once for all."""
    for record in filter(None, map(JobRecord.load_if_sound, folders)):
        launcher_named(record.launcher).foresee(record.handle)
    return [status_of(folder) if has_status(folder) else None for folder in folders]


def status_of(folder: RunFolder) -> Status:
    """Never raises and never writes. For a finished run it reads one small file."""
    record = JobRecord.load_if_sound(folder)
    return (record and _by_job(folder, record)) or _by_summary(folder)


def _by_job(folder: RunFolder, record: JobRecord) -> Status | None:
    """None if the job has nothing to add to the summary."""
    if record.failure is not None:
        return Status("failed", record.failure.reason, record.failure.message)
    if claim.held_since(folder) is not None:
        state = JobState.RUNNING  # The scheduler need not be bothered.
    elif os.path.exists(folder.cancelled):
        state = JobState.ENDED  # Whatever the scheduler says, the job will start no engine.
    else:
        state = launcher_named(record.launcher).state(record.handle)
    summary = folder.read_summary()  # Read last, so that it is no older than the state.
    has_begun = record.has_begun(summary)

    if state is JobState.ENDED:
        return None if has_begun else _never_began(folder, record)
    if state is JobState.WAITING or not has_begun:
        verb = "is starting" if state is JobState.RUNNING else "waits for its turn"
        return Status("queued", None, f"{record.title} {verb}.")
    # A job that lives on after its engine has stopped may yet requeue itself.
    if state is JobState.RUNNING and summary.get("status") in ("running", "stopped"):
        return _RUNNING
    return None


def _never_began(folder: RunFolder, record: JobRecord) -> Status:
    # The job may have left its last word since.
    if failure := (JobRecord.load_if_sound(folder) or record).failure:
        return Status("failed", failure.reason, failure.message)
    was_cancelled = launcher_named(record.launcher).was_cancelled(record.handle)
    if was_cancelled or os.path.exists(folder.cancelled):
        return _CANCELLED
    try:
        words = folder.job_output.read_bytes()[-_LAST_WORDS_BYTES:].decode(errors="replace")
    except OSError:  # Only a job that was started has an output.
        if was_cancelled is None:
            return _CANCELLED
        words = "It left no output. Its node may be unable to write to this folder."
    message = f"{record.title} ended before the engine started.\n{words}"
    return Status("failed", "launch", message.strip())


def _by_summary(folder: RunFolder) -> Status:
    if liveness.is_starting(folder):
        return _STARTING
    summary = folder.read_summary()
    if ending := _ending(summary):
        return ending
    # A supervisor that outlives its engine is about to say why that died.
    if liveness.is_alive(folder) or claim.held_since(folder) is not None:
        return _RUNNING
    # The engine may have ended in order since the summary was read.
    return _ending(folder.read_summary()) or (_LOST if summary else _UNREADABLE)


def _ending(summary: Document) -> Status | None:
    if summary.get("status") not in _ENDINGS:
        return None
    reason = summary.get("reason")
    return Status(summary["status"], reason and str(reason), str(summary.get("message") or ""))
