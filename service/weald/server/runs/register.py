"""Every run under the data folder. It is kept current by polling, which works on NFS too."""

import os
import shutil
import threading
from collections import Counter
from collections.abc import Iterable
from http import HTTPStatus
from pathlib import Path

from weald.errors import WealdError
from weald.folder.run_folder import RunFolder
from weald.server.history.index import Indexes
from weald.server.home import Home
from weald.server.refusal import RefusalError
from weald.server.runs import ticket
from weald.server.runs.discovery import find_runs, holds_run, id_of
from weald.server.runs.order import Order
from weald.server.runs.queue import Entry, Queue
from weald.server.runs.run import Run
from weald.sweep.folder import SweepFolder

STATUSES = ("queued", "running", "completed", "stopped", "failed")

_MOST_COMPARED = 24


def count_by_status(runs: Iterable[Run]) -> dict[str, int]:
    return dict.fromkeys(STATUSES, 0) | Counter(run.seen.status.status for run in runs)


class Register:
    def __init__(self, home: Home, queue: Queue) -> None:
        self._data = home.data
        self._queue = queue
        self._indexes = Indexes(home.indexes)
        self._runs: dict[str, Run] = {}
        self._lock = threading.Lock()
        self.discover()
        self._drop_leftovers()

    def all(self) -> list[Run]:
        return list(self._runs.copy().values())

    def at(self, place: str) -> Run | None:
        return self._runs.get(id_of(place))

    def named(self, run_id: str) -> Run:
        if run_id not in self._runs:
            self.discover()
        if (run := self._runs.get(run_id)) is None or not os.path.isdir(run.folder.path):
            raise RefusalError(HTTPStatus.NOT_FOUND, f'There is no run "{run_id}".')
        return run

    def sweep_of(self, run: Run) -> list[str]:
        """The ids of its sweep's runs, in order: as many around it as a page can show."""
        try:
            sweep = SweepFolder.around(run.folder)
        except WealdError:
            return []
        if sweep is None:
            return []
        above = run.place.removesuffix(run.folder.path.name)
        ids = [other.id for it in sweep.combinations if (other := self.at(above + it.name))]
        first = min(ids.index(run.id) - _MOST_COMPARED // 2, len(ids) - _MOST_COMPARED)
        return ids[max(first, 0) :][:_MOST_COMPARED]

    def busy_cores(self) -> int:
        return sum(run.cores for run in self.all() if not run.is_at_rest)

    def admit(self, draft: Path, place: str, order: Order) -> Run:
        """Queues a new run. The entry comes first: one without a folder is dropped at start-up."""
        token = ticket.issue(RunFolder(draft), order)
        with self._lock:
            self._queue.put(Entry(place, order, token))
            try:
                draft.rename(self._data / place)
            except OSError:
                self._queue.remove(place)
                raise
            return self._add(place)

    def discover(self) -> None:
        """Takes in new folders, and forgets those that have gone."""
        with self._lock:
            known = {run.place: run for run in self._runs.values()}
            found = set(find_runs(self._data, known))
            for place in found - known.keys():
                self._add(place)
            for place in known.keys() - found:
                self._forget_if_gone(known[place])

    def watch_active(self) -> None:
        for run in self.all():
            if not run.is_at_rest:
                run.refresh()

    def watch_resting(self) -> None:
        """Notices a run that was resumed from a terminal, or emptied."""
        for run in self.all():
            if run.is_at_rest:
                try:
                    run.refresh_if_touched()
                    is_suspect = run.seen.status.reason == "unreadable"
                except OSError:
                    is_suspect = True
                if is_suspect:
                    with self._lock:
                        self._forget_if_gone(run)

    def _add(self, place: str) -> Run:
        run = Run(self._data, place, self._queue, self._indexes)
        self._runs[run.id] = run
        return run

    def _forget_if_gone(self, run: Run) -> None:
        if not holds_run(run.folder.path):
            self._runs.pop(run.id, None)
            if self._queue.get(run.place) is not None:
                self._queue.remove(run.place)
            self._indexes.forget(run.id)

    def _drop_leftovers(self) -> None:
        """Those of folders that were removed while no service ran."""
        for entry in self._queue.entries():
            if not holds_run(self._data / entry.folder):
                self._queue.remove(entry.folder)
        for index in self._indexes.folder.glob("*"):
            if index.name not in self._runs:
                shutil.rmtree(index, ignore_errors=True)
