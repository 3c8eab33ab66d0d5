"""Measures the engine against deal.II on this machine, and prints a table of targets.

usage: speed.py WEALD YARDSTICK

docs/performance.md describes the method. Exits with 1 if a target is missed.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from math import nan
from pathlib import Path
from statistics import median
from typing import Any

from targets import CONFIGS, Row, print_table

ROUNDS = 3
FLOW_ROUNDS = 7
MIB = 2**20


@dataclass(frozen=True)
class Timing:
    summary: dict[str, Any]
    seconds: float
    events: list[dict[str, Any]]

    @property
    def timers(self) -> list[dict[str, Any]]:
        return list([event for event in self.events if event["type"] == "timers"][-1]["tree"])

    @property
    def adaptations(self) -> int:
        """Those that changed the mesh."""
        return sum(
            it["type"] == "adapt" and it["refined"] + it["coarsened"] > 0 for it in self.events
        )

    @property
    def solve(self) -> float:
        solves = self.summary["solves"]["u"]
        return float(solves["seconds"] / solves["count"])

    @property
    def iterations(self) -> int:
        return int(self.summary["solves"]["u"]["peak_iterations"])

    @property
    def memory(self) -> int:
        return int(self.summary["peak_rss_bytes"])

    @property
    def step(self) -> float:
        return float(self.summary["seconds"]["stepping"] / self.summary["steps"])


class Bench:
    def __init__(self, weald: Path) -> None:
        self._weald = weald

    def run(self, example: str, *overrides: str, ranks: int = 1) -> Timing:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "run")
            command = [self._weald, "run", CONFIGS / f"{example}.yaml", "-o", folder, f"-n{ranks}"]
            command += [f"--plugin-path={self._weald.parents[1] / 'tests/plugins'}"]
            command += [f"--set={override}" for override in overrides]
            start = time.perf_counter()
            subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - start
            events = list(map(json.loads, (folder / "events.jsonl").read_text().splitlines()))
            return Timing(json.loads((folder / "summary.json").read_text()), seconds, events)

    def rounds(self, example: str, *overrides: str, ranks: int = 1) -> list[Timing]:
        return [self.run(example, *overrides, ranks=ranks) for _ in range(ROUNDS)]


def laplacian_rows(bench: Bench, r: float) -> Iterator[Row]:
    def rate_on(*mesh: str) -> tuple[float, str]:
        runs = bench.rounds("cube", "physics=laplacian", "output=null", *mesh)
        rate = max(run.summary["results"]["laplacian"]["double"] for run in runs)
        return rate, f"{rate / 1e6:.0f} million/s, of {runs[0].summary['dofs'] / 1e6:.1f} million"

    seventh = ["degree=7", "mesh.level=1", "mesh.trees=[9, 9, 9]"]
    bent = "mesh.map=[x + 0.03 * sin(6 * y), y + 0.03 * sin(6 * z), z + 0.03 * sin(6 * x)]"
    # Refining one of 27 elements in a lattice leaves a tenth of the faces hanging.
    meshes = {
        "boxes, degree 4": (["degree=4", "mesh.level=5"], 32, 3),
        "boxes, degree 7": (seventh, 18, 3),
        "curved elements, degree 7": ([*seventh, bent], 18, 2),
    }
    for name, (mesh, across, least) in meshes.items():
        rate, measured = rate_on(*mesh)
        yield Row(f"Laplacian on {name}", measured, rate / r, "R", at_least=least)
        lattice = " && ".join(
            f"cos(2 * pi * ({axis} * {across} - 1.5) / 3) > 0.9" for axis in "xyz"
        )
        level = 6 if across == 32 else 2
        hanging, measured = rate_on(*mesh, f"mesh.refine=[{{where: {lattice}, level: {level}}}]")
        yield Row(
            "the same with hanging faces", measured, rate / hanging, "times as long", at_most=1.25
        )


def poisson_rows(bench: Bench, y: float) -> Iterator[Row]:
    levels = [bench.rounds("cube", f"mesh.level={level}", "physics.repeat=3") for level in (4, 5)]
    small, large = (min(runs, key=lambda t: t.solve) for runs in levels)
    totals = [min(t.summary["seconds"]["total"] - 2 * t.solve for t in runs) for runs in levels]
    yield Row(
        "`cube.yaml`, level 5: the solve",
        f"{large.solve:.2f} s",
        large.solve / y,
        "Y",
        at_most=1 / 3.6,
    )
    whole = totals[1]
    yield Row("the same with all set-up", f"{whole:.2f} s", whole / y, "Y", at_most=0.9)
    per_unknown = large.memory / large.summary["dofs"]
    yield Row(
        "its memory", f"{large.memory / MIB:.0f} MiB", per_unknown, "bytes an unknown", at_most=250
    )
    against = "the same against level 4"
    yield Row(
        f"{against}: solve", f"{small.solve:.3f} s", large.solve / small.solve, "times", at_most=10
    )
    yield Row(
        f"{against}: set-up and solve",
        f"{totals[0]:.2f} s and {totals[1]:.2f} s",
        totals[1] / totals[0],
        "times",
        at_most=10,
    )
    yield Row(
        f"{against}: memory",
        f"{small.memory / MIB:.0f} MiB",
        large.memory / small.memory,
        "times",
        at_most=9,
    )

    shell = "mesh.refine=[{where: abs(sqrt(x^2 + y^2 + z^2) - 0.6) < 0.03, level: 6}]"
    others = [bench.run("cube", mesh) for mesh in ("mesh.level=2", "mesh.level=3", shell)]
    counts = [run.iterations for run in (*others[:2], small, large, others[2])]
    work = "iterations at levels 2 to 5, and with a refined shell"
    yield Row(work, ", ".join(map(str, counts)), max(counts), "at most", at_most=12)


def flow_rows(bench: Bench, y: float) -> Iterator[Row]:
    # In turns, so that both see the same mood of the machine.
    pairs = [[bench.run("taylor-green", ranks=n) for n in (1, 2)] for _ in range(FLOW_ROUNDS)]
    gains = sorted(one.step / two.step for one, two in pairs)
    one, two = (min(runs, key=lambda t: t.step) for runs in zip(*pairs, strict=True))
    yield Row(
        "`taylor-green.yaml`: a step", f"{one.step * 1e3:.0f} ms", one.step / y, "Y", at_most=1 / 23
    )
    yield Row("its memory", "", one.memory / MIB, "MiB", at_most=240)
    yield Row(
        "the same on two ranks",
        f"{two.step * 1e3:.0f} ms; single pairs {gains[0]:.2f} to {gains[-1]:.2f} times",
        one.step / two.step,
        "times as fast",
        at_least=1.8,
    )


def adaptation_rows(bench: Bench) -> Iterator[Row]:
    """The steps after an adaptation pay for its solvers' set-up, so that counts with it."""
    run = bench.run("taylor-green-adaptive", "time={steps: 150}", "checkpoint=null", "output=null")
    timers = {node["name"]: node for node in run.timers}
    set_up = sum(solve["setup_seconds"] for solve in run.summary["solves"].values())
    adaptation = (timers["adapt"]["mean"] + set_up) / run.adaptations
    step = (timers["step"]["mean"] - set_up) / timers["step"]["calls"]
    measured = f"{adaptation * 1e3:.0f} ms, and a step {step * 1e3:.0f} ms"
    yield Row(
        "`taylor-green-adaptive.yaml`: an adaptation",
        measured,
        adaptation / step,
        "steps",
        at_most=5,
    )


