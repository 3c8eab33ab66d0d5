"""Reads what Open MPI, srun and Hydra print when a process dies, a node is lost or a step fails."""

import re
import signal
from dataclasses import dataclass, field

SHELL_SIGNAL_BASE = 128

_OPEN_MPI_DEATH = re.compile(r"noticed that process rank (\d+) with PID \d+ on node")
_OPEN_MPI_SIGNAL = re.compile(r"\bsignal (\d+) \(")
_SRUN_DEATH = re.compile(r"^srun: error: \S+: tasks? ([\d,-]+): (.+?)(?: \(core dumped\))?$")
_SRUN_EXIT = re.compile(r"Exited with exit code (\d+)")
_SRUN_FALSE_START = re.compile(r"^srun: error: task \d+ launch failed")
_HYDRA_DEATH = re.compile(r"^=\s+(?:RANK \d+ )?PID (\d+) RUNNING AT (\S+)")
_HYDRA_SIGNAL = re.compile(r"^=\s+KILLED BY SIGNAL: (\d+)|EXIT STRING: .*\(signal (\d+)\)")
_LOST_NODE = re.compile(
    r"^srun: error: (?:Node failure on|Task launch for \S+ failed on node) ([\w.-]+)"
    r"|^\s+Remote daemon: \S+ on node ([\w.-]+)"
    r"|^\[mpiexec@\S+\] .*(?:unable to run \w+ on|connection to proxy \d+ at host) ([\w.-]+)"
)
_LOST_DAEMON = re.compile(
    r"^(?:ORTE|PRTE) has lost communication with a remote daemon"
    r"|^An? (?:ORTE|PRTE) daemon has unexpectedly failed"
    r"|^\[mpiexec@\S+\] control_cb .*assert \(!closed\) failed"
)
_SIGNALS_BY_NAME = {signal.strsignal(number): int(number) for number in signal.Signals} | {
    "Out Of Memory": int(signal.SIGKILL)
}


@dataclass
class Death:
    """Of the launcher's `processes`, or of `pid` on `host`."""

    processes: list[int] = field(default_factory=list)
    host: str = ""
    pid: int = 0
    signal: int | None = None
    is_first_cause: bool = False
    """Open MPI reports the one death that ended the job. The others also list those they killed."""


class LauncherWords:
    def __init__(self) -> None:
        self.deaths: list[Death] = []
        self.lost_nodes: set[str] = set()
        self.has_lost_daemon = False
        self.is_false_start = False
        """A node's daemon could not set the step up, so the engine was not at fault."""

    @property
    def tell_of_an_end(self) -> bool:
        return bool(self.deaths) or self.has_lost_daemon

    def read(self, line: str) -> None:
        if found := _OPEN_MPI_DEATH.search(line):
            self.deaths.append(Death([int(found[1])], is_first_cause=True))
        elif found := _SRUN_DEATH.match(line):
            self.deaths.append(Death(_numbers(found[1]), signal=_srun_signal(found[2])))
        elif found := _HYDRA_DEATH.match(line):
            self.deaths.append(Death(host=found[2], pid=int(found[1])))
        elif found := _LOST_NODE.match(line):
            self.lost_nodes.add(found[found.lastindex or 0])
            self.has_lost_daemon = True
        elif _LOST_DAEMON.match(line):
            self.has_lost_daemon = True
        elif _SRUN_FALSE_START.match(line):
            self.is_false_start = True
        # The signal may be on a later line than the process.
        if self.deaths and (death := self.deaths[-1]).signal is None:
            pattern = _OPEN_MPI_SIGNAL if death.is_first_cause else _HYDRA_SIGNAL
            if found := pattern.search(line):
                death.signal = int(found[found.lastindex or 0])


def _numbers(ranges: str) -> list[int]:
    """`0-2,5` is 0, 1, 2 and 5."""
    bounds = re.findall(r"(\d+)(?:-(\d+))?", ranges)
    return [number for low, high in bounds for number in range(int(low), int(high or low) + 1)]


def _srun_signal(fate: str) -> int | None:
    """A wrapper, such as a container's runtime, reports a signal as a shell does."""
    if found := _SRUN_EXIT.match(fate):
        number = int(found[1]) - SHELL_SIGNAL_BASE
        return number if 0 < number < signal.NSIG else None
    return _SIGNALS_BY_NAME.get(fate)
