"""Reads a run's VTK files with VTK itself."""

from xml.etree import ElementTree

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader


def read_grid(path):
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def frames(run, name="vtk"):
    """The times and files that an index lists."""
    index = ElementTree.parse(run.folder / "fields" / f"{name}.pvd")
    return [(float(entry.get("timestep")), entry.get("file")) for entry in index.iter("DataSet")]


def read_frame(run, name="vtk", index=-1):
    return read_grid(run.folder / "fields" / frames(run, name)[index][1])


def inside_each_cell(grid, field):
    """Positions and values at one place off the nodes of every cell, by VTK's own basis."""
    points = vtk_to_numpy(grid.GetPoints().GetData())
    values = vtk_to_numpy(grid.GetPointData().GetArray(field))
    rows = []
    for number in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(number)
        ids = [cell.GetPointId(i) for i in range(cell.GetNumberOfPoints())]
        weights = [0.0] * len(ids)
        cell.InterpolateFunctions([0.13, 0.42, 0.77], weights)
        rows.append([*np.dot(weights, points[ids]), np.dot(weights, values[ids])])
    return np.transpose(rows)
