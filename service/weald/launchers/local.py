"""Runs a job on this machine, at once, in a process that outlives its parent."""

import contextlib
import os
import signal
import socket
import subprocess
import threading
from pathlib import Path

from weald.launch.mpi import Command
from weald.launchers.job import Job
from weald.launchers.launcher import JobState

_START_TIME_FIELD = 19  # Of /proc/PID/stat, counted from the state.


class LocalLauncher:
    """A handle is PID:START:HOST. The start time tells a process from a later one of its number."""

    name = "local"

    def is_available(self) -> bool:
        return True

    def hand_over(self, job: Job, command: Command) -> str:
        with job.folder.job_output.open("ab") as output:
            process = subprocess.Popen(
                command.words,
                env=command.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        handle = f"{process.pid}:{_start_time(str(process.pid))}:{socket.gethostname()}"
        threading.Thread(target=process.wait, daemon=True).start()  # Leaves no zombie.
        return handle

    def state(self, handle: str) -> JobState:
        match handle.split(":", 2):
            case [pid, started, host] if host == socket.gethostname() and pid.isdecimal():
                return JobState.RUNNING if _start_time(pid) == started else JobState.ENDED
        return JobState.UNKNOWN

    def foresee(self, handle: str) -> None:
        """There is no scheduler to spare."""

    def was_cancelled(self, handle: str) -> bool:
        return False

    def cancel(self, handle: str) -> None:
        if self.state(handle) is JobState.RUNNING:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(handle.partition(":")[0]), signal.SIGTERM)

    def withdraw(self, handle: str) -> None:
        """A process never waits."""

    def requeue(self, handle: str) -> bool:
        return False


def _start_time(pid: str) -> str | None:
    """None for a process that has ended."""
    try:
        fields = Path("/proc", pid, "stat").read_bytes().rpartition(b") ")[2].split()
    except OSError:
        return None
    return None if fields[0] == b"Z" else fields[_START_TIME_FIELD].decode()
