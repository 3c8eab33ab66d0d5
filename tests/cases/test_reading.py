"""`weald export` and the Python API, on whole files and on damaged ones."""

import random
import shutil

import h5py
import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy

from cases.flows import small_adaptive_flow
from cases.stored import WAVELET, dataset, directions, hdf5, newest, painted
from cases.vtk_files import read_grid
from driver import ROOT
from weald import open as open_run
from weald import open_fields
from weald.errors import WealdError

CODECS = {"none": "none", "zstd": "zstd", "zfp": WAVELET | {"type": "zfp"}, "wavelet": WAVELET}


def exact(x, y, z):
    return np.sin(3 * x + y) * np.cos(2 * z)


@pytest.fixture(scope="module")
def run(module_weald):
    """A box whose floor and ceiling wave."""
    outputs = [hdf5(name, codec=codec, fields=["u", "v"]) for name, codec in CODECS.items()]
    case = painted(3, 7, "sin(3 * x + y) * cos(2 * z)", *outputs, {"type": "vtk"})
    case["mesh"]["map"] = ["x", "y", "z + 0.1 * sin(4 * x)"]
    case["fields"] = {"v": ["u", "2 * u", "x"]}
    return module_weald.run(case, ranks=2)


def grid_of(path):
    grid = read_grid(path)
    arrays = grid.GetPoints().GetData(), grid.GetCells().GetConnectivityArray()
    return [vtk_to_numpy(it) for it in (*arrays, grid.GetPointData().GetArray("u"))]


def test_export_to_vtu_is_the_output_vtk(weald, run):
    weald("export", newest(run, "zstd"), "new/u.vtu")
    theirs = grid_of(next(run.folder.glob("fields/*.vtu")))
    for ours, expected in zip(grid_of(weald.folder / "new/u.vtu"), theirs, strict=True):
        assert np.abs(ours - expected).max() < 1e-14


def test_export_takes_a_region_and_a_component_from_their_blocks_alone(weald, run):
    copy = shutil.copy(newest(run, "wavelet"), weald.folder / "copy.h5")
    with h5py.File(copy, "r+") as file:
        file["encoded/fields/v"][-5] ^= 1
    weald("export", copy, "part.h5", "--region", "0,0,0:0.2,0.2,0.1", "--field", "v_y")
    part = weald.folder / "part.h5"
    x, y, z = directions(part)
    assert len(x) == 4
    assert open_fields(part)["v_y"][..., 0] == pytest.approx(2 * exact(x, y, z), abs=1.1e-6)
    assert "v_z in block" in weald("export", copy, "all.h5", expect=2).stderr
    assert not list(weald.folder.glob("*all.h5*"))


def test_preview_needs_only_the_coarse_bytes(weald, run):
    copy = shutil.copy(newest(run, "wavelet"), weald.folder / "copy.h5")
    with h5py.File(copy, "r+") as file:
        code = file["encoded/fields/u"]
        coarse, _, whole, _ = file["blocks"]["chunks"][:, code.attrs["column"]].astype(int).T
        assert coarse.sum() < whole.sum()
        for end, rest in zip(np.cumsum(whole), whole - coarse, strict=True):
            code[end - rest : end] = 0
    preview = open_fields(copy).read("u", preview=True)
    assert 1e-6 < np.abs(preview - dataset(newest(run, "none"), "fields/u")).max() < 1e-2


def test_samples_are_the_polynomials_and_nan_outside(run):
    points = np.random.default_rng(1).uniform(-0.1, 1.1, (40, 50, 3))
    x, y, z = np.moveaxis(points, -1, 0)
    depth = np.min([np.minimum(it, 1 - it) for it in (x, y, z - 0.1 * np.sin(4 * x))], axis=0)
    v = open_run(run.folder).fields("zstd").sample("v", points)
    assert v[depth > 0] == pytest.approx(
        np.stack([exact(x, y, z), 2 * exact(x, y, z), x], -1)[depth > 0], abs=1e-7
    )
    assert np.isnan(v[depth < -1e-3]).all()


