"""weald's command line and service, and the API that reads what a run has stored.

run = weald.open("runs/wing")
run.series("forces")["x"]
run.fields().sample("velocity", [[1.0, 0.5, 0.0]])
"""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # NumPy would slow the start of every command.
    from weald.reading.fields import Fields
    from weald.reading.run import Run

__version__ = "0.1.0"


def open(folder: str | PathLike[str], plugin_paths: Iterable[str | PathLike[str]] = ()) -> Run:
    """A run folder, finished or not. `plugin_paths` are for codecs of your own."""
    from weald.reading.run import Run

    return Run(folder, plugin_paths)


def open_fields(
    path: str | PathLike[str], plugin_paths: Iterable[str | PathLike[str]] = ()
) -> Fields:
    """One file of the output `hdf5`, wherever it lies."""
    from weald.reading.fields import Fields

    return Fields(path, plugin_paths)
