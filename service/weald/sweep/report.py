"""What the terminal shows of a sweep: the main columns of its table."""

import json
from collections import Counter

from weald.display import console
from weald.display.table import show_table
from weald.display.wording import count, duration
from weald.engine import shell_argument
from weald.sweep.folder import SweepFolder
from weald.sweep.table import Row, update_table

_MOST_RESULTS = 4
_WIDEST_VALUE = 40


def show_sweep(sweep: SweepFolder, as_json: bool = False) -> list[Row]:
    """Brings the table up to date too. Returns its rows."""
    rows = update_table(sweep)
    if as_json:
        console.say(json.dumps({"runs": [row.cells() for row in rows]}, indent=2))
        return rows
    numbers = (key for row in rows for key, it in row.results.items() if not isinstance(it, list))
    results = list(dict.fromkeys(numbers))[:_MOST_RESULTS]
    heads = [*sweep.keys, "status", *results, "iterations", "wall time"]
    show_table(heads, [_cells(row, results) for row in rows])
    for row in rows:
        if row.status.status == "failed":
            cause = row.status.message.partition("\n")[0]
            console.say(f"{sweep.run_of(row.combination).path} failed: {cause}")
    tally = Counter(row.status.status for row in rows)
    states = ", ".join(f"{number:,} {status}" for status, number in tally.items())
    console.say(f"{count(len(rows), 'run')}: {states}. The whole table is {sweep.table}")
    if tally.keys() & {"pending", "stopped"} and not tally.keys() & {"running", "queued"}:
        console.say(sweep.advice)
    console.say(f"To compare the runs: weald serve --data {shell_argument(sweep.path)}")
    return rows


def _cells(row: Row, results: list[str]) -> list[str]:
    values = (
        it if len(it) <= _WIDEST_VALUE else f"{it[: _WIDEST_VALUE - 3]}..."
        for it in row.combination.values.values()
    )
    figures = (row.results.get(key) for key in results)
    iterations = [it or 0 for key, it in row.costs.items() if key.endswith(".iterations")]
    seconds = row.costs.get("seconds.total")
    return [
        *values,
        row.status.status,
        *(f"{it:.6g}" if isinstance(it, int | float) else "-" for it in figures),
        f"{sum(iterations):,}" if iterations else "-",
        duration(seconds) if seconds else "-",
    ]
