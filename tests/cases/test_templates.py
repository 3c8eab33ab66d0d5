"""Each template of `weald new plugin` builds outside the tree, and does what it says."""

import subprocess

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader


def build(weald, kind):
    """Returns the new plugin's case, and the options that let a run find the plugin."""
    source = weald.folder / "my own"
    binary = source / "build"
    weald("new", "plugin", kind, "home-made", source)
    # Unoptimised, it compiles in half the time.
    flags = ["-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror", "-DCMAKE_CXX_FLAGS_RELEASE=-O0"]
    subprocess.run(["cmake", "-S", source, "-B", binary, *flags], check=True)
    subprocess.run(["cmake", "--build", binary], check=True)
    return source / "case.yaml", "--plugin-path", binary


def test_solver_reaches_the_exact_solution(weald):
    run = weald.run(*build(weald, "solver"), ranks=3)
    assert run.results["error"]["l2"] < 1e-6


def test_preconditioner_saves_iterations_with_each_sweep(weald):
    arguments = build(weald, "preconditioner")
    three = weald.run(*arguments, ranks=3)
    one = weald.run(*arguments, overrides={"physics.solvers.u.preconditioner.sweeps": 1})
    assert three.results["error"]["l2"] < 1e-6
    assert (
        three.summary["solves"]["u"]["iterations"] < 0.7 * one.summary["solves"]["u"]["iterations"]
    )


def test_codec_keeps_its_tolerance_and_is_needed_to_decode(weald):
    case, *plugins = build(weald, "codec")
    run = weald.run(case, *plugins, ranks=2)
    assert run.results["packed"]["ratio"] > 3
    assert 5e-6 < run.results["packed"]["error"] <= 1e-5
    export = "export", run.folder / "fields/packed-0000000000.h5", "u.vtu"
    assert "--plugin-path" in weald(*export, expect=2).stderr
    weald(*export, *plugins)


def test_forcing_adds_its_drag_to_the_viscous_decay(weald):
    assert weald.run(*build(weald, "forcing"), ranks=2).results["error"]["max"] < 1e-5


def test_function_serves_as_a_source_and_a_boundary_value(weald):
    assert weald.run(*build(weald, "function"), ranks=2).results["error"]["max"] < 1e-6


def test_physics_of_shallow_water_follows_the_exact_dam_break(weald):
    results = weald.run(*build(weald, "physics"), ranks=2).results
    assert results["integrals"]["error"] < 3e-3
    assert results["integrals"]["depth"] == pytest.approx(0.55, rel=1e-12)
    assert min(results["probes"]["depth"]) > 0.099
    assert 0 < np.mean(results["probes"]["limited"]) < 0.2


def test_balancer_gives_the_first_rank_half_a_share(weald):
    run = weald.run(*build(weald, "balancer"), ranks=3)
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(run.folder / "fields/vtk-0000000000.vtu"))
    reader.Update()
    ranks = vtk_to_numpy(reader.GetOutput().GetCellData().GetArray("rank"))
    assert np.bincount(ranks) / len(ranks) == pytest.approx([0.2, 0.4, 0.4], abs=0.01)


def test_checkpoint_resumes_on_any_number_of_ranks(weald):
    case, *options = build(weald, "checkpoint")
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
