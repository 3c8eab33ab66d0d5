"""Elastic waves against exact solutions: plane waves, layers, boundaries and point sources."""

import math
import re

import numpy as np
import pytest

import mesh_files
from cases import full_space
from driver import CONFIGS

SOLID = {"density": 2, "p_speed": 2, "s_speed": 1}
PULSE = "exp(-((x + 0.5) / 0.1)^2)"
BUMP = "0.06 * sin(pi * x) * sin(pi * y)"
SOURCE = {"position": [0, 0], "moment": [1, -0.4, 0.7], "history": full_space.history(0.3, 0.07)}


def box(dimension, **keys):
    return {"type": "box", "min": [-1] * dimension, "max": [1] * dimension, "level": 2, **keys}


def warped(dimension, **keys):
    """Curved, and with hanging faces."""
    bump = BUMP + " * cos(z)"
    moved = [f"x + {bump}", f"y - {bump}", f"z + {bump} + 0.1 * x * y"][:dimension]
    corner = [{"where": "max(x, y, z - 0.1) < -0.3 + 0.25 * (z == 0)", "level": 2}]
    return box(dimension, level=1, map=moved, refine=corner, **keys)


def case(mesh, degree, time, output, boundary="absorbing", **physics):
    physics = {"type": "elastic", **SOLID, "boundary": {"default": boundary}, **physics}
    return {"mesh": mesh, "degree": degree, "time": time, "physics": physics, "output": output}


def error(exact, field="velocity"):
    return [{"type": "error", "field": field, "exact": exact}]


def probes(*points):
    return [{"type": "probes", "fields": ["velocity"], "points": points, "every": {"steps": 4}}]


def strip(end, output, **physics):
    mesh = box(2, min=[-1, 0], max=[1, 0.125], trees=[16, 1], level=0, periodic=["y"])
    return case(mesh, 7, {"end": end}, output, **physics)


def plane_waves(mesh, degree):
    """A pressure wave along x and a shear wave along y."""
    p, s = "sin(pi * (x - 2 * t))", "cos(pi * (y - t))"
    stress = {"xx": f"-4 * {p}", "yy": f"-2 * {p}", "xy": f"-2 * {s}"}
    velocity = [f"{p} + {s}", 0]
    if len(mesh["min"]) == 3:
        stress["zz"], velocity = stress["yy"], [*velocity, 0]
    initial = {"velocity": velocity, "stress": stress}
    tree = case(mesh, degree, {"end": 0.3}, error(velocity), initial=initial)
    del tree["physics"]["boundary"]
    return tree


@pytest.mark.parametrize("degree", [1, 2, 3, 4, 5])
def test_plane_waves_converge_at_the_degree_plus_one_on_curved_elements(weald, degree):
    mesh = box(2, periodic=["x", "y"], map=[f"x + {BUMP}", f"y - {BUMP}"])
    coarse, fine = (
        weald.run(plane_waves(mesh | {"level": level}, degree)).results["error"]["l2"]
        for level in (3, 4)
    )
    assert math.log2(coarse / fine) > degree + 0.7


@pytest.mark.parametrize(("degree", "bound"), [(6, 2e-4), (7, 2e-5), (8, 2e-6), (9, 2e-7)])
def test_high_degrees_resolve_plane_waves_in_two_elements(weald, degree, bound):
    mesh = box(3, periodic=["x", "y", "z"], level=0, trees=[2, 2, 1])
    assert weald.run(plane_waves(mesh, degree)).results["error"]["l2"] < 5 * bound


def test_example_of_plane_waves_crosses_its_hanging_faces(weald):
    assert weald.run(CONFIGS / "plane-waves.yaml", ranks=3).results["error"]["l2"] < 2e-3


