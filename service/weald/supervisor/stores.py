"""Removes the node-local checkpoints of an engine that could not do so itself."""

import os
import time
from collections.abc import Callable, Sequence

from weald.errors import WealdError
from weald.launch.mpi import Command
from weald.supervisor.commands import Commands
from weald.supervisor.job import Job

_PATIENCE_SECONDS = 20.0
_POLL_SECONDS = 0.05


def remove_stores(
    stores: Sequence[str], commands: Commands, on_other_hosts: bool, warn: Callable[[str], None]
) -> None:
    """They take memory from every later job of their nodes, so a failure is worth a warning."""
    here = [store for store in stores if os.path.lexists(store)]
    try:
        is_done = not here or _succeeds(commands.tidy_here(here))
        if stores and on_other_hosts:
            is_done &= _succeeds(commands.tidy_everywhere(stores))
    except WealdError:
        is_done = False
    if not is_done:
        warn(f"Checkpoints may be left in the memory of the run's nodes: {', '.join(stores)}")


def _succeeds(command: Command) -> bool:
    job, deadline = Job(command), time.monotonic() + _PATIENCE_SECONDS
    try:
        while job.running and time.monotonic() < deadline:
            job.read_lines(_POLL_SECONDS)
    finally:
        status = job.end()
    return status == 0
