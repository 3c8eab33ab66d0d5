"""The solvers that come from other libraries: muelu, belos and cholesky, and native parameters."""

import pytest

from cases.systems import cube, error, floating, hanging, iterations, resolved, square

on_one_and_three_ranks = pytest.mark.parametrize("ranks", [1, 3])

BELOS_METHODS = ["gmres", "cg", "bicgstab", "minres"]


def muelu(parameters):
    return {"type": "muelu", "parameters": parameters}


@on_one_and_three_ranks
@pytest.mark.parametrize("case", [hanging, floating])
def test_cholesky_solves_in_one_iteration(weald, case, ranks):
    run = weald.run(case(preconditioner="cholesky"), ranks=ranks)
    assert iterations(run) == 1
    assert error(run) < 1e-9


def test_cholesky_sends_a_large_matrix_to_muelu(weald):
    output = weald.run(cube(5, preconditioner="cholesky"), ranks=2, expect=2).output
    assert output.count("at most 20000 unknowns") == 1
    assert "Choose direct or muelu" in output


@on_one_and_three_ranks
@pytest.mark.parametrize("case", [hanging, floating])
def test_muelu_preconditions_high_degrees_in_silence(weald, case, ranks):
    run = weald.run(case(preconditioner="muelu"), ranks=ranks)
    assert 1 < iterations(run) <= 30
    assert error(run) < 1e-7
    assert "MueLu" not in run.log


@pytest.mark.parametrize("case", [hanging, floating])
def test_muelu_solves_its_coarsest_level_exactly_across_ranks(weald, case):
    run = weald.run(case(preconditioner=muelu({"max levels": 1}) | {"matrix": "exact"}), ranks=3)
    assert iterations(run) == 1


def test_native_parameters_take_numbers_as_the_rest_of_a_case_does(weald):
    parameters = {"max levels": "+1e0", "aggregation: drop tol": "1.d-2"}
    assert (
        iterations(weald.run(hanging(preconditioner=muelu(parameters) | {"matrix": "exact"}))) == 1
    )


def test_muelu_iterations_hardly_grow_with_the_mesh(weald):
    small, large = (weald.run(cube(level, preconditioner="muelu"), ranks=2) for level in (3, 5))
    assert iterations(large) <= min(iterations(small) + 3, 11)
    assert error(large) < 1e-7


def test_muelu_is_as_good_a_coarse_solver_as_an_exact_one(weald):
    def solve(coarse):
        case = hanging(2, preconditioner={"type": "multigrid", "coarse": coarse})
        return weald.run(case, ranks=2, overrides={"mesh.level": 3})

    approximate, exact = solve("muelu"), solve("cholesky")
    assert iterations(approximate) <= iterations(exact) + 1
    assert error(approximate) < 1e-7


def test_muelu_takes_a_matrix_whose_every_node_is_prescribed(weald):
    case = cube(0, preconditioner="muelu")
    run = weald.run(case, ranks=2, overrides={"mesh.trees": [20, 20, 1]})
    assert error(run) < 1e-12


@pytest.mark.parametrize("coarse", ["muelu", "cholesky"])
def test_one_periodic_element_has_a_coarse_matrix_of_zero(weald, coarse):
    mesh = {"min": [0, 0], "max": [1, 1], "periodic": ["x", "y"]}
    solver = {"preconditioner": {"type": "multigrid", "coarse": coarse}}
    case = resolved(solver, mesh, 11, "sin(2*pi*x)", "4*pi^2*exact", {"flux": 0})
    assert error(weald.run(case, ranks=2, overrides={"physics.boundary": None})) < 1e-5


def test_muelu_repartitions_the_same_way_every_time(weald):
    parameters = {
        "repartition: enable": True,
        "repartition: target rows per proc": 70,
        "coarse: max size": 20,
        "verbosity": "high",
    }
    first, second = (weald.run(cube(4, preconditioner=muelu(parameters)), ranks=3) for _ in "12")
    assert "Number of partitions to use = 2" in first.log
    assert error(first) < 1e-7
    assert first.summary["state_hash"] == second.summary["state_hash"]


def test_muelu_hands_parameters_to_its_smoother(weald):
    def solve(parameters):
        return iterations(weald.run(cube(4, preconditioner=muelu(parameters))))

    weak = {"relaxation: type": "Jacobi", "relaxation: damping factor": 0.3}
    strong = {"smoother: type": "CHEBYSHEV", "chebyshev: degree": 12}
    assert solve(strong) < solve({}) < solve(weak)


@pytest.mark.parametrize("method", BELOS_METHODS)
@pytest.mark.parametrize(("case", "ranks"), [(hanging, 1), (floating, 3)])
def test_belos_converges_with_multigrid(weald, method, case, ranks):
    run = weald.run(case(type="belos", method=method), ranks=ranks)
    assert iterations(run) <= 16
    assert error(run) < 1e-7


@pytest.mark.parametrize(("method", "options"), [("cg", {}), ("gmres", {"restart": 30})])
def test_belos_takes_as_many_iterations_as_the_built_in_method(weald, method, options):
    ours = weald.run(square(2, 3, type=method, preconditioner="jacobi", **options))
    theirs = weald.run(square(2, 3, type="belos", method=method, preconditioner="jacobi"))
    assert iterations(theirs) == pytest.approx(iterations(ours), abs=1)