def test_wave_in_a_smooth_medium_follows_the_exact_solution(weald):
    """At a constant impedance nothing is reflected: the pulse is a function of the travel time."""
    pulse = "exp(-((2 * log(1 + x / 2) + 0.5 - t) / 0.12)^2)"
    medium = {"density": "1 / (1 + x / 2)", "p_speed": "1 + x / 2", "s_speed": "0.5 + x / 4"}
    initial = {"velocity": [pulse, 0], "stress": [f"-{pulse}", f"-{pulse} / 2", 0]}
    tree = strip(0.7, error([pulse, 0]), initial=initial, **medium)
    assert weald.run(tree).results["error"]["max"] < 1e-5


@pytest.mark.parametrize("s_speed", ["1", "if(x < 0, 0, 1)", "0"], ids=["solid", "shore", "fluid"])
def test_pressure_pulse_splits_by_the_impedances(weald, s_speed):
    """Impedance 2 meets 8. The pulse carries the stress of a fluid, which is the same along x."""
    medium = {"density": "if(x < 0, 1, 2)", "p_speed": "if(x < 0, 2, 4)", "s_speed": s_speed}
    initial = {"velocity": [PULSE, 0], "stress": [f"-2 * {PULSE}", f"-2 * {PULSE}", 0]}
    run = weald.run(strip(0.4, probes([-0.3, 0.1], [0.6, 0.1]), initial=initial, **medium))
    assert run.results["probes"]["velocity_x"] == pytest.approx([-0.6, 0.4], abs=1e-5)


@pytest.mark.parametrize(
    ("keys", "sign"),
    [
        ({"boundary": "free"}, 1),
        ({"boundary": "rigid"}, -1),
        ({"boundary": {"type": "absorbing"}}, 0),
        ({"boundary": "symmetry"}, 1),
        ({"s_speed": "if(x < -0.75, 0, 1)"}, 1),
    ],
    ids=["free", "rigid", "absorbing", "symmetry", "fluid"],
)
def test_shear_pulse_returns_from_a_boundary_with_its_sign(weald, keys, sign):
    wall = -0.75 if "s_speed" in keys else -1
    pulse = f"exp(-((x - {wall + 0.5}) / 0.1)^2)"
    initial = {"velocity": [0, pulse], "stress": {"xy": f"2 * {pulse}"}}
    tree = strip(1, error([0, f"{sign} * {pulse}"]), initial=initial, **keys)
    assert weald.run(tree).results["error"]["max"] < 1e-5


@pytest.mark.parametrize("dimension", [2, 3])
def test_uniform_stress_stays_uniform_on_a_curved_hanging_mesh(weald, dimension):
    stress = [1, -2, 3, 4, -5, 6][: 3 * dimension - 3]
    output = error(stress, "stress")
    tree = case(warped(dimension), 3, {"steps": 20}, output, "rigid", initial={"stress": stress})
    assert weald.run(tree, ranks=2).results["error"]["max"] < 1e-11


@pytest.mark.parametrize(
    ("dimension", "degree", "boundary"),
    [(2, 1, "rigid"), (2, 3, "symmetry"), (2, 6, "free"), (3, 2, "free"), (3, 3, "rigid")],
)
def test_energy_of_noise_falls_on_a_curved_hanging_mesh(weald, dimension, degree, boundary):
    """The longest step allowed, in a medium that varies within elements and jumps between them."""
    axes = "xyz"[:dimension]
    normal = [f"stress_{a}{a}" for a in axes]
    shear = [f"stress_{a}{b}" for a in axes for b in axes if a < b]
    squares = " + ".join([f"{it}^2" for it in normal] + [f"2 * {it}^2" for it in shear])
    strain = f"({squares} - ({' + '.join(normal)})^2 / {dimension + 1}) / (2 * rho)"
    energy = f"rho * ({' + '.join(f'velocity_{a}^2' for a in axes)}) + {strain}"
    output = [{"type": "integrals", "values": {"energy": energy}, "every": {"steps": 50}}]
    noise = [f"noise(x, y, z, {seed})" for seed in range(dimension)]
    time = {"steps": 3000 if dimension == 2 else 600, "cfl": 1}
    medium = {"density": "rho", "initial": {"velocity": noise}}
    tree = case(warped(dimension), degree, time, output, boundary, **medium)
    tree["parameters"] = {"rho": "(2 + sin(3 * y)) * if(x + y < 0, 1, 3)"}
    energies = np.array(weald.run(tree).series("integrals")["energy"])
    assert np.diff(energies).max() < 1e-9 * energies[0]


