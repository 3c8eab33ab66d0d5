"""How runs on different numbers of cores compare."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from weald.errors import WealdError
from weald.folder.run_folder import RunFolder


@dataclass(frozen=True)
class Size:
    name: str
    cores: int
    unknowns: int
    seconds: float
    """Of a step, or of a steady run's solves."""

    @classmethod
    def of(cls, folder: RunFolder) -> "Size":
        summary = folder.read_summary()
        if steps := summary.get("steps"):
            seconds = summary["seconds"]["stepping"] / steps
        else:
            seconds = sum(it["seconds"] for it in summary.get("solves", {}).values())
        if not seconds > 0:
            raise WealdError(f"{folder.path} has taken no step and no solve, so it has no speed.")
        cores = summary["ranks"] * summary.get("threads", 1)
        return cls(str(folder.path), cores, summary["dofs"], seconds)


@dataclass(frozen=True)
class Scaled:
    size: Size
    speed_up: float
    """In unknowns a second, over the first run of its table."""
    efficiency: float
    """The same for each core."""


def strong_scaling(sizes: Sequence[Size]) -> list[list[Scaled]]:
    """A table for each number of unknowns that several runs have."""
    groups = defaultdict(list)
    for size in sizes:
        groups[size.unknowns].append(size)
    return [_against_the_smallest(group) for _, group in sorted(groups.items()) if len(group) > 1]


def weak_scaling(sizes: Sequence[Size]) -> list[Scaled]:
    """Of each size, the run whose cores have the load nearest to the smallest run's."""
    base = min(sizes, key=lambda it: (it.unknowns, it.cores))

    def distance(size: Size) -> float:
        load = size.unknowns / size.cores / (base.unknowns / base.cores)
        return max(load, 1 / load)

    chosen = {it.unknowns: it for it in sorted(sizes, key=distance, reverse=True)}
    return _against_the_smallest(list(chosen.values())) if len(chosen) > 1 else []


def _against_the_smallest(sizes: list[Size]) -> list[Scaled]:
    base, *_ = ordered = sorted(sizes, key=lambda it: (it.unknowns, it.cores))
    gains = [(it.unknowns / it.seconds) / (base.unknowns / base.seconds) for it in ordered]
    return [
        Scaled(it, gain, gain * base.cores / it.cores)
        for it, gain in zip(ordered, gains, strict=True)
    ]
