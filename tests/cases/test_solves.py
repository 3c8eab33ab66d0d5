"""What every solve has: its history, refusals before it starts, and honest endings."""

import pytest

from cases.flows import small_adaptive_flow
from cases.systems import error, floating, iterations, square
from driver import TEST_PLUGINS


def quirk(flaw):
    return {"type": "quirk", "is": flaw}


@pytest.mark.parametrize(
    "solver",
    [
        {"type": "cg"},
        {"type": "gmres", "restart": 3},
        {"type": "direct"},
        {"type": "belos", "parameters": {"Num Blocks": 3}},
        {"type": "belos", "method": "cg"},
        {"type": "belos", "method": "bicgstab"},
        {"type": "belos", "method": "minres"},
    ],
)
def test_history_runs_from_one_to_the_true_residual(weald, solver):
    run = weald.run(floating(**solver, history=True))
    solve = run.summary["solves"]["u"]
    history = solve["history"]
    assert len(history) == solve["iterations"] + 1
    assert history[0] == 1
    assert history[-1] == solve["residual"] <= 1e-10
    assert run.events("step")[-1]["solves"]["u"]["history"] == history


def test_history_holds_what_a_shorter_solve_ends_at(weald):
    """The source is tiny, so the solver sees it rescaled."""

    def solve(tolerance):
        case = square(2, 4, history=True, tolerance=tolerance)
        tiny = {"physics.source": 1e-20, "parameters.exact": 0}
        return weald.run(case, ranks=2, overrides=tiny).summary["solves"]["u"]

    short, long = solve(1e-3), solve(1e-10)
    assert long["history"][short["iterations"]] == pytest.approx(short["residual"], rel=1e-6)


def test_long_history_is_thinned(weald):
    case = square(3, 4, type="gmres", restart=6, preconditioner="none", history=True)
    case["physics"]["solvers"]["u"]["max_iterations"] = 10**6
    solve = weald.run(case, overrides={"degree": 11}).summary["solves"]["u"]
    assert solve["iterations"] > 8192 >= len(solve["history"]) - 1
    assert len(solve["history"]) - 1 == -(-solve["iterations"] // solve["history_stride"])
    assert solve["history"][-1] == solve["residual"]


def test_history_is_only_of_the_solves_that_ask(weald):
    run = weald.run(small_adaptive_flow(4), overrides={"physics.solvers.pressure.history": True})
    solves = run.events("step")[-1]["solves"]
    assert len(solves["pressure"]["history"]) == solves["pressure"]["iterations"] + 1
    assert solves["pressure"]["history"][0] < 1  # The first guess is better than zero.
    assert "history" not in solves["velocity"]


@pytest.mark.parametrize(
    ("solver", "preconditioner", "remedy"),
    [
        ("cg", "{type: ifpack2, method: ilut}", "gmres as the solver, or the method ilu"),
        ("cg", "{type: multigrid, coarse: {type: hypre, parameters: {RelaxType: 3}}}", "gmres"),
        ("cg", '{type: muelu, parameters: {"smoother: pre or post": pre}}', "gmres"),
        ("belos, method: minres", "{type: quirk, is: varying}", "or make it sound"),
        ("gmres", "{type: multigrid, coarse: multigrid, coarse_ranks: 1}", "coarse_ranks out"),
    ],
)
def test_check_blames_the_line_of_what_cannot_work(weald, solver, preconditioner, remedy):
    case = f"""\
mesh: {{type: box, min: [0, 0], max: [1, 1], level: 12}}
physics:
  type: poisson
  boundary: {{default: {{value: 0}}}}
  solvers:
    u: {{type: {solver},
      preconditioner: {preconditioner}}}
"""
    output = weald("check", weald.case_file(case), *TEST_PLUGINS, expect=2).output
    assert output.count(".yaml:7:") == 1
    assert remedy in output


def test_flow_is_refused_before_it_has_a_folder(weald):
    case = small_adaptive_flow(4)
    case["physics"]["solvers"] = {"pressure": {"type": "cg", "preconditioner": quirk("varying")}}
    run = weald.run(case, *TEST_PLUGINS, ranks=2, expect=2)
    assert run.output.count("Choose gmres") == 1
    assert not (run.folder / "summary.json").exists()


def test_gmres_takes_a_preconditioner_that_varies(weald):
    case = square(1, 4, type="gmres", preconditioner=quirk("varying"))
    assert error(weald.run(case, *TEST_PLUGINS)) < 1e-7


@pytest.mark.parametrize(
    ("solver", "flaw"),
    [
        ("cg", "negative"),
        ("cg", "lopsided"),
        ("cg", "blind"),
        ("gmres", "blind"),
        ("belos", "blind"),
    ],
)
def test_hopeless_solve_ends_soon(weald, solver, flaw):
    case = square(2, 4, type=solver, preconditioner=quirk(flaw), max_iterations=10**9)
    run = weald.run(case, *TEST_PLUGINS, ranks=2, expect=3)
    assert run.output.count("stagnated or broke down") == 1
    assert iterations(run) < 2000
