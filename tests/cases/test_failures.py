"""Bad input and defects end every rank at once, with one message that helps."""

import json

import pytest

from cases.flows import small_adaptive_flow
from driver import CONFIGS, TEST_PLUGINS

CAVITY = """\
mesh: {type: box, min: [0, 0], max: [1, 1], level: 1}
degree: 4
physics:
  type: navier-stokes
  viscosity: 0.01
  boundary:
    ymax: {velocity: [1, 0]}
    default: wall
time: {steps: 2}
output:
  - {type: probes, fields: [velocity], points: [[0.5, 0.5]]}
"""


@pytest.mark.parametrize(
    ("right", "wrong", "line", "hint"),
    [
        ("viscosity", "viscocity", 5, 'Did you mean "viscosity"'),
        ("degree: 4", "degree: 4\ndegree: 5", 3, "degree"),
        ("degree: 4", "degree: 2", 3, "degree of 3 or more"),
        ("ymax", "top", 7, "ymax"),
        ("    default: wall\n", "", 6, "xmin"),
        ("[velocity]", "[velocty]", 11, 'Did you mean "velocity"'),
        ("[[0.5, 0.5]]", "[[0.5, 1.5]]", 11, "outside"),
        ("level: 1", "level: 18", 1, "memory"),
        ("level: 1", "map: [-x, y]", 1, "inside out"),
        ("time: {steps: 2}\n", "", 3, "when to stop"),
    ],
)
def test_bad_input_is_named_once_and_leaves_no_folder(weald, right, wrong, line, hint):
    path = weald.case_file(CAVITY.replace(right, wrong))
    run = weald.run(path, ranks=2, expect=2)
    assert run.output.count(f"{path.name}:{line}:") == 1
    assert hint in run.output
    assert not run.folder.exists()


def test_check_reports_every_fault_at_once(weald):
    path = weald.case_file(CAVITY.replace("0.01", "-1").replace("steps", "step"))
    errors = json.loads(weald("check", path, "--json", expect=2).stdout)["errors"]
    assert [error["line"] for error in errors] == [5, 9]


@pytest.mark.parametrize(
    ("example", "overrides"),
    [
        ("cube", {"mesh.level": 5}),
        ("cube", {"mesh.level": 4, "degree": 6, "mesh.map": ["x + sin(3*y) / 50", "y", "z"]}),
        ("cube", {"mesh.level": 4, "degree": 6, "mesh.map": ["x + y / 5", "y", "z"]}),
        ("taylor-green", {"time.steps": 12, "output": None}),
    ],
    ids=["boxes", "curved", "sheared", "flow"],
)
def test_check_foresees_the_size_of_a_run(weald, example, overrides):
    run = weald.run(CONFIGS / f"{example}.yaml", overrides=overrides)
    size = json.loads(weald("check", run.folder / "case.yaml", "--json").stdout)
    assert (size["elements"], size["dofs"]) == (run.summary["elements"], run.summary["dofs"])
    assert size["memory_bytes"] == pytest.approx(run.summary["peak_rss_bytes"], rel=0.3)


def test_an_existing_run_is_never_overwritten(weald):
    run = weald.run(CAVITY)
    before = {path: path.read_bytes() for path in run.folder.rglob("*") if path.is_file()}
    assert "already holds a run" in weald.run(CAVITY, folder=run.folder, expect=2).output
    assert {path: path.read_bytes() for path in run.folder.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("by", ["exception", "crash"])
def test_a_plugin_that_fails_on_one_rank_ends_the_run_as_a_defect(weald, by):
    case = small_adaptive_flow(10)
    case["output"].append({"type": "mishap", "by": by, "step": 3, "every": {"steps": 1}})
    run = weald.run(case, *TEST_PLUGINS, ranks=3, expect=1)
    assert (run.summary["status"], run.summary["reason"]) == ("failed", "defect")
    assert run.events()[-1]["type"] == "end"
    if by == "exception":
        assert run.output.count("the kettle is empty") == 1
        assert "mishap" in run.summary["message"]


@pytest.mark.parametrize(
    ("example", "key", "value", "words"),
    [
        ("front", "parameters.u", 2, "is a field of the physics"),
        ("cavity", "parameters.velocity_y", 2, "is a field of the physics"),
        ("cavity", "physics.initial", {"velocity": ["sqrt(x - 2)", 0]}, "not a finite number"),
        ("couette", "output.error.exact", ["sqrt(x - 9)", 0], "not a finite number"),
    ],
)
def test_fault_is_found_by_check_and_before_there_is_a_folder(weald, example, key, value, words):
    case = CONFIGS / f"{example}.yaml"
    assert words in weald("check", case, f"--set={key}={json.dumps(value)}", expect=2).output
    run = weald.run(case, ranks=2, overrides={key: value}, expect=2)
    assert run.stderr.count(words) == 1
    assert not run.folder.exists()


def test_pole_on_a_face_is_refused(weald):
    overrides = {"physics.source": "1 / abs(x - 0.5)", "mesh.level": 1}
    run = weald.run(CONFIGS / "cube.yaml", ranks=2, overrides=overrides, expect=2)
    assert "x = 0.5" in run.stderr
