"""`weald tune` compares real runs, and writes the case again in the user's own words."""

import json
import re
import signal
import subprocess

import pytest
import yaml

from driver import BUILT_WEALD, Run, wait_until

# Without a preconditioner this takes about a thousand iterations.
SLOW = """\
# A plate that is heated from a table.
parameters:
  loose: 1e-8
tables:
  heat: {path: heat.csv, columns: [x, power]}
mesh: {type: box, min: [0, 0], max: [1, 1], level: 4}  # 256 elements
degree: 8
physics:
  type: poisson
  source: heat(x)
  boundary: {default: {value: 0}}
  solvers:
    u:
      type: gmres
      restart: 20
      tolerance: loose  # good enough
      max_iterations: 40
      preconditioner: none

# The mean temperature.
output:
- {type: integrals, values: {total: u}}
"""
FLOW = {
    "mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "level": 1},
    "physics": {
        "type": "navier-stokes",
        "viscosity": 0.01,
        "boundary": {"ymax": {"velocity": ["16 * x^2 * (1 - x)^2", 0]}, "default": "wall"},
        "scalars": {
            "dye": {"diffusivity": 0.01, "initial": "x", "boundary": {"default": {"flux": 0}}}
        },
    },
    "time": {"end": 1000, "dt": 0.001},
    "checkpoint": [{"type": "disk", "every": {"steps": 1}}],
    "output": [{"type": "vtk"}],
}


@pytest.fixture
def plate(weald):
    (weald.folder / "heat.csv").write_text("x,power\n0,1\n1,1\n")
    (weald.folder / "plate.yaml").write_text(SLOW)
    return weald.folder / "plate.yaml"


def test_a_solver_that_fails_is_replaced_by_one_that_works(weald, plate):
    (weald.folder / "best").mkdir()
    best = weald.folder / "best/plate.yaml"
    printed = weald("tune", plate, "-o", best, "--trials", "trials").stdout
    assert re.search(r"as-given +failed: the u solve did not converge", printed)

    multigrid = json.loads((weald.folder / "trials/u-cg-multigrid/summary.json").read_text())
    cost = multigrid["solves"]["u"]
    assert re.search(rf"\n  cg-multigrid +{cost['iterations']}\.0 .* MiB", printed)
    assert len(cost["history"]) == cost["iterations"] + 1

    text = best.read_text()
    assert [line for line in text.splitlines() if "#" in line] == [
        line for line in SLOW.splitlines() if "#" in line
    ]
    shown = yaml.safe_load(printed[printed.index("physics:") : printed.index("The trials")])
    written, shown = (tree["physics"]["solvers"]["u"] for tree in (yaml.safe_load(text), shown))
    assert written["tolerance"] == "loose"
    assert written["type"] == shown["type"]
    assert written.get("preconditioner") == shown.get("preconditioner")
    assert weald.run(best).results["integrals"]["total"] == pytest.approx(0.0351443, abs=1e-7)


def test_a_flow_is_tried_for_a_few_steps_without_its_files(weald):
    arguments = ("--solve", "dye", "--steps", 3, "--trials", "trials", "-o", "best.yaml")
    tuning = weald("tune", weald.case_file(FLOW), "-n", 2, *arguments)
    assert "cannot pay" in tuning.stdout
    trials = list((weald.folder / "trials").iterdir())
    assert len(trials) == 5
    for folder in trials:
        summary = Run(folder, tuning).summary
        assert (summary["steps"], summary["ranks"]) == (3, 2)
        assert not list(folder.glob("fields/*"))
        assert not list(folder.glob("checkpoints/*"))
    best = yaml.safe_load((weald.folder / "best.yaml").read_text())
    assert list(best["physics"].pop("solvers")) == ["dye"]
    assert best == FLOW


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--solve", "v"], 'There is no solve "v"'),
        (["-o", "nowhere/best.yaml"], "a folder that exists"),
        (["--trials", "."], "is in use"),
        (["--set", "degree=0"], "degree"),
    ],
)
def test_mistake_is_refused_before_any_trial(weald, plate, arguments, message):
    assert message in weald("tune", plate, *arguments, expect=2).stderr
    assert not (weald.folder / "runs").exists()


def test_interrupt_ends_the_trial_and_writes_nothing(weald):
    arguments = ("--steps", 10**6, "--trials", "trials", "-o", "best.yaml")
    tuning = weald.spawn("tune", weald.case_file(FLOW), *arguments)
    wait_until((weald.folder / "trials/pressure-as-given/events.jsonl").exists)
    tuning.process.send_signal(signal.SIGINT)
    assert "stopped" in tuning.wait(expect=75).stderr
    assert not (weald.folder / "best.yaml").exists()


BASE = "mesh: {type: box, min: [0, 0], max: [1, 1]}\n"
LAYOUTS = {
    "flow style": BASE + "physics: {type: poisson, boundary: {default: {value: 0}}}",
    "one document": '{"mesh": {"type": "box", "min": [0, 0], "max": [1, 1]},\n'
    '"physics": {"type": "poisson", "boundary": {"default": {"value": 0}}}}',
    "anchors": BASE + "physics:\n  type: poisson\n  boundary:\n    xmin: &held\n      value: 1\n"
    "    default: *held\n",
    "line ends": f"---\n{BASE}physics:\n  type: poisson\n  source: >\n    x +\n\n    y\n"
    "  boundary:\n    default:\n      value: 0\n...\n".replace("\n", "\r\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_written_case_means_the_same_in_any_layout(weald, layout):
    def engine(*words):
        program = [BUILT_WEALD.with_name("weald-engine"), *words]
        settings = {"OMPI_MCA_ess_singleton_isolated": "1", **weald.environment}
        return subprocess.check_output(program, cwd=weald.folder, env=settings)

    case = weald.case_file(LAYOUTS[layout])
    changes = ["--set", "physics.solvers.u.type=gmres", "--set", "physics.boundary.xmin.value=2"]
    engine("write", case, "--output", "copy.yaml", *changes)
    assert json.loads(engine("expand", "copy.yaml")) == json.loads(engine("expand", case, *changes))
