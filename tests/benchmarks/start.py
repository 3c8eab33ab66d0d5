"""Times what a user waits for before any run, and prints a table of targets.

usage: start.py WEALD

Exits with 1 if a target is missed.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from targets import CONFIGS, Row, print_table

ROUNDS = 7
CASES = ("cavity", "cylinder", "shock-tube", "taylor-green")

Command = Sequence[str | Path]


def timed(work: str, commands: Sequence[Command], rounds: int, at_most: float) -> Row:
    """The median time on the clock, beside the processor's."""
    walls, processors = [], []
    for _ in range(rounds):
        wall, processor = time.perf_counter(), processor_seconds()
        for command in commands:
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        walls.append(time.perf_counter() - wall)
        processors.append(processor_seconds() - processor)
    measured = f"{statistics.median(processors):.2f} s of a processor"
    return Row(work, measured, statistics.median(walls), "s", at_most=at_most)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def rows(weald: Path, scratch: Path) -> Iterator[Row]:
    yield timed("`weald --help`", [[weald, "--help"]], ROUNDS, 0.3)
    for name in CASES:
        check: Command = [weald, "check", CONFIGS / f"{name}.yaml"]
        yield timed(f"`weald check {name}.yaml`", [check], ROUNDS, 1)
    for kind in sorted(it.name for it in (CONFIGS.parent / "templates").iterdir() if it.is_dir()):
        source, build = scratch / kind, scratch / kind / "build"
        subprocess.check_output([weald, "new", "plugin", kind, "mine", source])
        steps: list[Command] = [["cmake", "-S", source, "-B", build], ["cmake", "--build", build]]
        yield timed(f"a new {kind} plugin: configure and build", steps, 1, 15)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(print_table(rows(Path(sys.argv[1]).resolve(), Path(folder))))
