"""One look at a run folder. Nothing that is found there is trusted to have its proper form."""

import math
import os
import stat
from dataclasses import dataclass

from weald.folder.documents import parse_document
from weald.folder.run_folder import RunFolder
from weald.launchers import JobRecord
from weald.launchers.status import Status, status_of
from weald.server.runs.order import SUBMISSION, Submission
from weald.server.runs.queue import Entry
from weald.server.runs.ticket import has_live_job, is_ticket

_LARGEST_DOCUMENT_BYTES = 64 << 20
_LONGEST_MESSAGE = 4000
_WAITING = Status("queued", None, "The job waits for free cores.")
_SUBMITTING = Status("queued", None, "The job is being submitted.")
_FORGOTTEN = Status("failed", "launch", "The job never started, and is in no queue. Resume it.")


@dataclass(frozen=True)
class Observation:
    status: Status
    name: str | None = None
    created: float = 0.0
    updated: float | None = None
    launcher: str = "local"
    job_id: str | None = None
    ranks: int | None = None
    steps: int | None = None
    time: float | None = None
    elements: int | None = None
    dofs: int | None = None
    seconds: float | None = None
    threads: int = 1
    local_processes: int = 0
    """Those of a job of the `local` launcher that is alive on this host."""
    event_bytes: int = 0
    actions: tuple[str, ...] = ()
    is_readable: bool = True


def unreadable(folder: RunFolder, why: str) -> Observation:
    modified = _lstat(folder.path)
    status = Status("failed", "unreadable", why)
    return Observation(status, created=modified.st_mtime if modified else 0, is_readable=False)


def irregularity(folder: RunFolder) -> str | None:
    """Why the folder must not be read: a pipe would never end, and a link may lead anywhere."""
    documents = (folder.summary, folder.job, folder.launch, folder.path / SUBMISSION)
    for path in (*documents, folder.events, folder.job_output, folder.claim):
        if (found := _lstat(path)) is None:
            continue
        if not stat.S_ISREG(found.st_mode):
            return f"{path.name} is not a regular file."
        if path in documents and found.st_size > _LARGEST_DOCUMENT_BYTES:
            return f"{path.name} is too large."
    return None


def observe(folder: RunFolder, entry: Entry | None) -> Observation:
    """`entry` is the folder's place in the queue, and overrides what the folder says."""
    record, submission = JobRecord.load_if_sound(folder), Submission.load(folder.path)
    if entry is not None:
        status = _WAITING if entry.order.launcher == "local" else _SUBMITTING
    else:
        status = status_of(folder)
        has_nothing = submission is not None and record is None and not folder.holds_run()
        if has_nothing or (is_ticket(record) and status.status == "queued"):
            status = _FORGOTTEN
    summary = folder.read_summary()  # Read last, so that it is no older than the status.
    order = entry.order if entry else submission.order if submission else None

    job_id = summary.get("job_id") or None
    launcher = "slurm" if job_id else "local"
    ranks = _whole(summary.get("ranks"))
    threads = _whole(summary.get("threads"))
    if record is not None and not is_ticket(record):
        launcher, ranks = record.launcher, record.job.ranks or ranks
        threads = record.job.threads or threads
        job_id = None if launcher == "local" else record.number or None
    elif order is not None and (entry is not None or not summary):
        launcher, ranks, job_id = order.launcher, order.ranks, None
        threads = order.threads
    is_local = record is not None and record.launcher == "local" and has_live_job(record)

    events, seconds = _lstat(folder.events), summary.get("seconds")
    return Observation(
        Status(status.status, status.reason, status.message[:_LONGEST_MESSAGE]),
        name=submission.name if submission else None,
        created=submission.created if submission else _first_timestamp(folder),
        updated=_number(summary.get("updated")),
        launcher=launcher,
        job_id=None if job_id is None else str(job_id)[:100],
        ranks=ranks,
        threads=threads or 1,
        steps=_whole(summary.get("steps")),
        time=_number(summary.get("time")),
        elements=_whole(summary.get("elements")),
        dofs=_whole(summary.get("dofs")),
        seconds=_number(seconds.get("total")) if isinstance(seconds, dict) else None,
        local_processes=(ranks or 1) + record.job.extra_processes if record and is_local else 0,
        event_bytes=events.st_size if events else 0,
        actions=_actions(folder, status, submission, has_job=record is not None),
    )


def _actions(
    folder: RunFolder, status: Status, submission: Submission | None, has_job: bool
) -> tuple[str, ...]:
    if not os.access(folder.path, os.W_OK):
        return ()
    if status.status == "running":
        return ("stop", "checkpoint", "set")
    if status.is_active:
        waits_to_go_on = has_job and folder.holds_run() and folder.case.exists()
        return ("stop", "set") if waits_to_go_on else ("stop",)
    never_began = submission is not None and not folder.holds_run()
    return ("resume",) if never_began or folder.has_checkpoint() else ()


def _first_timestamp(folder: RunFolder) -> float:
    """A start event lists every process, so only its beginning is read."""
    try:
        with folder.events.open("rb") as file:
            fields = file.readline(256).split(b",")
    except OSError:
        fields = []
    for field in fields:
        document = parse_document(b"{" + field.strip(b"{}\n") + b"}") or {}
        if timestamp := _number(document.get("timestamp")):
            return timestamp
    return folder.path.stat().st_mtime


def _lstat(path: os.PathLike[str]) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def _number(value: object) -> float | None:
    return value if isinstance(value, float) and math.isfinite(value) else _whole(value)


def _whole(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**63 else None
