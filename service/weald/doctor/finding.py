"""What a check has found, and how that is shown."""

import textwrap
from dataclasses import dataclass
from typing import Literal

_MARGIN = " " * 23
_WIDTH = 100


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Literal["ok", "note", "fail"]
    """A note is of something optional. Only a failure changes the exit code."""
    message: str
    remedy: str = ""

    def __str__(self) -> str:
        head = f"{self.status.replace('fail', 'FAIL'):<6}{self.subject}"
        lines = [
            part
            for line in f"{self.message}\n{self.remedy}".splitlines()
            for part in textwrap.wrap(
                line, _WIDTH - len(_MARGIN), break_long_words=False, break_on_hyphens=False
            )
        ]
        return head.ljust(len(_MARGIN)) + f"\n{_MARGIN}".join(lines)
