"""One run, as the service last saw it."""

import os
import socket
import sys
import threading
import time
from pathlib import Path

from weald.folder.documents import Document
from weald.folder.events import find_last
from weald.folder.run_folder import RunFolder
from weald.launchers import JobRecord
from weald.server.history.index import Index, Indexes
from weald.server.history.tally import Tally
from weald.server.runs import ticket
from weald.server.runs.discovery import id_of
from weald.server.runs.observation import Observation, irregularity, observe, unreadable
from weald.server.runs.order import Order
from weald.server.runs.queue import Entry, Queue

# Some file systems keep times to the second, so a folder may change and keep its stamp.
_SETTLING_SECONDS = 3.0
_HOST = socket.gethostname()


class Run:
    """`seen` and `tally` are replaced whole, so reading them needs no lock."""

    def __init__(self, data: Path, place: str, queue: Queue, indexes: Indexes) -> None:
        self.place = place
        """The folder, relative to the data folder."""
        self.id = id_of(place)
        self.folder = RunFolder(data / place)
        self.lock = threading.RLock()
        """Held by whoever looks at the folder or changes what is to become of it."""
        self.tally: Tally | None = None
        """None until the events have once been read to their end."""
        self.tallied_bytes = -1
        self._queue = queue
        self._indexes = indexes
        self._index_in_use: Index | None = None
        self._paths = (str(self.folder.path), str(self.folder.summary))
        self._stamp: tuple[int, ...] = ()
        self._settles_at = 0.0
        self._is_settled = False
        self.seen = self._observe()

    @property
    def name(self) -> str:
        return self.seen.name or self.folder.path.name

    @property
    def cores(self) -> int:
        """How many of this host's cores the run takes, whoever started it."""
        return self._processes_here() * self.seen.threads

    def _processes_here(self) -> int:
        seen, tally = self.seen, self.tally
        if seen.status.status != "running":
            return seen.local_processes
        if tally is None:
            return (seen.ranks or 1) if seen.launcher == "local" else 0
        return max(seen.local_processes, tally.processes_by_host[_HOST])

    @property
    def is_at_rest(self) -> bool:
        return not self.seen.status.is_active and not self.seen.local_processes

    def refresh(self, patience: float = 0) -> None:
        """Looks again, unless another thread is busy with the run for longer than `patience`."""
        if self.lock.acquire(timeout=patience):
            try:
                self.seen = self._observe()
            finally:
                self.lock.release()

    def refresh_if_touched(self) -> None:
        """For a run at rest. Raises OSError if the folder has gone."""
        stamp, now = self._read_stamp(), time.monotonic()
        if stamp != self._stamp:
            self._stamp, self._settles_at, self._is_settled = stamp, now + _SETTLING_SECONDS, False
            self.refresh()
        elif not self._is_settled and now >= self._settles_at:
            self._is_settled = True
            self.refresh()

    def index(self) -> Index:
        return self._indexes.of(self.id, self.folder.events)

    def read_events(self, most_bytes: int) -> None:
        """Brings `tally` up to date, or nearer to it."""
        seen = self.seen
        if not seen.is_readable or seen.event_bytes == self.tallied_bytes:
            return
        index = self.index()
        self._index_in_use = index
        if (tally := index.tally(most_bytes)) is not None:
            self.tally, self.tallied_bytes = tally, seen.event_bytes
            if not seen.status.is_active:
                self._index_in_use = None

    def enqueue(self, order: Order) -> None:
        token = ticket.issue(self.folder, order)
        self._queue.put(Entry(self.place, order, token, self._find_start(sys.maxsize)[1]))

    def entry(self) -> Entry | None:
        """The run's place in the queue, unless it was cancelled or overtaken. Needs the lock.

        A launch that overtook it may be the user's own, or that of a service which was killed
        before it could note it. Either way the job must not start again.
        """
        if (entry := self._queue.get(self.place)) is None:
            return None
        record = JobRecord.load_if_sound(self.folder)
        has_new_job = record is not None and record.token != entry.token
        has_started = self._find_start(entry.earlier_bytes)[0] is not None
        if has_new_job or has_started or self.folder.cancelled.exists():
            self._queue.remove(self.place)
            return None
        return entry

    def row(self) -> Document:
        seen, tally = self.seen, self.tally
        status = seen.status
        row = {
            "id": self.id,
            "name": self.name,
            "folder": self.place,
            "status": status.status,
            "reason": status.reason,
            "message": status.message,
            "created": seen.created,
            "updated": seen.updated,
            "launcher": seen.launcher,
            "job_id": seen.job_id,
            "ranks": seen.ranks,
            "steps": seen.steps,
            "time": seen.time,
            "elements": seen.elements,
            "dofs": seen.dofs,
            "seconds": seen.seconds,
            "progress": 1.0 if status.status == "completed" else tally and tally.progress,
            "seconds_left": None,
            "actions": seen.actions,
        }
        if tally is not None and status.status == "running":
            row["seconds_left"] = tally.seconds_left
        return row

    def _observe(self) -> Observation:
        try:
            if why := irregularity(self.folder):
                return unreadable(self.folder, why)
            return observe(self.folder, self.entry())
        except Exception as error:  # Whatever is wrong with one folder must harm no other.
            return unreadable(self.folder, f"The run folder cannot be read: {error}")

    def _find_start(self, after: int) -> tuple[Document | None, int]:
        try:
            return find_last(self.folder.events, ["start"], after)
        except FileNotFoundError:
            return None, 0

    def _read_stamp(self) -> tuple[int, ...]:
        # Opening makes NFS ask its server instead of its cache.
        descriptor = os.open(self._paths[0], os.O_RDONLY | os.O_DIRECTORY)
        try:
            folder = os.fstat(descriptor)
        finally:
            os.close(descriptor)
        try:
            summary = os.lstat(self._paths[1])
        except OSError:
            summary = folder
        return folder.st_ino, folder.st_ctime_ns, summary.st_ino, summary.st_ctime_ns
