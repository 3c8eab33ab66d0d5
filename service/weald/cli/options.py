"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Case = Annotated[
    Path, typer.Argument(metavar="CASE", help="The case, a YAML file.", readable=False)
]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The run folder.", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Replace a key of the case, as in time.end=2. VALUE is YAML; null deletes. "
        "May repeat.",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option(
        "--threads",
        "-t",
        min=1,
        max=1024,
        metavar="THREADS",
        help="The threads of each rank, which ADER-DG uses. Default: 1, or as before on a resume.",
    ),
]
PluginPaths = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin-path",
        metavar="DIR",
        help="Also look for plugins here, as in the folders of WEALD_PLUGIN_PATH. May repeat.",
    ),
]
Image = Annotated[
    Path | None,
    typer.Option(
        metavar="IMAGE",
        readable=False,
        help="Run the engine of a SIF file (Apptainer) or of an unpacked image (Charliecloud).",
    ),
]
NoImage = Annotated[
    bool, typer.Option("--no-image", help="Use neither the last launch's image nor the site's.")
]
Slurm = Annotated[
    bool | None,
    typer.Option(
        "--slurm/--no-slurm",
        show_default=False,
        help="Submit a batch job, which requeues itself until the run is done.",
    ),
]
Time = Annotated[
    str | None,
    typer.Option(
        metavar="T",
        help="The time limit of each turn of the job: 30min or 12h, or as for sbatch: "
        "30 (minutes), 2:00:00, 1-12.",
    ),
]
Account = Annotated[str | None, typer.Option(metavar="A", help="The Slurm account.")]
Partition = Annotated[str | None, typer.Option(metavar="P", help="The Slurm partition.")]
CpuFrequency = Annotated[
    str | None,
    typer.Option(
        metavar="F",
        help="The CPU frequency of a Slurm job, where the site allows it: such as 2.2GHz, or low.",
    ),
]


def ranks_option(description: str) -> object:
    return typer.Option("--ranks", "-n", min=1, metavar="RANKS", help=description)
