"""The plugin of each kind builds outside the tree, and does what it says.

That holds for today's templates, and for the binaries of version 1 by either compiler.
"""

import math

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

from sdk.building import COMPILERS, KINDS, from_template, from_version_1


@pytest.fixture(params=["today", "v1", pytest.param("v1-other-compiler", marks=pytest.mark.slow)])
def build(request, weald):
    def built(kind):
        if request.param == "today":
            return from_template(weald, kind)
        turn = KINDS.index(kind) + (request.param != "v1")
        return from_version_1(weald, kind, list(COMPILERS)[turn % 2])

    return built


def test_mesh_of_a_ring_conducts_as_the_logarithm(weald, build):
    assert weald.run(*build("mesh"), ranks=3).results["error"]["max"] < 1e-5


def test_indicator_keeps_the_fine_elements_on_a_front(weald, build):
    run = weald.run(*build("indicator"), ranks=2)
    assert run.results["error"]["max"] < 1e-3
    assert 16 < run.summary["elements"] <= 28  # One or two columns of the eight are split.
    assert sum(event["coarsened"] for event in run.events("adapt")) >= 4


def test_output_records_the_decay_of_the_extremes(weald, build):
    extremes = weald.run(*build("output"), ranks=3).results["extremes"]
    assert extremes == pytest.approx({"least": -math.exp(-1), "largest": math.exp(-1)}, rel=1e-3)


def test_reader_starts_from_its_table(weald, build):
    run = weald.run(*build("reader"), ranks=2)
    assert run.series("probes")["u"][:3] == pytest.approx([10, 20, 25])


def test_solver_reaches_the_exact_solution(weald, build):
    run = weald.run(*build("solver"), ranks=3)
    assert run.results["error"]["l2"] < 1e-6


def test_preconditioner_saves_iterations_with_each_sweep(weald, build):
    arguments = build("preconditioner")
    three = weald.run(*arguments, ranks=3)
    one = weald.run(*arguments, overrides={"physics.solvers.u.preconditioner.sweeps": 1})
    assert three.results["error"]["l2"] < 1e-6
    assert (
        three.summary["solves"]["u"]["iterations"] < 0.7 * one.summary["solves"]["u"]["iterations"]
    )


def test_codec_keeps_its_tolerance_and_is_needed_to_decode(weald, build):
    case, *plugins = build("codec")
    run = weald.run(case, *plugins, ranks=2)
    assert run.results["packed"]["ratio"] > 3
    assert 5e-6 < run.results["packed"]["error"] <= 1e-5
    export = "export", run.folder / "fields/packed-0000000000.h5", "u.vtu"
    assert "--plugin-path" in weald(*export, expect=2).stderr
    weald(*export, *plugins)


def test_forcing_adds_its_drag_to_the_viscous_decay(weald, build):
    assert weald.run(*build("forcing"), ranks=2).results["error"]["max"] < 1e-5


def test_function_serves_as_a_source_and_a_boundary_value(weald, build):
    assert weald.run(*build("function"), ranks=2).results["error"]["max"] < 1e-6


def test_physics_of_shallow_water_follows_the_exact_dam_break(weald, build):
    results = weald.run(*build("physics"), ranks=2).results
    assert results["integrals"]["error"] < 3e-3
    assert results["integrals"]["depth"] == pytest.approx(0.55, rel=1e-12)
    assert min(results["probes"]["depth"]) > 0.099
    assert 0 < np.mean(results["probes"]["limited"]) < 0.2


def test_balancer_gives_the_first_rank_half_a_share(weald, build):
    run = weald.run(*build("balancer"), ranks=3)
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(run.folder / "fields/vtk-0000000000.vtu"))
    reader.Update()
    ranks = vtk_to_numpy(reader.GetOutput().GetCellData().GetArray("rank"))
    assert np.bincount(ranks) / len(ranks) == pytest.approx([0.2, 0.4, 0.4], abs=0.01)


def test_checkpoint_resumes_on_any_number_of_ranks(weald, build):
    case, *options = build("checkpoint")
    whole = weald.run(case, *options, ranks=3, overrides={"time.steps": 15})
    folder = weald.run(case, *options, ranks=3).folder
    assert not (folder / "checkpoints").exists()

    same = weald.resume(folder, overrides={"time.steps": 15})
    assert same.events("start")[-1]["step"] == 10
    assert same.summary["state_hash"] == whole.summary["state_hash"]

    fewer = weald.resume(folder, "--step", 5, ranks=1, overrides={"time.steps": 10})
    assert fewer.events("start")[-1]["step"] == 5
    assert fewer.series("integrals")["energy"] == pytest.approx(
        whole.series("integrals")["energy"][:3]
    )
    assert not (folder / "snapshots/step-0000000015.bin").exists()
