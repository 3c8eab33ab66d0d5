"""A run's energy to solution: from its own RAPL counters, or else from Slurm's accounting."""

import re
from dataclasses import dataclass

from weald.costs.profile import Profile
from weald.errors import WealdError
from weald.launch.slurm_client import call

_PATIENCE_SECONDS = 10.0


@dataclass(frozen=True)
class Energy:
    joules: float
    source: str


def energy_of(profile: Profile) -> Energy | None:
    if (joules := profile.event.get("joules")) is not None:
        return Energy(joules, "RAPL, for the processors and memory of its nodes")
    job = str(profile.summary.get("job_id"))
    # Slurm has the figure only once a job has ended, and a dashboard asks at every timers event.
    if not job.isdecimal() or profile.summary.get("status") == "running":
        return None
    words = ["sacct", "-nPX", "--duplicates", f"--jobs={job}", "--format=ConsumedEnergyRaw"]
    try:
        answer = call(words, patience=_PATIENCE_SECONDS)
    except WealdError:
        return None
    # A line for each turn of a requeued job. Slurm writes 2^64 - 2 where it has no figure.
    joules = sum(map(int, re.findall(r"^\d{1,18}$", answer, re.MULTILINE)))
    return Energy(joules, f"Slurm, for the whole of job {job}") if joules else None
