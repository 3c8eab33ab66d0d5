"""`weald doctor` and `weald completion`."""

from pathlib import Path
from typing import Annotated

import typer

from weald.cli import completion as shells
from weald.cli.options import AsJson, PluginPaths
from weald.errors import Exit, unknown_name


def doctor(
    image: Annotated[
        Path | None,
        typer.Option(
            "--image",
            metavar="IMAGE",
            readable=False,
            help="Also run two ranks in this image. Default: the site profile's.",
        ),
    ] = None,
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long each check may take.")
    ] = 120,
    as_json: AsJson = False,
    plugin_paths: PluginPaths = None,
) -> None:
    """Check the installation, and say what to fix.

    It loads every plugin and solves a small problem on two ranks. The exit code is 4 if a check
    fails. A note is of something optional, and is no failure.
    """
    import json
    from dataclasses import asdict

    from weald.display import console
    from weald.display.wording import count
    from weald.doctor.examination import examine
    from weald.doctor.probe import Probe
    from weald.installation import Installation

    findings = []
    for finding in examine(Probe(Installation.current(), wait), plugin_paths or [], image):
        findings.append(finding)
        if not as_json:
            console.say(str(finding))
    failures = sum(finding.status == "fail" for finding in findings)
    if as_json:
        console.say(json.dumps([asdict(finding) for finding in findings], indent=2))
    else:
        console.say(f"\n{count(failures, 'check')} failed." if failures else "\nweald is ready.")
    raise typer.Exit(Exit.SYSTEM if failures else Exit.COMPLETED)


def completion(
    context: typer.Context,
    shell: Annotated[
        str,
        typer.Argument(metavar="SHELL", help="bash, zsh or fish.", autocompletion=shells.shells),
    ],
) -> None:
    """Print the script by which a shell completes weald's words."""
    from typer.completion import shell_complete

    if shell not in shells.shells():
        raise unknown_name("completion for the shell", shell, shells.shells())
    shells.enable()
    root = context.find_root().command
    raise typer.Exit(shell_complete(root, {}, "weald", shells.VARIABLE, f"source_{shell}"))
