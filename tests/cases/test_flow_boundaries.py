"""The boundary conditions of a flow: outflow, symmetry, flow rates and walls."""

import math

import pytest

from cases.flows import TIGHT_SOLVERS, exact_flow
from driver import CONFIGS

OUTLET_PRESSURE = 101325


def slanted_half_channel():
    """From rest to Poiseuille flow along `s`, between a wall at r = 0 and its centre at r = 1."""
    parameters = {
        "nu": 1,
        "s": "0.8 * x + 0.6 * y",
        "r": "0.8 * y - 0.6 * x",
        "u": "0.8 * r * (2 - r)",
        "v": "0.6 * r * (2 - r)",
        "p": f"{OUTLET_PRESSURE} + 2 * nu * (2 - s)",
    }
    mesh = {
        "min": [0, 0],
        "max": [2, 1],
        "trees": [4, 2],
        "map": ["0.8 * x - 0.6 * y", "0.6 * x + 0.8 * y"],
        "refine": [{"where": "r > 0.9 && abs(s - 1) > 0.9", "level": 1}],
    }
    case = exact_flow(parameters, mesh, 4, {"steady": 1e-7, "end": 10, "max_dt": 0.01})
    case["physics"]["initial"] = {}
    case["physics"]["boundary"] = {
        "xmin": {"flow_rate": "2 / 3"},
        "xmax": {"type": "outflow", "pressure": OUTLET_PRESSURE},
        "ymin": "wall",
        "ymax": "symmetry",
    }
    case["output"][1]["up_to_constant"] = False
    return case


def test_slanted_half_channel_settles_to_poiseuille_flow(weald):
    case = slanted_half_channel()
    shear = {"x": "wall_shear_x", "y": "wall_shear_y"}
    case["output"].append({"type": "integrals", "boundary": "ymin", "mean": True, "values": shear})
    run = weald.run(case, ranks=3)
    assert run.summary["reason"] == "steady"
    assert run.results["error"]["max"] < 1e-7
    assert run.results["p"]["max"] < 1e-5
    assert run.results["integrals"] == pytest.approx({"x": 1.6, "y": 1.2}, abs=1e-6)


def test_steady_state_is_found_below_the_noise_of_the_default_solvers(weald):
    overrides = {"physics.solvers": None, "parameters.nu": 0.1, "physics.boundary.xmax": "outflow"}
    overrides["time"] = {"steady": 1e-10, "end": 100}
    run = weald.run(slanted_half_channel(), overrides=overrides)
    assert run.summary["reason"] == "steady"
    assert run.results["error"]["max"] < 1e-9


def test_outflow_is_stable_where_viscosity_dwarfs_the_step(weald):
    overrides = {"parameters.nu": 10, "degree": 7, "time": {"steps": 400, "dt": 0.002}}
    run = weald.run(slanted_half_channel(), overrides=overrides)
    assert run.results["error"]["max"] < 1e-7


def test_pressure_alone_drives_a_channel(weald):
    inlet = {"type": "outflow", "pressure": "p"}
    run = weald.run(slanted_half_channel(), overrides={"physics.boundary.xmin": inlet})
    assert run.results["error"]["max"] < 1e-7


def open_channel(nu, **physics):
    """Poiseuille flow between two pressures."""
    inlet = {"type": "outflow", "pressure": 16 * nu}
    return {
        "mesh": {"type": "box", "min": [0, 0], "max": [2, 1], "trees": [2, 2]},
        "degree": 5,
        "physics": {
            "type": "navier-stokes",
            "viscosity": nu,
            "boundary": {"xmin": inlet, "xmax": "outflow", "default": "wall"},
            **physics,
        },
        "time": {"end": 30},
        "output": [{"type": "error", "exact": ["4 * y * (1 - y)", 0]}],
    }


@pytest.mark.parametrize("nu", [0.1, 0.001])
def test_disturbed_flow_between_two_pressures_stays_poiseuilles(weald, nu):
    start = {"velocity": ["4 * y * (1 - y)", "1e-6 * sin(5 * x) * y * (1 - y)"]}
    assert weald.run(open_channel(nu, initial=start)).results["error"]["max"] < 1e-6


