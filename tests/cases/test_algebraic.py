"""The low-order matrix, what is built on it, direct solves, and gathered coarse levels."""

import json
import math

import pytest

from cases.protection import ULFM_LAUNCHER, flow, kill, level, needs_ulfm
from cases.systems import cube, error, floating, hanging, iterations, square
from driver import TEST_PLUGINS

LOW_ORDER_INVERSE = {"type": "direct", "matrix": "low-order"}


def coarse(choice, ranks):
    return {"type": "multigrid", "coarse": choice, "coarse_ranks": ranks}


@pytest.mark.parametrize(("case", "degree"), [(hanging, 3), (floating, 11)])
def test_low_order_matrix_is_within_a_quarter_of_pi_squared(weald, case, degree):
    """That condition number bounds the iterations of CG, whatever hangs, jumps or leaks."""
    root = math.pi / 2
    most = math.log(2e8) / math.log((root + 1) / (root - 1))
    rough = {"degree": degree, "physics.diffusivity": "if(x < 0.5, 100, 1)"}
    if case is hanging:
        rough["physics.reaction"] = "1000 * y"
        rough["physics.boundary.xmax"] = {"transfer": 500, "ambient": 1}
    solver = case(preconditioner=LOW_ORDER_INVERSE, tolerance=1e-8)
    assert 1 < iterations(weald.run(solver, ranks=2, overrides=rough)) <= most


def test_low_order_matrix_follows_curved_elements(weald):
    ring = {"mesh.map": ["(1 + x) * cos(y + x/3)", "(1 + x) * sin(y + x/3)"]}
    run = weald.run(square(1, 11, preconditioner=LOW_ORDER_INVERSE), overrides=ring)
    assert iterations(run) <= 22
    assert error(run) < 1e-7


@pytest.mark.parametrize("case", [hanging, floating])
@pytest.mark.parametrize(("name", "most"), [("hypre", 30), ("ifpack2", 120)])
def test_library_preconditions_cg(weald, name, most, case):
    run = weald.run(case(preconditioner=name), ranks=3)
    assert 1 < iterations(run) <= most
    assert error(run) < 1e-7


@pytest.mark.parametrize("name", ["hypre", "ifpack2", "direct"])
def test_library_takes_more_ranks_than_elements(weald, name):
    assert error(weald.run(square(0, 6, preconditioner=name), ranks=3)) < 1e-7


def test_hypre_iterations_hardly_grow_with_the_degree(weald):
    low, high = (
        weald.run(cube(1, preconditioner="hypre"), overrides={"degree": it}) for it in (5, 11)
    )
    assert iterations(high) <= 1.5 * iterations(low)


@pytest.mark.parametrize(
    ("name", "weak", "strong"),
    [
        ("hypre", {"MaxLevels": 2}, {"num_sweeps": 3}),
        ("ifpack2", {"fact: iluk level-of-fill": 0}, {"fact: iluk level-of-fill": 5}),
    ],
)
def test_native_parameters_take_effect(weald, name, weak, strong):
    def solve(parameters):
        choice = {"type": name, "parameters": parameters}
        return iterations(weald.run(square(3, 4, preconditioner=choice)))

    assert 1.5 * solve(strong) < solve(weak)


@pytest.mark.parametrize("method", ["ilut", "relaxation", "chebyshev"])
def test_every_method_of_ifpack2_converges(weald, method):
    choice = {"type": "ifpack2", "method": method}
    assert error(weald.run(square(1, 4, type="gmres", preconditioner=choice), ranks=2)) < 1e-7


@pytest.mark.parametrize(
    ("case", "method", "ranks"),
    [(hanging, "tacho", 3), (floating, "tacho", 1), (floating, "klu2", 3)],
)
def test_direct_solves_at_once(weald, case, method, ranks):
    run = weald.run(case(type="direct", method=method), ranks=ranks)
    assert iterations(run) == 1
    assert error(run) < 1e-9


def test_direct_solve_that_will_not_fit_is_refused_before_the_mesh_is_built(weald):
    case = weald.case_file(cube(7, type="direct") | {"degree": 2})
    output = weald.run(case, ranks=2, expect=2).output
    assert output.count("Choose cg with multigrid") == 1
    assert "memory" in weald("check", case, "-n", 2, expect=2).output


