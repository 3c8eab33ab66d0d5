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


def ranks_option(description: str) -> object:
    return typer.Option("--ranks", "-n", min=1, metavar="RANKS", help=description)
