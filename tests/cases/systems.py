"""Poisson problems with exact solutions, for trying solvers on."""


def poisson(exact, source, dimension=2, degree=4, mesh=None, **physics):
    """On the unit square or cube, refined towards the origin, with `exact` on the boundary."""
    refine = [{"where": "x + y + z < 0.1", "level": 3 if dimension == 2 else 2}]
    box = {"min": [0] * dimension, "max": [1] * dimension, "level": 1, "refine": refine}
    return {
        "parameters": {"exact": exact},
        "mesh": {"type": "box", **box, **(mesh or {})},
        "degree": degree,
        "physics": {
            "type": "poisson",
            "source": source,
            "boundary": {"default": {"value": "exact"}},
            "solvers": {"u": {"type": "cg", "tolerance": 1e-13}},
            **physics,
        },
        "output": [{"type": "error", "field": "u", "exact": "exact"}],
    }


def wave(**options):
    return poisson("sin(3*x + 1) * cos(2*y)", "13 * exact", **options)


def every_condition(degree, transfer, fixed="xmin"):
    """Curved and hanging in 3D, with coefficients that vary and each kind of boundary."""
    flux = "(1 + x) * exact * (nx - ny + nz / 2)"
    return poisson(
        "exp(x - y + z / 2)",
        "(y^2 - 1 - 2.25 * (1 + x)) * exact",
        dimension=3,
        degree=degree,
        mesh={"map": ["x + 0.1 * y^2", "y + 0.1 * sin(x + z)", "z * (1 + 0.2 * x)"]},
        diffusivity="1 + x",
        reaction="y^2",
        boundary={
            fixed: {"value": "exact"},
            "ymin": {"transfer": transfer, "ambient": f"exact + {flux} / ({transfer})"},
            "default": {"flux": flux},
        },
    )


def resolved(solver, mesh, degree, exact, source, boundary):
    """A solution that the space holds, so that its error is the solver's alone."""
    solvers = {"u": {"type": "cg", "tolerance": 1e-10, **solver}}
    case = poisson(exact, source, degree=degree, boundary={"default": boundary}, solvers=solvers)
    case["output"][0]["up_to_constant"] = "flux" in boundary
    return case | {"mesh": {"type": "box", **mesh}}


def hanging(degree=3, **solver):
    """On a mesh with hanging faces and edges."""
    mesh = {
        "min": [0, 0, 0],
        "max": [2, 1, 1],
        "trees": [2, 1, 1],
        "level": 1,
        "refine": [{"where": "x + y + z < 0.1", "level": 3}],
    }
    return resolved(solver, mesh, degree, "x^2*y + y*z^2 - x", "-4*y", {"value": "exact"})


def floating(**solver):
    """Nothing fixes the solution's constant."""
    mesh = {
        "min": [0, 0],
        "max": [1, 1],
        "periodic": ["x"],
        "level": 2,
        "refine": [{"where": "x + y < 0.1", "level": 4}],
    }
    return resolved(solver, mesh, 4, "2*y^3 - 3*y^2", "6 - 12*y", {"flux": 0})


def square(level, degree, **solver):
    mesh = {"min": [0, 0], "max": [1, 1], "level": level}
    return resolved(solver, mesh, degree, "x*y + x", 0, {"value": "exact"})


def cube(level, **solver):
    """Trilinear elements, as on multigrid's coarsest level."""
    mesh = {"min": [0, 0, 0], "max": [1, 1, 1], "level": level}
    return resolved(solver, mesh, 1, "x*y*z + y", 0, {"value": "exact"})


def iterations(run):
    return run.summary["solves"]["u"]["iterations"]


def peak_iterations(run, solve="u"):
    return run.summary["solves"][solve]["peak_iterations"]


def error(run):
    return run.results["error"]["max"]