def test_turned_elements_of_a_file_give_the_answer_of_a_box(weald):
    path = weald.folder / "turned.msh"
    path.write_bytes(mesh_files.gmsh_4(mesh_files.block((2, 2, 2), seed=1)))
    refine = [{"where": "x + y + z < 0.1", "level": 1}]
    source = {"position": [0.5, 0.25, 0.5], "moment": {"xy": 1, "zz": 2}, "history": "t^3"}
    straight, turned = (
        full_space.seismogram(
            weald.run(case(mesh, 3, {"end": 0.4}, probes([0.8, 0.6, 0.3]), sources=[source]))
        )[1]
        for mesh in (
            box(3, min=[0, 0, 0], trees=[2, 2, 2], level=0, refine=refine),
            {"type": "file", "path": str(path), "refine": refine},
        )
    )
    assert full_space.misfit(turned, straight) < 1e-9


@pytest.mark.parametrize("position", [[0, 0, 0], [-0.2, -0.1, -0.25]], ids=["vertex", "inside"])
def test_point_source_radiates_the_waves_of_the_full_space(weald, position):
    history = full_space.history(0.9, 0.2)
    source = {"position": position, "moment": [1, -0.5, 0.3, 0.8, -0.4, 0.6], "history": history}
    receiver = np.array([0.9, 0.8, 0.3])
    grid = dict.fromkeys("xyz", (-2.4, -1.3, -0.6, 0, 0.6, 1.3, 2.6))
    mesh = box(
        3, min=[-2.4] * 3, max=[2.6] * 3, grid={a: list(at) for a, at in grid.items()}, level=0
    )
    run = weald.run(
        case(mesh, 5, {"end": 2.6}, probes(receiver.tolist()), sources=[source]), ranks=2
    )
    times, computed = full_space.seismogram(run)
    moment = [[1, 0.8, -0.4], [0.8, -0.5, 0.6], [-0.4, 0.6, 0.3]]
    exact = full_space.velocity(receiver - position, times, moment, SOLID, 0.9, 0.2)
    assert full_space.misfit(computed, exact) < 0.02


def test_source_on_a_vertex_is_shared_across_ranks_and_periodic_faces(weald):
    """Its waves are odd about it, wherever the box is cut."""
    seen = []
    for at, points, ranks in ((0, [0.3, 0.2], 1), (0, [-0.3, -0.2], 3), (-1, [-0.7, -0.8], 3)):
        source = SOURCE | {"position": [at, at]}
        tree = case(box(2, periodic=["x", "y"]), 4, {"end": 0.8}, probes(points), sources=[source])
        del tree["physics"]["boundary"]
        seen.append(full_space.seismogram(weald.run(tree, ranks=ranks))[1])
    assert full_space.misfit(-seen[1], seen[0]) < 1e-10
    assert full_space.misfit(seen[2], seen[0]) < 1e-10


def test_mirrors_stand_for_the_other_quarters(weald):
    source = SOURCE | {"moment": [1, -0.4, 0]}
    whole = case(box(2), 4, {"end": 1}, probes([0.6, 0.2]), sources=[source])
    quarter = case(
        box(2, min=[0, 0], level=1),
        4,
        {"end": 1},
        probes([0.6, 0.2]),
        sources=[source | {"moment": [0.25, -0.1, 0]}],
    )
    quarter["physics"]["boundary"] |= {"xmin": "symmetry", "ymin": "symmetry"}
    seen = [full_space.seismogram(weald.run(tree))[1] for tree in (quarter, whole)]
    assert full_space.misfit(*seen) < 1e-10


