"""Checks the performance model, counts MPI calls, and predicts for a large forest.

usage: scaling.py WEALD PARTITIONS

docs/performance.md describes the method. Exits with 1 if a target is missed.
"""

import csv
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any
from unittest import mock

from speed import Bench, Timing
from targets import CONFIGS, Row, print_table, show
from weald import engine
from weald.costs.network import BETWEEN_NODES, measure_network
from weald.costs.sample import Sampler
from weald.launch.settings import LaunchSettings

LEVEL, DEGREE = 7, 7
STEPS = 6


def set_up_in(timer: dict[str, Any]) -> float:
    if timer["name"] == "set-up":
        return float(timer["mean"])
    return sum(map(set_up_in, timer["children"]))


def seconds_of(run: Timing) -> float:
    """Of a step in the later half of the run, or of a steady run's solve."""
    if steps := run.summary["steps"]:
        later = [it for it in run.events if it["type"] == "step" and it["step"] > steps / 2]
        return mean(float(it["seconds"]) for it in later)
    solve = next(it for it in run.timers if it["name"] == "solve")
    return (float(solve["mean"]) - set_up_in(solve)) / int(solve["calls"])


def model_rows(weald: Path) -> Iterator[Row]:
    """A case of one tree is its own sample. One of four has a sample an eighth of its size."""
    steps = ["time={steps: 20, dt: 0.005}", "output=null"]
    cases = {
        ("taylor-green", "level 4"): ["mesh.level=4", *steps],
        ("taylor-green", "4 trees of level 4"): [
            "mesh.level=4",
            "mesh.trees=[2, 2, 1]",
            "mesh.max=[4*pi, 4*pi, 2*pi]",
            *steps,
        ],
        ("cube", "level 5"): ["mesh.level=5"],
        ("cube", "4 trees of level 5"): [
            "mesh.level=5",
            "mesh.trees=[2, 2, 1]",
            "mesh.max=[2, 2, 1]",
        ],
    }
    for (name, mesh), overrides in cases.items():
        for ranks in (1, 2):
            command = [str(weald), "check", str(CONFIGS / f"{name}.yaml"), f"-n{ranks}", "--json"]
            printed = subprocess.check_output([*command, *(f"--set={it}" for it in overrides)])
            answer, run = json.loads(printed), Bench(weald).run(name, *overrides, ranks=ranks)
            for what, predicted, found, unit, size in (
                ("time", answer["prediction"]["seconds"], seconds_of(run), "ms", 1e-3),
                ("memory", answer["memory_bytes"], run.memory, "MiB", 2**20),
            ):
                measured = f"{found / size:.0f} {unit}, predicted {predicted / size:.0f}"
                error = 100 * abs(predicted / found - 1)
                yield Row(
                    f"`{name}.yaml`, {mesh}, `-n {ranks}`: {what}",
                    measured,
                    error,
                    "% off",
                    at_most=25,
                )


def kind_of(function: str) -> str:
    if function in ("Send", "Ssend", "Rsend", "Isend", "Issend", "Irsend"):
        return "messages"
    grows = re.search("gather|scatter|alltoall|comm_", function, re.IGNORECASE)
    return "gathers" if grows else "reductions"


def count_calls(weald: Path, trees: list[int]) -> dict[str, str]:
    """Of the busiest rank, when each has one tree of 512 elements, and the same flow in it."""
    keys = [
        *("degree=3", f"mesh.trees={trees}", f"mesh.max={[2 * math.pi * it for it in trees]}"),
        *(f"time={{steps: {STEPS}, dt: 0.005}}", "output=null", "checkpoint=[disk]"),
        "adapt={every: {steps: 4}, passes: 0, refine_above: 0.8, max_level: 4}",
        "adapt.indicator={type: expression, value: sin(x) * sin(y) * sin(z)}",
    ]
    with tempfile.NamedTemporaryFile("r") as table:
        counter = weald.parents[1] / "tests/libmpi_calls.so"
        with mock.patch.dict(os.environ, LD_PRELOAD=str(counter), WEALD_MPI_CALLS=table.name):
            run = Bench(weald).run("taylor-green", *keys, ranks=math.prod(trees))
        calls: Counter[tuple[str, str]] = Counter()
        sizes: Counter[tuple[str, str]] = Counter()
        for phase, function, count, size in csv.reader(table):
            calls |= {(phase, function): int(count)}
            sizes |= {(phase, function): int(size)}

    def total(figures: Counter[tuple[str, str]], phases: list[str], kind: str) -> int:
        return sum(n for (at, name), n in figures.items() if at in phases and kind_of(name) == kind)

    cells = {}
    for act, phases, times in (
        ("a step", ["step", "after step"], STEPS),
        ("an adaptation", ["adapt"], run.adaptations),
        ("the solvers' set-up on a mesh", ["set-up"], run.adaptations + 1),
        ("a checkpoint", ["checkpoint"], 1),
    ):
        for kind in ("messages", "reductions", "gathers"):
            made, volume = (total(it, phases, kind) / times for it in (calls, sizes))
            cells[f"{act}: {kind}"] = f"{made:,.0f}, of {volume / 1e3:,.1f} kB"
    iterations = run.summary["solves"]["pressure"]["iterations"] / STEPS
    cells["iterations of a step's pressure"] = f"{iterations:.1f}"
    cells["memory, as a mean"] = f"{run.memory / run.summary['ranks'] / 2**20:.1f} MiB"
    return cells


def show_growth(weald: Path) -> None:
    few, many = count_calls(weald, [2, 2, 2]), count_calls(weald, [4, 4, 2])
    show("A rank's", "Among 8", "Among 32", is_header=True)
    for name in few:
        show(name, few[name], many[name])


def show_large_forest(partitions: Path) -> None:
    case, overrides = CONFIGS / "taylor-green.yaml", ["mesh.level=4", "time.dt=0.005"]
    size = engine.document("check", case, overrides, LaunchSettings(), ["--json"])
    here = measure_network() or BETWEEN_NODES
    models = [Sampler(case, overrides, [], size).fit(2, here) for _ in range(3)]
    middle = median(it.seconds_per_element for it in models)
    model = next(it for it in models if it.seconds_per_element == middle)
    print(f"\n{here}\n{model}")
    heads = "Elements a rank", "Neighbours: mean, most", "kB an exchange: mean, most"
    show("Ranks", *heads, "A step", "Efficiency", is_header=True)
    for line in subprocess.check_output([partitions, str(LEVEL), str(DEGREE)]).splitlines():
        it = json.loads(line)
        ranks, (links, most_links), (nodes, most_nodes) = it["ranks"], it["neighbours"], it["nodes"]
        load = math.ceil(it["elements"] / ranks)
        talking = model.talking(ranks, most_links, most_nodes / DEGREE**2, BETWEEN_NODES)
        seconds = load * model.seconds_per_element + talking
        show(
            *(f"{ranks:,}", f"{load:,}", f"{links:.1f}, {most_links}"),
            f"{nodes * 8e-3:,.0f}, {most_nodes * 8e-3:,.0f}",
            f"{seconds * 1e3:,.1f} ms",
            f"{it['elements'] * model.seconds_per_element / ranks / seconds:.0%}",
        )


def main(weald: Path, partitions: Path) -> int:
    code = print_table(model_rows(weald))
    show_growth(weald)
    show_large_forest(partitions)
    return code


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*(Path(argument).absolute() for argument in sys.argv[1:])))
