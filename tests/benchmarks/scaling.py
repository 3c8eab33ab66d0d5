"""Checks the performance model, and prints what it implies for a large forest.

usage: scaling.py WEALD PARTITIONS

docs/performance.md describes the method. Exits with 1 if a target is missed.
"""

import json
import math
import subprocess
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import mean, median
from typing import Any

from speed import Bench, Timing
from targets import CONFIGS, Row, print_table, show
from weald import engine
from weald.costs.network import BETWEEN_NODES, measure_network
from weald.costs.sample import Sampler
from weald.launch.settings import LaunchSettings

LEVEL, DEGREE = 7, 7


def set_up_in(timer: dict[str, Any]) -> float:
    if timer["name"] == "set-up":
        return float(timer["mean"])
    return sum(map(set_up_in, timer["children"]))


def seconds_of(run: Timing) -> float:
    """Of a step in the later half of the run, or of a steady run's solve."""
    if steps := run.summary["steps"]:
        return mean(
            it["seconds"] for it in run.events if it["type"] == "step" and it["step"] > steps / 2
        )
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


def growth_rows(weald: Path) -> Iterator[Row]:
    """With 64 elements for each rank. On a periodic mesh, ranks have 7 neighbours, and then 17."""
    keys = ["degree=5", "mesh.level=2", "time={steps: 4, dt: 0.005}", "output=null"]
    runs = [
        Bench(weald).run("taylor-green", *keys, f"mesh.trees={trees}", ranks=math.prod(trees))
        for trees in ([2, 2, 2], [4, 4, 2])
    ]

    def figures(run: Timing) -> dict[str, float]:
        step = next(it for it in run.timers if it["name"] == "step")
        iterations = sum(it["iterations"] for it in run.summary["solves"].values())
        exchanges = sum(run.events[-2]["exchanges"].values())
        return {
            "messages an exchange": step["messages"] / exchanges,
            "bytes an exchange": step["bytes"] / exchanges,
            "reductions an iteration": step["reductions"] / iterations,
            "MiB": run.memory / run.summary["ranks"] / 2**20,
        }

    few, many = map(figures, runs)
    for name in few:
        measured = f"{few[name]:,.1f} and {many[name]:,.1f}"
        yield Row(f"a rank of 8, and of 32: {name}", measured, many[name] / few[name], "times")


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
    code = print_table(chain(model_rows(weald), growth_rows(weald)))
    show_large_forest(partitions)
    return code


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*(Path(argument).absolute() for argument in sys.argv[1:])))