def test_sudden_source_releases_its_whole_moment_once(weald):
    """Between rigid walls the mean strain is zero, so the stress adds up to minus the moment."""
    sources = [SOURCE | {"history": 1}, SOURCE | {"history": "if(t > 0.05, 2, 0)"}]
    output = [{"type": "integrals", "values": {"xx": "stress_xx", "xy": "stress_xy"}}]
    run = weald.run(case(box(2), 3, {"end": 0.2}, output, "rigid", sources=sources), ranks=2)
    assert run.results["integrals"] == pytest.approx({"xx": -3, "xy": -2.1}, rel=1e-10)


def test_source_survives_adaptation_restart_and_any_scheduling(weald):
    """The mesh must refine before the source is strong, or its first waves are not resolved."""
    tree = case(box(2, level=3), 4, {"end": 0.9}, probes([0.6, 0.3]), sources=[SOURCE])
    uniform = weald.run(tree, overrides={"mesh.level": 4}).results["probes"]
    tree["adapt"] = {
        "every": {"steps": 10},
        "indicator": {"type": "gradient", "field": "velocity"},
        "refine_above": 0.005,
        "coarsen_below": 0.001,
        "max_level": 4,
    }
    tree["checkpoint"] = [{"type": "disk", "every": {"steps": 60}, "keep": 100}]
    run = weald.run(tree, ranks=2)
    assert any(event["refined"] for event in run.events("adapt"))
    for key in ("velocity_x", "velocity_y"):
        assert run.results["probes"][key] == pytest.approx(uniform[key], abs=2e-4)
    expected = run.summary["state_hash"]
    assert weald.resume(run.folder, "--step", 60).summary["state_hash"] == expected
    other = {"physics.tasking": "loops", "physics.exchange": "symmetric"}
    assert weald.run(tree, "-t", 2, ranks=2, overrides=other).summary["state_hash"] == expected


def test_run_stops_once_the_waves_have_left(weald):
    tree = strip(50, [], initial={"velocity": [PULSE, 0]})
    summary = weald.run(tree, overrides={"time.steady": 1e-3}).summary
    assert summary["reason"] == "steady"
    assert 0.75 < summary["time"] < 1.2


def test_long_run_at_a_weakly_unstable_degree_is_warned_of_once(weald):
    tree = case(box(2, level=0), 7, {"steps": 12000}, [], "rigid")
    assert weald.run(tree).output.count("lets short waves grow") == 1
    assert not weald.run(tree, overrides={"degree": 3}).events("warning")


def test_ranks_may_be_empty(weald):
    tree = case(box(2, level=0), 4, {"end": 0.5}, probes([0.5, 0.2]), sources=[SOURCE])
    assert weald.run(tree, ranks=3).results == weald.run(tree).results


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"physics.density": 0}, "physics.density must be above 0"),
        ({"physics.density": "0.5 - x"}, "density must be positive, but is -0.* at \\(0"),
        ({"physics.s_speed": 1.8}, "s_speed of 1.8 is too large .* 1.73"),
        ({"physics.s_speed": "if(y > 0.5, 2, 1)"}, "too large for a p_speed of 2 at \\("),
        ({"physics.p_speed": "2 + t"}, "physics.p_speed may depend on x, y and z"),
        ({"physics.sources.0.position": [0, 1.5]}, "\\(0, 1.5\\) is outside the mesh"),
        ({"physics.sources.0.moment": [1, 2]}, "3 components \\(xx, yy, xy\\)"),
        ({"physics.sources.0.moment": {"xz": 1}}, "only the components xx, yy, xy"),
        ({"physics.s_speed": 0}, "touches a fluid"),
        ({"time.dt": 0.1}, "CFL number of .* at \\(.* Set time.dt below"),
        ({"degree": 10}, "degree of at most 9"),
    ],
)
def test_bad_input_is_refused_once_with_its_place(weald, overrides, words):
    tree = case(box(2), 3, {"steps": 2}, [], sources=[SOURCE])
    output = weald.run(tree, ranks=2, overrides=overrides, expect=2).stderr
    assert len(re.findall(words, output)) == 1, output
