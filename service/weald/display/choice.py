"""Picks the progress that suits the output."""

from pathlib import Path

from weald.display import console
from weald.display.progress import Progress
from weald.display.progress_lines import ProgressLines


def choose_progress(folder: Path, ranks: int) -> Progress:
    if not console.is_interactive():
        return ProgressLines(folder, ranks)
    from weald.display.progress_bar import ProgressBar  # Rich is slow to import.

    return ProgressBar(folder, ranks)
