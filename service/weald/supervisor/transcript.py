"""Keeps what the launcher and the ranks print."""

from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from weald.folder.documents import Document, parse_document
from weald.supervisor.launcher_words import LauncherWords
from weald.verdict import Verdict, parse_verdict

_NOTICE_MARKER = "weald-notice "
_LAST_LINES = 30


class Transcript:
    """Collects output for the log, and picks out what is meant for the supervisor."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.stores: set[str] = set()
        """The node-local folders of all jobs so far."""
        self._unwritten: list[str] = []
        self._warn = warn
        self._warned = False
        self.begin_job()

    def begin_job(self) -> None:
        self.verdict: Verdict | None = None
        """The job's first."""
        self.words = LauncherWords()
        self.last_lines: deque[str] = deque(maxlen=_LAST_LINES)
        self._messages: set[str] = set()
        self._is_evidence = True

    def close_evidence(self) -> None:
        """Later lines are still logged, but no longer say why the job ended."""
        self._is_evidence = False

    def add(self, lines: Iterable[str]) -> list[Document]:
        """Returns the notices among `lines`."""
        notices = []
        for line in lines:
            text, verdict = parse_verdict(line)
            text, notice = _parse_notice(text)
            if text or not line:
                self._unwritten.append(text)
                self.last_lines.append(text)
            if verdict is not None:
                self.note(verdict.message)
            if notice is not None and isinstance(store := notice.get("store"), str):
                self.stores.add(store)
            if notice is not None and isinstance(warning := notice.get("warning"), str):
                self._warn(warning)
            if self._is_evidence:
                self.verdict = self.verdict or verdict
                self.words.read(text)
                notices += [notice] if notice else []
        return notices

    def note(self, message: str) -> None:
        """The log gets each distinct message of a job once."""
        if message and message not in self._messages:
            self._messages.add(message)
            self._unwritten.append(message)

    def write_to(self, log: Path) -> None:
        """Appends what has gathered. A log that cannot be written does not end the run."""
        if not self._unwritten:
            return
        lines, self._unwritten = self._unwritten, []
        try:
            with log.open("a", encoding="utf-8", errors="replace") as file:
                file.writelines(f"{line}\n" for line in lines)
        except OSError as error:
            if not self._warned:
                self._warn(f"Cannot write {log}: {error.strerror}.")
            self._warned = True


def _parse_notice(line: str) -> tuple[str, Document | None]:
    text, marker, rest = line.partition(_NOTICE_MARKER)
    notice = parse_document(rest) if marker else None
    return (line, None) if notice is None else (text, notice)
