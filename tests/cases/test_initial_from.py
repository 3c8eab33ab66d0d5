"""Starting a run from the stored fields of another."""

import numpy as np
import pytest

from cases.flows import drifting_vortices
from cases.stored import WAVELET, dataset, directions, hdf5, newest, painted
from driver import CONFIGS
from weald import open_fields


def test_flow_goes_on_at_another_degree_on_a_mesh_that_adapts_to_it(weald):
    first = drifting_vortices({"steps": 0, "dt": 0.01})
    first["output"] = [hdf5(codec={"type": "wavelet", "tolerance": 1e-9})]
    source = newest(weald.run(first, ranks=3))
    case = drifting_vortices({"steps": 4, "dt": 0.002}, degree=9, checkpoint=["disk"])
    case["mesh"] |= {"trees": [3, 5], "level": 0}
    case["physics"]["initial"] = {"from": str(source)}
    lively = {"type": "expression", "value": "velocity_x"}
    case["adapt"] = {"passes": 2, "indicator": lively, "refine_above": 2.9, "max_level": 2}
    run = weald.run(case, ranks=2)
    assert run.summary["elements"] > 30
    assert run.results["error"]["max"] < 1e-5
    source.unlink()
    assert weald.resume(run.folder, overrides={"time.steps": 6}).results["error"]["max"] < 1e-5


def test_2d_field_is_extruded_and_curved_meshes_match(weald):
    bent = ["x + 0.1 * sin(3 * y)", "y"]
    source = newest(weald.run(painted(2, 7, "sin(2 * x + y)", hdf5(), map=bent)))
    case = painted(3, 5, 0, hdf5(), map=[*bent, "z"], trees=[1, 3, 1], level=0, refine=[])
    case["physics"]["initial"] = {"from": str(source)}
    result = newest(weald.run(case, ranks=2))
    x, y, _ = directions(result)
    assert dataset(result, "fields/u")[..., 0] == pytest.approx(np.sin(2 * x + y), abs=1e-8)


def test_value_in_the_case_wins_and_a_missing_field_is_warned_of(weald):
    def flow(**scalars):
        case = drifting_vortices({"steps": 0, "dt": 0.01}, degree=4, output=[hdf5()])
        case["physics"]["scalars"] = {
            name: {"diffusivity": 1, **it} for name, it in scalars.items()
        }
        return case

    source = newest(weald.run(flow(heat={"initial": 1}, salt={"initial": 2})))
    case = flow(heat={}, salt={"initial": 0}, dye={})
    case["physics"]["initial"] = {"from": str(source), "velocity": [0, 0]}
    run = weald.run(case, ranks=2)
    fields = open_fields(newest(run))
    assert [
        np.abs(fields[it]).max() for it in ("velocity", "heat", "salt", "dye")
    ] == pytest.approx([0, 1, 0, 0])
    assert [it["message"].split(": ")[-1] for it in run.events("warning")] == [
        "the file lacks dye, which will start from zero."
    ]


@pytest.mark.parametrize("fields", [None, ["density", "velocity", "pressure"]])
def test_gas_with_a_shock_starts_positive_and_near_the_source(weald, fields):
    case = CONFIGS / "shock-tube.yaml"
    output = [hdf5(codec=WAVELET) | ({"fields": fields} if fields else {})]
    source = newest(weald.run(case, overrides={"output": output, "time.end": 0.05}))
    keys = {"physics.initial": {"from": str(source)}, "degree": 4, "time": {"steps": 0}}
    again = weald.run(
        case, ranks=2, overrides=keys | {"output": [hdf5(fields=["density", "pressure"])]}
    )
    before, after = open_fields(source), open_fields(newest(again))
    assert after["pressure"].min() > 0
    line = np.linspace(*np.percentile(before.coordinates, [1, 99], axis=(0, 1)), 500)
    assert np.abs(after.sample("density", line) - before.sample("density", line)).mean() < 2e-3


def test_2d_gas_fills_a_3d_mesh(weald):
    def gas(dimension, initial):
        case = painted(
            dimension, 2, 0, hdf5(fields=["density", "momentum", "energy"]), refine=[], level=1
        )
        return case | {
            "physics": {"type": "euler", "initial": initial, "boundary": {"default": "wall"}}
        }

    source = newest(weald.run(gas(2, {"density": 2, "velocity": [1, 3], "pressure": 5})))
    fields = open_fields(newest(weald.run(gas(3, {"from": str(source)}))))
    assert fields.sample("momentum", [0.1, 0.2, 0.9]) == pytest.approx([2, 6, 0])
    assert fields["energy"] == pytest.approx(5 / 0.4 + 10)


def test_elastic_waves_keep_their_velocity_and_stress(weald):
    keys = {"output": [hdf5()], "time": {"steps": 2}, "parameters.fineness": 1, "degree": 2}
    source = newest(weald.run(CONFIGS / "plane-waves.yaml", overrides=keys))
    keys |= {"physics.initial": {"from": str(source)}, "time": {"steps": 0}}
    again = newest(weald.run(CONFIGS / "plane-waves.yaml", overrides=keys, ranks=2))
    for name in ("fields/velocity", "fields/stress"):
        assert dataset(again, name) == pytest.approx(dataset(source, name), abs=1e-12)


def test_unfit_files_are_refused_at_their_line(weald):
    flat, solid = (newest(weald.run(painted(it, 2, "x", hdf5()))) for it in (2, 3))
    torn = weald.folder / "torn.h5"
    data = bytearray(flat.read_bytes())
    data[len(data) * 3 // 4] ^= 1
    torn.write_bytes(data)
    for case, initial, words in [
        (painted(2, 2, 0, max=[1, 1.1]), {"from": str(flat)}, "does not reach ("),
        (painted(2, 2, 0), {"from": str(solid)}, "these fields are 3D"),
        (painted(2, 2, 0), {"from": str(torn)}, "does not match its checksum"),
        (painted(2, 2, 0), {"from": str(flat), "u": 1}, "gives every field itself"),
        (
            drifting_vortices({"steps": 0}),
            {"from": str(flat)},
            "lacks velocity_x, velocity_y. It has u.",
        ),
    ]:
        case["physics"]["initial"] = initial
        run = weald.run(case, ranks=2, expect=2)
        assert run.stderr.count(words) == 1
        assert ".yaml:" in run.stderr
        assert not (run.folder / "summary.json").exists()
