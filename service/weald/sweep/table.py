"""`sweep.csv`: a row for each run, made anew from the run folders whenever one has ended."""

import csv
import io
import json
from dataclasses import dataclass, field

from weald.display import console
from weald.errors import WealdError
from weald.folder.documents import Document, replace_text
from weald.folder.run_folder import RunFolder
from weald.launchers.status import Status, statuses_of
from weald.sweep.combinations import Combination
from weald.sweep.folder import SweepFolder

PENDING = Status("pending")
"""Of a combination that no launch has taken yet."""

_SIZES = ("ranks", "threads", "elements", "dofs", "steps")
_OF_A_SOLVE = ("count", "iterations", "peak_iterations", "seconds", "setup_seconds")


@dataclass(frozen=True)
class Row:
    combination: Combination
    status: Status
    results: Document = field(default_factory=dict)
    """Only a completed run has any, since those of another could pass for final."""
    costs: Document = field(default_factory=dict)

    def parts(self) -> list[Document]:
        """The cells by column, in groups that stay together whatever other rows have."""
        status, values = self.status, self.combination.values
        costs = {key: value for key, value in self.costs.items() if key not in values}
        results = {
            f"results.{key}" if key in values or key in costs else key: value
            for key, value in self.results.items()
        }
        notes = {"run": self.combination.name, "message": status.message.partition("\n")[0]}
        return [dict(values), {"status": status.status}, results, costs, notes]

    def cells(self) -> Document:
        return {key: value for part in self.parts() for key, value in part.items()}


def read_rows(sweep: SweepFolder) -> list[Row]:
    return [
        _row(combination, sweep.run_of(combination), status or PENDING)
        for combination, status in zip(sweep.combinations, statuses_of(sweep.runs), strict=True)
    ]


def update_table(sweep: SweepFolder) -> list[Row]:
    """Returns the rows. A table that cannot be written is a warning, since the runs have it all.

    Jobs on several nodes may end at once, where locks do not reach. So each looks again after it
    has written, and the last to write has seen every ending.
    """
    written = None
    while True:
        rows = read_rows(sweep)
        if (text := _as_csv(rows)) == written:
            return rows
        try:
            replace_text(sweep.table, written := text)
        except OSError as error:
            console.warn(f"Cannot write {sweep.table}: {error.strerror}.")
            return rows
        sweep = SweepFolder.load(sweep.path) or sweep


def update_table_around(run: RunFolder) -> None:
    """For whoever has launched or stopped a run, which may be one of a sweep."""
    try:
        if sweep := SweepFolder.around(run):
            update_table(sweep)
    except WealdError as error:
        console.warn(str(error))


def _row(combination: Combination, folder: RunFolder, status: Status) -> Row:
    if status.is_active:
        return Row(combination, Status(status.status))
    summary = folder.read_summary()
    costs = {key: summary.get(key) for key in _SIZES} | {"final_time": summary.get("time")}
    for name, solve in _maps_in(summary.get("solves")).items():
        costs |= {f"solves.{name}.{key}": solve.get(key) for key in _OF_A_SOLVE}
    costs |= _flat({"seconds": summary.get("seconds")})
    costs["peak_rss_bytes"] = summary.get("peak_rss_bytes")
    results = _flat(summary.get("results")) if status.status == "completed" else {}
    return Row(combination, status, results, costs)


def _maps_in(tree: object) -> dict[str, Document]:
    entries = tree.items() if isinstance(tree, dict) else ()
    return {name: value for name, value in entries if isinstance(value, dict)}


def _flat(tree: object) -> Document:
    """As NAME.KEY. A list of one, as from a single probe, gives way to its item."""
    return {
        f"{name}.{key}": value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, values in _maps_in(tree).items()
        for key, value in values.items()
    }


def _as_csv(rows: list[Row]) -> str:
    groups = zip(*(row.parts() for row in rows), strict=True)
    columns = dict.fromkeys(key for group in groups for part in group for key in part)
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        cells = row.cells().items()
        writer.writerow({key: json.dumps(it) if isinstance(it, list) else it for key, it in cells})
    return text.getvalue()
