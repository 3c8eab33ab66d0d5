"""The pictures of the `slice` output, compared with exact solutions."""

import json
import math

import numpy as np
import pytest

from cases.harmonic import CUBIC, cubic, laplace
from driver import ROOT

TOP_LEVEL = 65534
STORED_SAMPLE = ROOT / "dashboard/tests/samples/version-1.slice"


class Frame:
    """A reader that follows docs/formats.md."""

    def __init__(self, path):
        line, body = path.read_bytes().split(b"\n", 1)
        self.header = header = json.loads(line)
        stretches = np.frombuffer(body, "<u4", 2 * header["stretches"]).reshape(-1, 2)
        levels, ends = np.split(np.frombuffer(body[stretches.nbytes :], "<u2"), [header["values"]])
        assert len(ends) == 4 * header["segments"]

        self.precision = (header["max"] - header["min"]) / TOP_LEVEL
        width, height = header["size"]
        self.values = np.full((height, width), np.nan)
        pixels = np.concatenate([np.arange(first, first + count) for first, count in stretches])
        self.values.flat[pixels] = header["min"] + levels * self.precision

        low, side = np.array(header["low"]), np.subtract(header["high"], header["low"])
        self.segments = low + side * ends.reshape(-1, 2, 2) / TOP_LEVEL
        spots = low + side * (np.dstack(np.meshgrid(range(width), range(height))) + 0.5) / [
            width,
            height,
        ]
        points = spots @ header["axes"] + header["offset"] * np.array(header["normal"])
        self.points = np.moveaxis(points, -1, 0)

    @property
    def covered(self):
        return ~np.isnan(self.values)

    @property
    def outline_length(self):
        return np.linalg.norm(self.segments[:, 1] - self.segments[:, 0], axis=1).sum()

    def assert_shows(self, exact, within=1e-7):
        error = np.abs(self.values - exact(*self.points))[self.covered]
        assert error.max() <= self.precision / 2 + within