def launch_rows(bench: Bench) -> Iterator[Row]:
    seconds = median(run.seconds for run in bench.rounds("front", "adapt=null"))
    yield Row(
        "`front.yaml` without `adapt`, launch included", f"{seconds:.2f} s", seconds, "s", at_most=1
    )


def measure_peer(yardstick: Path) -> tuple[float, float]:
    """Y and R."""
    if not yardstick.exists():
        print("deal.II is not installed, so the rows in Y and R have no ratio.")
        print("To get them: sudo apt-get install libdeal.ii-dev\n")
        return nan, nan
    printed = subprocess.run([yardstick, "5", "4", "3"], check=True, capture_output=True).stdout
    peer = json.loads(printed)
    y, r = peer["solve_wall_s"], peer["apply_dofs_per_s"]
    print(f"Y = {y:.2f} s, R = {r / 1e6:.1f} million unknowns/s\n")
    return y, r


def main(weald: Path, yardstick: Path) -> int:
    y, r = measure_peer(yardstick)
    bench = Bench(weald)
    parts = laplacian_rows(bench, r), poisson_rows(bench, y), flow_rows(bench, y)
    return print_table(chain(*parts, adaptation_rows(bench), launch_rows(bench)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*(Path(argument).absolute() for argument in sys.argv[1:])))
