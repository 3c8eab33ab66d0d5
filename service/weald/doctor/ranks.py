"""Checks that ranks start, and whether they outlive the loss of one."""

import os
import shlex

from weald.doctor.finding import Finding
from weald.doctor.probe import Probe
from weald.errors import WealdError
from weald.folder.events import newest_first
from weald.launch import mpi, ulfm

_DRILL = {
    "mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "level": 2},
    "physics": {
        "type": "advection-diffusion",
        "velocity": [1, 0],
        "diffusivity": 1,
        "initial": {"u": "x"},
        "boundary": {"default": {"value": "x"}},
        "solvers": {"u": {"preconditioner": "jacobi"}},
    },
    "time": {"steps": 4, "dt": 0.001},
    "checkpoint": [{"type": "disk", "every": {"steps": 2}}],
    "resilience": {"spares": 1},
    "faults": [{"type": "kill", "rank": 1, "step": 3}],
}
_RELAUNCH = "A lost rank is made good by a relaunch."


def check_mpi(probe: Probe) -> Finding:
    own = mpi.own_launcher(os.environ)
    launcher = shlex.join(own or [probe.installation.mpiexec])
    try:
        versions = probe.solve()
    except WealdError as error:
        remedy = (
            "Correct WEALD_LAUNCHER, or unset it."
            if own
            else "Install the MPI that weald was built with, or load its module, or name its "
            "launcher in WEALD_LAUNCHER."
        )
        if not mpi.is_in_allocation(os.environ):
            remedy += " On a cluster, try again inside an allocation."
        return Finding("MPI", "fail", f"Two ranks did not run under {launcher}.\n{error}", remedy)
    build = f"{versions['mpi']}, for {versions['architecture'] or 'any processor'}"
    return Finding("MPI", "ok", f"two ranks solved a problem under {launcher} ({build})")


def check_ulfm(probe: Probe) -> Finding:
    """Kills a rank, unless it is plain that the others cannot go on."""
    remedy = "For a repair in place, build weald with Open MPI 5 or newer."
    if mpi.uses_srun(os.environ):
        remedy = "For a repair in place, use the mpirun of Open MPI 5 inside the allocation."
        return Finding("ULFM", "note", f"srun ends a step at the first loss. {_RELAUNCH}", remedy)
    if mpi.own_launcher(os.environ):
        remedy += f" WEALD_LAUNCHER then needs {shlex.join(ulfm.FLAGS)}."
    elif not ulfm.is_offered_by(probe.installation.mpiexec):
        return Finding("ULFM", "note", f"This MPI has none. {_RELAUNCH}", remedy)
    try:
        with probe.run(_DRILL) as folder:
            methods = [event["method"] for event in newest_first(folder.events, "recovery")]
    except WealdError as error:
        message = f"A run of two ranks and a spare did not outlive a killed rank.\n{error}"
        return Finding("ULFM", "note", message, "The launcher must have room for three processes.")
    if methods == ["spare"]:
        return Finding("ULFM", "ok", "a spare took the place of a killed rank")
    return Finding("ULFM", "note", f"No spare took the place of a killed rank. {_RELAUNCH}", remedy)