def index(run, name="slice"):
    lines = (run.folder / f"fields/slices/{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def frames(run, name="slice"):
    folder = run.folder / "fields/frames" / name
    return [Frame(folder / f"{entry['step']:010}.slice") for entry in index(run, name)]


def sliced(mesh, degree, exact, *slices):
    return laplace(mesh, degree, exact, [{"type": "slice", **options} for options in slices])


CUBOID = {
    "min": [0, 0, -1],
    "max": [2, 1, 0],
    "trees": [4, 2, 2],
    "refine": [{"where": "x + y - z < 0.1", "level": 1}],
}
VORTEX = {
    "mesh": {
        "type": "box",
        "min": [0, 0],
        "max": ["2*pi", "2*pi"],
        "level": 2,
        "periodic": ["x", "y"],
    },
    "degree": 7,
    "physics": {
        "type": "navier-stokes",
        "viscosity": 0.1,
        "initial": {"velocity": ["sin(x)*cos(y)", "-cos(x)*sin(y)"]},
    },
    "time": {"steps": 12, "dt": 0.01},
    "checkpoint": [{"type": "disk", "every": {"steps": 4}, "keep": 9}],
    "output": [{"type": "slice", "pixels": 32, "every": {"steps": 2}}],
}


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_2d_mesh_is_shown_whole_by_default_even_with_empty_ranks(weald, ranks):
    mesh = {"min": [0, 0], "max": [2, 1], "trees": [2, 1]}
    [frame] = frames(weald.run(sliced(mesh, 3, "x^3 - 3*x*y^2", {}), ranks=ranks))
    assert frame.header["size"] == [512, 256]
    assert frame.covered.all()
    frame.assert_shows(cubic)
    assert frame.outline_length == pytest.approx(8, rel=1e-4)


@pytest.fixture(scope="module", params=[1, 3])
def cuboid(request, module_weald):
    planes = {
        "middle": {},
        "top": {"offset": 0},
        "bottom": {"offset": -1},
        "x": {"normal": "x", "offset": 0.1},
        "y": {"normal": "y", "offset": 0.7},
        "oblique": {"normal": [1, 2, -2], "offset": 0.6},
    }
    slices = [{"name": name, "pixels": 50, **plane} for name, plane in planes.items()]
    return module_weald.run(sliced(CUBOID, 3, CUBIC, *slices), ranks=request.param)


@pytest.mark.parametrize(
    ("name", "axis", "position", "perimeters"),
    [
        ("middle", 2, -0.5, 7 * 2 + 4),
        ("top", 2, 0, 7 * 2 + 4),
        ("bottom", 2, -1, 8 * 2),
        ("x", 0, 0.1, 3 * 2 + 4),
        ("y", 1, 0.7, 8 * 2),
    ],
)
def test_a_plane_across_hanging_elements_or_along_their_faces(
    cuboid, name, axis, position, perimeters
):
    [frame] = frames(cuboid, name)
    assert frame.points[axis] == pytest.approx(position, abs=1e-8)
    assert frame.covered.all()
    frame.assert_shows(cubic)
    assert frame.outline_length == pytest.approx(perimeters, rel=1e-3)


def test_an_oblique_plane_covers_just_what_is_inside(cuboid):
    [frame] = frames(cuboid, "oblique")
    x, y, z = frame.points
    assert (x + 2 * y - 2 * z) / 3 == pytest.approx(0.6)
    inside = (abs(x - 1) < 1) & (abs(y - 0.5) < 0.5) & (abs(z + 0.5) < 0.5)
    assert 0 < inside.sum() < inside.size
    assert (frame.covered == inside).all()
    frame.assert_shows(cubic)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_curved_hanging_mesh_has_no_holes_and_round_outlines(weald, dimension):
    half_ring = {
        "min": [1, 0, 0][:dimension],
        "max": [2, "pi", 1][:dimension],
        "trees": [1, 3, 1][:dimension],
        "map": ["x*cos(y)", "x*sin(y)", "z"][:dimension],
        "refine": [{"where": "x > 1.9", "level": 1}],
    }
    options = {"pixels": 120, "offset": 0.3}
    [frame] = frames(weald.run(sliced(half_ring, 7, "x - 2*y", options), ranks=2))
    radius = np.hypot(*frame.points[:2])
    assert frame.covered[abs(radius - 1.5) < 0.4999].all()
    assert not frame.covered[abs(radius - 1.5) > 0.5001].any()
    frame.assert_shows(lambda x, y, _z: x - 2 * y, within=1e-6)
    arcs, spokes = math.pi * (3 + 2 * 1.5 / 3), 8
    assert frame.outline_length == pytest.approx(arcs + spokes, rel=1e-3)


def test_a_vector_shows_its_magnitude_and_a_resume_rewinds_the_frames(weald):
    run = weald.run(VORTEX)
    assert [entry["step"] for entry in index(run)] == [0, 2, 4, 6, 8, 10, 12]

    with (run.folder / "fields/slices/slice.jsonl").open("a") as torn:
        torn.write('{"v":1,"step":1')
    run = weald.resume(run.folder, "--step", 4, ranks=2, overrides={"time.steps": 7})
    assert [entry["step"] for entry in index(run)] == [0, 2, 4, 6, 7]
    assert len(list((run.folder / "fields/frames/slice").iterdir())) == 5
    last = frames(run)[-1]
    assert (last.header["field"], last.header["magnitude"]) == ("velocity", True)
    assert last.header["time"] == pytest.approx(0.07)
    decay = math.exp(-2 * 0.1 * 0.07)
    last.assert_shows(
        lambda x, y, _z: decay * np.hypot(np.sin(x) * np.cos(y), np.cos(x) * np.sin(y)), within=1e-4
    )


def test_elements_smaller_than_a_pixel_have_values_but_no_outline(weald):
    mesh = {"min": [0, 0], "max": [1, 1], "level": 4}
    [frame] = frames(weald.run(sliced(mesh, 1, "x + y", {"pixels": 8})))
    assert frame.covered.all()
    frame.assert_shows(lambda x, y, _z: x + y)
    assert frame.header["segments"] == 0


def test_the_stored_sample_of_version_1_reads():
    Frame(STORED_SAMPLE).assert_shows(lambda x, y, _z: x + 2 * y)


@pytest.mark.parametrize(
    ("mesh", "options", "advice"),
    [
        (CUBOID, {"offset": 0.5}, "misses the mesh. Give an offset from -1 to "),
        (CUBOID, {"normal": [0, 0, 0]}, "no direction"),
        (CUBOID, {"field": "v"}, 'there is no field "v"'),
        ({"min": [0, 0], "max": [1, 1]}, {"normal": "x"}, "a 2D mesh is shown whole"),
    ],
)
def test_a_slice_that_cannot_be_taken_is_bad_input(weald, mesh, options, advice):
    assert advice in weald.run(sliced(mesh, 1, "x", options), expect=2).output
