"""BDDC, FETI-DP, and the deflated and single-reduction conjugate gradients."""

import random

import pytest

from cases.flows import small_adaptive_flow
from cases.systems import every_condition, peak_iterations, poisson
from driver import CONFIGS

CHECKERBOARD = "if(sin(4*pi*x) * sin(4*pi*y) > 0, 1e6, 1)"


def counted(key, count):
    return {} if count is None else {key: count}


METHODS = {
    "bddc": lambda n: {
        "type": "cg",
        "preconditioner": {"type": "bddc", **counted("subdomains", n)},
    },
    "feti-dp": lambda n: {"type": "feti-dp", **counted("subdomains", n)},
    "gathered": lambda n: {"type": "deflated-cg", **counted("groups", n)},
    "distributed": lambda n: {
        "type": "deflated-cg",
        "coarse": "distributed",
        **counted("groups", n),
    },
}


def solved(weald, case, solver, tolerance=1e-8, ranks=1):
    choice = {**solver, "tolerance": tolerance, "max_iterations": 5000}
    return weald.run(case, ranks=ranks, overrides={"physics.solvers.u": choice})


def square(level, degree=1, **physics):
    """With a source that has every mode."""
    return poisson("0", "1 + sin(40*x*y)", 2, degree, {"level": level, "refine": []}, **physics)


def singular():
    """Periodic and hanging, with no boundary that fixes the level."""
    source = "5 * pi^2 * exact"
    boundary = {"default": {"flux": 0}}
    mesh = {"periodic": ["x"]}
    return poisson("cos(2*pi*x) * cos(pi*y)", source, 2, 11, mesh, boundary=boundary)


@pytest.mark.parametrize("method", METHODS)
def test_every_condition_on_a_curved_hanging_mesh(weald, method):
    run = solved(
        weald, every_condition(4, transfer=2, fixed="xmax"), METHODS[method](4), 1e-11, ranks=3
    )
    assert run.results["error"]["max"] < 2e-5


@pytest.mark.parametrize("count", [1, 7])
@pytest.mark.parametrize("method", METHODS)
def test_singular_problem_with_stretches_that_span_ranks(weald, method, count):
    run = solved(weald, singular(), METHODS[method](count), 1e-12, ranks=3)
    assert run.results["error"]["max"] < 1e-8


@pytest.mark.parametrize("method", METHODS)
def test_ranks_without_elements_change_nothing(weald, method):
    mesh = {"level": 0, "trees": [2, 1], "refine": []}
    case = poisson("x^3 * y", "-6 * x * y", mesh=mesh)
    assert solved(weald, case, METHODS[method](None), 1e-12, 4).results["error"]["max"] < 1e-10


@pytest.mark.parametrize("seed", range(4))
def test_any_cut_of_a_hanging_mesh_converges_quickly_and_alike_on_any_ranks(weald, seed):
    chance = random.Random(seed)
    dimension, degree = (2, 9) if seed % 2 else (3, 3)
    ball = f"(x - {chance.random()})^2 + (y - {chance.random()})^2 + z^2 < 0.05"
    mesh = {"level": 4 - dimension, "refine": [{"where": ball, "level": 6 - dimension}]}
    case = poisson("x^2 - y^2 + x * z", "0", dimension, degree, mesh)
    solver = METHODS["bddc" if seed < 2 else "feti-dp"](chance.randint(3, 8))
    one, many = (solved(weald, case, solver, 1e-10, ranks) for ranks in (1, chance.randint(2, 4)))
    assert many.results["error"]["max"] < 1e-7
    assert peak_iterations(one) == peak_iterations(many) <= 30


@pytest.mark.parametrize("diffusivity", [1, CHECKERBOARD])
@pytest.mark.parametrize(("level", "subdomains", "published"), [(7, 256, 8), (8, 16, 13)])
def test_counts_are_within_the_published_ones(weald, level, subdomains, published, diffusivity):
    case = square(level, diffusivity=diffusivity)
    assert peak_iterations(solved(weald, case, METHODS["bddc"](subdomains))) <= published
    assert peak_iterations(solved(weald, case, METHODS["feti-dp"](subdomains))) <= published + 3


def test_jumps_inside_subdomains_do_no_harm(weald):
    run = solved(weald, square(6, diffusivity=CHECKERBOARD), METHODS["bddc"](7))
    assert peak_iterations(run) <= 15


def test_deflation_takes_under_a_third_of_the_iterations_wherever_its_coarse_problem_is(weald):
    plain = peak_iterations(solved(weald, square(7), {"type": "cg", "preconditioner": "jacobi"}))
    gathered = peak_iterations(solved(weald, square(7), METHODS["gathered"](256)))
    distributed = peak_iterations(solved(weald, square(7), METHODS["distributed"](256), ranks=2))
    assert gathered < plain / 3
    assert distributed == pytest.approx(gathered, abs=2)


@pytest.mark.parametrize("preconditioner", ["jacobi", "multigrid"])
def test_single_reduction_takes_the_steps_of_conjugate_gradients(weald, preconditioner):
    plain, single = (
        solved(weald, singular(), {"type": kind, "preconditioner": preconditioner}, 1e-11, 2)
        for kind in ("cg", "single-reduction-cg")
    )
    assert single.results["error"]["max"] < 1e-8
    assert peak_iterations(single) == pytest.approx(peak_iterations(plain), rel=0.05, abs=1)


def solving_both(solver):
    return {
        "physics.solvers.pressure": {**solver, "tolerance": 1e-11},
        "physics.solvers.velocity": {**solver, "tolerance": 1e-12},
    }


@pytest.mark.parametrize("method", [*METHODS, "single-reduction"])
def test_flow_with_sliding_walls_and_fewer_elements_than_stretches_at_first(weald, method):
    solver = METHODS[method](20) if method in METHODS else {"type": "single-reduction-cg"}
    case = small_adaptive_flow(8)
    case["parameters"] |= {"b": "y", "v": "-cos(a) * sin(b) * decay"}
    case["mesh"]["periodic"] = ["x"]
    case["physics"]["boundary"] = {"default": "symmetry"}
    expected = weald.run(case).results
    found = weald.run(case, overrides=solving_both(solver), ranks=2).results
    assert found["error"]["l2"] == pytest.approx(expected["error"]["l2"], rel=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_resumed_flow_has_the_same_bits(weald, method):
    def run(steps):
        case = small_adaptive_flow(steps, checkpoint=[{"type": "disk"}])
        return weald.run(case, overrides=solving_both(METHODS[method](5)), ranks=2)

    resumed = weald.resume(run(3).folder, overrides={"time.steps": 7})
    assert resumed.results == run(7).results


@pytest.mark.parametrize(
    ("method", "key"), [("bddc", "subdomains"), ("feti-dp", "subdomains"), ("gathered", "groups")]
)
def test_more_stretches_than_elements_is_bad_input(weald, method, key):
    case = weald.case_file(square(2, solvers={"u": METHODS[method](17)}))
    assert weald("check", case, expect=2).output.count(f"more {key} (17)") == 1


def test_factor_that_cannot_fit_is_bad_input(weald):
    solver = {"type": "feti-dp", "subdomains": 1}
    sizes = ["-n", 1, "--set=mesh.level=7", "--set=degree=3", f"--set=physics.solvers.u={solver}"]
    assert "more subdomains" in weald("check", CONFIGS / "cube.yaml", *sizes, expect=2).output
