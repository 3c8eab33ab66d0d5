"""Starts the programs that the checks try, none of which may hang the doctor."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from weald.errors import Exit, WealdError
from weald.folder.documents import Document
from weald.folder.run_folder import RunFolder
from weald.installation import Installation
from weald.launch import mpi

_MOST_LINES = 12
_MOST_ERROR = 1e-6
# The solution is a polynomial, which the ranks reach only if they share their nodes rightly.
# The default preconditioner would need optional libraries.
_POISSON = {
    "mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "level": 2},
    "physics": {
        "type": "poisson",
        "source": 2,
        "boundary": {"default": {"value": "x * (1 - x)"}},
        "solvers": {"u": {"tolerance": 1e-10, "preconditioner": "jacobi"}},
    },
    "output": [{"type": "error", "field": "u", "exact": "x * (1 - x)"}],
}


@dataclass(frozen=True)
class Probe:
    installation: Installation
    patience: float
    """The seconds that each program may take."""

    def call(self, *words: str | Path) -> str:
        """What the program prints. Raises its last words if it fails."""
        # A site's defaults are checked apart.
        environment = {**os.environ, "WEALD_SITE": os.devnull}
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            try:
                process = subprocess.Popen(
                    words, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
                )
            except OSError as error:
                message = f"{words[0]} cannot be started: {error.strerror}."
                raise WealdError(message, Exit.SYSTEM) from error
            try:
                code = process.wait(self.patience)
            except subprocess.TimeoutExpired:
                message = f"There was no answer within {self.patience:g} s (--wait allows more)."
                raise WealdError(message, Exit.SYSTEM) from None
            finally:
                _end(process)
            output.seek(0)
            printed = output.read().strip()
        if code != Exit.COMPLETED:
            ending = f"by signal {-code}" if code < 0 else f"with code {code}"
            last_words = "\n".join(printed.splitlines()[-_MOST_LINES:])
            raise WealdError(last_words or f"{words[0]} ended {ending}.", Exit.SYSTEM)
        return printed

    @contextlib.contextmanager
    def run(self, case: Document, flags: Sequence[str | Path] = ()) -> Iterator[RunFolder]:
        """A completed run of `case` on two ranks, started as a user's would be."""
        # Ranks on other nodes do not see this one's /tmp.
        is_spread = mpi.is_in_allocation(os.environ) or mpi.own_launcher(os.environ)
        place = os.getcwd() if is_spread and os.access(".", os.W_OK) else None
        with tempfile.TemporaryDirectory(prefix="weald-doctor-", dir=place) as scratch:
            path, folder = Path(scratch, "case.yaml"), Path(scratch, "run")
            path.write_text(json.dumps(case))
            self.call(self.installation.command, "run", path, "-n", "2", "-o", folder, *flags)
            yield RunFolder(folder)

    def solve(self, flags: Sequence[str | Path] = ()) -> Document:
        """The versions of an engine that has solved a problem rightly on two ranks."""
        with self.run(_POISSON, flags) as folder:
            summary = folder.read_summary()
        error = summary.get("results", {}).get("error", {}).get("max")
        if not (isinstance(error, int | float) and error < _MOST_ERROR):
            raise WealdError(f"Two ranks gave a wrong answer: its error is {error}.", Exit.SYSTEM)
        return dict(summary["versions"])


def _end(process: subprocess.Popen[bytes]) -> None:
    """A second interrupt has `weald` kill its ranks, and clear up after them."""
    for number, seconds in ((signal.SIGINT, 0.5), (signal.SIGINT, 10), (signal.SIGKILL, 10)):
        process.send_signal(number)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
