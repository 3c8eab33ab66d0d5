"""What a run's newest `timers` event says."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from weald.errors import WealdError
from weald.folder.documents import Document
from weald.folder.events import newest_first
from weald.folder.run_folder import RunFolder
from weald.launch.slurm_client import call

_SLURM_PATIENCE_SECONDS = 10.0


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
class Energy:
    joules: float
    source: str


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

    def energy(self) -> Energy | None:
        if self.event.get("joules") is not None:
            return Energy(self.event["joules"], "RAPL, for the processors and memory of its nodes")
        job = str(self.summary.get("job_id"))
        if not job.isdecimal():
            return None
        words = ["sacct", "-nPX", "--duplicates", f"--jobs={job}", "--format=ConsumedEnergyRaw"]
        with suppress(WealdError):
            answer = call(words, os.environ, _SLURM_PATIENCE_SECONDS)
            # Slurm writes 2^64 - 2 where it has no figure.
            turns = [int(word) for word in re.findall(r"^\d{1,18}$", answer, re.MULTILINE)]
            if sum(turns) > 0:
                return Energy(sum(turns), f"Slurm, for the whole of job {job}")
        return None


def _timers(nodes: list[Document], above: tuple[str, ...]) -> Iterator[Timer]:
    for node in sorted(nodes, key=lambda it: -it["mean"]):
        path = (*above, str(node["name"]))
        newer = (
            node.get(key) for key in ("deviation", "waiting", "messages", "bytes", "reductions")
        )
        yield Timer(path, node["calls"], node["min"], node["mean"], node["max"], *newer)
        yield from _timers(node["children"], path)
