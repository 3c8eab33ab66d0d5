"""The small flow that hosts a plugin, and where in a case a plugin of each kind stands."""

from collections.abc import Iterator
from typing import Any

from weald.folder.documents import Document

PORTABLE_KINDS = ("solver", "preconditioner", "balancer", "checkpoint", "codec")
"""Their options mean the same in any case, so they are always tested in the flow."""

_GOAL = {"tolerance": 1e-9, "max_iterations": 5000}


def flow_with(kind: str, choice: Document, dimension: int = 2) -> Document | None:
    """A vortex between curved walls, whose pressure is singular. None if it has no such place."""
    bulge = "0.05 * sin(pi * x) * sin(pi * y)"
    swirl = ["sin(pi * x)^2 * sin(2 * pi * y)", "-sin(2 * pi * x) * sin(pi * y)^2", "0"]
    solver: Document = dict(_GOAL)
    physics: Document = {
        "type": "navier-stokes",
        "viscosity": 0.01,
        "initial": {"velocity": swirl[:dimension]},
        "boundary": {"default": "wall"},
        "solvers": {"pressure": solver, "velocity": solver},
    }
    case: Document = {
        "mesh": {
            "type": "box",
            "min": [0] * dimension,
            "max": [1] * dimension,
            "level": 2 if dimension == 2 else 1,
            "map": [f"x + {bulge}", f"y + 0.1 * x * x + {bulge}", "z"][:dimension],
        },
        "degree": 4 if dimension == 2 else 3,
        "physics": physics,
        "time": {"steps": 1, "dt": 0.01},
    }
    match kind:
        case "solver":
            solver |= choice | _GOAL
        case "preconditioner":
            solver |= {"type": "gmres", "preconditioner": choice}
        case "balancer":
            case["balancer"] = choice | {"every": {"steps": 2}}
        case "checkpoint":
            case["checkpoint"] = [choice | {"every": {"steps": 2}}]
        case "codec":
            case["output"] = [{"type": "hdf5", "codec": choice}]
        case "output":
            case["output"] = [choice | {"every": {"steps": 2}}]
        case "forcing":
            physics["forcing"] = [choice]
        case "indicator":
            case["adapt"] = {
                "every": {"steps": 2},
                "indicator": choice,
                "refine_above": 1e-4,
                "max_level": 3,
            }
        case _:
            return None
    return case


def choices_in(case: Document, kind: str) -> Iterator[Document]:
    """The plugins of this kind in an expanded case, and perhaps maps that are none."""
    physics = case["physics"]
    solvers = list(physics.get("solvers", {}).values())
    match kind:
        case "mesh" | "physics" | "balancer":
            yield case.get(kind, {})
        case "output" | "checkpoint":
            yield from case.get(kind, [])
        case "function":
            yield from case.get("functions", {}).values()
        case "forcing":
            yield from physics.get("forcing", [])
        case "solver":
            yield from solvers
        case "preconditioner":
            yield from (inner for solver in solvers for _, inner in _maps_below(solver))
        case _:
            yield from (inner for key, inner in _maps_below(case) if key == kind)


def _maps_below(tree: Any) -> Iterator[tuple[object, Document]]:
    if isinstance(tree, dict | list):
        for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            if isinstance(value, dict):
                yield key, value
            yield from _maps_below(value)
