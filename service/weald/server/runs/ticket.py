"""A queued job's record in its folder, through which `weald status` and `weald stop` know it.

The job's launcher puts its own record in the ticket's place.
"""

import os
from pathlib import Path

from weald.folder import requests
from weald.folder.run_folder import RunFolder
from weald.launchers import Job, JobRecord, JobState, launcher_named
from weald.launchers.record import TICKET, Failure
from weald.server.runs.order import Order


def issue(folder: RunFolder, order: Order) -> str:
    """Returns the ticket's token."""
    requests.clear(folder)
    JobRecord.remove(folder)
    return _save(folder, order, "local", TICKET)


def cancel(folder: RunFolder, order: Order) -> None:
    # The folder's last job may have taken the ticket along as it ended.
    if not is_ticket(JobRecord.load_if_sound(folder)):
        issue(folder, order)
    folder.cancelled.touch()


def refuse(folder: RunFolder, order: Order, message: str) -> None:
    _save(folder, order, order.launcher, "", Failure("launch", message))


def is_ticket(record: JobRecord | None) -> bool:
    return record is not None and record.is_ticket


def has_live_job(record: JobRecord | None) -> bool:
    if record is None or record.failure is not None:
        return False
    state = launcher_named(record.launcher).state(record.handle)
    return state in (JobState.WAITING, JobState.RUNNING)


def _save(
    folder: RunFolder, order: Order, launcher: str, handle: str, failure: Failure | None = None
) -> str:
    token, baseline = os.urandom(8).hex(), folder.read_summary().get("updated")
    # Enough for `weald resume` to start it. The case's path is relative to the folder.
    case = Path(order.case) if order.case else None
    job = Job(
        folder,
        case,
        order.ranks,
        order.overrides,
        confined=case is not None,
        time=order.time,
        account=order.account,
        partition=order.partition,
        threads=order.threads,
    )
    JobRecord(launcher, handle, token, job, baseline, failure).save()
    return token
