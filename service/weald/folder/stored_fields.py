"""Finds the files of a run's `hdf5` outputs."""

import csv
import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

_NAME = re.compile(r"([^.].*)-(\d{10,18})\.h5")


def stored_steps(folder: Path) -> dict[str, list[int]]:
    """Of each output that has any, in order."""
    steps = defaultdict(list)
    with suppress(OSError):
        for name in os.listdir(folder / "fields"):
            if match := _NAME.fullmatch(name):
                steps[match[1]].append(int(match[2]))
    return {name: sorted(steps[name]) for name in sorted(steps)}


def stored_name(output: str, step: int) -> str:
    """Within the run folder."""
    return f"fields/{output}-{step:010}.h5"


def sampled_times(series: Path) -> dict[int, float]:
    """By step, from an output's series. That is far quicker than opening each of its files."""
    times = {}
    with suppress(OSError, csv.Error), series.open(newline="", errors="replace") as file:
        for row in csv.reader(file):
            with suppress(ValueError, IndexError):
                times[int(row[0])] = float(row[1])
    return times