def test_checked_memory_follows_the_solver(weald):
    def estimate(**solver):
        case = weald.case_file(cube(4, **solver) | {"degree": 4})
        return json.loads(weald("check", case, "--json").stdout)["memory_bytes"]

    assert estimate() < estimate(preconditioner="hypre") < estimate(type="direct")


@pytest.mark.parametrize(
    ("case", "choice", "ranks"),
    [
        (hanging, "direct", 1),
        (floating, "hypre", 2),
        (floating, "muelu", 2),
        (hanging, "cholesky", 50),
    ],
)
def test_gathered_coarse_level_is_as_good(weald, case, choice, ranks):
    run = weald.run(case(preconditioner=coarse(choice, ranks)), ranks=3)
    assert iterations(run) <= 12
    assert error(run) < 1e-7


def test_gathered_matrix_is_the_operator_that_it_came_from(weald):
    """A polynomial in the matrix, which needs its products and its diagonal."""

    def residuals(ranks):
        case = hanging(2, preconditioner=coarse("chebyshev", ranks), history=True)
        return weald.run(case, ranks=4).summary["solves"]["u"]["history"][:4]

    assert residuals(3) == pytest.approx(residuals(4), rel=1e-3)


def test_strangers_coarse_plugin_sees_only_the_gathered_ranks(weald):
    run = weald.run(square(1, 3, preconditioner=coarse("quirk", 2)), *TEST_PLUGINS, ranks=5)
    assert "quirk runs on 2 ranks" in run.warnings
    assert error(run) < 1e-7


def algebraic_flow(*arguments, **resilience):
    case = flow(*arguments, **resilience)
    case["physics"]["solvers"] = {
        "pressure": {"preconditioner": coarse("hypre", 2)},
        "velocity": {"preconditioner": "hypre"},
    }
    return case


def test_flow_with_hypre_resumes_bit_for_bit_and_on_fewer_ranks_than_it_gathers_onto(weald):
    case = algebraic_flow([level("disk", 100)], steps=12)
    whole = weald.run(case, ranks=3)
    half = weald.run(case, ranks=3, overrides={"time.steps": 5})
    resumed = weald.resume(half.folder, overrides={"time.steps": 12})
    assert resumed.summary["state_hash"] == whole.summary["state_hash"]
    assert weald.resume(half.folder, ranks=1, overrides={"time.steps": 14}).summary["steps"] == 14


@needs_ulfm
def test_flow_with_hypre_survives_the_loss_of_a_gathering_rank(weald):
    calm = weald.run(algebraic_flow(steps=12), ranks=3)
    weald.environment["WEALD_LAUNCHER"] = str(ULFM_LAUNCHER)
    run = weald.run(algebraic_flow([level("memory")], [kill(0, 8)], steps=12, spares=1), ranks=3)
    assert run.summary["recoveries"] == 1
    assert run.summary["state_hash"] == calm.summary["state_hash"]


@pytest.mark.parametrize(
    "solver",
    [{"type": "direct"}, {"preconditioner": "ifpack2"}, {"preconditioner": coarse("direct", 1)}],
)
def test_velocity_slides_along_slanted_walls(weald, solver):
    """Taylor's vortex in a turned box, whose sides are planes of symmetry."""
    case = {
        "parameters": {
            "a": "0.8*x + 0.6*y",
            "b": "0.8*y - 0.6*x",
            "along": "sin(a) * cos(b) * exp(-2*t)",
            "across": "-cos(a) * sin(b) * exp(-2*t)",
            "u0": "0.8*along - 0.6*across",
            "v0": "0.6*along + 0.8*across",
        },
        "mesh": {
            "type": "box",
            "min": [0, 0],
            "max": ["pi", "pi"],
            "level": 1,
            "map": ["0.8*x - 0.6*y", "0.6*x + 0.8*y"],
        },
        "degree": 7,
        "physics": {
            "type": "navier-stokes",
            "viscosity": 1,
            "initial": {"velocity": ["u0", "v0"]},
            "boundary": {"default": "symmetry"},
            "solvers": {"velocity": solver, "pressure": solver},
        },
        "time": {"steps": 5, "dt": 0.004},
        "output": [{"type": "error", "field": "velocity", "exact": ["u0", "v0"]}],
    }
    assert error(weald.run(case, ranks=2)) < 1e-5
