"""Prints the tables of docs/solvers.md. Usage: solvers.py WEALD [SECTION...]"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from targets import CONFIGS, Row, print_table, show

Options = dict[str, Any]

SQUARE = {
    "mesh": {"type": "box", "min": [0, 0], "max": [1, 1]},
    "degree": 1,
    "physics": {
        "type": "poisson",
        "source": "1 + sin(40*x*y)",
        "boundary": {"default": {"value": 0}},
    },
}
# BDDC's iterations by H/h, on triangles in a hexagon.
PUBLISHED = {8: 8, 16: 10, 32: 11, 64: 13}
NEKRS_ITERATIONS = 28


def by(solver: str, preconditioner: str | Options) -> Options:
    return {"type": solver, "preconditioner": preconditioner}


ITERATIVE = {
    "the default": {},
    "`gmres`, `multigrid`": by("gmres", "multigrid"),
    "`cg`, `multigrid` with `chebyshev`": by("cg", {"type": "multigrid", "smoother": "chebyshev"}),
    "`gmres`, `multigrid` with `schwarz`": by(
        "gmres", {"type": "multigrid", "smoother": "schwarz"}
    ),
    "`gmres`, `schwarz`": by("gmres", "schwarz"),
    "`gmres`, `hypre`": by("gmres", "hypre"),
    "`gmres`, `muelu`": by("gmres", "muelu"),
    "`gmres`, `ifpack2`": by("gmres", "ifpack2"),
    "`cg`, `low-energy`": by("cg", "low-energy"),
    "`cg`, `bddc`": by("cg", "bddc"),
    "`feti-dp`": {"type": "feti-dp"},
    "`deflated-cg`": {"type": "deflated-cg"},
    "`cg`, `jacobi`": by("cg", "jacobi"),
}


@dataclass(frozen=True)
class Cost:
    iterations: int
    set_up: float
    solve: float
    memory: int
    unknowns: int

    def __str__(self) -> str:
        return f"{self.iterations} in {self.set_up:.2g} + {self.solve:.2g} s"


class Bench:
    def __init__(self, weald: str) -> None:
        self._weald = weald

    def attempt(self, case: Path | Options, solver: Options, keys: Options) -> Cost | str:
        """One run on one rank, or the word for how it ended."""
        solver = {"tolerance": 1e-8, "max_iterations": 1500, **solver}
        with tempfile.TemporaryDirectory() as scratch:
            if not isinstance(case, Path):
                text, case = json.dumps(case), Path(scratch, "case.yaml")
                case.write_text(text)
            words = [self._weald, "run", str(case), "-o", f"{scratch}/run"]
            for key, value in {"output": None, "physics.solvers.u": solver, **keys}.items():
                words += ["--set", f"{key}={json.dumps(value)}"]
            done = subprocess.run(words, capture_output=True, text=True, check=False)
            if done.returncode == 3:
                return f"over {solver['max_iterations']}"
            if done.returncode == 2 and "memory" in done.stderr:
                return "too large"
            if done.returncode != 0:
                sys.exit(done.stderr)
            summary = json.loads(Path(scratch, "run/summary.json").read_text())
        cost = summary["solves"]["u"]
        return Cost(
            cost["peak_iterations"],
            cost["setup_seconds"],
            cost["seconds"] / cost["count"],
            summary["peak_rss_bytes"],
            summary["dofs"],
        )

    def cost(self, case: Path | Options, solver: Options, keys: Options) -> Cost:
        cost = self.attempt(case, solver, keys)
        return cost if isinstance(cost, Cost) else sys.exit(f"{solver}, with {keys}: {cost}")


def substructuring(bench: Bench) -> Iterator[Row]:
    sides = (4, 8, 16)
    show("H/h", "Published", *(f"{side**2} subdomains" for side in sides), is_header=True)
    excess = {"bddc": -99, "feti-dp": -99}
    for ratio, published in PUBLISHED.items():
        cells = []
        for side in sides:
            plain = {"mesh.level": (ratio * side).bit_length() - 1}
            jumps = f"if(sin({side}*pi*x) * sin({side}*pi*y) > 0, 1e6, 1)"
            solvers = {
                "bddc": by("cg", {"type": "bddc", "subdomains": side**2}),
                "feti-dp": {"type": "feti-dp", "subdomains": side**2},
            }
            pairs = []
            for name, solver in solvers.items():
                counts = [
                    bench.cost(SQUARE, solver, keys).iterations
                    for keys in (plain, {**plain, "physics.diffusivity": jumps})
                ]
                excess[name] = max(excess[name], max(counts) - published)
                pairs.append("{} ({})".format(*counts))
            cells.append(", ".join(pairs))
        show(ratio, published, *cells)
    for name, most in (("bddc", 0), ("feti-dp", 3)):
        work = f"`{name}` over the published count"
        yield Row(work, "the worst of 24", excess[name], "iterations", at_most=most)


def kershaw(bench: Bench) -> Iterator[Row]:
    case, skews = CONFIGS / "kershaw.yaml", (1, 0.3, 0.05)
    show("Method", *(f"ε = {skew}" for skew in skews), is_header=True)
    counts = {}
    for name, solver in ITERATIVE.items():
        costs = [
            bench.attempt(case, solver, {"parameters.skew": skew, "mesh.level": 0})
            for skew in skews
        ]
        show(name, *costs)
    show("Method, on 12³ elements", *(f"ε = {skew}" for skew in skews), is_header=True)
    for name, solver in list(ITERATIVE.items())[:7]:
        costs = [bench.attempt(case, solver, {"parameters.skew": skew}) for skew in skews]
        show(name, *costs)
        if isinstance(costs[1], Cost):
            counts[name] = costs[1]
    usual, best = counts["the default"], min(counts, key=lambda name: counts[name].iterations)
    yield Row("Kershaw, ε = 0.3", "the default", usual.iterations, "iterations", at_most=40)
    yield Row("the same", best, counts[best].iterations, "iterations", at_most=NEKRS_ITERATIONS)
    yield Row("its set-up by default", str(usual), usual.set_up / usual.solve, "solves", at_most=2)


def growth(bench: Bench) -> Iterator[Row]:
    for level in (7, 9):
        keys = {"mesh.level": level}
        plain, deflated = (
            bench.cost(SQUARE, {**solver, "max_iterations": 5000}, keys).iterations
            for solver in (by("cg", "jacobi"), {"type": "deflated-cg", "groups": 4**level // 64})
        )
        work, measured = f"`deflated-cg` on {2**level}² elements", f"{deflated} against {plain}"
        yield Row(work, measured, deflated / plain, "of Jacobi's", at_most=1 / 3)
    cube = CONFIGS / "cube.yaml"
    low, high = (
        bench.cost(cube, by("cg", "low-energy"), {"mesh.level": 2, "degree": degree}).iterations
        for degree in (4, 10)
    )
    work = "`low-energy` from degree 4 to 10"
    yield Row(work, f"{low} to {high} iterations", high / low, "times", at_most=2.5)
    usual = min((bench.cost(cube, {}, {"mesh.level": 5}) for _ in range(3)), key=lambda c: c.set_up)
    work = "set-up of the default, on 32³ boxes"
    yield Row(work, str(usual), usual.set_up / usual.solve, "solves", at_most=2)


def memory(bench: Bench) -> Iterator[Row]:
    """What each further unknown takes, so that the libraries' own memory drops out."""
    show("Method", "8³ to 16³ elements", "16³ to 24³ elements", is_header=True)
    ratios = {}
    for name, solver in ITERATIVE.items():
        solver = {**solver, "tolerance": 1e-4}
        small, middle, large = (
            bench.cost(CONFIGS / "cube.yaml", solver, {"mesh.level": 3, "mesh.trees": [trees] * 3})
            for trees in (1, 2, 3)
        )
        first, second = (
            (more.memory - less.memory) / (more.unknowns - less.unknowns)
            for less, more in ((small, middle), (middle, large))
        )
        show(name, f"{first:,.0f}", f"{second:,.0f}")
        ratios[name] = second / first
    worst = max(ratios, key=ratios.__getitem__)
    yield Row("growth of the bytes for each unknown", worst, ratios[worst], "times", at_most=1.25)


SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    section.__name__: section for section in (substructuring, kershaw, growth, memory)
}


def main(arguments: Sequence[str]) -> int:
    weald, *names = arguments
    bench = Bench(weald)
    rows = [row for name in names or SECTIONS for row in SECTIONS[name](bench)]
    print()
    return print_table(rows)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
