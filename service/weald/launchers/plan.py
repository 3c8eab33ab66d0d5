"""Works out what a job asks of the engine, given what its folder holds by now."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from weald import engine
from weald.folder.run_folder import RunFolder
from weald.launch.layout import Layout
from weald.launch.settings import LaunchSettings
from weald.launchers.job import Job
from weald.launchers.site import SiteProfile

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Plan:
    folder: RunFolder
    settings: LaunchSettings
    case: Path | None
    """None to go on from a checkpoint."""
    overrides: Sequence[str]
    step: int | None = None
    starts_over: bool = False
    """Whether the folder holds an attempt that left nothing to go on from."""
    is_finished: bool = False

    def layout(self) -> Layout:
        return engine.layout_of(self.case or self.folder.case, self.overrides, self.settings)

    def arguments(self) -> list[str]:
        folder = engine.path_argument(self.folder.path)
        if self.case is not None:
            words = ["run", engine.path_argument(self.case), "--output", folder]
        else:
            words = ["resume", folder, *([] if self.step is None else ["--step", str(self.step)])]
        if self.settings.threads > 1:
            words += ["--threads", str(self.settings.threads)]
        return words + engine.case_arguments(self.overrides, self.settings)


def plan_for(job: Job, warn: Warn) -> Plan:
    """Reads the folder, and changes nothing."""
    folder = job.folder
    goes_on = job.case is None or (job.resume and folder.holds_run())
    last = LaunchSettings.load(folder) if goes_on else LaunchSettings()
    site_image = None if goes_on or job.no_image or job.image else SiteProfile.load().image
    settings = replace(
        last,
        ranks=job.ranks or last.ranks,
        threads=job.threads or last.threads,
        plugin_paths=job.plugin_paths or list(_still_there(last.plugin_paths, warn)),
        image=None if job.no_image else job.image or last.image or site_image,
        confined=job.confined or last.confined,
        time=job.time or last.time,
        account=job.account or last.account,
        partition=job.partition or last.partition,
        cpu_frequency=job.cpu_frequency or last.cpu_frequency,
    )
    if job.case is None:
        return Plan(folder, settings, None, job.overrides, job.step)

    is_completed = goes_on and folder.read_summary().get("status") == "completed"
    digest = case_digest(job.case)
    if not goes_on or not (is_completed or folder.was_checkpointed()):
        settings = replace(settings, overrides=job.overrides, case_digest=digest)
        return Plan(folder, settings, job.case, job.overrides, starts_over=goes_on)

    if digest and last.case_digest not in (None, digest) and digest != case_digest(folder.case):
        warn(
            f"{job.case} is not the case that this run began with. The run goes on with "
            f"{folder.case}; change its keys by --set."
        )
    news = [] if list(job.overrides) == list(last.overrides) else job.overrides
    settings = replace(settings, overrides=news or last.overrides)
    return Plan(folder, settings, None, news, is_finished=is_completed and not news)


def _still_there(folders: Sequence[Path], warn: Warn) -> Iterator[Path]:
    for path in folders:
        if os.path.isdir(path):
            yield path
        else:
            warn(f"The plugin folder {path} is gone. Name its new place by --plugin-path.")


def case_digest(case: Path) -> str | None:
    """None for a pipe, which can be read only once, and for what the engine will refuse."""
    try:
        if not case.is_file():
            return None
        with case.open("rb") as file:
            return hashlib.sha256(file.read(1 << 24)).hexdigest()
    except OSError:
        return None
