"""Hands queued jobs to their launchers."""

from weald import launchers
from weald.errors import WealdError
from weald.folder import claim
from weald.server.runs import ticket
from weald.server.runs.queue import Entry, Queue
from weald.server.runs.register import Register
from weald.server.runs.run import Run
from weald.server.settings import Settings


class Dispatcher:
    def __init__(self, register: Register, queue: Queue, settings: Settings) -> None:
        self._register = register
        self._queue = queue
        self._settings = settings

    def start_local_jobs(self) -> None:
        """In order of arrival: no small job may pass a large one, which would then never start."""
        for run, entry in self._waiting(local=True):
            busy = self._register.busy_cores()
            if busy > 0 and busy + entry.order.cores > self._settings.cores:
                return
            if not self._start(run, entry):
                return

    def submit_batch_jobs(self) -> None:
        """At once, since a scheduler has a queue of its own."""
        for run, entry in self._waiting(local=False):
            self._start(run, entry)

    def _waiting(self, local: bool) -> list[tuple[Run, Entry]]:
        return [
            (run, entry)
            for entry in self._queue.entries()
            if (entry.order.launcher == "local") == local
            if (run := self._register.at(entry.folder)) is not None and run.seen.is_readable
        ]

    def _start(self, run: Run, entry: Entry) -> bool:
        """False if the job must wait for the folder's last one, which is about to exit."""
        with run.lock:
            if run.entry() is not entry or not run.folder.path.is_dir():
                return True
            if claim.held_since(run.folder) is not None:
                return False
            try:
                job = entry.order.job(run.folder, self._settings)
                launchers.start(entry.order.launcher, job)
            except (WealdError, OSError) as error:
                ticket.refuse(run.folder, entry.order, str(error))
            self._queue.remove(entry.folder)
            run.refresh()
            return True
