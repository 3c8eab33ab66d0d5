"""`weald new case` and `weald new plugin`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from weald.cli import completion

app = typer.Typer(help="Start a case or a plugin from a working example.", no_args_is_help=True)


@app.command()
def case(
    example: Annotated[
        str,
        typer.Argument(
            metavar="EXAMPLE",
            help="The example. An unknown name lists them all.",
            autocompletion=completion.examples,
        ),
    ],
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="The copy. Default: EXAMPLE.yaml.")
    ] = None,
) -> None:
    """Copy an example case."""
    from weald.installation import Installation
    from weald.scaffold import new_case

    copy = new_case(Installation.current(), example, file)
    print(f"Wrote {copy}. To run it:\n  weald run {shlex.quote(str(copy))}")


@app.command()
def plugin(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="Such as solver. An unknown kind lists them all.",
            autocompletion=completion.kinds,
        ),
    ],
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="What cases will call it, such as block-jacobi.")
    ],
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="Where to write it. Default: NAME.")
    ] = None,
) -> None:
    """Write a small working plugin, with its CMakeLists.txt and a case that uses it."""
    from weald.installation import Installation
    from weald.scaffold import new_plugin

    folder = folder or Path(name)
    files = new_plugin(Installation.current(), kind, name, folder)
    source, build, example = (
        shlex.quote(str(path)) for path in (folder, folder / "build", folder / "case.yaml")
    )
    print(f"Wrote {', '.join(file.name for file in files)} in {folder}. To build and run it:")
    print(f"  cmake -S {source} -B {build} && cmake --build {build}")
    print(f"  weald run {example} --plugin-path {build}")
    print(f"  weald test-plugin {name} --plugin-path {build}")
