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
from statistics import median
from typing import Any

from speed import Bench, Timing
from targets import CONFIGS, Row, print_table, show
from weald.costs.model import Network
from weald.costs.sample import fit_model

LEVEL, DEGREE = 7, 7


def set_up_in(timer: dict[str, Any]) -> float:
    if timer["name"] == "set-up":
        return float(timer["mean"])
    return sum(map(set_up_in, timer["children"]))


def seconds_of(run: Timing) -> float:
    step = next(it for it in run.timers if it["name"] in ("step", "solve"))
    return (float(step["mean"]) - set_up_in(step)) / int(step["calls"])


def model_rows(weald: Path) -> Iterator[Row]:
    """Each case has eight times the elements of its sample."""
    cases = {
        "taylor-green": ["mesh.level=4", "time={steps: 20, dt: 0.005}", "output=null"],
        "cube": ["mesh.level=5"],
    }
    for name, overrides in cases.items():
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
                    f"`{name}.yaml`, `-n {ranks}`: {what}", measured, error, "% off", at_most=25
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
    models = [fit_model(CONFIGS / "taylor-green.yaml", [], []) for _ in range(3)]
    middle = median(it.seconds_per_element for it in models)
    model = next(it for it in models if it.seconds_per_element == middle)
    print(f"\n{model}")
    heads = "Elements a rank", "Neighbours: mean, most", "kB an exchange: mean, most"
    show("Ranks", *heads, "A step", "Efficiency", is_header=True)
    for line in subprocess.check_output([partitions, str(LEVEL), str(DEGREE)]).splitlines():
        it = json.loads(line)
        ranks, (links, most_links), (nodes, most_nodes) = it["ranks"], it["neighbours"], it["nodes"]
        load = math.ceil(it["elements"] / ranks)
        talking = model.talking(ranks, most_links, most_nodes / DEGREE**2, Network())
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
