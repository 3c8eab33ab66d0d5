"""Measures the speed and the memory of ADER-DG in 3D on one core, and prints a table of targets.

usage: waves.py WEALD

docs/waves.md describes the method. Exits with 1 if a target is missed.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from statistics import median
from typing import Any

from targets import Row, print_table

# Elements along an edge at each degree: half a million nodes, which no cache holds.
EDGES = {3: 20, 5: 13, 7: 10}
STEPS = 9
WAVE = "sin(2 * pi * (x + y + z))"
VARIABLES = {"elastic": 9, "euler": 5}
PHYSICS: dict[str, dict[str, Any]] = {
    "elastic": {"density": 2, "p_speed": 2, "s_speed": 1, "initial": {"velocity": [WAVE, 0, 0]}},
    "euler": {"initial": {"density": f"1 + {WAVE} / 5", "velocity": [1, 1, 1], "pressure": 1}},
    "flops": {},
}


@dataclass(frozen=True)
class Timing:
    summary: dict[str, Any]
    steps: list[float]


def run(weald: Path, physics: str, degree: int, edge: int) -> Timing:
    mesh = {"min": [0] * 3, "max": [1] * 3, "trees": [edge] * 3, "periodic": ["x", "y", "z"]}
    case: dict[str, Any] = {"mesh": {"type": "box", **mesh}, "degree": degree}
    case["physics"] = {"type": physics, **PHYSICS[physics]}
    if physics != "flops":
        case["time"] = {"steps": STEPS}
    with tempfile.TemporaryDirectory() as scratch:
        path, folder = Path(scratch, "case.yaml"), Path(scratch, "run")
        path.write_text(json.dumps(case))
        plugins = f"--plugin-path={weald.parents[1] / 'tests/plugins'}"
        command = [str(word) for word in (weald, "run", path, "-o", folder, plugins)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        events = map(json.loads, (folder / "events.jsonl").read_text().splitlines())
        steps = [event["seconds"] for event in events if event["type"] == "step"]
        return Timing(json.loads((folder / "summary.json").read_text()), steps)


def rows(weald: Path, physics: str, degree: int, flops: float, peak: float) -> Iterator[Row]:
    full, empty = (run(weald, physics, degree, edge) for edge in (EDGES[degree], 2))
    nodes = (EDGES[degree] * (degree + 1)) ** 3
    seconds = median(full.steps) / nodes
    work = f"`{physics}`, degree {degree}"
    measured = f"{seconds * 1e9:.0f} ns a node, {flops:,.0f} flops"
    least = 30 if (physics, degree) == ("elastic", 7) else -inf
    yield Row(work, measured, 100 * flops / seconds / peak, "% of the peak", at_least=least)

    memory = full.summary["peak_rss_bytes"] - empty.summary["peak_rss_bytes"]
    state = 8 * VARIABLES[physics] * (nodes - (2 * (degree + 1)) ** 3)
    yield Row("its memory", f"{memory / 2**20:.0f} MiB", memory / state, "copies", at_most=8)


def main(weald: Path) -> int:
    counts = {it: run(weald, "flops", it, 1).summary["results"]["flops"] for it in EDGES}
    peak = json.loads(subprocess.check_output([weald.with_name("weald-engine"), "machine"]))[
        "flops"
    ]
    print(f"The peak of one core is {peak / 1e9:.1f} Gflop/s.\n")
    return print_table(
        row
        for physics in VARIABLES
        for degree in EDGES
        for row in rows(weald, physics, degree, counts[degree][physics], peak)
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).absolute()))
