"""Gathers the commands, and turns errors into a message and an exit code."""

import io
import os
import sys
from typing import Annotated

import typer

from weald import __version__
from weald.cli import (
    asking,
    exporting,
    new,
    reporting,
    running,
    serving,
    steering,
    sweeping,
    testing,
    tuning,
)
from weald.cli.completion import VARIABLE, enable
from weald.cli.setting_up import completion, doctor
from weald.cli.usage import complete_help
from weald.display import console
from weald.errors import Exit, WealdError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Plain help needs no Rich, whose import would double the start-up.
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (running.run, running.resume, steering.status, steering.stop):
    app.command()(command)
app.command("set")(steering.set_keys)
app.command(hidden=True)(running.job)
for question in (asking.check, asking.plugins, asking.schema):
    app.command()(question)
app.command()(tuning.tune)
app.command()(sweeping.sweep)
app.command()(exporting.export)
app.command()(reporting.report)
app.command()(serving.serve)
app.command()(serving.submit)
app.add_typer(new.app, name="new")
app.command("test-plugin")(testing.conform)
app.command()(doctor)
app.command()(completion)
complete_help(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"weald {__version__}")
        raise typer.Exit


@app.callback()
def _common_options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """An adaptive simulation engine in which every method is a plugin.

    `weald COMMAND --help` describes each command. The exit code is 0 for success, 1 for a defect,
    2 for bad input, 3 if the numerics fail, 4 if the system does, and 75 for a run that stopped
    early after a checkpoint.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path need not be valid text.
    if VARIABLE in os.environ:
        enable()
    try:
        app(prog_name="weald")
    except WealdError as error:
        console.complain(str(error))
        sys.exit(error.code)
    except OSError as error:
        console.complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(Exit.SYSTEM)
