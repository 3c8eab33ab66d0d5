"""What messages cost: measured between two ranks of this machine, and assumed beyond it."""

import os
import subprocess
from dataclasses import dataclass

from weald import engine
from weald.folder.documents import parse_document
from weald.installation import Installation
from weald.launch import mpi
from weald.launch.cores import count_cores

_PATIENCE_SECONDS = 20.0


@dataclass(frozen=True)
class Network:
    """As one rank sees it while all are sending."""

    latency: float
    gap: float
    """Between the messages of one exchange."""
    bandwidth: float
    is_measured: bool = False


BETWEEN_NODES = Network(latency=2e-6, gap=0.3e-6, bandwidth=1.5e9)


def measure_network() -> Network | None:
    """None if the probe gives no answer."""
    installation = Installation.current()
    words = [str(installation.engine), "network"]
    command = mpi.parallel(words, 2, installation.mpiexec, count_cores(), os.environ)
    try:
        done = subprocess.run(
            command.words,
            env=command.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    match parse_document(engine.last_line(done.stdout)):
        case {"latency": float(latency), "gap": float(gap), "bandwidth": float(bandwidth)}:
            return Network(latency, gap, bandwidth, is_measured=True)
    return None