def test_oscillating_pressure_drives_the_flow_that_a_force_would(weald):
    """It enters and leaves by each end at once as it turns."""
    probes = [{"type": "probes", "fields": ["velocity_x"], "points": [[0, 0.1], [1, 0.5]]}]
    common = {"output": probes, "time": {"end": 4, "dt": 0.02}}
    pushed = weald.run(
        open_channel(0.01),
        overrides=common | {"physics.boundary.xmin.pressure": "2 * cos(t)"},
        ranks=2,
    )
    periodic = {"mesh.periodic": ["x"], "physics.boundary": {"default": "wall"}}
    forced = weald.run(open_channel(0.01, force=["cos(t)", 0]), overrides=common | periodic)
    expected = forced.results["probes"]["velocity_x"]
    assert pushed.results["probes"]["velocity_x"] == pytest.approx(expected, abs=1e-5)


def test_steady_waits_for_an_inflow_that_starts_late(weald):
    overrides = {"physics.boundary.xmin": {"flow_rate": "2 / 3 * min(max(t - 1, 0), 1)"}}
    run = weald.run(open_channel(1), overrides=overrides | {"time.steady": 1e-6})
    assert run.summary["reason"] == "steady"
    assert run.results["error"]["max"] < 1e-5


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (
            {"mesh.map": ["x", "y * (1 + x^2 / 9)"], "physics.boundary.ymax": "symmetry"},
            '"ymax" is curved',
        ),
        (
            {
                "physics.boundary.xmin": {"velocity": [1, 0]},
                "physics.boundary.xmax": {"flow_rate": -1},
            },
            "walls own the nodes",
        ),
    ],
)
def test_doubtful_boundary_gets_a_warning(weald, overrides, words):
    assert words in weald.run(open_channel(1), overrides=overrides | {"time.steps": 0}).output


def test_probes_find_the_shear_at_every_vertex_of_a_round_wall(weald):
    """Some elements touch the cylinder only at a vertex. The points lie on the true circle."""
    angles = [k * math.pi / 48 for k in range(96)]
    points = [[0.2 + 0.05 * math.cos(a), 0.2 + 0.05 * math.sin(a)] for a in angles]
    overrides = {
        "time": {"steps": 0},
        "physics.initial.velocity": [1, 0.37],
        "output": [{"type": "probes", "fields": ["wall_shear"], "points": points}],
    }
    shear = weald.run(CONFIGS / "cylinder.yaml", overrides=overrides, ranks=2).results["probes"]
    assert min(map(math.hypot, shear["wall_shear_x"], shear["wall_shear_y"])) > 1e-4


def test_vortices_along_an_open_boundary_converge_in_time(weald):
    """Taylor's vortices drift along x = pi, where they have no shear but a normal stress."""
    parameters = {
        "nu": 0.2,
        "decay": "exp(-2 * nu * t)",
        "u": "sin(x) * cos(y - t) * decay",
        "v": "1 - cos(x) * sin(y - t) * decay",
        "p": "(cos(2 * x) + cos(2 * (y - t))) / 4 * decay^2",
    }
    mesh = {"min": [0, 0], "max": ["pi", "2 * pi"], "trees": [2, 4], "periodic": ["y"]}
    errors = []
    for dt in (0.01, 0.005):
        case = exact_flow(parameters, mesh, 10, {"end": 0.5, "dt": dt})
        outlet = {"type": "outflow", "pressure": "p + nu * cos(y - t) * decay"}
        case["physics"]["boundary"] = {"xmin": "symmetry", "xmax": outlet}
        errors.append(weald.run(case).results["error"]["l2"])
    assert math.log2(errors[0] / errors[1]) > 1.9
    assert errors[1] < 2e-5


