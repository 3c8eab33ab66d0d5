"""The output hdf5: its layout, its codecs, and how it fails."""

import resource
import signal
import subprocess

import h5py
import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader

from cases.flows import small_adaptive_flow
from cases.stored import WAVELET, dataset, directions, hdf5, newest, painted
from driver import CONFIGS, TEST_PLUGINS, wait_until
from weald import open as open_run
from weald import open_fields

RIPPLES = "sin(9 * x * y + z) + exp(-30 * (x - y)^2)"
BENT = ["x + 0.05 * sin(6 * y)", "y + 0.05 * sin(5 * x)", "z + 0.1 * x * y"]


@pytest.mark.parametrize(
    ("ranks", "options"),
    [(1, {}), (5, {"writers": 2}), (3, {"writers": 9}), (4, {"method": "mpi-io", "writers": 2})],
)
def test_file_holds_the_same_nodes_in_the_same_order_however_it_is_written(weald, ranks, options):
    outputs = hdf5(**options), hdf5("small", codec="zstd", **options)
    run = weald.run(painted(3, 7, "x^2 * y - z", *outputs), ranks=ranks)
    x, y, z = directions(newest(run))
    assert dataset(newest(run), "fields/u")[..., 0] == pytest.approx(x**2 * y - z, abs=1e-12)
    cells = np.rint(8 * np.stack([x[:, 0], y[:, 0], z[:, 0]])).astype(int)
    curve = sum((cells[d] >> bit & 1) << 3 * bit + d for d in range(3) for bit in range(3))
    assert (np.diff(curve) > 0).all()
    assert x[0, 1] > x[0, 0] == x[0, 8]
    small = open_fields(newest(run, "small"))
    assert np.array_equal(small["u"], open_fields(newest(run))["u"])
    assert np.array_equal(small.coordinates[..., 2], z)
    assert len(list((run.folder / "fields").iterdir())) == 4


def test_curved_coordinates_survive_a_lossless_codec_sample_after_sample(weald):
    case = painted(3, 4, "x", hdf5(), hdf5("z", codec="zstd", every={"steps": 1}), map=BENT)
    run = weald.run(case | {"time": {"steps": 1, "dt": 1e-6}}, ranks=2)
    for path in run.folder.glob("fields/z-*.h5"):
        assert np.array_equal(open_fields(path).coordinates, dataset(newest(run), "coordinates"))


def test_ranks_may_be_empty(weald):
    case = painted(2, 3, "x", hdf5(writers=2), hdf5("w", codec=WAVELET), level=0, refine=[])
    run = weald.run(case, ranks=4)
    assert open_fields(newest(run, "w"))["u"][..., 0] == pytest.approx(
        directions(newest(run))[0], abs=1e-6
    )


@pytest.mark.parametrize("dimension", [2, 3])
def test_paraview_reads_each_time_through_the_index(weald, dimension):
    case = painted(dimension, 2, "x + 2 * y", hdf5(fields=["u", "v"], every={"steps": 2}))
    case["fields"] = {"v": ["x", "y", "z"][:dimension]}
    case["time"] = {"steps": 4, "dt": 1e-12}
    grow = {"type": "expression", "value": "x > 0.9"}
    case["adapt"] = {
        "every": {"steps": 3},
        "passes": 0,
        "indicator": grow,
        "refine_above": 0.5,
        "max_level": 6 - dimension,
    }
    run = weald.run(case, ranks=3)
    reader = vtkXdmfReader()
    reader.SetFileName(str(run.folder / "fields/hdf5.xmf"))
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(Pipeline.TIME_STEPS())
    assert times == pytest.approx([0, 2e-12, 4e-12], abs=1e-20)
    counts = []
    for time in times:
        reader.UpdateTimeStep(time)
        sizes = vtkCellSizeFilter()
        sizes.SetInputData(reader.GetOutputDataObject(0))
        sizes.Update()
        grid = sizes.GetOutput()
        points = vtk_to_numpy(grid.GetPoints().GetData())
        u, v = (vtk_to_numpy(grid.GetPointData().GetArray(name)) for name in "uv")
        assert u == pytest.approx(points @ [1, 2, 0], abs=1e-6)
        assert v[:, :dimension] == pytest.approx(points[:, :dimension], abs=1e-6)
        measure = grid.GetCellData().GetArray("Area" if dimension == 2 else "Volume")
        assert vtk_to_numpy(measure).sum() == pytest.approx(1, rel=1e-6)
        counts.append(grid.GetNumberOfCells())
    assert counts[0] == counts[1] < counts[2]


