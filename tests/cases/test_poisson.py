"""Poisson's equation against exact solutions, and its solvers against each other."""

import math

import pytest

from cases.systems import every_condition, poisson, wave
from driver import CONFIGS


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("degree", range(1, 12))
def test_every_degree_reproduces_its_polynomials_across_hanging_faces(weald, degree, dimension):
    # One degree is left spare, since the nodes are also the points of quadrature.
    n = max(degree - 1, 1)
    source = f"-{n * (n - 1)} * (x^{max(n - 2, 0)} - 2 * y^{max(n - 2, 0)})"
    case = poisson(f"x^{n} - 2 * y^{n} + x + z", source, dimension, degree)
    assert weald.run(case).results["error"]["max"] < 1e-10


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_error_falls_with_the_order_of_the_degree_on_a_curved_mesh(weald, degree):
    def error(level):
        mesh = {
            "level": level,
            "refine": [{"where": "x < 0.4", "level": level + 1}],
            "map": ["x + 0.1 * sin(2 * y)", "y + 0.2 * x^2"],
        }
        return weald.run(wave(degree=degree, mesh=mesh)).results["error"]["l2"]

    assert math.log2(error(4) / error(5)) == pytest.approx(degree + 1, abs=0.2)


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_condition_and_coefficient_together_on_a_curved_mesh(weald, ranks):
    case = every_condition(8, transfer="2 + x")
    assert weald.run(case, ranks=ranks).results["error"]["max"] < 1e-8


def test_solution_without_a_level_has_zero_mean(weald):
    case = poisson("cos(pi*x) * cos(pi*y)", "2 * pi^2 * exact", degree=10)
    run = weald.run(case, ranks=2, overrides={"physics.boundary": {"default": {"flux": 0}}})
    assert run.results["error"]["max"] < 1e-9


@pytest.mark.parametrize("solver", ["cg", "gmres"])
def test_each_stronger_preconditioner_needs_fewer_iterations_for_the_same_answer(weald, solver):
    counts = []
    for preconditioner in ["none", "jacobi", "chebyshev", "multigrid"]:
        choice = {"type": solver, "tolerance": 1e-12, "preconditioner": preconditioner}
        choice["max_iterations"] = 20000
        run = weald.run(wave(degree=8, solvers={"u": choice}), ranks=2)
        assert run.results["error"]["max"] < 1e-8
        counts.append(run.summary["solves"]["u"]["iterations"])
    assert counts == sorted(set(counts), reverse=True)


def test_multigrid_iterations_stay_level_as_the_mesh_grows(weald):
    ball = [{"where": "abs(x^2 + y^2 + z^2 - 0.5) < 0.04", "level": 4}]
    meshes = [{"mesh.level": 1}, {"mesh.level": 4}, {"mesh.level": 2, "mesh.refine": ball}]
    runs = [weald.run(CONFIGS / "cube.yaml", overrides=mesh, ranks=2) for mesh in meshes]
    assert max(run.summary["solves"]["u"]["iterations"] for run in runs) <= 12
    # The sum of the solution's sine series.
    odd = range(1, 200, 2)
    terms = (
        1 / ((i * j * k) ** 2 * (i * i + j * j + k * k)) for i in odd for j in odd for k in odd
    )
    heat = 512 / math.pi**8 * sum(terms)
    assert runs[1].results["integrals"]["heat"] == pytest.approx(heat, abs=1e-8)


@pytest.mark.parametrize("corner", [[4, 1, 1], [10, 1, 1], [1, 4, 4], [30, 1, 1]])
def test_multigrid_iterations_stay_level_on_stretched_elements(weald, corner):
    run = weald.run(CONFIGS / "cube.yaml", overrides={"mesh.level": 3, "mesh.max": corner}, ranks=2)
    assert run.summary["solves"]["u"]["iterations"] <= 12


def test_ranks_without_elements_change_nothing(weald):
    case = wave(degree=9, mesh={"level": 0, "refine": []})
    one, four = (weald.run(case, ranks=ranks) for ranks in (1, 4))
    assert four.summary["dofs"] == one.summary["dofs"] == 100
    assert four.results["error"] == pytest.approx(one.results["error"], abs=1e-12)


def test_solver_that_runs_out_of_iterations_says_what_to_try(weald):
    solver = {"type": "cg", "preconditioner": "none", "max_iterations": 2}
    run = weald.run(wave(solvers={"u": solver}), ranks=2, expect=3)
    assert run.output.count("Raise max_iterations") == 1
    assert run.summary["status"] == "failed"


def test_diffusivity_that_turns_negative_on_one_rank_is_bad_input(weald):
    run = weald.run(wave(diffusivity="1.9 - x - y"), ranks=3, expect=2)
    assert run.output.count("must be positive") == 1
    assert not run.folder.exists()
