"""Calls Slurm's commands, with arguments and never through a shell."""

import subprocess
from collections.abc import Mapping, Sequence

from weald.errors import Exit, WealdError

_PATIENCE_SECONDS = 120.0


def call(
    words: Sequence[str],
    environment: Mapping[str, str] | None = None,
    patience: float = _PATIENCE_SECONDS,
) -> str:
    """What the command prints. Raises WealdError with its own words if it fails."""
    try:
        done = subprocess.run(
            words,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=patience,
            check=False,
        )
    except OSError as error:
        message = f"Cannot start {words[0]}: {error.strerror}. Is this a Slurm cluster?"
        raise WealdError(message, Exit.SYSTEM) from error
    except subprocess.TimeoutExpired as error:
        raise WealdError(f"{words[0]} gave no answer in {patience:g} s.", Exit.SYSTEM) from error
    except ValueError as error:
        raise WealdError(f"{words[0]} cannot take these arguments: {error}.") from error
    if done.returncode != 0:
        message = done.stderr.strip() or f"{words[0]} exited with status {done.returncode}."
        raise WealdError(message, Exit.SYSTEM)
    return done.stdout
