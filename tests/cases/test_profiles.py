"""Profiles, and probes at awkward places, compared with exact values."""

import numpy as np
import pytest

from cases.harmonic import cubic, cuboid, laplace, ring


def profile(name, average, points=None, **more):
    given = {"points": np.array(points).tolist()} if points is not None else {}
    return {"type": "profile", "name": name, "average": average, **given, **more}


def mean(function, *ranges):
    """Over a box, exactly for polynomials up to degree 19."""
    nodes, weights = np.polynomial.legendre.leggauss(10)
    grids = np.meshgrid(*(a + (b - a) * (nodes + 1) / 2 for a, b in ranges), indexing="ij")
    values = function(*grids)
    for _ in ranges:
        values = values @ weights / 2
    return values


@pytest.mark.parametrize("ranks", [1, 3])
def test_sections_along_walls_and_hanging_faces_count_once(weald, ranks):
    heights = [0, 0.25, 0.3, 0.5, 1]
    lines = [(0, 0), (1 / 6, 0.25), (1 / 3, 0.5), (2 / 3, 0.1), (0.77, 1), (2, 1)]
    case = cuboid(
        profile("planes", ["x", "z"], [[9, y, 9] for y in heights]),
        profile("lines", "z", [[x, y, 0] for x, y in lines]),
        profile("points", [], [[x, y, -0.5] for x, y in lines]),
        profile("floor", ["x", "z"], boundary=["ymin", "ymax"]),
        profile("near", "z", [[0.4, 0.2, 0], [5, -1, 0]], boundary="ymin"),
    )
    run = weald.run(case, ranks=ranks)

    def plane(y):
        return mean(lambda x, z: cubic(x, y, z), (0, 2), (-1, 0))

    def line(x, y):
        return mean(lambda z: cubic(x, y, z), (-1, 0))

    expected = {
        "planes": [plane(y) for y in heights],
        "lines": [line(x, y) for x, y in lines],
        "points": [cubic(x, y, -0.5) for x, y in lines],
        "floor": [plane(0), plane(1)],
        "near": [line(0.4, 0), line(2, 0)],
    }
    for name, values in expected.items():
        assert run.results[name]["u"] == pytest.approx(values, abs=1e-10), name
    assert list(run.series("near")) == ["step", "time", "point", "x", "y", "z", "u"]
    assert run.series("near")["x"] == pytest.approx([0.4, 2])


def test_lines_across_a_ring_and_points_on_its_rim(weald):
    heights = np.array([0, 0.2, 0.75, 0.999, 1, 1.3, 1.95])
    angles = np.array([0, 0.3, np.pi / 4, 1.5])
    rays = np.transpose([np.cos(angles), np.sin(angles)])
    case = ring(
        profile("across", ["x"], [[0, y] for y in heights]),
        profile("near", [], [*1.4 * rays, *3 * rays], boundary="xmin"),
        profile("rim", [], boundary="xmin"),
    )
    run = weald.run(case, ranks=3)
    a, b = np.sqrt(np.maximum(1 - heights**2, 0)), np.sqrt(4 - heights**2)
    exact = (a * a + a * b + b * b) / 3 - heights**2 + heights
    # The line y = 1 touches the hole, so a nudge d shortens it by the root of 2 d.
    assert np.all(np.abs(run.results["across"]["u"] - exact) < np.where(heights == 1, 1e-4, 1e-7))
    assert run.results["near"]["u"] == pytest.approx(
        np.tile(np.cos(2 * angles) + np.sin(angles), 2), abs=1e-6
    )
    x, y, u = (np.array(run.series("rim")[key]) for key in "xyu")
    assert np.hypot(x, y) == pytest.approx(np.ones(21))
    assert np.all(np.diff(x) > 0)
    assert u == pytest.approx(x**2 - y**2 + y, abs=1e-7)