def test_belos_restarts_gmres_as_its_parameters_say(weald):
    def solve(length):
        parameters = {"Num Blocks": length, "Orthogonalization": "DGKS"}
        return weald.run(square(2, 3, type="belos", preconditioner="jacobi", parameters=parameters))

    short, long = solve(4), solve(200)
    assert iterations(short) > 2 * iterations(long)
    assert error(short) < 1e-7


@pytest.mark.parametrize("method", BELOS_METHODS)
def test_belos_survives_an_exact_preconditioner_on_more_ranks_than_elements(weald, method):
    run = weald.run(square(0, 5, type="belos", method=method, preconditioner="cholesky"), ranks=3)
    assert iterations(run) == 1
    assert error(run) < 1e-10


def test_muelu_on_more_ranks_than_elements(weald):
    run = weald.run(square(1, 11, preconditioner="muelu"), ranks=5)
    assert iterations(run) > 1
    assert error(run) < 1e-7


def test_belos_that_runs_out_of_iterations_is_reported(weald):
    case = square(3, 4, type="belos", preconditioner="none", max_iterations=3)
    assert "converge" in weald.run(case, expect=3).output


@pytest.mark.parametrize("method", BELOS_METHODS)
def test_belos_that_meets_a_nan_reports_failed_numerics(weald, method):
    overflowing = muelu({"relaxation: damping factor": 1e300})
    case = square(3, 4, type="belos", method=method, preconditioner=overflowing)
    output = weald.run(case, ranks=2, expect=3).output
    assert "Belos::" not in output
    assert "Throw" not in output


def test_flow_resumes_bit_for_bit(weald):
    small_levels = muelu({"coarse: max size": 10})
    case = {
        "parameters": {
            "u0": "sin(x) * cos(y) * exp(-0.2*t)",
            "v0": "-cos(x) * sin(y) * exp(-0.2*t)",
        },
        "mesh": {
            "type": "box",
            "min": [0, 0],
            "max": ["2*pi", "2*pi"],
            "periodic": ["x", "y"],
            "level": 3,
            "refine": [{"where": "x + y < 1", "level": 4}],
        },
        "degree": 5,
        "physics": {
            "type": "navier-stokes",
            "viscosity": 0.1,
            "initial": {"velocity": ["u0", "v0"]},
            "solvers": {
                "pressure": {
                    "type": "belos",
                    "tolerance": 1e-8,
                    "preconditioner": {"type": "multigrid", "coarse": small_levels},
                },
                "velocity": {
                    "type": "belos",
                    "method": "cg",
                    "tolerance": 1e-10,
                    "preconditioner": "muelu",
                },
            },
        },
        "time": {"steps": 10, "dt": 0.01},
        "checkpoint": [{"type": "disk", "every": {"steps": 100}}],
        "output": [{"type": "error", "field": "velocity", "exact": ["u0", "v0"]}],
    }
    whole = weald.run(case, ranks=3)
    half = weald.run(case, ranks=3, overrides={"time.steps": 6})
    resumed = weald.resume(half.folder, overrides={"time.steps": 10})
    assert error(whole) < 1e-4
    assert resumed.events("start")[-1]["step"] == 6
    assert resumed.summary["state_hash"] == whole.summary["state_hash"]


@pytest.mark.parametrize(
    ("solver", "parameter", "hint"),
    [
        ("muelu", "max level: 3", 'Did you mean "max levels"?'),
        ("muelu", "max levels: 2.5", "a whole number"),
        ("muelu", '"repartition: enable": 1', "true or false"),
        ("muelu", "xml parameter file: mine.xml", "that a case can set"),
        ("muelu", "cycle type: X", "cycle type"),
        ("muelu", '"relaxation: type": X', "Symmetric Gauss-Seidel"),
        ("ifpack2", '"fact: iluk level of fill": 2', '"fact: iluk level-of-fill"?'),
        ("ifpack2", '"relaxation: sweeps": 2', "ilu has no parameter"),
        ("ifpack2", '"schwarz: combine mode": X', "combine mode"),
        ("hypre", "StrongTreshold: 0.5", 'Did you mean "StrongThreshold"?'),
        ("hypre", "RelaxType: 55", "one of 0, 3"),
        ("direct", "Pivot: 1", "tacho has no parameter"),
        ("belos", "Num Block: 3", 'Did you mean "Num Blocks"?'),
        ("belos", "Orthogonalization Constant: much", "a number"),
        ("belos", "Convergence Tolerance: 0.1", "that a case can set"),
        ("belos", "Num Blocks: -1", "positive"),
    ],
)
def test_bad_parameter_names_its_line_once(weald, solver, parameter, hint):
    choice = f"{{type: {solver}, parameters: {{{parameter}}}}}"
    if solver not in ("belos", "direct"):
        choice = f"{{type: cg, preconditioner: {choice}}}"
    case = f"""\
mesh: {{type: box, min: [0, 0], max: [1, 1], level: 3}}
physics:
  type: poisson
  source: 1
  boundary: {{default: {{value: 0}}}}
  solvers:
    u: {choice}
"""
    output = weald("check", weald.case_file(case), expect=2).output
    assert output.count(".yaml:7:") == 1
    assert hint in output
    assert "Throw" not in output