def test_kovasznay_flow_is_held_on_its_half_by_planes_of_symmetry(weald):
    parameters = {
        "nu": "1 / 40",
        "rate": "20 - sqrt(400 + 4 * pi^2)",
        "u": "1 - exp(rate * x) * cos(2 * pi * y)",
        "v": "rate / (2 * pi) * exp(rate * x) * sin(2 * pi * y)",
        "p": "-exp(2 * rate * x) / 2",
    }
    mesh = {"min": [-0.5, 0], "max": [1, 0.5], "trees": [3, 1]}
    mesh["refine"] = [{"where": "x < -0.4", "level": 1}]
    case = exact_flow(parameters, mesh, 10, {"end": 0.2})
    case["physics"]["boundary"] |= {"ymin": "symmetry", "ymax": "symmetry"}
    results = weald.run(case, ranks=2).results
    assert results["error"]["max"] < 1e-7
    assert results["p"]["max"] < 1e-6


def test_vortex_leaves_through_an_outflow_that_it_also_enters(weald):
    """It turns four times as fast as it drifts. Undamped, its backflow feeds itself."""
    parameters = {"swirl": "40 * exp(-((x - 0.6)^2 + y^2) / 0.05)"}
    case = {
        "parameters": parameters,
        "mesh": {"type": "box", "min": [0, -1], "max": [1.25, 1], "trees": [5, 8]},
        "degree": 7,
        "physics": {
            "type": "navier-stokes",
            "viscosity": 1e-3,
            "initial": {"velocity": ["1 - y * swirl", "(x - 0.6) * swirl"]},
            "boundary": {
                "xmin": {"velocity": [1, 0]},
                "xmax": {"type": "outflow"},
                "default": "symmetry",
            },
        },
        "time": {"end": 2},
        "output": [
            {
                "type": "integrals",
                "every": {"time": 0.05},
                "values": {"energy": "(velocity_x - 1)^2 + velocity_y^2"},
            }
        ],
    }
    energy = weald.run(case).series("integrals")["energy"]
    assert max(energy[1:]) < energy[0]
    assert energy[-1] < 0.01 * energy[0]
    weald.run(case, overrides={"physics.boundary.xmax.damp_backflow": False}, expect=3)


def duct(inlet, **mesh):
    """A quarter of a square duct, with the flow that its inlet has from the start."""
    boundary = {"xmin": inlet, "xmax": "outflow", "ymin": "symmetry", "zmin": "symmetry"}
    flux = "velocity_x * nx + velocity_y * ny + velocity_z * nz"
    return {
        "mesh": {"type": "box", "min": [0, 0, 0], "max": [1, 1, 1], "level": 1, **mesh},
        "degree": 6,
        "physics": {
            "type": "navier-stokes",
            "viscosity": 1,
            "boundary": {**boundary, "default": "wall"},
            "solvers": TIGHT_SOLVERS,
        },
        "time": {"steps": 0},
        "output": [
            {"type": "integrals", "boundary": "xmin", "values": {"flux": flux}},
            {"type": "probes", "fields": ["velocity_x"], "points": [[0, 0, 0], [0, 1, 0]]},
        ],
    }


