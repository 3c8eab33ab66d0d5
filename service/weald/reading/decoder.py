"""Calls `weald-fields`, which reads field files with the engine's own codecs."""

import math
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from weald import engine
from weald.errors import Exit, WealdError
from weald.installation import Installation

Region = Sequence[Sequence[float]]
"""Two opposite corners of a box."""


@dataclass(frozen=True)
class Decoder:
    file: Path
    plugin_paths: Sequence[Path] = ()
    patience: float | None = None

    def call(self, command: str, *words: str, preview: bool = False, given: bytes = b"") -> bytes:
        """What it prints. Raises its objections."""
        line = [str(Installation.current().decoder), command, engine.path_argument(self.file)]
        line += [*words, *engine.plugin_arguments(self.plugin_paths), *["--preview"] * preview]
        done = subprocess.run(
            line, input=given, capture_output=True, timeout=self.patience, check=False
        )
        if done.returncode == Exit.COMPLETED:
            return done.stdout
        if done.returncode < 0:
            message = f"Signal {-done.returncode} ended the reading of {self.file}."
            raise WealdError(message, Exit.SYSTEM)
        raise WealdError(done.stderr.decode(errors="replace").strip(), done.returncode)


def field_arguments(names: Iterable[str]) -> list[str]:
    if not all(names := list(names)):
        raise WealdError("The name of a field cannot be empty.")
    return [f"--field={name}" for name in names]


def vector_arguments(option: str, vector: Iterable[float]) -> list[str]:
    return [f"--{option}={float(number)!r}" for number in vector]


def region_arguments(region: Region | None) -> list[str]:
    if region is None:
        return []
    try:
        is_sound = len(region) == 2 and all(
            it and not any(map(math.isnan, it)) for it in map(list, region)
        )
    except TypeError:
        is_sound = False
    if not is_sound:
        raise WealdError("A region is two corners, such as [[0, 0, 0], [1, 2, 1]].")
    return vector_arguments("low", region[0]) + vector_arguments("high", region[1])
