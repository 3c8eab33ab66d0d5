"""How a job ended that gave no verdict, by the signs that it left."""

import signal
from collections.abc import Sequence
from dataclasses import replace

from weald.errors import Exit
from weald.supervisor.launcher_words import SHELL_SIGNAL_BASE, LauncherWords
from weald.verdict import DEFECT_SIGNALS, LAUNCH, LOST, Verdict, death_by_signal


def diagnose(
    status: int | None,
    started: bool,
    words: LauncherWords,
    last_lines: Sequence[str],
    is_loss_likely: bool,
) -> Verdict:
    """Judges by the launcher's exit status and its last words.

    `status` is None for a launcher that had to be ended.
    """
    text = "\n".join(line for line in last_lines if line.strip("- "))
    # mpirun reports a signal as a shell does, but uses the same numbers when it cannot launch.
    number = _fatal_signal(status, words, started or "signal" in text.lower())
    how = "" if status is None else f" with status {status}"
    if words.has_lost_daemon:
        nodes = ", ".join(sorted(words.lost_nodes)) or "a node"
        verdict = Verdict(Exit.SYSTEM, f"The launcher lost its connection to {nodes}.", LOST)
    elif number is not None:
        verdict = death_by_signal(number)
    elif is_loss_likely:
        verdict = Verdict(Exit.SYSTEM, "A process of the engine was lost.", LOST)
    elif started:
        message = (
            f"The engine exited{how} in the middle of the run. "
            "This is a defect in weald or in a plugin."
        )
        verdict = Verdict(Exit.DEFECT, message, "defect")
    else:
        message = f"The engine could not be started: its launch ended{how}."
        verdict = Verdict(Exit.SYSTEM, message, LAUNCH)
    if started or not text:
        return verdict
    # Without a run there is no log to point to.
    return replace(verdict, message=f"{verdict.message}\n{text}")


def _fatal_signal(status: int | None, words: LauncherWords, trust_status: bool) -> int | None:
    """A crash outranks the kills by which a launcher ends the other processes."""
    if words.deaths:
        crashes = (death.signal for death in words.deaths if death.signal in DEFECT_SIGNALS)
        return next(crashes, words.deaths[0].signal)
    if status is None:
        return None
    if status < 0:
        return -status
    number = status - SHELL_SIGNAL_BASE
    return number if trust_status and 0 < number < signal.NSIG else None
