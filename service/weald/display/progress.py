"""What is shown while a run goes on, whatever the kind of output."""

from abc import ABC, abstractmethod
from pathlib import Path

from weald.display import console
from weald.display.incidents import Incidents
from weald.display.position import Position
from weald.display.wording import count
from weald.folder.events import Event


class Progress(ABC):
    """Turns events into messages, and leaves the drawing of the position to a subclass."""

    def __init__(self, folder: Path, ranks: int) -> None:
        self._folder = folder
        self._ranks = ranks
        self._position: Position | None = None
        self._incidents = Incidents()
        self._warnings: set[str] = set()

    def show(self, event: Event) -> None:
        match event.get("type"):
            case "start":
                self._position = Position(event)
                self._erase()
                console.say(self._headline(event))
            case "step" if self._position is not None:
                self._position.advance(event)
            case "recovery" if self._position is not None:
                self._position.go_back(event)
            case "change" if self._position is not None:
                self._position.follow(event)
            case "warning" if (message := str(event.get("message", ""))) not in self._warnings:
                self._warnings.add(message)  # Each relaunch gives those of the set-up again.
                self.warn(message)
        if line := self._incidents.line_for(event):
            self._erase()
            console.say(line)

    def warn(self, message: str) -> None:
        self._erase()
        console.warn(message)

    def stopping(self, interrupted: bool) -> None:
        self._erase()
        advice = " Press Ctrl-C again to kill the run." if interrupted else ""
        console.say(f"Stopping after a checkpoint.{advice}")

    def refresh(self) -> None:
        """May be called as often as wished: each subclass keeps its own pace."""
        if self._position is not None:
            self._draw(self._position)

    def close(self) -> None:
        self._erase()

    @abstractmethod
    def _draw(self, position: Position) -> None: ...

    @abstractmethod
    def _erase(self) -> None:
        """Makes way for an ordinary line."""

    def _headline(self, start: Event) -> str:
        step = start.get("step")
        action = f"Resuming {self._folder} from step {step}" if step else f"Running {self._folder}"
        sizes = [
            count(start[key], noun)
            for key, noun in (("elements", "element"), ("dofs", "unknown"))
            if start.get(key) is not None
        ]
        return ", ".join([f"{action} on {count(self._ranks, 'rank')}", *sizes])
