"""Turns the signals that the supervisor gets into requests."""

import contextlib
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType

# `timeout` and other wrappers deliver one interrupt twice: to the process and to its group.
_ECHO_SECONDS = 0.2


@dataclass
class Requests:
    """What the user or the scheduler has asked for so far."""

    stop: bool = False
    kill: bool = False
    kill_message: str = ""
    """Why, if it is not for a second Ctrl-C."""
    interrupted_at: float | None = None
    terminated: bool = False
    """SIGTERM: how a scheduler ends a job."""
    out_of_time: bool = False
    """SIGUSR1: how it warns of the time limit."""

    def note(self, number: int, _frame: FrameType | None) -> None:
        self.stop = True
        self.terminated |= number == signal.SIGTERM
        self.out_of_time |= number == signal.SIGUSR1
        if number != signal.SIGINT:
            return
        if self.interrupted_at is None:
            self.interrupted_at = time.monotonic()
        elif time.monotonic() - self.interrupted_at > _ECHO_SECONDS:
            self.kill = True


@contextlib.contextmanager
def catch_signals() -> Iterator[Requests]:
    """Within this block a signal only leaves a note, so it cannot interrupt a write."""
    requests = Requests()
    numbers = [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup the run goes on.
        numbers.append(signal.SIGHUP)
    previous = {number: signal.signal(number, requests.note) for number in numbers}
    try:
        yield requests
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
