"""Every example in configs/ starts, and run to its end gives the right answer."""

import re

import numpy as np
import pytest
import yaml

from driver import CONFIGS

# What a few steps on one machine must give for an example of resilience.
ROUTINE = re.compile("too few nodes|has not fired")
# The examples that are too large to start at their own size.
COARSER = {
    "taylor-green-1600": {"mesh.level": 0},
    "naca4412": {
        "mesh.refine": None,
        "mesh.extrude.layers": 1,
        "degree": 3,
        "parameters.trip_width": 0.03,
    },
    "turbulent-channel": {"mesh.level": 0, "mesh.trees": [4, 1, 4], "degree": 4},
}


@pytest.mark.parametrize("path", sorted(CONFIGS.rglob("*.yaml")), ids=lambda path: path.stem)
def test_example_starts_without_a_warning_and_gives_its_outputs(weald, path):
    case = yaml.safe_load(path.read_text())
    brief = {"time.steps": 3} if "time" in case else {}
    run = weald.run(path, ranks=2, overrides=brief | COARSER.get(path.stem, {}))
    assert [it for it in run.events("warning") if not ROUTINE.search(it["message"])] == []
    for name in (output.get("name", output["type"]) for output in case["output"]):
        assert name in run.results or list((run.folder / "fields").rglob(f"{name}*"))


def test_front_is_resolved_with_a_fraction_of_the_uniform_mesh(weald):
    run = weald.run(CONFIGS / "front.yaml")
    assert run.results["error"]["max"] < 1e-4
    assert run.summary["elements"] < 4**8 / 20


def test_couette_flow_settles_to_the_exact_profile(weald):
    errors = weald.run(CONFIGS / "couette.yaml").series("error")["l2"]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 1e-6


@pytest.mark.slow
def test_survivor_ends_with_the_bits_of_a_run_that_is_left_alone(weald):
    run = weald.run(CONFIGS / "survivor.yaml", ranks=2)
    ways = [(event["method"], event["level"]) for event in run.events("recovery")]
    assert ways == [("relaunch", "memory")] * 2 + [("relaunch", "disk"), ("rollback", "memory")]
    assert "slow-rank" in [event["kind"] for event in run.events("fault")]
    calm = weald.run(CONFIGS / "survivor.yaml", ranks=2, overrides={"faults": None})
    assert run.summary["state_hash"] == calm.summary["state_hash"]


def assert_energy_falls_by_the_dissipation(series, dissipation, tolerance):
    time, energy = np.array(series["time"]), np.array(series["energy"])
    lost = np.sum(np.diff(time) * (dissipation[1:] + dissipation[:-1]) / 2)
    assert energy[0] - energy[-1] == pytest.approx(lost, rel=tolerance)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["taylor-green", "taylor-green-adaptive"])
def test_taylor_green_vortex_loses_its_energy_to_viscosity_alone(weald, name):
    series = weald.run(CONFIGS / f"{name}.yaml", ranks=2).series("integrals")
    assert series["energy"][0] == pytest.approx(1 / 8, rel=1e-6)
    assert_energy_falls_by_the_dissipation(series, np.array(series["dissipation"]), 2e-3)


@pytest.mark.slow
def test_shear_layers_lose_their_energy_to_viscosity_alone(weald):
    series = weald.run(CONFIGS / "shear-layer.yaml", ranks=2).series("integrals")
    assert_energy_falls_by_the_dissipation(series, 2e-4 * np.array(series["enstrophy"]), 2e-3)


def test_pressure_iterations_round_the_cylinder_are_within_twice_those_in_a_box(weald):
    """Both have 256 elements. Without projection, no solve gains from the ones before."""
    keys = {"time.steps": 10, "output": None, "physics.solvers.pressure.projection": 0}
    box = {"type": "box", "min": [0, 0], "max": [2.2, 0.41], "trees": [16, 4], "level": 1}
    sides = {"xmin": {"velocity": ["inflow * t", 0]}, "xmax": "outflow", "default": "wall"}
    curved, straight = (
        weald.run(CONFIGS / "cylinder.yaml", overrides=keys | more).summary["solves"]["pressure"]
        for more in ({"mesh.level": 1}, {"mesh": box, "physics.boundary": sides})
    )
    assert curved["peak_iterations"] <= 2 * straight["peak_iterations"]


@pytest.mark.slow
def test_coarse_wing_adapts_and_its_surface_adds_up_to_its_forces(weald):
    keys = {
        "parameters.Re": 5000,
        "time.end": 0.6,
        "adapt.every": {"time": 0.1},
        "adapt.average": {"steps": 5},
        "adapt.until": 0.3,
        "adapt.max_elements": 900,
        "output.statistics.start": 0.5,
    }
    run = weald.run(CONFIGS / "naca4412.yaml", ranks=2, overrides=COARSER["naca4412"] | keys)
    assert 522 < run.summary["elements"] <= 900
    surface = {key: np.array(column) for key, column in run.series("surface").items()}
    x, y, cp, cf = (surface[key][surface["time"] == 0.6] for key in ("x", "y", "cp", "cf"))
    assert cp.max() == pytest.approx(1, abs=0.15)

    camber = 0.04 * (1 - ((x - 0.4) / np.where(x < 0.4, 0.4, 0.6)) ** 2)
    round_the_wing = np.argsort(np.where(y > camber, x, -x))
    x, cp, cf = x[round_the_wing], cp[round_the_wing], cf[round_the_wing]
    forces = {key: np.array(column) for key, column in run.series("forces").items()}
    late = forces["time"] > 0.5
    for key, stress, widths in (
        ("pressure_y", -cp, np.diff(x)),
        ("viscous_x", cf, abs(np.diff(x))),
    ):
        coefficient = np.sum((stress[1:] + stress[:-1]) / 2 * widths)
        assert coefficient == pytest.approx(forces[key][late].mean() / 0.05, rel=0.03)
