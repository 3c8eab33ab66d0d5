"""`weald sweep` on this machine."""

import csv
import json
import signal

import pytest

from cases.systems import square
from driver import Run, wait_until

# On a uniform mesh of [0, 1]^2, so that every result is known.
MEASURED = square(1, 2) | {
    "parameters": {"exact": "x*y + x", "f": 1},
    "output": [
        {"type": "integrals", "values": {"f": "f"}},
        {"type": "probes", "fields": ["u"], "points": [[0.5, 1], [1, 1]]},
    ],
}
DECAY = {
    "mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "periodic": ["x", "y"], "level": 1},
    "physics": {
        "type": "advection-diffusion",
        "diffusivity": 0.01,
        "initial": {"u": "sin(2*pi*x)"},
    },
    "time": {"dt": 1e-4, "steps": 2},
}


def table(weald):
    with (weald.folder / "study/sweep.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def column(weald, name):
    return [row[name] for row in table(weald)]


def arguments(case, *variations):
    return ["sweep", case, "-o", "study", *(f"--vary={it}" for it in variations)]


def test_every_combination_has_its_row_whatever_commas_its_values_have(weald):
    case = weald.case_file(MEASURED)
    done = weald(
        *arguments(case, "parameters.f=[max(1, 3), min(x, 2)]", "mesh.max=[[1, 1], [2, 1]]")
    )
    rows = table(weald)
    assert [(row["parameters.f"], row["mesh.max"]) for row in rows] == [
        (f, corner) for f in ("max(1, 3)", "min(x, 2)") for corner in ("[1, 1]", "[2, 1]")
    ]
    assert [float(row["integrals.f"]) for row in rows] == pytest.approx([3, 6, 0.5, 2])
    assert json.loads(rows[0]["probes.u"]) == pytest.approx([1, 2])
    for row in rows:
        summary = Run(weald.folder / "study" / row["run"], done).summary
        assert int(row["solves.u.iterations"]) == summary["solves"]["u"]["iterations"]
        assert float(row["seconds.total"]) == summary["seconds"]["total"]


def test_sweep_over_ranks_grows_and_reports_its_scaling(weald):
    case = weald.case_file(MEASURED)
    weald(*arguments(case, "ranks=[2]"))
    first = table(weald)
    assert "Run 1 of 1" in weald(*arguments(case, "ranks=[1, 2]")).stdout
    assert table(weald)[1:] == first
    assert column(weald, "run") == ["ranks=1", "ranks=2"]
    scaling = csv.DictReader(weald("report", "study", "--csv").stdout.splitlines())
    assert [row["cores"] for row in scaling] == ["1", "2"]

    assert "varies ranks" in weald(*arguments(case, "degree=[3]"), expect=2).stderr
    assert "no --set" in weald(*arguments(case, "ranks=[3]"), "--set=degree=3", expect=2).stderr
    case.write_text(case.read_text().replace("degree: 2", "degree: 3"))
    assert "edited" in weald(*arguments(case, "ranks=[3]"), expect=2).stderr
    assert len(table(weald)) == 2

    for words in (["run", case, "-o", "study"], ["resume", "study"], ["set", "study", "degree=3"]):
        assert "repeat its command with -o study" in weald(*words, expect=2).stderr
    assert not (weald.folder / "study/summary.json").exists()


def test_failed_run_stands_in_the_table_and_costs_no_other(weald):
    case = weald.case_file(square(2, 4))
    solvers = "[{type: cg, preconditioner: jacobi, max_iterations: 2}, direct]"
    command = arguments(case, f"physics.solvers.u={solvers}")
    weald(*command, expect=3)
    failed, completed = table(weald)
    assert (failed["status"], failed["error.l2"]) == ("failed", "")
    assert "converge" in failed["message"]
    assert float(completed["error.l2"]) < 1e-10
    assert "Run 1" not in weald(*command, expect=3).stdout


def test_run_that_could_not_start_is_tried_again(weald):
    command = arguments(weald.case_file(MEASURED), "degree=[2]")
    weald.environment["WEALD_LAUNCHER"] = "no-such-launcher"
    weald(*command, expect=4)
    assert "no-such-launcher" in column(weald, "message")[0]
    del weald.environment["WEALD_LAUNCHER"]
    weald(*command)
    assert column(weald, "status") == ["completed"]


@pytest.mark.parametrize("by_signal", [True, False])
def test_stopped_sweep_goes_on_where_it_was(weald, by_signal):
    command = arguments(weald.case_file(DECAY), "time.steps=[1, 100000000, 2]")
    long = Run(weald.folder / "study/steps=100000000", weald.spawn(*command)).wait_for_step(1)
    if by_signal:
        long.process.send_signal(signal.SIGINT)
    else:
        weald("stop", "study")
    long.wait(75)
    assert column(weald, "status") == ["completed", "stopped", "pending"]
    stopped_at = long.summary["steps"]

    again = weald.spawn(*command)
    wait_until(lambda: len(long.events("start")) == 2)
    weald("set", long.folder, "time.steps=1")
    assert "Run 2 of 2" in again.wait().stdout
    assert [event["step"] for event in long.events("start")] == [0, stopped_at]
    rows = json.loads(weald("status", "study", "--json").stdout)["runs"]
    assert [row["status"] for row in rows] == column(weald, "status") == ["completed"] * 3


def test_varied_file_is_found_beside_the_case(weald):
    (weald.folder / "cases/my tables").mkdir(parents=True)
    for value in (2, 5):
        (weald.folder / f"cases/my tables/{value}.csv").write_text(f"a,b\n0,{value}\n1,{value}\n")
    case = MEASURED | {"tables": {"g": {"columns": ["a", "b"]}}}
    case = weald.case_file(case).rename(weald.folder / "cases/case.yaml")
    paths = "tables.g.path=[my tables/2.csv, my tables/5.csv]"
    weald(*arguments(case, paths), "--set=parameters.f=g(x)")
    assert list(map(float, column(weald, "integrals.f"))) == pytest.approx([2, 5])


@pytest.mark.parametrize(
    ("variations", "words"),
    [
        (["degree=[2, 99]", "mesh.level=[0, 1]"], "With degree=99, mesh.level=0, and 1 other:"),
        (["degre=[2]"], 'Did you mean "degree"'),
        (["degree=2,4"], "KEY=[A, B, ...]"),
        (["degree=[]"], "KEY=[A, B, ...]"),
        (["degree=[2, 4"], "--vary degree=[2, 4"),
        (["degree=[2, 2]"], "2 stands twice"),
        (["degree=[2]", "degree=[3]"], "varied twice"),
        (["mesh.level=[1]", "mesh=[box]"], "Vary mesh first"),
        (["ranks=[1, 1.5]"], "whole numbers"),
        ([f"parameters.{key}={list(range(30))}" for key in "abc"], "27,000 runs"),
    ],
)
def test_fault_in_any_combination_is_found_before_any_runs(weald, variations, words):
    assert words in weald(*arguments(weald.case_file(MEASURED), *variations), expect=2).stderr
    assert not (weald.folder / "study").exists()


def test_folder_of_other_files_is_left_alone(weald):
    (weald.folder / "study").mkdir()
    (weald.folder / "study/sweep.csv").write_text("mine")
    assert "in use" in weald(*arguments(weald.case_file(MEASURED), "degree=[2]"), expect=2).stderr
    assert (weald.folder / "study/sweep.csv").read_text() == "mine"
