"""ADER-DG for an ideal gas: its order, its geometry, its limiter and its refusals."""

import math
import re

import numpy as np
import pytest

from driver import CONFIGS
from gas import TORO
from mesh_files import block, gmsh_4

TUBE = CONFIGS / "shock-tube.yaml"
AXES = "xyz"


def bent(*point):
    """The unit square or cube, curved inside and on its sides, and still periodic."""
    waves = [math.sin(2 * math.pi * x + k) for k, x in enumerate(point, 1)]
    return [x + 0.05 * math.prod(waves[:d] + waves[d + 1 :]) for d, x in enumerate(point)]


def tangled(weald, dimension, periodic=()):
    """Curved trees in every orientation, with hanging faces."""
    path = weald.folder / "tangled.msh"
    path.write_bytes(gmsh_4(block([3] * dimension, 2, shape=bent, periodic=periodic, seed=7)))
    corner = " && ".join(f"{axis} < 0.2" for axis in AXES[:dimension])
    return {"type": "file", "path": str(path), "refine": [{"where": corner, "level": 1}]}


def totals(dimension):
    names = ["density", "energy", *(f"momentum_{axis}" for axis in AXES[:dimension])]
    values = {f"total_{name}": name for name in names} | {"troubled": "limited"}
    return {"type": "integrals", "every": {"steps": 2}, "values": values}


def assert_conserved(run, names=None):
    for key, values in run.series("integrals").items():
        if key.startswith("total_") and (names is None or key.removeprefix("total_") in names):
            assert values == pytest.approx([values[0]] * len(values), rel=1e-12), key


def simple_wave(dimension):
    """Entropy that a stream carries obliquely."""
    velocity = [0.6, -0.4, 0.3][:dimension]
    phase = " + ".join(f"{axis} - ({v}) * t" for axis, v in zip(AXES, velocity, strict=False))
    return {"density": f"1 + 0.2 * sin(2 * ({phase}))", "velocity": velocity, "pressure": 1}


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_vortex_converges_at_degree_plus_one_and_is_not_limited(weald, degree):
    mesh = {"type": "box", "min": [-6, -6], "max": [6, 6], "periodic": ["x", "y"]}
    keys = {"mesh": mesh, "degree": degree, "time.end": 0.25, "output.slice": None}
    runs = [
        weald.run(CONFIGS / "isentropic-vortex.yaml", overrides=keys | {"mesh.level": level})
        for level in (5, 6)
    ]
    coarse, fine = (run.results["error"]["l2"] for run in runs)
    assert math.log2(coarse / fine) > degree + 0.7
    if degree > 1:
        assert max(runs[1].series("integrals")["limited_area"]) == 0


@pytest.mark.parametrize(("dimension", "degree", "levels"), [(2, 4, (1, 2)), (3, 2, (0, 1))])
def test_order_holds_on_curved_trees_with_boundaries_that_change(weald, dimension, degree, levels):
    state = simple_wave(dimension)
    errors = []
    for level in levels:
        mesh = tangled(weald, dimension) | {"level": level}
        mesh["refine"][0]["level"] += level
        case = {
            "mesh": mesh,
            "degree": degree,
            "physics": {"type": "euler", "initial": state, "boundary": {"default": state}},
            "time": {"end": 0.1},
            "output": [{"type": "error", "field": "density", "exact": state["density"]}],
        }
        errors.append(weald.run(case, ranks=2).results["error"]["l2"])
    assert math.log2(errors[0] / errors[1]) > degree + 0.5


@pytest.mark.parametrize("degree", [5, 7, 9])
def test_high_degrees_are_stable_at_the_largest_step_and_converge_exponentially(weald, degree):
    state = simple_wave(2)
    case = {
        "mesh": {"type": "box", "min": [0, 0], "max": ["pi", "pi"], "level": 2},
        "degree": degree,
        "physics": {"type": "euler", "initial": state, "limiter": False},
        "time": {"end": 2, "cfl": 1},
        "output": [{"type": "error", "field": "density", "exact": state["density"]}],
    }
    case["mesh"]["periodic"] = ["x", "y"]
    assert weald.run(case).results["error"]["max"] < 10.0 ** (1.5 - 1.15 * degree)


