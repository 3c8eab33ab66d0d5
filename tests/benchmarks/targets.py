"""The table that a benchmark prints, as docs/performance.md has it."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, isnan
from pathlib import Path

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    ratio: float
    """NaN if it would be against a peer that is not installed."""
    unit: str
    at_least: float = -inf
    at_most: float = inf

    @property
    def is_missed(self) -> bool:
        return self.ratio < self.at_least or self.ratio > self.at_most

    def __str__(self) -> str:
        target = f"≥ {self.at_least:g}" if self.at_most == inf else f"≤ {self.at_most:.3g}"
        target = "" if (self.at_least, self.at_most) == (-inf, inf) else target
        verdict = ", **missed**" if self.is_missed else ""
        ratio = "no ratio" if isnan(self.ratio) else f"{self.ratio:.3g} {self.unit}"
        return f"| {self.work} | {self.measured} | {ratio} | {target}{verdict} |"


def show(*cells: object, is_header: bool = False) -> None:
    print("\n" * is_header + "| " + " | ".join(map(str, cells)) + " |", flush=True)
    if is_header:
        show(*["---"] * len(cells))


def print_table(rows: Iterable[Row]) -> int:
    """Returns the exit code: 1 if a target is missed."""
    print("| Work | Measured | Figure | Target |\n| --- | --- | --- | --- |")
    missed = False
    for row in rows:
        print(row, flush=True)
        missed |= row.is_missed
    return int(missed)
