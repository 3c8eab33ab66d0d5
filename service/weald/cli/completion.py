"""The words that a shell offers. Typer keeps those that begin with what has been typed."""

from collections.abc import Callable, Iterable

import typer

from weald.errors import WealdError

VARIABLE = "_WEALD_COMPLETE"
"""A shell's script sets this when it asks for words."""


def enable() -> None:
    """Has Typer learn the shells, without adding its own two options to the command."""
    typer.main.get_install_completion_arguments()


def shells() -> list[str]:
    return ["bash", "fish", "zsh"]


def examples() -> list[str]:
    from weald.installation import Installation
    from weald.scaffold import examples_of

    return _or_none(lambda: examples_of(Installation.current()))


def kinds() -> list[str]:
    from weald.installation import Installation
    from weald.scaffold import kinds_of

    return _or_none(lambda: kinds_of(Installation.current()))


def launchers() -> list[str]:
    """Those of any service, since it may be on another machine."""
    return ["local", "slurm"]


def plugins(context: typer.Context) -> list[str]:
    """Also those of a --plugin-path that stands earlier in the line."""
    import json
    from pathlib import Path

    from weald import engine

    folders = [Path(it).expanduser() for it in context.params.get("plugin_paths") or []]
    words = ["plugins", *engine.plugin_arguments(folders)]
    return _or_none(lambda: (it["name"] for it in json.loads(engine.overhear(words)[1])))


def _or_none(find: Callable[[], Iterable[str]]) -> list[str]:
    """A complaint would land in the middle of the line that is being typed."""
    try:
        return sorted(set(find()))
    except (OSError, ValueError, WealdError):
        return []
