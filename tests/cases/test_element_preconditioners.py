"""Multigrid's smoothers, overlapping Schwarz and low energy: their answers and their iterations."""

import pytest

from cases.systems import every_condition, peak_iterations, poisson, wave
from cases.test_flow_boundaries import slanted_half_channel
from driver import CONFIGS
from mesh_files import block, gmsh_4

RESTRICTED = {"type": "schwarz", "weighting": "restricted"}
METHODS = {
    "schwarz": {"type": "cg", "preconditioner": "schwarz"},
    "restricted": {"type": "gmres", "preconditioner": RESTRICTED},
    "hybrid": {"type": "cg", "preconditioner": {"type": "multigrid", "smoother": "schwarz"}},
    "low-energy": {"type": "cg", "preconditioner": "low-energy"},
}
SYMMETRIC = ["schwarz", "hybrid", "low-energy"]
# On shapely elements, to 1e-8.
MOST = {"schwarz": 60, "restricted": 60, "hybrid": 12, "low-energy": 50}


def solved_by(method, tolerance=1e-8):
    return {"physics.solvers.u": {**METHODS[method], "tolerance": tolerance}}


def cycled(solver="cg", **options):
    preconditioner = {"type": "multigrid", **options}
    return {"physics.solvers.u": {"type": solver, "preconditioner": preconditioner}}


@pytest.mark.parametrize("method", METHODS)
def test_every_condition_and_coefficient_on_a_curved_hanging_mesh(weald, method):
    case = every_condition(7, transfer=1000)
    run = weald.run(case, ranks=3, overrides=solved_by(method, 1e-12))
    assert run.results["error"]["max"] < 1e-7
    assert peak_iterations(run) <= 1.5 * MOST[method]


@pytest.mark.parametrize("method", SYMMETRIC)
@pytest.mark.parametrize("level", [0, 2])
def test_singular_problem_also_on_one_element_with_empty_ranks(weald, method, level):
    mesh = {"level": level, "refine": []}
    case = poisson("cos(pi*x) * cos(pi*y)", "2 * pi^2 * exact", degree=11, mesh=mesh)
    case["physics"]["boundary"] = {"default": {"flux": 0}}
    run = weald.run(case, ranks=2, overrides=solved_by(method, 1e-11))
    assert run.results["error"]["max"] < 1e-8


@pytest.mark.parametrize("method", ["schwarz", "low-energy"])
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_lowest_degrees(weald, method, degree):
    run = weald.run(poisson("x - 2 * y + z", 0, 3, degree), overrides=solved_by(method, 1e-12))
    assert run.results["error"]["max"] < 1e-10


@pytest.mark.parametrize(("method", "growth"), [("schwarz", 10 / 4), ("low-energy", 2)])
def test_iterations_grow_slowly_with_the_degree(weald, method, growth):
    """An overlap of one node shrinks as 1 / degree², so Schwarz's count grows as the degree."""
    low, high = (
        peak_iterations(
            weald.run(
                CONFIGS / "cube.yaml",
                overrides={"mesh.level": 2, "degree": degree, **solved_by(method)},
            )
        )
        for degree in (4, 10)
    )
    assert high <= min(growth * low, MOST[method])


def test_condensation_is_exact_in_a_box(weald):
    """One element with its boundary held is all interior. Single precision gives six digits."""
    mesh = {"level": 0, "refine": [], "max": [3, 1, 0.2]}
    case = poisson("0", "1 + x * y", dimension=3, degree=10, mesh=mesh, reaction=5)
    assert peak_iterations(weald.run(case, overrides=solved_by("low-energy", 1e-4))) == 1


