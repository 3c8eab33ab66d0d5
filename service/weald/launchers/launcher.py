"""What every launcher can do."""

from enum import Enum
from typing import Protocol

from weald.launch.mpi import Command
from weald.launchers.job import Job


class JobState(Enum):
    """Whether a job holds or awaits resources. How its run went is `status_of` its folder."""

    WAITING = "waiting"
    RUNNING = "running"
    ENDED = "ended"
    UNKNOWN = "unknown"  # The scheduler does not answer, or the job is on another host.


class Launcher(Protocol):
    """A handle is plain text: it may be stored, and used by another process later."""

    name: str

    def is_available(self) -> bool: ...

    def hand_over(self, job: Job, command: Command) -> str:
        """Has `command` run for `job`, and returns the handle at once. Only `start` calls this.

        Raises WealdError, in the scheduler's words if it refuses.
        """

    def state(self, handle: str) -> JobState:
        """Never raises, and is cheap enough to poll."""

    def foresee(self, handle: str) -> None:
        """Adds the job to the next question to the scheduler, so that one does for many."""

    def was_cancelled(self, handle: str) -> bool | None:
        """Of a job whose `state` was ENDED. None if the scheduler has forgotten it."""

    def cancel(self, handle: str) -> None:
        """Ends the job for good; `stop` is gentler to one that runs. An ended job is no error."""

    def withdraw(self, handle: str) -> None:
        """Cancels the job if it waits at this very moment, and leaves one that runs alone."""

    def requeue(self, handle: str) -> bool:
        """Called by a job that is out of time. Returns whether it will be started again."""
