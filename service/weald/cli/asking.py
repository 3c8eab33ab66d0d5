"""`weald check`, `weald plugins` and `weald schema`, which ask the engine and run nothing."""

from typing import Annotated

import typer

from weald.cli import completion
from weald.cli.options import AsJson, Case, Overrides, PluginPaths, ranks_option


def check(
    case: Case,
    ranks: Annotated[
        int | None,
        ranks_option(
            "Also check the limits on these ranks, and predict the time.",
        ),
    ] = None,
    as_json: AsJson = False,
    overrides: Overrides = None,
    plugin_paths: PluginPaths = None,
) -> None:
    """Validate a case without running it, and report its size."""
    from weald import engine

    arguments = ["check", engine.path_argument(case)]
    if ranks is not None:
        arguments += ["--ranks", str(ranks)]
    if as_json:
        arguments.append("--json")
    arguments += engine.override_arguments(overrides or [])
    arguments += engine.plugin_arguments(plugin_paths or [])
    if ranks is None or not case.is_file():  # A pipe can be read only once.
        raise typer.Exit(engine.relay(arguments))

    import json

    from weald.costs.forecast import forecast
    from weald.costs.sample import Sampler

    code, printed = engine.overhear(arguments if as_json else [*arguments, "--add-json"])
    if code:
        print(printed.decode(errors="replace"), end="")
        raise typer.Exit(code)
    words, _, last_line = printed.strip().rpartition(b"\n")
    if not as_json:
        print(words.decode(errors="replace"), flush=True)
    answer = json.loads(last_line)
    found = forecast(Sampler(case, overrides or [], plugin_paths or [], answer), ranks)
    print(json.dumps(found.added_to(answer)) if as_json else "\n".join(found.lines()))


def plugins(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="Show this plugin's options.", autocompletion=completion.plugins
        ),
    ] = None,
    as_json: AsJson = False,
    plugin_paths: PluginPaths = None,
) -> None:
    """List the plugins, or show the options of one."""
    import json

    from weald import engine
    from weald.errors import unknown_name

    found = json.loads(engine.ask(["plugins", *engine.plugin_arguments(plugin_paths or [])]))
    chosen = [plugin for plugin in found if name in (None, plugin["name"])]
    if name is not None and not chosen:
        raise unknown_name("plugin", name, (plugin["name"] for plugin in found))
    if as_json:
        print(json.dumps(chosen, indent=2))
        return

    from weald.display.plugins import show_list, show_options

    (show_list if name is None else show_options)(chosen)


def schema(plugin_paths: PluginPaths = None) -> None:
    """Print the JSON Schema of a case, for the plugins found."""
    from weald import engine

    raise typer.Exit(engine.relay(["schema", *engine.plugin_arguments(plugin_paths or [])]))
