"""Checks the site profile, Slurm and the container runtimes."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from weald.doctor.finding import Finding
from weald.doctor.probe import Probe
from weald.errors import WealdError
from weald.launchers.site import SiteProfile

_RUNTIMES = ("apptainer", "singularity", "ch-run")


def check_cluster(probe: Probe, image: Path | None) -> Iterator[Finding]:
    try:
        profile = SiteProfile.load()
        image = image or profile.image
    except WealdError as error:
        yield Finding("site profile", "fail", str(error), "Correct it, or remove it.")
    if path := shutil.which("sbatch"):
        yield Finding("Slurm", "ok", f"{path} is on the PATH")
    else:
        yield Finding("Slurm", "note", "sbatch is not on the PATH. Only --slurm needs it.")
    yield from _check_runtimes(probe)
    if image is not None:
        yield _check_image(probe, image)


def _check_runtimes(probe: Probe) -> Iterator[Finding]:
    found = [path for name in _RUNTIMES if (path := shutil.which(name))]
    if not found:
        remedy = "Install Apptainer for a SIF file, or Charliecloud for an unpacked image."
        yield Finding("containers", "note", "There is no runtime. Only --image needs one.", remedy)
    for path in found:
        try:
            version = probe.call(path, "--version")
        except WealdError as error:
            remedy = "Only --image needs it. Install it again, or load its module."
            yield Finding("containers", "note", f"{path} does not work.\n{error}", remedy)
        else:
            yield Finding("containers", "ok", f"{path} ({version}); --image tries it on an image")


def _check_image(probe: Probe, image: Path) -> Finding:
    try:
        versions = probe.solve(["--image", image.absolute()])
    except WealdError as error:
        remedy = "The runtime must be allowed here, and the launcher must speak PMIx."
        return Finding("image", "fail", f"Two ranks did not run in {image}.\n{error}", remedy)
    return Finding("image", "ok", f"two ranks solved a problem in {image} ({versions['mpi']})")