def test_run_gives_series_events_and_fields_as_they_stand(weald):
    case = small_adaptive_flow(8, checkpoint=[{"type": "disk", "every": {"steps": 4}}])
    case["output"].append(hdf5(every={"steps": 3}))
    done = weald.run(case)
    weald.resume(done.folder, "--step", 4, overrides={"time.steps": 7})
    run = open_run(done.folder)
    assert run.series("integrals")["a"].tolist() == done.series("integrals")["a"]
    steps = run.events("step")
    assert steps["step"].tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert steps["solves.pressure.iterations"].sum() > 0
    assert run.events()["type"][0] == "start"
    assert run.fields().step == 7
    fields = run.fields(time=steps["time"][3])
    assert (fields.step, fields.time, list(fields)) == (
        3,
        steps["time"][2],
        ["velocity", "pressure"],
    )
    assert fields.sample("velocity_y", [1, 2]).shape == (1,)
    for mistake, words in [
        (lambda: run.series("integral"), 'Did you mean "integrals"'),
        (lambda: run.fields(step=5), "The nearest is 6"),
        (lambda: fields.read("presure"), '"pressure"'),
        (lambda: fields.sample("pressure", [1]), "needs 2 coordinates"),
        (lambda: open_run(fields.path), "use weald.open_fields"),
    ]:
        with pytest.raises(WealdError, match=words):
            mistake()


@pytest.mark.parametrize("codec", CODECS)
def test_damage_anywhere_gives_an_error_or_the_same_fields(weald, codec):
    run = weald.run(painted(2, 3, "sin(5 * x * y)", hdf5(codec=CODECS[codec]), level=1, refine=[]))
    whole, damaged = newest(run).read_bytes(), weald.folder / "damaged.h5"

    def read(path):
        fields = open_fields(path)
        return fields.time, fields.info, fields.coordinates.tobytes(), fields["u"].tobytes()

    good, refusals, chance = read(newest(run)), [], random.Random(codec)
    for trial in range(25):
        data, place = bytearray(whole), chance.randrange(len(whole))
        data[place] ^= 1 << chance.randrange(8)
        damaged.write_bytes(data[:place] if trial % 5 == 0 else data)
        try:
            assert read(damaged) == good
        except WealdError as error:
            refusals.append((error.code, "damaged.h5" in str(error)))
    assert len(refusals) > 10
    assert set(refusals) == {(2, True)}


def test_file_of_another_program_is_read_and_an_edited_one_asks_first(weald, run):
    edited = shutil.copy(newest(run, "none"), weald.folder / "edited.h5")
    with h5py.File(edited, "r+") as file:
        file["fields/u"][0] = 7
    assert "delete its dataset /blocks" in weald("export", edited, "a.vtu", expect=2).stderr
    with h5py.File(edited, "r+") as file, h5py.File(weald.folder / "foreign.h5", "w") as foreign:
        del file["blocks"]
        foreign["coordinates"] = file["coordinates"][...]
        foreign.create_dataset("fields/w", data=file["fields/v"], dtype=">f4", compression="gzip")
    assert (open_fields(edited)["u"][0] == 7).all()
    assert open_fields(weald.folder / "foreign.h5").sample("w_z", [0.3, 0.5, 0.5]) == pytest.approx(
        [0.3]
    )


def test_mistakes_are_explained(weald, run):
    source = newest(run, "zstd")

    def changed(name, change):
        with h5py.File(shutil.copy(source, weald.folder / name), "r+") as file:
            change(file)
        return name

    def link(file):
        file["fields/far"] = h5py.ExternalLink(newest(run, "none"), "fields/u")

    (weald.folder / "text.h5").write_text("no")
    unknown = changed("codec.h5", lambda file: file["encoded/fields/u"].attrs.create("codec", "sz"))
    for arguments, words in [
        ((changed("newer.h5", lambda file: file.attrs.modify("v", 2)), "a.h5"), "newer weald"),
        ((changed("link.h5", link), "a.h5"), "kept in another file"),
        ((unknown, "a.h5"), 'no codec "sz"'),
        (("text.h5", "a.h5"), "no HDF5 file"),
        (("missing.h5", "a.h5"), "No such file"),
        ((run.folder, "a.h5"), "is not a file"),
        ((source, "a.csv"), "must end in .vtu"),
        ((source, source), "is the file to be read"),
        ((source, "a.h5", "--region", "0,0:1,1"), "needs 3 numbers"),
        ((source, "a.h5", "--region", "5,5,5:6,6,6"), "No element"),
        ((source, "a.h5", "--region", "all"), "two corners"),
    ]:
        assert words in weald("export", *arguments, expect=2).stderr
    assert not list(weald.folder.glob("*a.h5*"))


@pytest.mark.parametrize(
    "sample", sorted(ROOT.glob("tests/samples/fields-*/*.h5")), ids=lambda it: it.stem
)
def test_stored_sample_of_each_format_version_is_read(sample):
    fields = open_fields(sample)
    x, y = np.moveaxis(fields.coordinates, -1, 0)
    assert (x.min(), y.max(), fields.elements) == pytest.approx((0, 1, 19))
    assert fields["u"][..., 0] == pytest.approx(
        x**3 * y - y**2 + 1, abs=fields.info["u"].error + 1e-12
    )
