"""The plugin to test, and the case to test it in."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weald import engine
from weald.conformance.hosts import PORTABLE_KINDS, choices_in, flow_with
from weald.errors import WealdError, unknown_name
from weald.folder.documents import Document
from weald.launch import plugin_path
from weald.launch.settings import LaunchSettings


@dataclass(frozen=True)
class Subject:
    plugin: Document
    """As `weald plugins --json` lists it."""
    choice: Document
    """Its type and options."""
    case: Path
    overrides: Sequence[str]
    expanded: Document
    origin: Path | None
    """The user's case, if there is one."""

    @property
    def kind(self) -> str:
        return str(self.plugin["kind"])

    @property
    def name(self) -> str:
        return str(self.plugin["name"])

    @property
    def is_steady(self) -> bool:
        return "time" not in self.expanded


def find_plugin(name: str, kind: str | None, folders: Sequence[Path]) -> Document:
    listed = json.loads(engine.ask(["plugins", *engine.plugin_arguments(folders)]))
    named: list[Document] = [plugin for plugin in listed if plugin["name"] == name]
    if not named:
        error = unknown_name("plugin", name, (plugin["name"] for plugin in listed))
        raise WealdError(f"{error}\nFor one of your own, give its build folder by --plugin-path.")
    kinds = [plugin["kind"] for plugin in named]
    if kind in kinds or (kind is None and len(kinds) == 1):
        return named[kinds.index(kind or kinds[0])]
    raise WealdError(f'Give --kind {" or ".join(kinds)}, to say which "{name}" to test.')


def prepare(
    plugin: Document,
    case: Path | None,
    overrides: Sequence[str],
    folders: Sequence[Path],
    scratch: Path,
) -> Subject:
    """Writes the cases that it makes into `scratch`."""
    kind, name = plugin["kind"], plugin["name"]
    settings = LaunchSettings(plugin_paths=tuple(folders))
    origin = case or _case_beside(name, folders)
    source = origin or write_flow(scratch / "defaults.yaml", kind, _bare_choice(plugin))
    try:
        expanded = engine.document("expand", source, overrides, settings)
    except WealdError as error:
        advice = "" if origin else f"\nGive a case that uses {name}, by --case."
        raise WealdError(f"{error}{advice}", error.code) from None
    choice = next((it for it in choices_in(expanded, kind) if it.get("type") == name), None)
    if choice is None:
        raise WealdError(
            f"{source} does not choose the {kind} {name}. Give one that does, by --case."
        )
    if kind in PORTABLE_KINDS:
        source, overrides = write_flow(scratch / "flow.yaml", kind, choice), ()
        expanded = engine.document("expand", source, overrides, settings)
    return Subject(plugin, choice, source, overrides, expanded, origin)


def write_flow(path: Path, kind: str, choice: Document, dimension: int = 2) -> Path:
    case = flow_with(kind, choice, dimension)
    if case is None:
        raise WealdError(
            f"The kind {kind} is tested in a case of its own. Give a small one that uses "
            f"{choice['type']}, by --case."
        )
    path.write_text(json.dumps(case, indent=2))
    return path


def _bare_choice(plugin: Document) -> Document:
    is_lossy = plugin["kind"] == "codec" and "tolerance" in plugin["options"]
    return {"type": plugin["name"]} | ({"tolerance": 1e-6} if is_lossy else {})


def _case_beside(name: str, folders: Sequence[Path]) -> Path | None:
    """Where `weald new plugin` puts it: above the build folder."""
    for folder in (*folders, *plugin_path.folders_in(os.environ)):
        for path in (folder / "case.yaml", folder.resolve().parent / "case.yaml"):
            if path.is_file() and name.encode() in path.read_bytes():
                return path
    return None
