"""A run folder, as NumPy arrays."""

import csv
from collections.abc import Iterable, Iterator
from math import isnan, nan
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weald.errors import WealdError, unknown_name
from weald.folder.documents import Document, parse_document
from weald.folder.events import BEGINNINGS
from weald.folder.run_folder import RunFolder
from weald.folder.stored_fields import sampled_times, stored_name, stored_steps
from weald.reading.fields import Fields

Table = dict[str, NDArray[Any]]
"""Columns of one length, by name."""

_UNDONE_BY_GOING_BACK = ("step", "adapt", "balance", "sample")


class Run:
    """Each call reads the folder as it is then, so it also follows a run that goes on."""

    def __init__(
        self, folder: str | PathLike[str], plugin_paths: Iterable[str | PathLike[str]] = ()
    ) -> None:
        self.path = Path(folder).absolute()
        self._folder = RunFolder(self.path)
        self._plugin_paths = list(plugin_paths)
        if not self._folder.holds_run():
            hint = " For one field file, use weald.open_fields." * self.path.is_file()
            raise WealdError(f"{folder} is no run folder: it has no summary.json.{hint}")

    def __repr__(self) -> str:
        return f"<Run {self.path}>"

    @property
    def summary(self) -> Document:
        return self._folder.read_summary()

    @property
    def series_names(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob("series/*.csv"))

    @property
    def field_steps(self) -> dict[str, list[int]]:
        """The steps that each `hdf5` output has stored."""
        return stored_steps(self.path)

    def series(self, name: str) -> Table:
        """The columns of `series/NAME.csv`: `step`, `time`, and the output's own."""
        if name not in self.series_names:
            raise unknown_name("series", name, self.series_names)
        path = self.path / "series" / f"{name}.csv"
        header, *lines = _whole_lines(path) or ["step,time"]
        keys = next(csv.reader([header]))
        try:
            rows = np.loadtxt(lines, delimiter=",", ndmin=2) if lines else np.empty((0, len(keys)))
            columns: Table = dict(zip(keys, rows.T.copy(), strict=True))
            return columns | {"step": columns["step"].astype(np.int64)}
        except (ValueError, KeyError) as error:
            raise WealdError(f"{path} is damaged: {error}") from None

    def events(self, kind: str | None = None) -> Table:
        """Those of one type, or all, with nested keys joined as in "solves.pressure.iterations".

        Steps that a resume or a recovery has undone are left out. Where an event lacks a key, a
        column of numbers has NaN, and any other has None.
        """
        standing: list[Document] = []
        for event in filter(None, map(parse_document, _whole_lines(self._folder.events))):
            if event.get("type") in BEGINNINGS:
                standing = [it for it in standing if not _is_undone(it, event)]
            if kind in (None, event.get("type")):
                standing.append(event)
        rows = [dict(_flattened(event)) for event in standing]
        keys = dict.fromkeys(key for row in rows for key in row)
        return {key: _column([row.get(key) for row in rows]) for key in keys}

    def fields(
        self, output: str | None = None, *, step: int | None = None, time: float | None = None
    ) -> Fields:
        """The file of this `step`, or that nearest to `time`, or else the newest.

        `output` may be left out if the run has only one of the type `hdf5`.
        """
        stored = self.field_steps
        if not stored:
            raise WealdError(f"{self.path} has no field files. They come from the output hdf5.")
        if output is None and len(stored) > 1:
            raise WealdError(f"Name one of the run's outputs: {', '.join(stored)}.")
        output = next(iter(stored)) if output is None else output
        if output not in stored:
            raise unknown_name("hdf5 output", output, stored)
        steps = stored[output]
        if step is not None and time is not None:
            raise WealdError("Give a step or a time, but not both.")
        if time is not None and isnan(time):
            raise WealdError("The time is not a number.")
        if time is not None:
            step = self._step_nearest(output, steps, time)
        if step is not None and step not in steps:
            nearest = min(steps, key=lambda it: abs(it - step))
            raise WealdError(f'"{output}" has no file of step {step}. The nearest is {nearest}.')
        return self._open(output, steps[-1] if step is None else step)

    def _open(self, output: str, step: int) -> Fields:
        return Fields(self.path / stored_name(output, step), self._plugin_paths)

    def _step_nearest(self, output: str, steps: list[int], time: float) -> int:
        times = sampled_times(self.path / "series" / f"{output}.csv")
        times |= {step: self._open(output, step).time for step in steps if step not in times}
        return min(steps, key=lambda step: abs(times[step] - time))


def _whole_lines(path: Path) -> list[str]:
    return path.read_text(errors="replace").split("\n")[:-1] if path.exists() else []


def _is_undone(event: Document, beginning: Document) -> bool:
    """At step 0 the run has started over."""
    step = beginning.get("step", 0)
    return event.get("type") in _UNDONE_BY_GOING_BACK and (event["step"] > step or step == 0)


def _flattened(tree: Document, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(values: list[object]) -> NDArray[Any]:
    if all(value is None or isinstance(value, int | float) for value in values):
        return np.array([nan if value is None else value for value in values])
    return np.fromiter(values, object, len(values))
