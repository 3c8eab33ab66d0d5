"""What a run measures and writes, compared with exact values."""

import math
import resource
import shutil

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy

from cases.harmonic import cubic, cuboid, laplace, ring
from cases.vtk_files import frames, inside_each_cell, read_frame
from driver import wait_until

on_one_and_three_ranks = pytest.mark.parametrize("ranks", [1, 3])


def drift(*output):
    """A uniform flow of (t, 2) through a box."""
    return {
        "mesh": {"type": "box", "min": [0, 0], "max": [3, 1], "periodic": ["y"], "level": 1},
        "degree": 3,
        "physics": {
            "type": "navier-stokes",
            "viscosity": 1,
            "initial": {"velocity": [0, 2]},
            "boundary": {"default": {"velocity": ["t", 2]}},
            "solvers": {"pressure": {"tolerance": 1e-11}, "velocity": {"tolerance": 1e-11}},
        },
        "time": {"steps": 6, "dt": 0.015625},
        "output": list(output),
    }


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@on_one_and_three_ranks
def test_error_is_the_norm_of_the_difference(weald, ranks):
    case = cuboid(
        {"type": "error", "exact": "exact"},
        {"type": "error", "name": "tilted", "field": "u", "exact": "exact + x"},
        {"type": "error", "name": "centred", "exact": "exact + x + 1e4", "up_to_constant": True},
    )
    results = weald.run(case, ranks=ranks).results
    outermost = np.polynomial.legendre.leggauss(6)[0][-1]
    assert results["error"] == pytest.approx({"l2": 0, "max": 0}, abs=1e-10)
    assert results["tilted"] == pytest.approx({"l2": (8 / 3) ** 0.5, "max": (5 + outermost) / 3})
    assert results["centred"]["l2"] == pytest.approx((2 / 3) ** 0.5, rel=1e-9)


def test_error_of_a_vector_is_euclidean(weald):
    case = drift(
        {"type": "error", "exact": ["t + 3", 6]},
        {"type": "error", "name": "one", "field": "velocity_y", "exact": 6},
    )
    results = weald.run(case).results
    assert results["error"] == pytest.approx({"l2": 5 * 3**0.5, "max": 5})
    assert results["one"] == pytest.approx({"l2": 4 * 3**0.5, "max": 4})


@on_one_and_three_ranks
def test_integrals_over_a_cuboid_and_its_faces(weald, ranks):
    flux = "dx(u)*nx + dy(u)*ny + dz(u)*nz"
    faces = ["xmin", "xmax", "ymin", "ymax", "zmin", "zmax"]
    case = cuboid(
        {"type": "integrals", "values": {"volume": 1, "total": "u", "slope": "dz(u)"}},
        {"type": "integrals", "name": "mean", "mean": True, "values": {"x": "x", "z": "z"}},
        {"type": "integrals", "name": "end", "boundary": "xmax", "values": {"flux": flux}},
        {"type": "integrals", "name": "all", "boundary": faces, "values": {"area": 1, "net": flux}},
    )
    results = weald.run(case, ranks=ranks).results
    assert results["integrals"] == pytest.approx({"volume": 2, "total": -0.5, "slope": 5})
    assert results["mean"] == pytest.approx({"x": 1, "z": -0.5})
    assert results["end"] == pytest.approx({"flux": 10.75})
    assert results["all"] == pytest.approx({"area": 10, "net": 0}, abs=1e-8)


@on_one_and_three_ranks
def test_outputs_follow_curved_elements(weald, ranks):
    rim = {"outward": "x*nx + y*ny", "height": "y"}
    case = ring(
        {"type": "error", "exact": "exact + 1"},
        {"type": "integrals", "values": {"area": 1, "total": "u"}},
        {"type": "integrals", "name": "rim", "boundary": "xmin", "mean": True, "values": rim},
        {"type": "probes", "points": {"from": [1.5, 0], "to": [0, 2], "count": 4}},
        {"type": "vtk"},
    )
    run = weald.run(case, ranks=ranks)
    area = 3 * math.pi / 4
    assert run.results["error"] == pytest.approx({"l2": area**0.5, "max": 1})
    assert run.results["integrals"] == pytest.approx({"area": area, "total": 7 / 3})
    assert run.results["rim"] == pytest.approx({"outward": -1, "height": 2 / math.pi})
    x, y = np.linspace([1.5, 0], [0, 2], 4).T
    assert run.results["probes"]["u"] == pytest.approx(x**2 - y**2 + y, abs=1e-7)
    x, y, _, u = inside_each_cell(read_frame(run), "u")
    assert u == pytest.approx(x**2 - y**2 + y, abs=1e-7)


