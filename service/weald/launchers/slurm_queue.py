"""Asks Slurm how jobs are doing."""

import math
import threading
import time
from collections.abc import Collection

from weald.errors import WealdError
from weald.launch.slurm_client import call
from weald.launchers.launcher import JobState

_PATIENCE_SECONDS = 15.0
_FRESH_SECONDS = 5.0
_ENDED = {
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL"),
    *("OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"),
}
_WAITING = {
    *("CONFIGURING", "PENDING", "REQUEUED", "REQUEUE_FED", "REQUEUE_HOLD", "RESV_DEL_HOLD"),
    "SPECIAL_EXIT",
}


def ask_states(handles: Collection[str]) -> dict[str, str]:
    """Slurm's word for the state of each job ID:NAME that it still remembers."""
    numbers = ",".join(handle.partition(":")[0] for handle in handles)
    words = ["squeue", "--noheader", "--states=all", f"--jobs={numbers}", "--format=%i:%j %T"]
    try:
        lines = call(words, patience=_PATIENCE_SECONDS).splitlines()
    except WealdError as error:
        if "Invalid job id" in str(error):
            return {}
        raise
    return {handle: state for handle, _, state in (line.rpartition(" ") for line in lines)}


class Queue:
    """The states of jobs, at the cost of one squeue every few seconds however many they are."""

    def __init__(self) -> None:
        self._states: dict[str, JobState] = {}
        self._words: dict[str, str] = {}
        self._asked_at = -math.inf
        self._lock = threading.Lock()

    def state(self, handle: str) -> JobState:
        with self._lock:
            known = self._states.get(handle)
            is_stale = time.monotonic() - self._asked_at > _FRESH_SECONDS
            if known is None or (known is not JobState.ENDED and is_stale):
                self._states[handle] = JobState.UNKNOWN
                self._refresh()
            return self._states[handle]

    def foresee(self, handle: str) -> None:
        with self._lock:
            if handle not in self._states:
                self._states[handle] = JobState.UNKNOWN
                self.expire()

    def last_word(self, handle: str) -> str | None:
        """Slurm's own word when `state` last asked, or None if it had forgotten the job."""
        return self._words.get(handle)

    def expire(self) -> None:
        """Makes the next question go to Slurm."""
        self._asked_at = -math.inf

    def _refresh(self) -> None:
        handles = [handle for handle, state in self._states.items() if state is not JobState.ENDED]
        try:
            words = ask_states(handles)
            self._words |= words
            self._states |= {handle: state_for(words.get(handle)) for handle in handles}
        except WealdError:
            self._states |= dict.fromkeys(handles, JobState.UNKNOWN)
        self._asked_at = time.monotonic()


def state_for(word: str | None) -> JobState:
    if word is None or word in _ENDED:
        return JobState.ENDED
    return JobState.WAITING if word in _WAITING else JobState.RUNNING
