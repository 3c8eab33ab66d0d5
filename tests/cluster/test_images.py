"""Runs inside an image: by stand-ins for the runtimes, and in the real one under Charliecloud."""

import json
import os
import platform
import re
import sys
from pathlib import Path

import pytest

from cluster.flows import vortex, wait_for_launch
from driver import BUILT_WEALD, ROOT

ENGINE = "/opt/weald/bin/weald-engine"
STAND_IN = f"""#!{sys.executable}
import json, os, sys
with open(sys.argv[0] + ".calls", "a") as calls:
    calls.write(json.dumps(sys.argv[1:]) + "\\n")
engine = {str(BUILT_WEALD.with_name("weald-engine"))!r}
os.execv(engine, [engine, *sys.argv[sys.argv.index({ENGINE!r}) + 1 :]])
"""


def stand_in(weald, name):
    """A runtime that notes its arguments, and starts the built engine instead of the image's."""
    program = weald.folder / "bin" / name
    program.parent.mkdir()
    program.write_text(STAND_IN)
    program.chmod(0o755)
    weald.environment["PATH"] = f"{program.parent}:{weald.environment['PATH']}"
    calls = program.with_suffix(".calls")
    return lambda: [json.loads(line) for line in calls.read_text().splitlines()]


def sif(weald):
    path = weald.folder / "weald.sif"
    path.write_bytes(b"#!/usr/bin/env run-singularity\n\0SIF_MAGIC\0")
    return path


def test_sif_goes_to_apptainer_on_each_rank_and_is_remembered(weald):
    calls, image = stand_in(weald, "apptainer"), sif(weald)
    run = weald.run(vortex(walltime="1 s"), "--image", image.name, ranks=2, expect=75)
    weald.resume(run.folder, ranks=1, expect=75)
    weald.resume(run.folder, "--no-image", expect=75)
    assert [call[call.index(ENGINE) + 1] for call in calls()] == [
        "layout",
        "run",
        "run",
        "layout",
        "resume",
    ]
    for call in calls():
        assert (call[0], call[call.index(ENGINE) - 1]) == ("exec", str(image))
        assert run.folder.is_relative_to(call[call.index("--bind") + 1])


def test_folder_from_the_site_profile_goes_to_charliecloud(weald):
    calls, image = stand_in(weald, "ch-run"), weald.folder / "image"
    (image / ENGINE[1:]).parent.mkdir(parents=True)
    (image / ENGINE[1:]).touch()
    (weald.folder / "site.ini").write_text("[site]\nimage = image\n")
    weald.run(vortex(steps=1), ranks=2)
    assert ["--join" in call and str(image) in call for call in calls()[1:]] == [True, True]
    assert (image / weald.folder.parts[1]).is_dir(), "there is no mount point"


@pytest.mark.parametrize(
    ("image", "words"),
    [("absent.sif", "Cannot read"), ("site.ini", "neither a SIF"), (".", "not an unpacked")],
)
def test_what_is_no_image_is_refused(weald, image, words):
    run = weald.run(vortex(), "--image", image, expect=2)
    assert words in run.stderr
    assert not run.folder.exists()


def test_missing_runtime_is_named(weald):
    weald.environment["PATH"] = str(weald.folder)
    assert "needs Apptainer" in weald.run(vortex(), "--image", sif(weald), expect=4).stderr


@pytest.fixture
def image():
    path = Path(os.environ.get("WEALD_TEST_IMAGE", ROOT / "build/image")).absolute()
    assert path.is_dir(), "Build the image first: make image"
    return path


@pytest.mark.slow
@pytest.mark.parametrize("launcher", ["", "srun --mpi=pmix"])
def test_image_runs_on_two_ranks_under_slurm_and_requeues(login, slurm, image, launcher):
    (login.folder / "site.ini").write_text(f"[slurm]\nlauncher = {launcher}\n")
    # Large enough for messages that ranks read from each other's memory.
    case = vortex() | {"degree": 9}
    run = login.run(case, "--slurm", "--image", image, ranks=2, overrides={"mesh.level": 4})
    job = re.search(r"job (\d+)", run.stdout)[1]
    wait_for_launch(run)
    for process in run.events("start")[0]["processes"]:
        assert os.readlink(f"/proc/{process['pid']}/exe") == ENGINE
    slurm("scancel", "--batch", "--signal=USR1", job)
    slurm.wait_for(job, "PENDING")
    steps = run.summary["steps"] + 10
    login("set", run.folder, f"time.steps={steps}")
    slurm.release(job)
    slurm.wait_for(job, "COMPLETED")

    assert (run.summary["ranks"], len(run.events("start"))) == (2, 2)
    assert run.summary["steps"] >= steps
    assert run.results["error"]["l2"] < 1e-4
    if platform.machine() == "x86_64":
        assert run.summary["versions"]["architecture"] == "x86-64-v3"


@pytest.mark.slow
def test_image_with_the_wrong_launcher_says_so(login, slurm, image):
    login.environment["WEALD_LAUNCHER"] = "srun --mpi=none"
    run = login.run(vortex(steps=1), "--image", image, ranks=2, expect=4)
    assert "MPI" in run.stderr
    assert not run.folder.exists()


@pytest.mark.slow
def test_image_has_a_whole_weald_of_its_own(weald, image):
    """As under Docker: the command line, the launcher and the engine are all the image's."""
    weald.environment |= {"USER": "tester", "PATH": "/usr/local/bin:/usr/bin:/bin"}
    built = json.loads(weald("plugins", "--json").stdout)
    del weald.environment["WEALD_PREFIX"]  # The tests set it, and Charliecloud would pass it on.
    weald.program = ["ch-run", f"--cd={weald.folder}", str(image), "--", "weald"]
    assert json.loads(weald("plugins", "--json").stdout) == built
    muelu = {"physics.solvers": {"pressure": {"type": "gmres", "preconditioner": "muelu"}}}
    run = weald.run(vortex(steps=5), ranks=2, overrides=muelu)
    assert run.results["error"]["l2"] < 1e-2
    assert (image / "opt/weald/share/weald/dashboard/index.html").exists()
