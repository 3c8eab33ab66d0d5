"""What `weald status` says. It reads only the folder, any part of which may be damaged."""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import asdict

from weald.display import console
from weald.display.ending import recoveries_clause, result_lines
from weald.display.position import Position
from weald.display.wording import count, duration
from weald.engine import shell_argument
from weald.folder.documents import Document
from weald.folder.events import latest_launch
from weald.folder.run_folder import RunFolder
from weald.launchers import JobRecord
from weald.launchers.status import Status, status_of


def show_report(folder: RunFolder, as_json: bool) -> None:
    status, summary = status_of(folder), folder.read_summary()
    job_id = _job_id(folder) or summary.get("job_id")
    if as_json:
        console.say(json.dumps(summary | asdict(status) | {"job_id": job_id}, indent=2))
        return
    reason = f" ({status.reason})" if status.reason else ""
    console.say(f"{folder.path}: {status.status}{reason}")
    if status.message:
        console.say(status.message)
    with contextlib.suppress(OSError, AttributeError, KeyError, TypeError, ValueError):
        for line in _details(folder, status, summary, job_id):
            console.say(line)
    if status.status == "failed":
        for log in (folder.log, folder.job_output):
            if log.exists():
                console.say(f"The log is {log}")
                break
    if status.status == "stopped" or (status.status == "failed" and folder.has_checkpoint()):
        console.say(f"To go on: weald resume {shell_argument(folder.path)}")


def _job_id(folder: RunFolder) -> str | None:
    record = JobRecord.load_if_sound(folder)
    return record.number if record and record.launcher == "slurm" else None


def _details(folder: RunFolder, status: Status, summary: Document, job_id: object) -> Iterator[str]:
    if job_id:
        yield f"  job {job_id}"
    if "steps" not in summary:
        return
    yield f"  {_position(folder, status, summary)}"
    if summary.get("ranks"):
        seconds = summary.get("seconds", {}).get("total", 0)
        ranks = count(summary["ranks"], "rank")
        yield f"  {duration(seconds)} on {ranks}{recoveries_clause(summary)}"
    if status.status == "running" and summary.get("updated"):
        yield f"  last word {duration(max(time.time() - summary['updated'], 0))} ago"
    if manifests := sorted(folder.path.glob("checkpoints/step-*/manifest.json")):
        yield f"  newest checkpoint at step {int(manifests[-1].parent.name.removeprefix('step-'))}"
    yield from result_lines(summary)


def _position(folder: RunFolder, status: Status, summary: Document) -> str:
    latest = {key: summary.get(key) for key in ("time", "elements")} | {"step": summary["steps"]}
    launch = latest_launch(folder.events, "change") if status.status == "running" else []
    position = Position(launch[0] if launch else latest)
    position.advance(latest | {"timestamp": summary.get("updated") or 0})
    for change in launch[1:]:
        position.follow(change)
    share = "" if position.fraction is None else f"{position.fraction:.0%}, "
    return share + position.describe()
