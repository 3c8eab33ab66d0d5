"""Poisson problems whose solutions lie in the space, for trying solvers on."""


def poisson(solver, mesh, degree, exact, source, boundary):
    return {
        "parameters": {"exact": exact},
        "mesh": {"type": "box", **mesh},
        "degree": degree,
        "physics": {
            "type": "poisson",
            "source": source,
            "boundary": {"default": boundary},
            "solvers": {"u": {"type": "cg", "tolerance": 1e-10, **solver}},
        },
        "output": [
            {"type": "error", "field": "u", "exact": "exact", "up_to_constant": "flux" in boundary}
        ],
    }


def hanging(degree=3, **solver):
    """A solution that lies in the space, on a mesh with hanging faces and edges."""
    mesh = {
        "min": [0, 0, 0],
        "max": [2, 1, 1],
        "trees": [2, 1, 1],
        "level": 1,
        "refine": [{"where": "x + y + z < 0.1", "level": 3}],
    }
    return poisson(solver, mesh, degree, "x^2*y + y*z^2 - x", "-4*y", {"value": "exact"})


def floating(**solver):
    """Nothing fixes the solution's constant."""
    mesh = {
        "min": [0, 0],
        "max": [1, 1],
        "periodic": ["x"],
        "level": 2,
        "refine": [{"where": "x + y < 0.1", "level": 4}],
    }
    return poisson(solver, mesh, 4, "2*y^3 - 3*y^2", "6 - 12*y", {"flux": 0})


def square(level, degree, **solver):
    mesh = {"min": [0, 0], "max": [1, 1], "level": level}
    return poisson(solver, mesh, degree, "x*y + x", 0, {"value": "exact"})


def cube(level, **solver):
    """Trilinear elements, as on multigrid's coarsest level."""
    mesh = {"min": [0, 0, 0], "max": [1, 1, 1], "level": level}
    return poisson(solver, mesh, 1, "x*y*z + y", 0, {"value": "exact"})


def iterations(run):
    return run.summary["solves"]["u"]["iterations"]


def error(run):
    return run.results["error"]["max"]
