"""What a run's newest `timers` event says."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from weald.errors import WealdError
from weald.folder.documents import Document
from weald.folder.events import newest_first
from weald.folder.run_folder import RunFolder


@dataclass(frozen=True)
class Timer:
    """Seconds and counts are means over the ranks. A run of an older weald has not all of them."""

    path: tuple[str, ...]
    calls: int
    min: float
    mean: float
    max: float
    deviation: float | None
    waiting: float | None
    messages: float | None
    bytes: float | None
    reductions: float | None


@dataclass(frozen=True)
class Profile:
    folder: RunFolder
    summary: Document
    event: Document

    @classmethod
    def of(cls, folder: RunFolder) -> "Profile":
        if not folder.holds_run():
            raise WealdError(f"{folder.path} is not a run folder: it has no summary.json.")
        events = newest_first(folder.events, "timers") if folder.events.exists() else iter(())
        event = next(events, None)
        if event is None:
            raise WealdError(f"{folder.path} has no timers yet. A run writes them after a second.")
        return cls(folder, folder.read_summary(), event)

    def timers(self) -> list[Timer]:
        """Each before its parts, and the longest first."""
        return list(_timers(self.event["tree"], ()))

    def settled_step(self) -> float | None:
        """The mean seconds of the later half of the steps. The first lack a good guess."""
        half = self.summary["steps"] / 2
        events = newest_first(self.folder.events, "step")
        later = list(takewhile(lambda it: it["step"] > half, events))
        steps = sum(it.get("steps", 1) for it in later)
        return sum(it["seconds"] for it in later) / steps if half else None


def _timers(nodes: list[Document], above: tuple[str, ...]) -> Iterator[Timer]:
    for node in sorted(nodes, key=lambda it: -it["mean"]):
        path = (*above, str(node["name"]))
        newer = (
            node.get(key) for key in ("deviation", "waiting", "messages", "bytes", "reductions")
        )
        yield Timer(path, node["calls"], node["min"], node["mean"], node["max"], *newer)
        yield from _timers(node["children"], path)
