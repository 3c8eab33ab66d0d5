"""`weald run` and `weald resume`, and `weald job`, by which launchers run either."""

from pathlib import Path
from typing import Annotated

import typer

from weald.cli.options import (
    Account,
    Case,
    CpuFrequency,
    Folder,
    Image,
    NoImage,
    Overrides,
    Partition,
    PluginPaths,
    Slurm,
    Threads,
    Time,
    ranks_option,
)


def run(
    case: Case,
    ranks: Annotated[int | None, ranks_option("How many ranks share the mesh. Default: 1.")] = None,
    threads: Threads = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="The run folder. Default: a new one under runs/."
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="If DIR holds a run, go on with it unless it is done.")
    ] = False,
    overrides: Overrides = None,
    plugin_paths: PluginPaths = None,
    image: Image = None,
    no_image: NoImage = False,
    slurm: Slurm = None,
    time: Time = None,
    account: Account = None,
    partition: Partition = None,
    cpu_frequency: CpuFrequency = None,
) -> None:
    """Run a case.

    Ctrl-C stops the run after a checkpoint. A second Ctrl-C kills it.
    """
    from weald.dispatch import dispatch
    from weald.errors import WealdError
    from weald.folder.run_folder import RunFolder
    from weald.launchers import Job

    if resume and output is None:
        raise WealdError("--resume needs the folder to go on in. Name it by -o DIR.")
    job = Job(
        RunFolder(output) if output else RunFolder.new_for(case),
        case,
        ranks,
        overrides or (),
        plugin_paths or (),
        image,
        time=time,
        account=account,
        partition=partition,
        cpu_frequency=cpu_frequency,
        resume=resume,
        threads=threads,
        no_image=no_image,
    )
    raise typer.Exit(dispatch(job, bool(slurm)))


def resume(
    folder: Folder,
    ranks: Annotated[
        int | None, ranks_option("How many ranks share the mesh. Default: as before.")
    ] = None,
    threads: Threads = None,
    step: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Go on from this step's checkpoint, not the newest."),
    ] = None,
    overrides: Overrides = None,
    plugin_paths: PluginPaths = None,
    image: Image = None,
    no_image: NoImage = False,
    slurm: Slurm = None,
    time: Time = None,
    account: Account = None,
    partition: Partition = None,
    cpu_frequency: CpuFrequency = None,
) -> None:
    """Go on from a checkpoint, on any number of ranks.

    The ranks, the threads, the plugin folders, the image and Slurm's flags are those of the last
    launch, unless given anew.
    """
    from weald.dispatch import dispatch
    from weald.folder.run_folder import RunFolder
    from weald.launchers import Job

    job = Job(
        RunFolder(folder),
        None,
        ranks,
        overrides or (),
        plugin_paths or (),
        image,
        step=step,
        threads=threads,
        time=time,
        account=account,
        partition=partition,
        cpu_frequency=cpu_frequency,
        no_image=no_image,
    )
    raise typer.Exit(dispatch(job, slurm))


def job(folder: Folder, token: str) -> None:
    """Do what the folder's job.json says."""
    from weald.folder.run_folder import RunFolder
    from weald.worker import work

    raise typer.Exit(work(RunFolder(folder), token))
