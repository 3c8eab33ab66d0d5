"""`weald test-plugin` passes sound plugins, and names what is wrong with the others."""

import json
import re
import subprocess

import pytest

from cases.systems import square
from driver import BUILT_WEALD, CONFIGS, TEST_PLUGINS
from sdk.building import KINDS, from_template

DIFFUSION = {
    "mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "periodic": ["x", "y"], "level": 2},
    "degree": 2,
    "physics": {"type": "advection-diffusion", "velocity": [1, 0], "diffusivity": 0.1},
    "time": {"steps": 1, "dt": 0.01},
}
BUILT_IN = [
    (plugin["kind"], plugin["name"])
    for plugin in json.loads(subprocess.check_output([BUILT_WEALD, "plugins", "--json"]))
    if plugin["kind"] in ("solver", "preconditioner", "balancer", "checkpoint", "codec")
]


def slow_but(quick, values):
    return [it if it in quick else pytest.param(it, marks=pytest.mark.slow) for it in values]


def verdicts(invocation):
    found = re.findall(r"^(ok|note|FAIL) +(.+?)  ", invocation.stdout, re.MULTILINE)
    return {subject: status for status, subject in found}


def failures(invocation):
    return [subject for subject, status in verdicts(invocation).items() if status == "FAIL"]


@pytest.mark.parametrize("kind", slow_but(["codec"], KINDS))
def test_template_conforms_in_the_case_beside_it(weald, kind):
    _, *plugins = from_template(weald, kind)
    found = verdicts(weald("test-plugin", "home-made", *plugins))
    assert {found[it] for it in ("several ranks", "empty ranks", "adaptation")} == {"ok"}
    assert found["recovery"] == ("note" if kind in ("mesh", "function") else "ok")
    assert not list(weald.folder.glob("weald-test-*"))


def test_result_that_is_only_round_off_conforms(weald):
    weald("test-plugin", "error", "--case", weald.case_file(square(2, 4)))


@pytest.mark.slow
def test_checkpoint_that_keeps_only_its_newest_restarts(weald):
    assert verdicts(weald("test-plugin", "disk", "--set=checkpoint.0.keep=1"))["restart"] == "ok"


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "name"), BUILT_IN)
def test_built_in_plugin_conforms(weald, kind, name):
    assert verdicts(weald("test-plugin", name, "--kind", kind))["recovery"] == "ok"


@pytest.mark.parametrize(
    "flaw", slow_but(["ranks", "restart"], ["ranks", "empty", "adaptation", "restart"])
)
def test_broken_rule_fails_its_own_check(weald, flaw):
    output = {"type": "careless", "of": flaw, "every": {"steps": 1}}
    case = weald.case_file(DIFFUSION | {"output": [output]})
    done = weald("test-plugin", "careless", "--case", case, *TEST_PLUGINS, expect=1)
    expected = {
        "ranks": ["several ranks"],
        "empty": ["empty ranks"],
        "adaptation": ["adaptation"],
        "restart": ["restart", "recovery"],
    }
    assert failures(done) == expected[flaw]
    assert list(weald.folder.glob("weald-test-careless-*/one-rank/summary.json"))


@pytest.mark.parametrize("flaw", slow_but(["skewed"], ["skewed", "negative", "varying"]))
def test_preconditioner_is_held_to_what_it_claims(weald, flaw):
    choice = f"--set=physics.solvers.pressure.preconditioner.is={flaw}"
    done = weald("test-plugin", "quirk", choice, *TEST_PLUGINS, expect=1)
    expected = {"skewed": "symmetry", "negative": "sign", "varying": "repetition"}
    assert expected[flaw] in failures(done)
    assert "linearity" not in failures(done)


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (["jacoby"], 'Did you mean "jacobi"'),
        (["direct"], "Give --kind"),
        (["euler"], "by --case"),
        (["probes"], "Give a case that uses probes"),
        (["euler", "--case", CONFIGS / "cube.yaml"], "does not choose the physics euler"),
    ],
)
def test_what_cannot_be_tested_is_refused(weald, words, remedy):
    assert remedy in weald("test-plugin", *words, expect=2).stderr
    assert not list(weald.folder.glob("weald-test-*"))
