"""Starts a job through any launcher: claims its folder, hands it over, and records it."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from weald.errors import Exit, WealdError
from weald.installation import Installation
from weald.launch import plugin_path
from weald.launch.mpi import Command
from weald.launch.settings import LaunchSettings
from weald.launchers.job import Job
from weald.launchers.occupancy import occupy
from weald.launchers.record import JobRecord
from weald.launchers.registry import launcher_named


def start(launcher: str, job: Job) -> str:
    """Returns the handle at once. The folder is made if need be, and its stale requests go.

    The job waits for its record, so one whose submitter died never touches the run.
    Until the launcher has taken the job, the folder keeps the record of its last one.
    """
    job = _as_before(job.absolute())
    folder, token = job.folder, os.urandom(8).hex()
    words = [str(Installation.current().command), "job", str(folder.path), token]
    try:
        with occupy(job):
            was_cancelled = folder.cancelled.exists()  # A later `stop` is meant for this job.
            baseline = folder.read_summary().get("updated")
            with _removed_on_success(folder.job_output):
                handle = launcher_named(launcher).hand_over(job, Command(words, _environment()))
            if was_cancelled:
                folder.cancelled.unlink(missing_ok=True)
            JobRecord(launcher, handle, token, job, baseline).save()
    except OSError as error:
        raise WealdError(
            f"Cannot start a job in {folder.path}: {error.strerror}.", Exit.SYSTEM
        ) from error
    return handle


def _as_before(job: Job) -> Job:
    """With what it leaves out taken from the folder's last launch, for a scheduler to see."""
    last = LaunchSettings.load(job.folder) if job.case is None or job.resume else LaunchSettings()
    return replace(
        job,
        ranks=job.ranks or last.ranks,
        threads=job.threads or last.threads,
        time=job.time or last.time,
        account=job.account or last.account,
        partition=job.partition or last.partition,
        cpu_frequency=job.cpu_frequency or last.cpu_frequency,
    )


@contextlib.contextmanager
def _removed_on_success(path: Path) -> Iterator[None]:
    """The file is out of the way within the block, and back if that raises."""
    aside = path.with_name(f".{path.name}.earlier")
    with contextlib.suppress(FileNotFoundError):
        path.replace(aside)
    try:
        yield
    except BaseException:
        with contextlib.suppress(FileNotFoundError):
            aside.replace(path)
        raise
    aside.unlink(missing_ok=True)


def _environment() -> dict[str, str]:
    """This process's, for one with another working directory and without the service's token."""
    environment = {key: value for key, value in os.environ.items() if key != "WEALD_TOKEN"}
    if folders := plugin_path.folders_in(environment):
        environment[plugin_path.VARIABLE] = ":".join(map(os.path.abspath, folders))
    if profile := environment.get("WEALD_SITE"):
        environment["WEALD_SITE"] = os.path.abspath(profile)
    return environment
