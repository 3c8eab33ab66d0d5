"""The supervisor's side of the run folder and of the terminal, over all the jobs of a launch."""

import time
from collections.abc import Callable, Iterator

from weald.display.progress import Progress
from weald.folder import liveness
from weald.folder.documents import Document
from weald.folder.events import BEGINNINGS, Event, EventTail, append_event
from weald.folder.run_folder import RunFolder
from weald.launch.settings import LaunchSettings
from weald.supervisor.signals import Requests
from weald.supervisor.transcript import Transcript
from weald.verdict import Verdict

_POSITIONS = (*BEGINNINGS, "step")


class Record:
    """Writes nothing to the folder until the engine has taken it, since it may be another run's."""

    def __init__(self, folder: RunFolder, settings: LaunchSettings, progress: Progress) -> None:
        self.is_ours = False
        """Whether the engine has got as far as working in the folder."""
        self.has_started = False
        self.step = 0
        self.end: Event | None = None
        self._folder = folder
        self._settings = settings
        self._progress = progress
        self._events = EventTail(folder.events)
        self._was_empty = not folder.holds_run()
        self._early_events: list[Event] = []
        self._next_heartbeat = 0.0
        self._is_stop_announced = False

    def new_events(self) -> list[Event]:
        """Shows them too."""
        return list(self._read())

    def keep_up(self, transcript: Transcript) -> None:
        """May be called as often as wished."""
        if not self.is_ours:
            return
        transcript.write_to(self._folder.log)
        self._progress.refresh()
        if time.monotonic() >= self._next_heartbeat:
            liveness.beat(self._folder)
            self._next_heartbeat = time.monotonic() + liveness.HEARTBEAT_SECONDS

    def announce(self, requests: Requests) -> None:
        if requests.stop and not self._is_stop_announced:
            self._progress.stopping(interrupted=requests.interrupted_at is not None)
            self._is_stop_announced = True

    def adopt_failed_setup(self) -> None:
        """Takes a folder that the engine made, but left before its start event."""
        if not self.is_ours and self._was_empty and self._folder.holds_run():
            self._take_folder()

    def add_fault(self, fault: Document) -> None:
        """No engine may be left."""
        self._write(lambda: append_event(self._folder.events, "fault", fault))
        self.new_events()

    def add_failure(self, verdict: Verdict) -> None:
        """No engine may be left."""
        self._write(lambda: self._folder.record_failure(verdict.reason, verdict.message))

    def _read(self) -> Iterator[Event]:
        for event in self._events.read():
            if not self.is_ours and event.get("type") == "start":
                self.has_started = True
                self._take_folder()
            if self.is_ours:
                self._handle(event)
                yield event
            else:
                self._early_events.append(event)

    def _handle(self, event: Event) -> None:
        if event.get("type") == "end":
            self.end = event
        elif event.get("type") in _POSITIONS:
            self.step = event.get("step", self.step)
        self._progress.show(event)

    def _take_folder(self) -> None:
        self.is_ours = True
        self._write(lambda: self._settings.save(self._folder))
        for event in self._early_events:
            if event.get("type") != "end" or self._was_empty:
                self._handle(event)

    def _write(self, write: Callable[[], None]) -> None:
        try:
            write()
        except OSError as error:
            self._progress.warn(f"Cannot write in {self._folder.path}: {error.strerror}.")
