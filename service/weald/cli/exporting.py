"""`weald export`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from weald.cli.options import PluginPaths
from weald.errors import WealdError


def export(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A file of the output hdf5.", readable=False)
    ],
    out: Annotated[
        Path,
        typer.Argument(metavar="OUT", help="A .vtu for ParaView, or a plain .h5.", readable=False),
    ],
    fields: Annotated[
        list[str] | None,
        typer.Option("--field", metavar="NAME", help="Only this field or component. May repeat."),
    ] = None,
    region: Annotated[
        str | None,
        typer.Option(
            metavar="X,Y,Z:X,Y,Z",
            help="Only the elements that reach into the box between these corners.",
        ),
    ] = None,
    preview: Annotated[
        bool,
        typer.Option("--preview", help="Only the coarse part of the code, if it has one."),
    ] = False,
    plugin_paths: PluginPaths = None,
) -> None:
    """Decode a stored field file."""
    from weald import engine
    from weald.reading.decoder import Decoder, field_arguments, region_arguments

    words = [engine.path_argument(out), *field_arguments(fields or [])]
    words += region_arguments(None if region is None else _corners_in(region))
    Decoder(file, plugin_paths or []).call("export", *words, preview=preview)


def _corners_in(text: str) -> list[list[float]]:
    try:
        corners = [[float(word) for word in corner.split(",")] for corner in text.split(":")]
    except ValueError:
        corners = []
    if len(corners) != 2 or any(math.isnan(number) for corner in corners for number in corner):
        raise WealdError(f'--region takes two corners, such as 0,0,0:1,2,1, but got "{text}".')
    return corners
