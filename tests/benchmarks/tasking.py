"""Measures what threads, enclave tasking and the timed balancers gain. Needs two idle cores.

usage: tasking.py WEALD [REPEATS]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from targets import Row, print_table

Event = dict[str, Any]

VORTEX = """
parameters:
  bump: 5 / (2*pi) * exp((1 - x^2 - y^2) / 2)
  rho: (1 - 0.4 / 2.8 * bump^2)^2.5
mesh: {type: box, min: [-8, -8], max: [8, 8], periodic: [x, y], level: 5}
degree: 5
physics:
  type: euler
  initial: {density: rho, velocity: [1 - y * bump, 1 + x * bump], pressure: rho^1.4}
time: {steps: 60}
"""
ADAPTIVE = (
    "adapt={passes: 2, every: {steps: 30}, indicator: {type: gradient, field: density}, "
    "refine_above: 0.002, coarsen_below: 0.0002, max_level: 7}"
)


@dataclass(frozen=True)
class Bench:
    weald: str
    folder: Path
    repeats: int

    def run(self, ranks: int, threads: int, *settings: str) -> tuple[float, list[Event]]:
        """The seconds of stepping, adaptation included, and the events."""
        output = Path(tempfile.mkdtemp(dir=self.folder)) / "run"
        words = [self.weald, "run", str(self.folder / "vortex.yaml"), "-o", str(output)]
        words += ["-n", str(ranks), "-t", str(threads), *(f"--set={it}" for it in settings)]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        seconds = json.loads((output / "summary.json").read_text())["seconds"]["stepping"]
        return seconds, list(map(json.loads, (output / "events.jsonl").read_text().splitlines()))

    def best(self, ranks: int, threads: int, *settings: str) -> float:
        return min(self.run(ranks, threads, ADAPTIVE, *settings)[0] for _ in range(self.repeats))


def tasking(bench: Bench) -> Iterator[Row]:
    seconds = {size: bench.best(*size) for size in [(1, 1), (1, 2), (2, 1)]}
    one, two = seconds[1, 1], seconds[1, 2]
    yield Row("two threads, adaptive", f"{two:.2f} s; one {one:.2f} s", one / two, "times one", 1.7)
    for size, name in [((1, 1), "one thread"), ((1, 2), "two threads"), ((2, 1), "two ranks")]:
        enclave, loops = seconds[size], bench.best(*size, "physics.tasking=loops")
        measured = f"{enclave:.2f} s; loops {loops:.2f} s"
        yield Row(f"enclave on {name}", measured, enclave / loops, "times loops", at_most=1.05)


def balancing(bench: Bench) -> Iterator[Row]:
    """Rank 1 takes twice as long for an element, so the counts alone give the true imbalance."""
    slow = ["faults=[{type: slow, rank: 1, step: 1, factor: 2}]", "mesh.level=6", "time.steps=51"]

    def last_steps(events: list[Event]) -> float:
        return 1e3 * median([float(it["seconds"]) for it in events if it["type"] == "step"][-10:])

    even = last_steps(bench.run(2, 1, *slow)[1])
    for name in ("measured", "diffusive"):
        events = bench.run(2, 1, *slow, f"balancer={name}")[1]
        moves = [it["elements_per_rank"] for it in events if it["type"] == "balance"]
        fast, slowed = moves[-1] if moves else (1, 1)
        imbalance = 2 * max(fast, 2 * slowed) / (fast + 2 * slowed)
        measured = (
            f"{fast} and {slowed} elements, {last_steps(events):.1f} ms a step; sfc {even:.1f} ms"
        )
        yield Row(f"{name}, a rank slowed twofold", measured, imbalance, "imbalance", at_most=1.15)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(sys.argv[1], Path(scratch), int(sys.argv[2]) if len(sys.argv) > 2 else 3)
        (bench.folder / "vortex.yaml").write_text(VORTEX)
        return print_table(row for rows in (tasking, balancing) for row in rows(bench))


if __name__ == "__main__":
    sys.exit(main())
