"""Builds the command that starts the engine under MPI.

All tuning is done through environment variables. Other MPIs ignore those of Open MPI, and a value
that the user has exported always wins.
"""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from weald.errors import WealdError
from weald.launch.cores import Cores

_ALLOCATION_VARIABLES = ("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID")

_ALWAYS = {
    # The ranks fill the cores, so threads inside libraries would only compete with them.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Otherwise mpirun lingers for a second after a rank has died.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
_AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
# Probing for networks is most of the time that a small run takes to start.
_SHARED_MEMORY_ONLY = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}
_WITHOUT_DAEMON = {"OMPI_MCA_ess_singleton_isolated": "1"}
# Placement has one name in Open MPI 4 and another, which begins with PRTE, in Open MPI 5.
_UNBOUND = {
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}
_OVERSUBSCRIBED = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    # A rank that spins while it waits keeps the rank it waits for off the core.
    "OMPI_MCA_mpi_yield_when_idle": "1",
}
CROWDED = _UNBOUND | _OVERSUBSCRIBED
"""For more processes than cores."""
# By default srun leaves the other ranks waiting for a dead one.
_END_AT_THE_FIRST_LOSS = {"SLURM_KILL_BAD_EXIT": "1"}


@dataclass(frozen=True)
class Command:
    """A program with its arguments, and its whole environment."""

    words: list[str]
    environment: dict[str, str]
    has_launcher: bool = False


def single_process(program: Sequence[str], environment: Mapping[str, str]) -> Command:
    """`program` as a world of one rank, without a launcher."""
    settings = _common_settings() | _WITHOUT_DAEMON | _own_session(environment)
    if not is_in_allocation(environment):
        settings |= _SHARED_MEMORY_ONLY
    return Command(list(program), {**settings, **environment})


def parallel(
    program: Sequence[str],
    processes: int,
    mpiexec: str,
    cores: Cores,
    environment: Mapping[str, str],
    flags: Sequence[str] = (),
    threads: int = 1,
) -> Command:
    """`program` as `processes` ranks, under the launcher in WEALD_LAUNCHER or else `mpiexec`."""
    launcher = own_launcher(environment)
    if processes == 1 and not launcher:
        return single_process(program, environment)

    settings = _common_settings()
    in_allocation = is_in_allocation(environment)
    if not (in_allocation or launcher):
        settings |= _SHARED_MEMORY_ONLY | _own_session(environment)
    if not in_allocation or environment.get("SLURM_JOB_NUM_NODES") == "1":
        settings |= _placement(processes * threads, cores)
    if threads > 1:
        settings |= _UNBOUND  # By default all the threads of a rank would share one core.
    if uses_srun(environment):
        settings |= _END_AT_THE_FIRST_LOSS
        if threads > 1:  # Some releases of srun do not inherit this from the job.
            settings["SRUN_CPUS_PER_TASK"] = environment.get("SLURM_CPUS_PER_TASK", str(threads))
    words = [*(launcher or [mpiexec]), *flags, "-n", str(processes), *program]
    return Command(words, {**settings, **environment}, has_launcher=True)


def _common_settings() -> dict[str, str]:
    return _ALWAYS | (_AS_ROOT if os.geteuid() == 0 else {})


def _own_session(environment: Mapping[str, str]) -> dict[str, str]:
    """Open MPI 4 fails to start if a job that ends just then removes the folder they share."""
    base = environment.get("OMPI_MCA_orte_tmpdir_base") or environment.get("TMPDIR") or "/tmp"
    return {"OMPI_MCA_orte_top_session_dir": os.path.join(base, f"ompi.{os.urandom(6).hex()}")}


def is_in_allocation(environment: Mapping[str, str]) -> bool:
    return any(variable in environment for variable in _ALLOCATION_VARIABLES)


def uses_srun(environment: Mapping[str, str]) -> bool:
    return any(os.path.basename(word) == "srun" for word in own_launcher(environment))


def own_launcher(environment: Mapping[str, str]) -> list[str]:
    try:
        return shlex.split(environment.get("WEALD_LAUNCHER", ""))
    except ValueError as error:
        raise WealdError(f"WEALD_LAUNCHER is not a valid command: {error}.") from error


def _placement(wanted: int, cores: Cores) -> dict[str, str]:
    """Binding counts from the first core, so it suits only a run that has the whole machine."""
    if wanted > cores.usable:
        return CROWDED
    return _UNBOUND if wanted < cores.total else {}
