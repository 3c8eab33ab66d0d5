"""How a launch ended, and how the engine says so."""

import signal
from dataclasses import dataclass

from weald.errors import Exit
from weald.folder.documents import parse_document

LOST = "lost"
LAUNCH = "launch"
ORDERLY_CODES = {"completed": Exit.COMPLETED, "stopped": Exit.STOPPED}
"""The exit code of each status that is no failure."""

_MARKER = "weald-verdict "
_REASONS: dict[int, str] = {
    Exit.BAD_INPUT: "input",
    Exit.NUMERICS: "numerics",
    Exit.SYSTEM: "system",
}
_CODES = {reason: code for code, reason in _REASONS.items()} | {
    "diverged": Exit.NUMERICS,
    "defect": Exit.DEFECT,
}
DEFECT_SIGNALS = {
    signal.SIGABRT,
    signal.SIGBUS,
    signal.SIGFPE,
    signal.SIGILL,
    signal.SIGSEGV,
    signal.SIGSYS,
    signal.SIGTRAP,
}


@dataclass(frozen=True)
class Verdict:
    """The exit code of the command, the message for the user, and the reason for the summary."""

    code: int
    message: str = ""
    reason: str = ""
    is_alone: bool = False
    """Given by one rank, while the others may know nothing and wait for it."""

    @property
    def failed(self) -> bool:
        return self.code not in (Exit.COMPLETED, Exit.STOPPED)


KILLED = Verdict(Exit.KILLED, "The run was killed by a second Ctrl-C.", "killed")
TERMINATED = Verdict(
    Exit.SYSTEM,
    "The run was ended from outside before it could write a checkpoint, as when a job is "
    "cancelled, is preempted or reaches its time limit.",
    "killed",
)


def code_of(status: str, reason: str | None) -> int:
    """The exit code that goes with an ending, as a summary has it."""
    return ORDERLY_CODES.get(status, _CODES.get(reason or "", Exit.SYSTEM))


def parse_verdict(line: str) -> tuple[str, Verdict | None]:
    """Splits a line of output into ordinary text and the verdict after it, if there is one."""
    text, marker, rest = line.partition(_MARKER)
    document = parse_document(rest) if marker else None
    if document is None or not isinstance(code := document.get("exit"), int):
        return line, None
    reason = document.get("reason") or _REASONS.get(code, "defect")
    message = str(document.get("message", "")).rstrip()
    return text, Verdict(code, message, reason, bool(document.get("alone")))


def death_by_signal(number: int) -> Verdict:
    name = f"signal {number} ({signal.strsignal(number)})"
    if number in DEFECT_SIGNALS:
        message = f"The engine crashed with {name}. This is a defect in weald or in a plugin."
        return Verdict(Exit.DEFECT, message, "defect")
    message = f"A process of the engine was killed by {name}."
    if number == signal.SIGKILL:
        message += " The machine may have run out of memory."
    return Verdict(Exit.SYSTEM, message, LOST)
