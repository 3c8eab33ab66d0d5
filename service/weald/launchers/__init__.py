"""Starts runs that outlive whoever started them: on this machine, or through a scheduler."""

from weald.launchers.job import Job
from weald.launchers.launcher import JobState, Launcher
from weald.launchers.record import JobRecord
from weald.launchers.registry import available_launchers, launcher_named, stop
from weald.launchers.site import SiteProfile
from weald.launchers.submission import start

__all__ = [
    "Job",
    "JobRecord",
    "JobState",
    "Launcher",
    "SiteProfile",
    "available_launchers",
    "launcher_named",
    "start",
    "stop",
]
