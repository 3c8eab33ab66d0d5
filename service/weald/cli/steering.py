"""`weald status`, `weald stop` and `weald set`, which reach a run through its folder alone."""

from typing import Annotated

import typer

from weald.cli.options import AsJson, Folder

Wait = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for the run's answer.")
]


def status(folder: Folder, as_json: AsJson = False) -> None:
    """Say how a run is doing, or why it ended. For a sweep, show its table."""
    from weald import steering
    from weald.display.report import show_report
    from weald.sweep.folder import SweepFolder
    from weald.sweep.report import show_sweep

    if sweep := SweepFolder.load(folder):
        show_sweep(sweep, as_json)
    else:
        show_report(steering.find_run(folder), as_json)


def stop(folder: Folder, wait: Wait = 30) -> None:
    """Stop a run after a checkpoint, or cancel its job if that still waits. For a sweep, all."""
    from weald import steering
    from weald.sweep.folder import SweepFolder

    if sweep := SweepFolder.load(folder):
        steering.stop_sweep(sweep, wait)
    else:
        steering.stop(steering.find_run(folder), wait)


def set_keys(
    folder: Folder,
    overrides: Annotated[
        list[str],
        typer.Argument(metavar="KEY=VALUE...", help="As after --set, such as time.end=2."),
    ],
    wait: Wait = 30,
) -> None:
    """Change the outputs, the checkpoints or the end of a run as it goes.

    The keys are output, checkpoint and those below them, time.end, time.steps, time.steady and
    time.walltime.
    """
    from weald import steering

    steering.set_keys(steering.find_run(folder), overrides, wait)