@on_one_and_three_ranks
def test_probes_give_one_row_a_point(weald, ranks):
    points = [[2, 1, 0], [0.11, 0.07, -0.2], [0, 0, 0], [2 / 3, 0.5, -0.5], [0.11, 0.07, -0.2]]
    series = weald.run(cuboid({"type": "probes", "points": points}), ranks=ranks).series("probes")
    assert list(series) == ["step", "time", "point", "x", "y", "z", "u"]
    assert series["point"] == [0, 1, 2, 3, 4]
    assert np.transpose([series[axis] for axis in "xyz"]).tolist() == points
    assert series["u"] == pytest.approx([cubic(*point) for point in points], abs=1e-10)


def test_probes_take_their_points_from_a_file_that_moves_with_the_run(weald):
    table = weald.folder / "sensors.csv"
    table.write_text('name;Z;y;x\n"inlet; left";-0,5;0,25;1\noutlet;0;1;2\n')
    case = cuboid({"type": "probes", "points": {"path": table.name}})
    run = weald.run(case, ranks=2)
    assert run.series("probes")["u"] == pytest.approx([cubic(1, 0.25, -0.5), cubic(2, 1, 0)])
    assert (run.folder / table.name).read_text() == table.read_text()

    table.write_text("1,0.25\n")
    assert "sensors.csv:1:1: there is no column x" in weald.run(case, ranks=2, expect=2).output


def test_probes_leave_out_derived_fields_unless_asked(weald):
    point = {"type": "probes", "points": [[1, 0.3]]}
    case = drift(point, {**point, "name": "chosen", "fields": ["vorticity", "velocity_y"]})
    run = weald.run(case, ranks=3)
    assert list(run.series("probes"))[5:] == ["velocity_x", "velocity_y", "pressure"]
    assert run.series("probes")["velocity_x"] == pytest.approx([6 / 64])
    assert list(run.series("chosen"))[5:] == ["vorticity", "velocity_y"]
    assert run.results["chosen"]["velocity_y"] == pytest.approx([2])


@on_one_and_three_ranks
def test_vtk_reads_back_the_same_polynomials(weald, ranks):
    run = weald.run(cuboid({"type": "vtk"}), ranks=ranks)
    grid = read_frame(run)
    assert grid.GetNumberOfCells() == run.summary["elements"]
    x, y, z, u = inside_each_cell(grid, "u")
    assert u == pytest.approx(cubic(x, y, z), abs=1e-10)
    levels = vtk_to_numpy(grid.GetCellData().GetArray("level"))
    assert (levels.max(), np.sum(8.0**-levels)) == (2, 6)
    assert set(vtk_to_numpy(grid.GetCellData().GetArray("rank"))) == set(range(ranks))


@pytest.mark.parametrize(("level", "ranks"), [(0, 3), (5, 1)])
def test_vtk_with_idle_ranks_or_more_cells_than_one_buffer(weald, level, ranks):
    mesh = {"min": [0, 0, 0], "max": [1, 1, 1], "level": level}
    run = weald.run(laplace(mesh, 1, "x + 2*y + 4*z", [{"type": "vtk"}]), ranks=ranks)
    grid = read_frame(run)
    points = vtk_to_numpy(grid.GetPoints().GetData())
    assert len(np.unique(points.round(9), axis=0)) == (2**level + 1) ** 3
    u = vtk_to_numpy(grid.GetPointData().GetArray("u"))
    np.testing.assert_allclose(u, points @ [1, 2, 4], atol=1e-9)


def test_vtk_index_follows_a_run_that_goes_back(weald):
    case = drift({"type": "vtk", "every": {"steps": 2}})
    case["checkpoint"] = [{"type": "disk", "every": {"steps": 2}, "keep": 3}]
    run = weald.run(case, ranks=3)
    assert [time for time, _ in frames(run)] == [0, 2 / 64, 4 / 64, 6 / 64]

    run = weald.resume(run.folder, "--step", 2, ranks=1, overrides={"time.steps": 3})
    assert frames(run) == [(step / 64, f"vtk-{step:010}.vtu") for step in (0, 2, 3)]
    assert names_in(run.folder / "fields") == [*(file for _, file in frames(run)), "vtk.pvd"]
    assert names_in(run.folder / "checkpoints") == ["step-0000000002", "step-0000000003"]
    grid = read_frame(run)
    assert grid.GetFieldData().GetArray("TimeValue").GetValue(0) == 3 / 64
    velocity = vtk_to_numpy(grid.GetPointData().GetArray("velocity"))
    assert velocity == pytest.approx(np.tile([3 / 64, 2, 0], (4 * 16, 1)), abs=1e-8)