@pytest.mark.parametrize("dimension", [2, 3])
def test_stream_stays_uniform_on_curved_hanging_faces_while_a_contact_is_limited(weald, dimension):
    velocity = [0.6, -0.4, 0.3][:dimension]
    state = {"density": "if(x + y < 0.5 + 0.2 * t, 3, 1)", "velocity": velocity, "pressure": 1}
    case = {
        "mesh": tangled(weald, dimension),
        "degree": 3,
        "physics": {"type": "euler", "initial": state, "boundary": {"default": state}},
        "time": {"steps": 8},
        "output": [
            {"type": "error", "field": "velocity", "exact": velocity},
            {"type": "integrals", "values": {"troubled": "limited"}},
        ],
    }
    results = weald.run(case, ranks=3).results
    assert 0.02 < results["integrals"]["troubled"] < 0.9
    assert results["error"]["max"] < 1e-11


def explosion(weald, dimension, periodic):
    inside = " + ".join(f"({axis} - 0.3)^2" for axis in AXES[:dimension]) + " < 0.04"
    band = "sin(6 * x + 3000 * t)" if dimension == 2 else "if(t > 0, x > 0.8, x < 0.5)"
    return {
        "mesh": tangled(weald, dimension, range(dimension) if periodic else ()),
        "degree": 5 - dimension,
        "physics": {
            "type": "euler",
            "initial": {
                "density": f"if({inside}, 1, 0.01)",
                "velocity": [30, 20, 10][:dimension] if periodic else [0] * dimension,
                "pressure": f"if({inside}, 1000, 0.001)",
            },
        }
        | ({} if periodic else {"boundary": {"default": "wall"}}),
        "time": {"steps": 60 if dimension == 2 else 12},
        "adapt": {
            "passes": dimension - 2,
            "every": {"steps": 4},
            "indicator": {
                "type": "expression",
                "value": band,
            },
            "refine_above": 0.9,
            "coarsen_below": 0.6,
            "max_level": 4 - dimension,
        },
        "output": [totals(dimension)],
    }


@pytest.mark.parametrize(("dimension", "periodic"), [(2, True), (2, False), (3, True)])
def test_explosion_conserves_and_stays_positive_as_the_mesh_adapts(weald, dimension, periodic):
    case = explosion(weald, dimension, periodic)
    ends = {"from": [0.1] * dimension, "to": [0.9] * dimension, "count": 200}
    case["output"].append(
        {"type": "probes", "fields": ["density", "pressure"], "points": ends, "every": {"steps": 4}}
    )
    run = weald.run(case, ranks=3)
    assert_conserved(run, None if periodic else ["density", "energy"])
    assert run.results["integrals"]["troubled"] > 0
    assert all(any(it[key] for it in run.events("adapt")) for key in ("refined", "coarsened"))
    probes = run.series("probes")
    assert min(probes["density"]) > 0
    assert min(probes["pressure"]) > 0


@pytest.mark.parametrize(("degree", "trees", "jump"), [(4, 21, 0.5), (9, 10, 0.48)])
def test_jump_within_an_element_stays_plane_and_free_of_ripples(weald, degree, trees, jump):
    x = np.linspace(0.0025, 0.9975, 200)
    line = {"from": [0.0025, 0.013], "to": [0.9975, 0.013], "count": len(x)}
    initial = {"density": f"if(x < {jump}, 1, 0.125)", "pressure": f"if(x < {jump}, 1, 0.1)"}
    case = {
        "mesh": {"type": "box", "min": [0, 0], "max": [1, 1 / 11], "trees": [trees, 1]},
        "degree": degree,
        "physics": {"type": "euler", "initial": initial, "boundary": {"default": "wall"}},
        "time": {"end": 0.2},
        "output": [{"type": "probes", "fields": ["density", "velocity"], "points": line}],
    }
    seen = weald.run(case).results["probes"]
    assert np.abs(seen["velocity_y"]).max() < 1e-9
    plateau = np.array(seen["density"])[(x > jump + 0.02) & (x < jump + 0.14)]
    assert plateau == pytest.approx(0.42632, abs=0.02)


def test_limiter_gives_the_same_bits_under_any_schedule_and_after_a_restart(weald):
    case = explosion(weald, 2, periodic=True)
    whole = weald.run(case, ranks=2)
    keys = {"physics.tasking": "loops", "physics.exchange": "symmetric"}
    assert (
        weald.run(case, "-t", 3, ranks=2, overrides=keys).summary["state_hash"]
        == whole.summary["state_hash"]
    )
    keys = {"time.steps": 30, "checkpoint": ["disk"], "physics.exchange": "immediate"}
    half = weald.run(case, "-t", 2, ranks=2, overrides=keys)
    resumed = weald.resume(half.folder, overrides={"time.steps": 60})
    assert resumed.summary["state_hash"] == whole.summary["state_hash"]