@pytest.mark.parametrize(("dimension", "degree"), [(2, 1), (2, 11), (3, 2), (3, 6)])
def test_bound_holds_at_each_node_and_the_file_tells_the_error_reached(weald, dimension, degree):
    codecs = {
        f"{kind}{digits}": {"type": kind, "tolerance": 10.0**-digits}
        for kind in ("zfp", "wavelet")
        for digits in (2, 9, 30)
    }
    fields = ["u", "wild"]
    outputs = [hdf5(name, codec=codec, fields=fields) for name, codec in codecs.items()]
    outputs += [hdf5(fields=fields), {"type": "specials"}]
    case = painted(dimension, degree, RIPPLES, *outputs, map=BENT[:dimension])
    run = weald.run(case, *TEST_PLUGINS, ranks=2)
    plain = dict(open_fields(newest(run)))
    for name, codec in codecs.items():
        stored = open_fields(newest(run, name))
        for field in fields:
            error = np.abs(stored[field] - plain[field]).max()
            assert stored.info[field].error == error <= codec["tolerance"]
        with h5py.File(stored.path) as file:
            assert file.attrs["codec"].decode() == codec["type"]
            assert {key: file.attrs[key] for key in ("ratio", "error")} == run.results[name]
    assert stored.coordinates == pytest.approx(dataset(newest(run), "coordinates"), abs=1e-13)
    assert run.results["wavelet2"]["ratio"] > run.results["zfp2"]["ratio"] > 1


def test_ratio_is_met_by_the_bytes_in_the_file_and_wavelet_loses_least(weald):
    ratios = {f"{kind}{it}": (kind, it) for kind in ("zfp", "wavelet") for it in (10, 60)}
    outputs = [hdf5(name, codec={"type": kind, "ratio": it}) for name, (kind, it) in ratios.items()]
    run = weald.run(painted(3, 7, "sin(40 * x * y + 20 * z^2)", hdf5(), *outputs, level=3), ranks=2)
    plain = dataset(newest(run), "fields/u")
    noise = {}
    for name, (_, ratio) in ratios.items():
        path = newest(run, name)
        assert ratio <= run.results[name]["ratio"] <= 1.05 * ratio
        assert dataset(path, "encoded/fields/u").nbytes <= plain.nbytes / ratio
        assert path.stat().st_size < plain.nbytes / ratio + 12000
        noise[name] = np.std(open_fields(path)["u"] - plain)
    assert noise["wavelet60"] < noise["zfp60"] / 10
    assert noise["wavelet10"] < noise["wavelet60"] / 10


def test_ratio_beyond_reach_is_warned_of_and_the_field_is_kept(weald):
    run = weald.run(
        painted(2, 5, "sin(x + y)", hdf5(), hdf5("w", codec={"type": "wavelet", "ratio": 1e6}))
    )
    assert run.output.count("even with nothing left of u") == 1
    assert run.results["w"]["ratio"] > 30
    assert run.results["w"]["error"] < 1e-2


def test_paraview_reads_each_component_of_a_stress(weald):
    keys = {"output": [hdf5()], "time": {"steps": 0}, "parameters.fineness": 1, "degree": 2}
    run = weald.run(CONFIGS / "plane-waves.yaml", overrides=keys)
    reader = vtkXdmfReader()
    reader.SetFileName(str(run.folder / "fields/hdf5.xmf"))
    reader.Update()
    shown = vtk_to_numpy(reader.GetOutputDataObject(0).GetPointData().GetArray("stress_xz"))
    assert np.array_equal(shown, dataset(newest(run), "fields/stress")[..., 4].ravel())


def test_constant_field_passes_any_ratio(weald):
    outputs = [hdf5(it, codec={"type": it, "ratio": 5}) for it in ("zfp", "wavelet")]
    for u in (0, 3):
        run = weald.run(painted(2, 7, u, *outputs))
        for name in ("zfp", "wavelet"):
            assert open_fields(newest(run, name))["u"] == pytest.approx(u, abs=1e-11)


