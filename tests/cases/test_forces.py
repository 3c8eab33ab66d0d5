"""Forces and boundary frames, compared with exact values."""

import math

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy

from cases.flows import exact_flow
from cases.harmonic import cubic, cuboid, ring
from cases.vtk_files import inside_each_cell, read_frame


def test_forces_on_a_cuboid_follow_the_whole_stress(weald):
    """A stagnation flow with a shear on top, whose stress is not only that of du/dn."""
    parameters = {"nu": 0.5, "u": "x + 2*z", "v": "-y", "w": 0, "p": 0}
    mesh = {
        "min": [0, 0, 0],
        "max": [2, 1, 1],
        "refine": [{"where": "x + y + z < 0.1", "level": 2}],
    }
    case = exact_flow(parameters, mesh, 3, {"steps": 0})
    about = [1, 2, 3]
    moments = {"p": "pressure", "py": "pressure * (y - 2)", "pz": "pressure * (z - 3)"}
    case["output"] = [
        {"type": "forces", "boundary": "xmin", "about": about},
        {"type": "integrals", "boundary": "xmin", "values": moments},
    ]
    results = weald.run(case, ranks=3).results
    p, py, pz = results["integrals"].values()
    viscous = np.array([1, 0, 1])  # 2 nu du/dx, and nu du/dz
    moment = np.cross(np.subtract([0, 0.5, 0.5], about), viscous) + np.array([0, -pz, py])
    parts = {"": viscous + np.array([-p, 0, 0]), "pressure_": [-p, 0, 0], "viscous_": viscous}
    expected = {
        part + axis: vector[i]
        for part, vector in {**parts, "moment_": moment}.items()
        for i, axis in enumerate("xyz")
    }
    assert abs(p) > 0.1
    assert results["forces"] == pytest.approx(expected, abs=1e-9)


def test_forces_on_the_cylinders_of_a_couette_flow(weald):
    """The potential vortex 1 / r on a quarter ring. Its pressure is c - 1 / (2 r^2), of mean 0."""
    parameters = {"nu": 0.3, "u": "-y / (x^2 + y^2)", "v": "x / (x^2 + y^2)", "p": 0}
    case = exact_flow(parameters, ring()["mesh"], 9, {"steps": 0})
    case["output"] = [
        {"type": "forces", "boundary": "xmin"},
        {"type": "forces", "name": "both", "boundary": ["xmin", "xmax"]},
    ]
    results = weald.run(case, ranks=2).results
    pressure = math.log(2) / 3 - 0.5
    assert results["forces"] == pytest.approx(
        {
            "x": 0.6 - pressure,
            "y": -0.6 - pressure,
            "pressure_x": -pressure,
            "pressure_y": -pressure,
            "viscous_x": 0.6,
            "viscous_y": -0.6,
            "moment_z": -0.3 * math.pi,
        },
        abs=1e-6,
    )
    assert results["both"]["moment_z"] == pytest.approx(0, abs=1e-6)


def test_gas_pushes_by_its_pressure_alone_also_where_it_is_limited(weald):
    mesh = {"type": "box", "min": [0, 0], "max": [1, 1]}
    initial = {"density": 1, "velocity": [0, "x"], "pressure": "if(y < 0.5, 3, 1)"}
    physics = {"type": "euler", "initial": initial, "boundary": {"default": "wall"}}
    output = [{"type": "forces", "boundary": "xmax"}]
    case = {"mesh": mesh, "degree": 3, "physics": physics, "time": {"steps": 0}, "output": output}
    forces = weald.run(case).results["forces"]
    assert forces["x"] == forces["pressure_x"] == pytest.approx(2, rel=1e-3)
    assert forces["viscous_y"] == 0


def test_forces_need_a_flow(weald):
    case = weald.case_file(ring({"type": "forces", "boundary": "xmin"}))
    assert "forces needs a flow" in weald("check", case, expect=2).output


def tangents(grid):
    """Along the first two directions of each cell, from the order of its corners."""
    points = vtk_to_numpy(grid.GetPoints().GetData())
    ids = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).reshape(grid.GetNumberOfCells(), -1)
    normals = vtk_to_numpy(grid.GetPointData().GetArray("normal"))[ids[:, 0]]
    return points[ids[:, 1]] - points[ids[:, 0]], points[ids[:, 3]] - points[ids[:, 0]], normals


def test_boundary_frame_of_a_cuboid_faces_outward(weald):
    sides = ["zmax", "xmin", "xmax", "ymin", "ymax", "zmin"]
    grid = read_frame(weald.run(cuboid({"type": "vtk", "boundary": sides}), ranks=3))
    x, y, z, u = inside_each_cell(grid, "u")
    assert u == pytest.approx(cubic(x, y, z), abs=1e-10)
    first, second, normals = tangents(grid)
    areas = np.sum(np.cross(first, second) * normals, axis=1)
    numbers = vtk_to_numpy(grid.GetCellData().GetArray("boundary"))
    assert np.bincount(numbers, areas) == pytest.approx([2, 1, 1, 2, 2, 2])
    assert normals[numbers == 1] == pytest.approx(np.tile([-1, 0, 0], (np.sum(numbers == 1), 1)))


def test_boundary_frame_of_a_ring_is_a_curve(weald):
    grid = read_frame(weald.run(ring({"type": "vtk", "boundary": "xmin"}), ranks=3))
    x, y, _, u = inside_each_cell(grid, "u")
    assert np.hypot(x, y) == pytest.approx([1, 1])
    assert u == pytest.approx(x**2 - y**2 + y, abs=1e-7)
    along, _, normals = tangents(grid)
    assert np.all(np.cross(normals, along)[:, 2] > 0)
