"""Averages over time, compared with exact values and across restarts."""

import numpy as np
import pytest

from cases.flows import SWEEPING_BAND, drifting_vortices, small_adaptive_flow
from cases.test_outputs import drift
from cases.vtk_files import read_frame

POINTS = [[0.4, 1], [2, 5], [3.5, 0.3]]
MOMENTS = ["mean_velocity", "rms_velocity", "cov_velocity_xy", "cov_velocity_yy"]
PROBES = {"type": "probes", "fields": MOMENTS, "points": POINTS}


def test_stresses_survive_adaptation_and_varying_steps(weald):
    case = drifting_vortices({"end": 0.4, "cfl": 0.2}, degree=8, adapt=SWEEPING_BAND)
    case["output"] = [PROBES, {"type": "statistics", "fields": "velocity", "start": 0.1003}]
    run = weald.run(case, ranks=2)
    assert sum(event["coarsened"] for event in run.events("adapt")) > 0

    nodes, weights = np.polynomial.legendre.leggauss(20)
    t = 0.1003 + 0.2997 * (nodes + 1) / 2
    x, y = np.transpose(POINTS)[:, :, None]
    u = 2 + np.sin(x - 2 * t) * np.cos(y - t) * np.exp(-0.04 * t)
    v = 1 - np.cos(x - 2 * t) * np.sin(y - t) * np.exp(-0.04 * t)
    u_mean, v_mean = u @ weights / 2, v @ weights / 2
    du, dv = u - u_mean[:, None], v - v_mean[:, None]
    expected = {
        "mean_velocity_x": u_mean,
        "mean_velocity_y": v_mean,
        "cov_velocity_xy": du * dv @ weights / 2,
        "cov_velocity_yy": dv * dv @ weights / 2,
    }
    for key, values in expected.items():
        assert run.results["probes"][key] == pytest.approx(values, abs=1e-5), key
    rms = np.sqrt(du * du @ weights / 2)
    assert run.results["probes"]["rms_velocity_x"] == pytest.approx(rms, rel=2e-3)
    assert run.results["statistics"]["duration"] == pytest.approx(0.2997)


def test_averages_have_the_same_bits_after_a_resume_and_a_recovery(weald):
    case = small_adaptive_flow(14, checkpoint=[{"type": "disk", "every": {"steps": 4}}])
    plain = weald.run(case, ranks=2)
    case["output"] = [{"type": "statistics"}, PROBES]
    whole = weald.run(case, ranks=2)
    assert whole.summary["state_hash"] == plain.summary["state_hash"]

    faults = [{"type": "kill", "rank": 1, "step": 7}]
    first = weald.run({**case, "faults": faults}, ranks=2, overrides={"time.steps": 9})
    assert first.summary["recoveries"] == 1
    assert weald.resume(first.folder, overrides={"time.steps": 14}).results == whole.results

    moved = weald.resume(first.folder, "--step", 12, ranks=3)
    for key, values in whole.results["probes"].items():
        assert moved.results["probes"][key] == pytest.approx(values, abs=1e-8), key


def test_tensor_keeps_the_names_of_its_components(weald):
    mesh = {"type": "box", "min": [0, 0], "max": [1, 1], "periodic": ["x", "y"]}
    physics = {"type": "elastic", "density": 1, "p_speed": 2, "s_speed": 1}
    physics["initial"] = {"stress": [1, 2, 3]}
    output = [
        {"type": "statistics", "fields": ["stress"]},
        {"type": "vtk", "fields": "mean_stress"},
    ]
    output += [{"type": "probes", "fields": ["mean_stress_xy"], "points": [[0.3, 0.4]]}]
    run = weald.run({"mesh": mesh, "physics": physics, "time": {"steps": 2}, "output": output})
    assert run.results["probes"] == {"mean_stress_xy": [pytest.approx(3)]}
    array = read_frame(run).GetPointData().GetArray("mean_stress")
    assert [array.GetComponentName(c) for c in range(3)] == ["xx", "yy", "xy"]


def ramp(**statistics):
    """Averages 1e6 + t, whose variance is lost if it is taken as a difference of squares."""
    case = drift(
        {"type": "statistics", "fields": "ramp", **statistics},
        {"type": "probes", "fields": ["mean_ramp", "rms_ramp"], "points": [[1, 0.5]]},
    )
    return case | {"fields": {"ramp": "1e6 + t"}, "checkpoint": ["disk"]}


def test_a_new_start_on_resume_discards_the_average(weald):
    run = weald.run(ramp())
    step = 1 / 64
    assert run.results["probes"]["mean_ramp"] == pytest.approx([1e6 + 3 * step], abs=1e-8)
    # The trapezoidal rule, for the square of a ramp over six steps.
    assert run.results["probes"]["rms_ramp"] == pytest.approx([step * (38 / 12) ** 0.5], rel=1e-7)

    run = weald.resume(run.folder, overrides={"time.steps": 10, "output.0.start": 8 * step})
    assert run.results["probes"]["mean_ramp"] == pytest.approx([1e6 + 9 * step], abs=1e-8)
    assert run.results["probes"]["rms_ramp"] == pytest.approx([step * 0.5**0.5], rel=1e-7)
    assert "begin again" in run.events("warning")[-1]["message"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fields.ramp": "1 + mean_ramp"}, "defined by its own statistics"),
        ({"fields.rms_ramp": 1}, 'already is a field "rms_ramp"'),
    ],
)
def test_impossible_statistics_are_refused(weald, change, message):
    assert weald.run(ramp(), overrides=change, ranks=2, expect=2).output.count(message) == 1