def test_limited_state_resumes_at_another_degree(weald):
    keys = {"time.end": 0.1, "checkpoint": ["disk"], "mesh.trees": [40, 1], "mesh.max": [1, 0.025]}
    tube, _ = TORO["Sod"]
    half = weald.run(TUBE, overrides=keys)
    probes = weald.resume(half.folder, overrides={"time.end": tube.end, "degree": 5}).results
    exact = tube.exact(np.linspace(0.0005, 0.9995, 1000))["density"]
    assert np.abs(probes["probes"]["density"] - exact).mean() < 3e-3


def test_exact_riemann_solver_gives_the_published_pressures():
    for tube, pressure in TORO.values():
        assert tube.stars()[0].pressure == pytest.approx(pressure, rel=1e-5, abs=5e-6)


@pytest.mark.parametrize("name", TORO)
def test_riemann_problem_meets_its_exact_solution(weald, name):
    tube, _ = TORO[name]
    keys = tube.overrides() | {"mesh.trees": [51, 1], "mesh.max": [1, 0.02]}
    seen = weald.run(TUBE, overrides=keys).results["probes"]
    for key, exact in tube.exact(np.linspace(0.0005, 0.9995, 1000)).items():
        assert np.abs(seen[key] - exact).mean() < 0.012 * np.abs(exact).max(), key
    assert min(seen["density"]) > 0
    assert min(seen["pressure"]) > 0
    assert np.mean(seen["limited"]) < 0.3


def test_shock_enters_by_a_given_state_and_leaves_by_an_outflow(weald):
    """Mach 10 into gas at rest, whose own speeds would allow a step twelve times too long."""
    behind = {"density": 8, "velocity": [8.25, 0], "pressure": 116.5}
    case = {
        "mesh": {"type": "box", "min": [0, 0], "max": [1, 0.05], "trees": [20, 1]},
        "degree": 3,
        "physics": {
            "type": "euler",
            "initial": {"density": 1.4, "pressure": 1},
            "boundary": {"xmin": behind, "xmax": "outflow", "default": "wall"},
        },
        "time": {"end": 0.3},
        "output": [
            {"type": "integrals", "mean": True, "every": {"time": 0.03}, "values": {"m": "density"}}
        ],
    }
    series = weald.run(case).series("integrals")
    exact = np.minimum(1.4 + 66 * np.array(series["time"]), 8)
    assert series["m"] == pytest.approx(exact, rel=5e-3)


def test_sound_leaves_by_an_outflow(weald):
    pulse = "1e-4 * exp(-((x - 0.5) / 0.1)^2)"
    case = {
        "mesh": {"type": "box", "min": [0, 0], "max": [1, 0.25], "trees": [8, 2]},
        "degree": 5,
        "physics": {
            "type": "euler",
            "initial": {"density": f"1.4 + {pulse}", "pressure": f"1 + {pulse}"},
            "boundary": {"default": "outflow"},
        },
        "time": {"end": 3},
        "output": [{"type": "error", "field": "pressure", "exact": 1}],
    }
    assert weald.run(case).results["error"]["max"] < 1e-6


def test_ranks_without_elements_take_part(weald):
    keys = {"mesh.trees": [2, 1], "mesh.max": [1, 0.5], "time.end": 0.1}
    alone, crowded = (weald.run(TUBE, overrides=keys, ranks=n).results["probes"] for n in (1, 4))
    assert max(alone["limited"]) == pytest.approx(1)
    assert crowded["density"] == pytest.approx(alone["density"], rel=1e-12)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"physics.initial.pressure": "0.7 - x"},
            r"pressure must be positive, but is -.* at \(0\.7",
        ),
        ({"physics.initial.density": -1}, r"physics\.initial\.density"),
        (
            {"physics.boundary.xmin": {"density": "-y", "pressure": 1}},
            r"xmin\.density: the density must be positive",
        ),
        ({"degree": 10}, "degree of at most 9"),
        ({"time.dt": 0.01}, r"time\.dt.*\(0\.\d+, 0\.005\)"),
    ],
)
def test_check_refuses_bad_input_and_says_where(weald, keys, message):
    flags = [f"--set={key}={value}" for key, value in keys.items()]
    assert re.search(message, weald("check", TUBE, *flags, expect=2).output)


def test_shock_without_the_limiter_fails_with_its_position(weald):
    keys = TORO["Left blast"][0].overrides() | {"physics.limiter": False}
    output = weald.run(TUBE, overrides=keys, ranks=2, expect=3).output
    assert len(re.findall(r"(near|at) \(0\.[45]\d*, 0\.00\d*\).*limiter: true", output)) == 1
