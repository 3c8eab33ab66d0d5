"""Cases whose solution is a harmonic function that lies in the space, for trying outputs on."""

CUBIC = "x^3 - 3*x*y^2 + x*y*z + 2*z"


def laplace(mesh, degree, exact, output):
    """A case whose solution is the harmonic function `exact`."""
    physics = {
        "type": "poisson",
        "source": 0,
        "boundary": {"default": {"value": "exact"}},
        "solvers": {"u": {"type": "cg", "tolerance": 1e-13, "preconditioner": "jacobi"}},
    }
    return {
        "parameters": {"exact": exact},
        "mesh": {"type": "box", **mesh},
        "degree": degree,
        "physics": physics,
        "output": output,
    }


def cubic(x, y, z):
    return x**3 - 3 * x * y**2 + x * y * z + 2 * z


def cuboid(*output):
    """`cubic` on [0, 2] x [0, 1] x [-1, 0], with hanging faces and edges."""
    mesh = {
        "min": [0, 0, -1],
        "max": [2, 1, 0],
        "trees": [3, 1, 2],
        "refine": [{"where": "x + y - z < 0.1", "level": 2}],
    }
    return laplace(mesh, 3, CUBIC, list(output))


def ring(*output):
    """x^2 - y^2 + y on a quarter of the ring 1 < r < 2, with hanging faces."""
    mesh = {
        "min": [1, 0],
        "max": [2, "pi/2"],
        "map": ["x * cos(y)", "x * sin(y)"],
        "level": 1,
        "refine": [{"where": "x > 1.9", "level": 2}],
    }
    return laplace(mesh, 10, "x^2 - y^2 + y", list(output))
