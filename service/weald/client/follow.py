"""Shows a service's run in the terminal, as `weald run` shows its own."""

import time
from contextlib import closing
from pathlib import Path

from weald.client.connection import Client, UnreachableError
from weald.display import console
from weald.display.choice import choose_progress
from weald.display.ending import recoveries_clause, result_lines
from weald.display.progress import Progress
from weald.display.wording import duration
from weald.errors import Exit
from weald.folder.documents import Document
from weald.verdict import code_of

_PATIENCE_SECONDS = 300.0
_RETRY_SECONDS = 0.5


def follow_run(client: Client, run: Document) -> int:
    """Returns the exit code that `weald run` would have had."""
    try:
        with closing(choose_progress(Path(run["folder"]), run["ranks"])) as progress:
            run = _until_ended(client, run["id"], progress)
    except KeyboardInterrupt:
        console.say(f"No longer following. {run['id']} goes on.")
        return Exit.KILLED
    _show_ending(run)
    return code_of(run["status"], run["reason"])


def _until_ended(client: Client, run_id: str, progress: Progress) -> Document:
    """Outlasts a restart of the service."""
    seq, lost_at = 0, None
    while True:
        try:
            for event in client.events(run_id, seq):
                lost_at = None
                if event is not None:
                    seq = event["seq"]
                    progress.show(event)
                progress.refresh()
            run = client.get(f"runs/{run_id}")
            if run["status"] not in ("queued", "running"):
                return run
        except UnreachableError:
            if lost_at is None:
                lost_at = time.monotonic()
                progress.warn(f"The service is gone. Waiting {duration(_PATIENCE_SECONDS)} for it.")
            elif time.monotonic() - lost_at > _PATIENCE_SECONDS:
                raise
        time.sleep(_RETRY_SECONDS)


def _show_ending(run: Document) -> None:
    if run["status"] == "failed":
        console.complain(run["message"] or f"The run failed ({run['reason']}).")
        return
    headline = run["status"].capitalize()
    headline += f" at step {run['steps']}" if run["steps"] else ""
    headline += f" after {duration(run['seconds'])}" if run["seconds"] else ""
    headline += recoveries_clause(run["summary"])
    console.say(f"{headline}. {run['message']}".strip())
    for line in result_lines(run["summary"]):
        console.say(line)
