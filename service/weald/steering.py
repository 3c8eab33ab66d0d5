"""Stops and changes a run from another terminal, which may be on another host."""

import json
import os
import shlex
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from weald import engine, launchers
from weald.display import console
from weald.display.report import show_report
from weald.errors import WealdError
from weald.folder import claim, requests
from weald.folder.events import Event, EventTail
from weald.folder.run_folder import RunFolder
from weald.launch.settings import LaunchSettings
from weald.launchers.status import has_status, status_of, statuses_of
from weald.sweep.folder import SweepFolder, expect_no_sweep
from weald.sweep.report import show_sweep
from weald.sweep.table import update_table_around

_POLL_SECONDS = 0.1
# The engine removes a request before it answers, and a warning need not be the answer.
_ANSWER_SECONDS = 2.0


def find_run(path: Path) -> RunFolder:
    folder = RunFolder(path)
    if has_status(folder):
        return folder
    expect_no_sweep(path)
    problem = "holds no run" if os.path.exists(path) else "does not exist"
    raise WealdError(f"{path} {problem}. Name a run folder, such as one under runs/.")


def stop(folder: RunFolder, patience: float) -> None:
    """A run that has ended is no error: it is as stopped as it can be."""
    if status_of(folder).is_active:
        launchers.stop(folder)
        if not _wait_until(lambda: _is_at_rest(folder), patience):
            console.say(f"{folder.path} will write a checkpoint and stop after its current step.")
            return
    update_table_around(folder)
    show_report(folder, as_json=False)


def stop_sweep(sweep: SweepFolder, patience: float) -> None:
    sweep.stopped.touch()  # First, so that a sweep in the foreground starts no other run.
    states = zip(sweep.runs, statuses_of(sweep.runs), strict=True)
    active = [folder for folder, status in states if status and status.is_active]
    for folder in reversed(active):  # Those that wait go first, or they would take the free cores.
        launchers.stop(folder)
    _wait_until(lambda: all(map(_is_at_rest, active)), patience)
    show_sweep(sweep, as_json=False)


def set_keys(folder: RunFolder, overrides: Sequence[str], patience: float) -> None:
    for override in overrides:
        if "=" not in override[1:]:
            raise WealdError(f'Give KEY=VALUE, such as time.end=2, instead of "{override}".')
    _expect_active(folder, overrides)
    if not (folder.holds_run() and folder.case.exists()):
        raise WealdError(
            f"{folder.path} has not started yet. Wait until it runs, or stop it and resume it "
            "with --set."
        )
    engine.expect_valid(folder.case, overrides, LaunchSettings.load(folder), is_steering=True)
    tail = EventTail(folder.events)
    request = requests.send_set(folder, overrides)

    def is_over() -> bool:
        return not request.exists() or status_of(folder).status != "running"

    _wait_until(is_over, patience)
    if not request.exists():
        _show_answer(tail, len(overrides), patience)
    elif status_of(folder).is_active:
        console.say(f"{folder.path} will take the change after its next step.")
    else:
        request.unlink(missing_ok=True)
        _expect_active(folder, overrides)


def _expect_active(folder: RunFolder, overrides: Sequence[str]) -> None:
    status = status_of(folder)
    if not status.is_active:
        words = [engine.path_argument(folder.path), *engine.override_arguments(overrides)]
        raise WealdError(
            f"{folder.path} is not running: it has {status.status}. To go on with the change: "
            f"weald resume {shlex.join(words)}"
        )


def _show_answer(tail: EventTail, keys: int, patience: float) -> None:
    changes: list[Event] = []
    warnings: list[str] = []

    def is_answered() -> bool:
        for event in tail.read():
            if event.get("type") == "change":
                changes.append(event)
            elif event.get("type") == "warning":
                warnings.append(str(event.get("message")))
        return len(changes) >= keys

    _wait_until(lambda: is_answered() or bool(warnings), patience)
    _wait_until(is_answered, min(patience, _ANSWER_SECONDS))
    if warnings and not changes:
        raise WealdError("\n".join(warnings))
    for change in changes:
        value = change.get("value")
        text = value if isinstance(value, str) else json.dumps(value)
        console.say(f"At step {change.get('step')}: {change.get('key')} = {text}")
    if not changes:
        console.say("The run has read the request, and has not answered yet.")


def _is_at_rest(folder: RunFolder) -> bool:
    return not status_of(folder).is_active and claim.held_since(folder) is None


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True
