"""`weald sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from weald.cli.options import (
    Account,
    Case,
    CpuFrequency,
    Image,
    NoImage,
    Overrides,
    Partition,
    PluginPaths,
    Threads,
    Time,
    ranks_option,
)


def sweep(
    case: Case,
    variations: Annotated[
        list[str],
        typer.Option(
            "--vary",
            metavar="KEY=[A, B, ...]",
            help="A key as after --set, or ranks or threads, and a YAML list of its values. "
            "Quote it, as in 'degree=[2, 4, 6]'. May repeat.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="The sweep's folder. Default: a new one under runs/.",
        ),
    ] = None,
    ranks: Annotated[int | None, ranks_option("The ranks of each run. Default: 1.")] = None,
    threads: Threads = None,
    overrides: Overrides = None,
    plugin_paths: PluginPaths = None,
    image: Image = None,
    no_image: NoImage = False,
    slurm: Annotated[bool, typer.Option("--slurm", help="Submit each run as a batch job.")] = False,
    time: Time = None,
    account: Account = None,
    partition: Partition = None,
    cpu_frequency: CpuFrequency = None,
) -> None:
    """Run a case with every combination of some values, and tabulate the results.

    The table is DIR/sweep.csv. After a stop, the same command with -o DIR does what is left.
    """
    from weald.folder.run_folder import RunFolder
    from weald.launchers import Job
    from weald.sweep.launching import run_sweep

    job = Job(
        RunFolder(output) if output else RunFolder.new_for(Path(f"{case.stem}-sweep.yaml")),
        case,
        ranks,
        overrides or (),
        plugin_paths or (),
        image,
        threads=threads,
        no_image=no_image,
        time=time,
        account=account,
        partition=partition,
        cpu_frequency=cpu_frequency,
    )
    raise typer.Exit(run_sweep(job, case, variations, slurm))