def test_parabolic_inlet_has_the_developed_profile_of_a_square_duct(weald):
    odd = [(k, (-1) ** (k // 2)) for k in range(1, 200, 2)]
    centre = sum(sign / k**3 * (1 - 1 / math.cosh(k * math.pi / 2)) for k, sign in odd)
    mean = 1 / 3 - 64 / math.pi**5 * sum(math.tanh(k * math.pi / 2) / k**5 for k, _ in odd)
    case = duct({"flow_rate": 1}, refine=[{"where": "x < 0.1 && y + z > 1.9", "level": 2}])
    results = weald.run(case, ranks=3).results
    assert results["integrals"]["flux"] == pytest.approx(-1, abs=1e-9)
    expected = [16 / math.pi**3 * centre / mean, 0]
    assert results["probes"]["velocity_x"] == pytest.approx(expected, abs=1e-5)


def test_plug_inlet_carries_its_rate_though_walls_own_its_rim(weald):
    results = weald.run(duct({"flow_rate": 2, "profile": "plug"}), ranks=2).results
    assert results["integrals"]["flux"] == pytest.approx(-2, abs=1e-9)
    rim = 1 / (2 * 6 * 7)
    assert results["probes"]["velocity_x"] == pytest.approx([2 / (1 - rim) ** 2, 0])


def test_flow_rate_gives_poiseuille_flow_in_a_round_pipe(weald):
    overrides = {
        "mesh.extrude": {"min": 0, "max": 1, "layers": 1},
        "mesh.refine": [{"where": "x > 0.6 && y > 0.6", "level": 1}],
        "physics.viscosity": 1,
        "physics.boundary": {"zmin": {"flow_rate": "pi / 2"}, "zmax": "outflow", "wall": "wall"},
        "physics.initial.velocity": [0, 0, "1 - x^2 - y^2"],
        "physics.solvers.pressure.tolerance": 1e-10,  # The default alone leaves an error of 1e-8.
        "time": {"steps": 8, "dt": 0.005},
        "output": [{"type": "error", "exact": [0, 0, "1 - x^2 - y^2"]}],
    }
    low, high = (
        weald.run(CONFIGS / "womersley.yaml", overrides=overrides | {"degree": degree}, ranks=2)
        for degree in (5, 9)
    )
    assert high.results["error"]["max"] < min(1e-8, low.results["error"]["max"] / 1e4)


def test_two_slanted_planes_of_symmetry_hold_a_flow_in_3d(weald):
    """A Taylor-Green cell in a turned box decays as it does in a straight one."""
    energies = []
    for turn in ([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [[2, -1, 2], [2, 2, -1], [-1, 2, 2]]):
        size = math.hypot(*turn[0])

        def turned(rows, names, size=size):
            return [
                " + ".join(f"({a / size}) * {b}" for a, b in zip(row, names, strict=True))
                for row in rows
            ]

        parameters = dict(zip("abc", turned(zip(*turn, strict=True), "xyz"), strict=True))
        parameters |= {"f": "sin(a) * cos(b) * cos(c)", "g": "-cos(a) * sin(b) * cos(c)", "h": 0}
        mesh = {"min": [0, 0, 0], "max": ["pi"] * 3, "level": 1, "map": turned(turn, "xyz")}
        mesh["refine"] = [{"where": "a + b + c < 0.1", "level": 2}]
        energy = {"energy": "velocity_x^2 + velocity_y^2 + velocity_z^2"}
        case = {
            "parameters": parameters,
            "mesh": {"type": "box", **mesh},
            "physics": {
                "type": "navier-stokes",
                "viscosity": 0.1,
                "initial": {"velocity": turned(turn, "fgh")},
                "boundary": {"default": "symmetry"},
                "solvers": TIGHT_SOLVERS,
            },
            "time": {"steps": 10, "dt": 0.02},
            "output": [{"type": "integrals", "mean": True, "values": energy}],
        }
        energies.append(weald.run(case, ranks=2).results["integrals"]["energy"])
    assert energies[1] == pytest.approx(energies[0], rel=1e-9)
    assert energies[0] == pytest.approx(math.exp(-6 * 0.1 * 0.2) / 4, rel=1e-3)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("boundary.xmax", "wall", "needs an outflow that matches"),
        ("boundary.ymin", None, "ymin"),
        ("boundary.xmax", "outflw", '"outflow"'),
        ("boundary.xmin.flow_rate", "y", "not on y"),
        ("bulk_velocity", [0.8, 0.6], "periodic"),
        ("solvers.presure", {"tolerance": 1e-3}, 'Did you mean "pressure"'),
        ("force", [0, "T"], 'no field "T"'),
        ("force", [0, "dx(speed)"], "serve only outputs and indicators"),
        ("scalars.pressure", {"diffusivity": 1, "boundary": {"default": {"flux": 0}}}, "Rename"),
    ],
)
def test_impossible_flow_is_refused(weald, key, value, words):
    overrides = {f"physics.{key}": value}
    run = weald.run(slanted_half_channel(), overrides=overrides, ranks=2, expect=2)
    assert words in run.output
