"""`weald tune`."""

from pathlib import Path
from typing import Annotated

import typer

from weald.cli.options import Case, Overrides, PluginPaths, ranks_option


def tune(
    case: Case,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="BEST.yaml", help="Write the case again, with the winners."
        ),
    ] = None,
    ranks: Annotated[int | None, ranks_option("The ranks of each trial. Default: 1.")] = None,
    steps: Annotated[int, typer.Option(min=1, metavar="N", help="The steps of each trial.")] = 10,
    solves: Annotated[
        list[str] | None,
        typer.Option(
            "--solve", metavar="NAME", help="Tune only this solve, such as pressure. May repeat."
        ),
    ] = None,
    trials: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The trials' folder. Default: a new one under runs/."),
    ] = None,
    overrides: Overrides = None,
    plugin_paths: PluginPaths = None,
) -> None:
    """Time the solvers on a few steps of a case, and name the fastest.

    Tune on the ranks and the machine that the run will have, while they are idle.
    """
    from weald.folder.run_folder import RunFolder
    from weald.launchers import Job
    from weald.supervisor.signals import catch_signals
    from weald.tuning.tuner import Tuner, expect_sound

    folder = RunFolder(trials) if trials else RunFolder.new_for(Path(f"{case.stem}-tune.yaml"))
    expect_sound(case, output, folder.path)
    job = Job(folder, case, ranks, overrides or (), plugin_paths or ())
    with catch_signals() as requests:
        tuner = Tuner(job, case, steps, requests)
        tuner.tune(solves or ())
        if output is not None:
            tuner.write(output)