def test_planes_and_lines_cut_warped_elements_anywhere(weald):
    """The map bends the inside of a cube, and leaves its sides in their planes."""
    bend = "x * (1 - x) * y * (1 - y) * z * (1 - z)"
    warp = [f"x + 3 * {bend}", f"y - 3 * {bend} + 0.4 * x * y * (1 - y)", f"z + 2 * {bend}"]
    mesh = {"min": [0, 0, 0], "max": [1, 1, 1], "level": 1, "map": warp}
    mesh["refine"] = [{"where": "x + y + z < 0.1", "level": 2}]
    points = np.vstack([np.random.default_rng(5).random((6, 3)), [0.5] * 3, [0, 1, 0.3]])
    outputs = [profile("planes", ["x", "z"], points), profile("lines", ["y"], points)]
    case = laplace(mesh, 6, "x * z + 2 * y", [{**it, "fields": "f"} for it in outputs])
    case["fields"] = {"f": "x^2 + y^2 + x * z"}
    results = weald.run(case, ranks=2).results
    x, y, z = points.T
    assert results["planes"]["f"] == pytest.approx(1 / 3 + y**2 + 1 / 4, abs=1e-5)
    assert results["lines"]["f"] == pytest.approx(x**2 + 1 / 3 + x * z, abs=1e-8)


def test_planes_of_a_stretched_and_of_an_extruded_mesh(weald):
    heights = np.array([0, 0.01, 0.3, 0.5, 0.9, 1])
    output = profile("planes", ["x", "z"], [[0, y, 0] for y in heights], fields="f")
    for bend in ("y^2 * (3 - 2 * y) * 0.9 + 0.1 * y", "y + 2 * x * (1 - x) * y * (1 - y)"):
        mesh = {"min": [0, 0, 0], "max": [1, 1, 1], "level": 1, "map": ["x", bend, "z^2 + z"]}
        case = laplace(mesh, 4, "x", [output]) | {"fields": {"f": "y + x^2 + z^2"}}
        values = weald.run(case).results["planes"]["f"]
        assert values == pytest.approx(heights + 1 / 3 + 4 / 3, abs=1e-8)


def test_span_of_a_curved_wall_is_averaged(weald):
    mesh = {"min": [1, 0, 0], "max": [2, "pi", 1], "map": ["x * cos(y)", "x * sin(y)", "z"]}
    mesh |= {"trees": [1, 3, 2], "refine": [{"where": "z < 0.1", "level": 1}]}
    angles = np.linspace(0, np.pi, 8)
    points = np.transpose([2 * np.cos(angles), 2 * np.sin(angles), 0 * angles])
    outputs = [profile("on", "z", points), profile("near", "z", 0.9 * points, boundary="xmax")]
    outputs.append(profile("nodes", "z", boundary="xmax"))
    run = weald.run(laplace(mesh, 6, "x + z * y + z", outputs), ranks=2)
    for name in ("on", "near", "nodes"):
        x, y, u = (np.array(run.series(name)[key]) for key in "xyu")
        assert np.hypot(x, y) == pytest.approx(2, abs=1e-6)
        assert u == pytest.approx(x + y / 2 + 0.5, abs=1e-5), name
    assert len(u) == 6 * 6 + 1


def test_probes_find_a_circle_that_the_elements_only_approach(weald):
    """Half a ring in two thin elements. Between their nodes, the true walls lie just outside."""
    mesh = {"min": [1, 0], "max": [1.02, "pi"], "trees": [1, 2], "map": ["x*cos(y)", "x*sin(y)"]}
    angles = np.random.default_rng(1).uniform(0, np.pi, 20)
    x, y = (np.outer([1, 1.01, 1.02], f(angles)).ravel() for f in (np.cos, np.sin))
    probes = {"type": "probes", "points": np.transpose([x, y]).tolist()}
    run = weald.run(laplace(mesh, 4, "x - y", [probes]), ranks=3)
    assert run.results["probes"]["u"] == pytest.approx(x - y, abs=5e-4)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (profile("a", "x", [[0, 1], [0, 2.01]]), "(0, 2.01) is outside the mesh"),
        (profile("a", "z", [[1, 1]]), "no z direction"),
        (profile("a", ["x", "y"], [[1, 1]]), "leaves no direction"),
        (profile("a", "x"), 'give "points"'),
        (profile("a", "x", boundary="xmin"), "does not run straight along x"),
    ],
)
def test_impossible_profile_is_refused(weald, output, message):
    assert weald("check", weald.case_file(ring(output)), expect=2).output.count(message) == 1
