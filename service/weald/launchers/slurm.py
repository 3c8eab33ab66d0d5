"""Runs a job through sbatch. It gets a signal before its time limit, and requeues itself."""

import math
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping

from weald.errors import Exit, WealdError
from weald.launch.mpi import Command, uses_srun
from weald.launch.slurm_client import call
from weald.launchers.durations import parse_time_limit
from weald.launchers.frequency import slurm_frequency
from weald.launchers.job import Job
from weald.launchers.launcher import JobState
from weald.launchers.plan import plan_for
from weald.launchers.site import SiteProfile
from weald.launchers.slurm_queue import Queue, ask_states, state_for

# Every job has this same script, so nothing that a user wrote is ever read by a shell. Until weald
# has its handler, the signal must not kill it.
_SCRIPT = """#!/bin/sh
trap '' USR1
output=$1
shift
exec "$@" >>"$output" 2>&1
"""
_HANDLE = re.compile(r"[0-9]+:[\w.-]+")
_LONGEST_SIGNAL_LEAD = 65535
# The other SLURM_ variables describe the submitter's own allocation, and would mislead srun.
_INHERITED = ("SLURM_CONF", "SLURM_CLUSTERS", "SLURM_JWT", "SLURM_MPI_TYPE")


class SlurmLauncher:
    """A handle is ID:NAME. The name tells a job from a later one of its number."""

    name = "slurm"

    def __init__(self) -> None:
        self._queue = Queue()

    def is_available(self) -> bool:
        return shutil.which("sbatch") is not None

    def hand_over(self, job: Job, command: Command) -> str:
        site = SiteProfile.load()
        name = "weald-" + re.sub(r"[^A-Za-z0-9_.-]+", "_", job.folder.path.name)[:60]
        plan = plan_for(job, lambda _: None)  # The job will give the warnings when it starts.
        tasks = plan.layout().processes(plan.settings.ranks)
        flags = [*site.options, f"--ntasks={tasks}", *_flags(job, site), f"--job-name={name}"]
        environment = _environment(command.environment, site)
        with tempfile.NamedTemporaryFile("w", prefix="weald-", suffix=".sh") as script:
            script.write(_SCRIPT)
            script.flush()
            arguments = [str(job.folder.job_output), *command.words]
            answer = call(["sbatch", *flags, script.name, *arguments], environment)
        if number := re.search(r"^([0-9]+)(;.*)?$", answer, re.MULTILINE):
            return f"{number[1]}:{name}"
        raise WealdError(f"sbatch gave no job number, but: {answer.strip()}", Exit.SYSTEM)

    def state(self, handle: str) -> JobState:
        return self._queue.state(handle) if _HANDLE.fullmatch(handle) else JobState.ENDED

    def foresee(self, handle: str) -> None:
        if _HANDLE.fullmatch(handle):
            self._queue.foresee(handle)

    def was_cancelled(self, handle: str) -> bool | None:
        word = self._queue.last_word(handle)
        return None if word is None else word == "CANCELLED"

    def cancel(self, handle: str) -> None:
        self._queue.expire()
        if self.state(handle) is not JobState.ENDED:
            number, _, name = handle.partition(":")
            call(["scancel", "--quiet", f"--name={name}", number])
            self._queue.expire()

    def withdraw(self, handle: str) -> None:
        if not (self.is_available() and _HANDLE.fullmatch(handle)):
            return
        word = ask_states([handle]).get(handle)
        # A job that has just requeued itself shows as COMPLETING until its processes are gone.
        if word == "COMPLETING" or state_for(word) is JobState.WAITING:
            self.cancel(handle)

    def requeue(self, handle: str) -> bool:
        # Without "Incomplete", Slurm would revive even a job that was cancelled a moment ago.
        call(["scontrol", "requeue", "Incomplete", handle.partition(":")[0]])
        return True


def frequency_warning(job: Job) -> str | None:
    """Slurm sets the frequency of the steps that srun starts, and mpiexec starts none."""
    site = SiteProfile.load()
    if not (job.cpu_frequency or site.cpu_frequency) or uses_srun(_environment(os.environ, site)):
        return None
    return (
        "Slurm applies a CPU frequency to ranks that srun starts. Name srun in WEALD_LAUNCHER, "
        "or as the site profile's launcher."
    )


def _flags(job: Job, site: SiteProfile) -> Iterator[str]:
    # With --no-kill the job outlives the loss of a node, and relaunches the run on the others.
    yield from ("--parsable", "--requeue", "--no-kill", "--export=ALL")
    # Slurm takes this path for a pattern. Only its own messages depend on it: the script redirects.
    output = str(job.folder.job_output)
    is_pattern = "%" in output or "\\" in output
    yield from (f"--output={os.devnull if is_pattern else output}", "--open-mode=append")
    if job.threads and job.threads > 1:
        yield f"--cpus-per-task={job.threads}"
    yield f"--chdir={job.folder.path}"
    lead = site.signal_before
    if limit := job.time or site.time:
        minutes = math.ceil(parse_time_limit(limit, "The time limit") / 60)
        lead = min(lead, 60 * minutes / 4)
        yield f"--time={minutes}"
    yield f"--signal=B:USR1@{min(math.ceil(lead), _LONGEST_SIGNAL_LEAD)}"
    if account := job.account or site.account:
        yield f"--account={account}"
    if partition := job.partition or site.partition:
        yield f"--partition={partition}"
    if frequency := job.cpu_frequency or site.cpu_frequency:
        yield f"--cpu-freq={slurm_frequency(frequency, '--cpu-frequency')}"


def _environment(submitter: Mapping[str, str], site: SiteProfile) -> dict[str, str]:
    environment = {
        key: value
        for key, value in submitter.items()
        if not key.startswith("SLURM_") or key.startswith(_INHERITED)
    }
    if site.launcher:
        environment.setdefault("WEALD_LAUNCHER", site.launcher)
    return environment