def test_nan_and_infinity_survive_lossless_codecs_and_are_refused_by_lossy_ones(weald):
    def case(codec):
        return painted(2, 3, 0, {"type": "specials"}, hdf5(codec=codec, fields="specials"))

    for codec in ("none", "zstd"):
        run = weald.run(case(codec), *TEST_PLUGINS, ranks=2)
        kept = open_fields(newest(run))["specials"][-1, :4, 0]
        assert kept.tobytes() == np.array([np.nan, np.inf, -np.inf, -0.0]).tobytes()
    for codec in (WAVELET, {"type": "zfp", "ratio": 4}):
        run = weald.run(case(codec), *TEST_PLUGINS, ranks=2, expect=2)
        assert run.stderr.count("specials has a NaN or an infinity") == 1
        assert not list(run.folder.glob("fields/*"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"codec": "wavelet"}, 'needs "tolerance" or "ratio"'),
        ({"codec": WAVELET | {"ratio": 9}}, "but not both"),
        ({"codec": {"type": "zstd", "tolerance": 1}}, 'no option "tolerance"'),
        ({"codec": "wavlet"}, '"wavelet"'),
        ({"fields": []}, "at least one field"),
    ],
)
def test_bad_options_are_refused_at_their_line(weald, options, words):
    refusal = weald.run(painted(2, 3, RIPPLES, hdf5(**options)), ranks=2, expect=2).stderr
    assert words in refusal
    assert ".yaml:" in refusal


def filmed(steps, **more):
    case = small_adaptive_flow(steps, **more)
    every = {"every": {"steps": 2}}
    case["output"] = [hdf5(**every), hdf5("w", codec={"type": "wavelet", "ratio": 8}, **every)]
    return case


def contents(run):
    return {path.name: path.read_bytes() for path in run.folder.glob("fields/*.[hx]*")}


@pytest.mark.parametrize("level", ["disk", "buddy"])
def test_recovered_run_has_the_files_of_one_that_never_stopped(weald, level):
    """Ranks are killed from outside, at whatever the writers are doing."""
    case = filmed(120, checkpoint=[{"type": level, "every": {"steps": 4}}])
    run = weald.start(case, ranks=2).wait_for_step(30)
    subprocess.run(
        ["kill", "-KILL", str(run.events("start")[0]["processes"][0]["pid"])], check=True
    )
    assert run.wait().summary["recoveries"] == 1
    assert contents(run) == contents(weald.run(case, ranks=2))


def test_going_back_removes_newer_files_and_their_entries(weald):
    run = weald.run(filmed(8, checkpoint=[{"type": "disk", "every": {"steps": 4}}]))
    weald.resume(run.folder, "--step", 4, overrides={"time.steps": 5})
    assert open_run(run.folder).field_steps == {"hdf5": [0, 2, 4, 5], "w": [0, 2, 4, 5]}
    assert (run.folder / "fields/hdf5.xmf").read_text().count("<Time ") == 4


def test_files_are_whole_whenever_they_can_be_seen(weald):
    run = weald.start(filmed(10**6), ranks=2).wait_for_step(2)
    for _ in range(15):
        assert np.isfinite(open_run(run.folder).fields("hdf5")["pressure"]).all()
    run.process.send_signal(signal.SIGTERM)
    last = run.wait(75).summary["steps"]
    assert open_run(run.folder).field_steps["w"][-1] == last


@pytest.mark.parametrize("method", ["background", "mpi-io"])
def test_full_disk_exits_4_and_leaves_the_earlier_files_whole(weald, method):
    case = small_adaptive_flow(10**6)
    case["output"] = [hdf5(every={"steps": 2}, method=method)]
    run = weald.start(case, ranks=2).wait_for_step(6)
    for process in run.events("start")[0]["processes"]:
        resource.prlimit(process["pid"], resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    assert "cannot write" in run.wait(4).stderr
    assert not list(run.folder.glob("fields/.*"))
    stored = open_run(run.folder)
    assert len(stored.field_steps["hdf5"]) >= 2
    for step in stored.field_steps["hdf5"]:
        assert np.isfinite(stored.fields(step=step)["velocity"]).all()


def test_writer_that_alone_cannot_write_ends_the_run_in_order(weald):
    case = small_adaptive_flow(10**6)
    case["output"] = [hdf5(every={"steps": 2}, writers=2)]
    run = weald.start(case, ranks=2).wait_for_step(4)
    second = run.events("start")[0]["processes"][1]["pid"]
    resource.prlimit(second, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    assert run.wait(4).stderr.count("File too large") == 1
    wait_until(lambda: run.summary["status"] == "failed")
    assert not list(run.folder.glob("fields/.*"))
    assert np.isfinite(open_run(run.folder).fields()["velocity"]).all()