@pytest.mark.parametrize("method", ["schwarz", "low-energy"])
def test_iterations_do_not_depend_on_orientations_or_ranks(weald, method):
    path = weald.folder / "turned.msh"
    path.write_bytes(gmsh_4(block([3, 3, 2], shape=lambda x, y, z: (2 * x, y, z))))
    meshes = [
        {"type": "box", "min": [0, 0, 0], "max": [2, 1, 1], "trees": [3, 3, 2]},
        {"type": "file", "path": str(path)},
    ]
    case = poisson("0", "exp(x + 2 * y - z)", dimension=3, degree=6)
    plain, turned = (
        peak_iterations(weald.run({**case, "mesh": mesh}, ranks=ranks, overrides=solved_by(method)))
        for mesh, ranks in zip(meshes, (1, 3), strict=True)
    )
    assert abs(plain - turned) <= 1


@pytest.mark.parametrize("method", SYMMETRIC)
@pytest.mark.parametrize(
    "coefficient",
    [{"diffusivity": "if(sin(4*pi*x) * sin(4*pi*y) > 0, 1e6, 1)"}, {"reaction": 1e7}],
    ids=["jumps", "shift"],
)
def test_rough_or_large_coefficients_cost_few_iterations(weald, method, coefficient):
    mesh = {"level": 3, "refine": [{"where": "x < 0.2", "level": 4}]}
    case = poisson("0", "1 + sin(9 * x * y)", degree=6, mesh=mesh, **coefficient)
    assert peak_iterations(weald.run(case, overrides=solved_by(method))) <= 1.5 * MOST[method]


@pytest.mark.parametrize("method", SYMMETRIC)
def test_velocity_that_slides_along_a_slanted_boundary(weald, method):
    brief = {"time": {"steps": 3, "dt": 0.05}}
    solver = {**METHODS[method], "tolerance": 1e-12}
    chosen = {"physics.solvers.velocity": solver, "physics.solvers.pressure": solver}
    expected, run = (
        weald.run(slanted_half_channel(), ranks=2, overrides=brief | more) for more in ({}, chosen)
    )
    assert run.results["error"] == pytest.approx(expected.results["error"], abs=1e-8)
    assert peak_iterations(run, "velocity") <= 1.5 * MOST[method]


@pytest.mark.parametrize(
    "smoother", ["none", "jacobi", "chebyshev", "low-energy", "multigrid", RESTRICTED], ids=str
)
def test_any_preconditioner_smooths(weald, smoother):
    overrides = cycled("gmres" if smoother == RESTRICTED else "cg", smoother=smoother)
    run = weald.run(wave(degree=7), overrides=overrides)
    assert run.results["error"]["max"] < 1e-6
    assert peak_iterations(run) <= 20


def test_more_sweeps_and_more_levels_save_iterations(weald):
    choices = [(1, [1]), (1, [9, 5, 3]), (4, [9, 5, 3])]
    counts = [
        peak_iterations(weald.run(wave(degree=8), overrides=cycled(sweeps=sweeps, degrees=degrees)))
        for sweeps, degrees in choices
    ]
    assert counts == sorted(set(counts), reverse=True)


def test_schwarz_needs_fewer_sweeps_than_jacobi_and_the_default_copes_with_the_kershaw_mesh(weald):
    small = {"mesh.level": 0, "degree": 5}
    jacobi, schwarz, default = (
        peak_iterations(
            weald.run(CONFIGS / "kershaw.yaml", overrides=small | cycled("gmres", **options))
        )
        for options in (
            {"smoother": "jacobi", "sweeps": 3},
            {"smoother": "schwarz", "sweeps": 3},
            {},
        )
    )
    assert schwarz < 0.7 * jacobi
    assert default <= 28


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (cycled(smoother=RESTRICTED), "weighting: symmetric"),
        (cycled(smoother={"type": "schwarz", "coarse": "jacobi"}), "Give this option to multigrid"),
        (cycled(smoother="chebyshev", sweeps=2), "its own `degree`"),
        (cycled(degrees=[2, 3]), "below the one before"),
    ],
)
def test_cycle_that_cannot_work_is_refused(weald, overrides, words):
    assert weald.run(wave(), overrides=overrides, expect=2).output.count(words) == 1
