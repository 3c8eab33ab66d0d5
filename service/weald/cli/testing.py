"""`weald test-plugin`."""

from pathlib import Path
from typing import Annotated

import typer

from weald.cli import completion
from weald.cli.options import Overrides, PluginPaths
from weald.errors import Exit


def conform(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The plugin.", autocompletion=completion.plugins)
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="Its kind, if plugins of several have that name.",
            autocompletion=completion.kinds,
        ),
    ] = None,
    case: Annotated[
        Path | None,
        typer.Option(
            "--case",
            metavar="CASE",
            help="A small case that uses it. Default: the case.yaml in or above its folder.",
        ),
    ] = None,
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long each run may take.")
    ] = 120,
    overrides: Overrides = None,
    plugin_paths: PluginPaths = None,
) -> None:
    """Run the conformance suite of a plugin's kind.

    It runs the plugin on one rank and on several, with empty ranks, through adaptation, a restart
    and the loss of a rank, and compares the results. The exit code is 1 if a check fails, and the
    runs are then kept.
    """
    import os
    import shutil
    import tempfile

    from weald.conformance.subject import find_plugin, prepare
    from weald.conformance.suite import Suite
    from weald.conformance.trials import Trials
    from weald.display import console
    from weald.display.wording import count
    from weald.doctor.probe import Probe
    from weald.installation import Installation

    folders = plugin_paths or []
    plugin = find_plugin(name, kind, folders)
    # Ranks on other nodes do not see this one's /tmp.
    place = "." if os.access(".", os.W_OK) else None
    scratch = Path(tempfile.mkdtemp(prefix=f"weald-test-{name}-", dir=place))
    failures = 0
    try:
        subject = prepare(plugin, case, overrides or [], folders, scratch)
        origin = f"as {subject.origin} has it" if subject.origin else "with its defaults"
        console.say(f"Testing the {subject.kind} {name}, {origin}.\n")
        trials = Trials(subject, Probe(Installation.current(), wait), folders, scratch)
        for finding in Suite(trials).findings():
            failures += finding.status == "fail"
            console.say(str(finding))
    finally:
        if not failures:
            shutil.rmtree(scratch, ignore_errors=True)
    if failures:
        console.say(f"\n{count(failures, 'check')} failed. The runs are in {scratch}.")
        raise typer.Exit(Exit.DEFECT)
    console.say(f"\n{name} conforms.")
