"""`weald serve` and `weald submit`."""

from pathlib import Path
from typing import Annotated

import typer

from weald.cli import completion
from weald.cli.options import Case, Overrides, PluginPaths, Threads, ranks_option


def _option(flag: str, metavar: str, description: str, least: int | None = None) -> object:
    return typer.Option(flag, metavar=metavar, help=description, min=least)


def serve(
    host: Annotated[str, _option("--host", "HOST", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(
            "--port",
            metavar="PORT",
            min=0,
            max=65535,
            help="0 picks a free one. Default: 8642, or a free one if that is taken.",
        ),
    ] = None,
    data: Annotated[Path, _option("--data", "DIR", "The folder that holds the runs.")] = Path(
        "runs"
    ),
    prefix: Annotated[
        str,
        _option("--prefix", "PATH", "The path that a proxy passes on. May use {host} and {port}."),
    ] = "",
    cores: Annotated[
        int | None, _option("--cores", "N", "The cores for local jobs. Default: all usable.", 1)
    ] = None,
    image: Annotated[
        Path | None, _option("--image", "IMAGE", "Run submitted cases inside this image.")
    ] = None,
    max_body: Annotated[int, _option("--max-body", "MIB", "The largest request.", 1)] = 64,
    metrics_linger: Annotated[
        int, _option("--metrics-linger", "SECONDS", "How long an ended run keeps its metrics.", 0)
    ] = 600,
    plugin_paths: PluginPaths = None,
) -> None:
    """Serve the dashboard and the HTTP API over a folder of runs.

    The token is WEALD_TOKEN, or else one that is made once for the folder.
    """
    import os

    from weald.launch.cores import count_cores
    from weald.server.serve import serve
    from weald.server.settings import Settings

    settings = Settings(
        data=Path(os.path.realpath(data)),
        cores=cores or count_cores().usable,
        max_body_bytes=max_body << 20,
        metrics_linger_seconds=metrics_linger,
        plugin_paths=[path.absolute() for path in plugin_paths or []],
        image=image and image.absolute(),
    )
    serve(settings, host, port, prefix)


def submit(
    case: Case,
    url: Annotated[
        str | None,
        typer.Option(
            "--url",
            metavar="URL",
            envvar="WEALD_URL",
            help="The service, or the whole link that it printed. Default: the one serving runs/.",
        ),
    ] = None,
    ranks: Annotated[int, ranks_option("How many ranks share the mesh.")] = 1,
    threads: Threads = None,
    launcher: Annotated[
        str,
        typer.Option(metavar="NAME", help="local or slurm.", autocompletion=completion.launchers),
    ] = "local",
    name: Annotated[
        str | None, _option("--name", "NAME", "What to call the run. Default: as the case file.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Show the run to its end, and exit as it does.")
    ] = False,
    time: Annotated[str | None, _option("--time", "T", "Slurm's time limit.")] = None,
    account: Annotated[str | None, _option("--account", "A", "Slurm's account.")] = None,
    partition: Annotated[str | None, _option("--partition", "P", "Slurm's partition.")] = None,
    overrides: Overrides = None,
) -> None:
    """Send a case, with the files that it names, to a service.

    The token comes from the link, from WEALD_TOKEN, or from the service of runs/.
    """
    from weald.client.submit import submit

    launch = {
        "name": name or case.stem.encode(errors="replace").decode(),
        "ranks": ranks,
        "threads": threads,
        "launcher": launcher,
        "time": time,
        "account": account,
        "partition": partition,
    }
    raise typer.Exit(submit(case, url, launch, overrides or [], follow))