def test_disk_keeps_the_newest_checkpoints_and_recovers_from_an_interrupted_save(weald):
    case = {**drift(), "checkpoint": [{"type": "disk", "every": {"steps": 1}}]}
    run = weald.run(case, ranks=3)
    shelf = run.folder / "checkpoints"
    assert names_in(shelf) == ["step-0000000005", "step-0000000006"]
    assert names_in(shelf / "step-0000000006") == ["data.bin", "manifest.json"]

    # As if the run had died while it saved step 6 a second time.
    (shelf / "step-0000000006").rename(shelf / "replaced-0000000006")
    shutil.copytree(shelf / "step-0000000005", shelf / "partial-0000000006")
    run = weald.resume(run.folder, overrides={"time.steps": 7})
    assert run.events("start")[-1]["step"] == 6
    assert names_in(shelf) == ["step-0000000006", "step-0000000007"]


def test_disk_names_a_file_that_is_cut_short(weald):
    run = weald.run({**drift(), "checkpoint": [{"type": "disk", "every": {"steps": 3}}]}, ranks=3)
    data = run.folder / "checkpoints/step-0000000006/data.bin"
    data.write_bytes(data.read_bytes()[:-1])
    run = weald.resume(run.folder, overrides={"time.steps": 7})
    assert run.events("start")[-1]["step"] == 3
    assert "step-0000000006/data.bin is cut short" in run.events("warning")[-1]["message"]


def run_out_of_space(weald, case):
    """Some steps in, the last of three ranks can write to no file. The run warns and goes on, and
    fails only when it is stopped and cannot save its state."""
    run = weald.start(case, ranks=3, overrides={"time": {"steps": 10**6, "dt": 1e-6}})
    run.wait_for_step(3)
    (last,) = (p for p in run.events("start")[0]["processes"] if p["rank"] == 2)
    resource.prlimit(last["pid"], resource.RLIMIT_FSIZE, (0, 0))
    wait_until(lambda: run.events("warning"))
    weald.spawn("stop", run.folder)
    return run.wait(expect=4)


def test_disk_that_cannot_write_keeps_the_checkpoint_before(weald):
    case = {**drift(), "checkpoint": [{"type": "disk", "every": {"steps": 1}, "keep": 1}]}
    run = run_out_of_space(weald, case)
    assert "data.bin: File too large" in run.events("warning")[0]["message"]
    step = run.events("checkpoint")[-1]["step"]
    assert names_in(run.folder / "checkpoints") == [f"step-{step:010}"]
    run = weald.resume(run.folder, overrides={"time.steps": step + 1})
    assert run.events("start")[-1]["step"] == step


def test_vtk_that_cannot_write_leaves_only_whole_frames(weald):
    run = run_out_of_space(weald, drift({"type": "vtk", "every": {"steps": 1}}))
    assert run.output.count("vtk.vtu.draft: File too large") == 1
    assert names_in(run.folder / "fields") == [*(file for _, file in frames(run)), "vtk.pvd"]
    assert read_frame(run).GetNumberOfCells() == 4


TIME_PROBE = {"fields": ["u", "time"], "points": [[1.5, 0]]}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"output": [{"type": "error", "field": "v", "exact": 0}]}, 'no field "v"'),
        ({"output": [{"type": "error", "exact": [0, 0]}]}, "1, not 2"),
        ({"output": [{"type": "integrals", "values": {"a": "nx"}}]}, "only on a boundary"),
        ({"output": [{"type": "integrals", "values": {"time": 1}}]}, 'a column "time"'),
        ({"output": [{"type": "integrals", "values": {"a": 1}, "boundary": "xmn"}]}, '"xmin"?'),
        ({"output": [{"type": "vtk", "fields": ["u", "u"]}]}, 'repeats "u"'),
        ({"output": [{"type": "probes", "points": [[1.5, 0], [0.7, 0.7]]}]}, "(0.7, 0.7) is out"),
        ({"fields.time": "t", "output": [{"type": "probes", **TIME_PROBE}]}, 'a column "time"'),
        ({"mesh.max": [2, 1, 1]}, 'this has 3 numbers, but "min" has 2'),
        ({"mesh.max": [1, 1]}, 'must be above "min"'),
        ({"mesh.trees": [100_000, 100_000]}, "the limit is 2097152 trees"),
        ({"mesh.periodic": ["z"]}, "no z direction"),
    ],
)
def test_bad_input_is_refused_once(weald, overrides, message):
    run = weald.run(ring(), overrides=overrides, ranks=2, expect=2)
    assert run.output.count(message) == 1


def test_an_integrand_that_fails_on_one_rank_ends_all(weald):
    case = cuboid({"type": "integrals", "values": {"root": "sqrt(1.9 - x)"}})
    assert "sqrt(1.9 - x)" in weald.run(case, ranks=3, expect=2).output
