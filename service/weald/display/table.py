"""Prints a table with a name and some figures in each row."""

from collections.abc import Sequence

from weald.display import console


def show_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    first, *widths = (max(map(len, column)) for column in zip(heads, *rows, strict=True))
    console.say("")
    for name, *cells in (heads, *rows):
        padded = (cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
        console.say("  ".join([name.ljust(first), *padded]))
    console.say("")
