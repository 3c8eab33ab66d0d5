"""Starts users off with a copy of an example case or of a plugin template."""

import re
from collections.abc import Mapping
from pathlib import Path

from weald.errors import WealdError, unknown_name
from weald.installation import Installation
from weald.parcel import Parcel

_PLUGIN_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


def examples_of(installation: Installation) -> dict[str, Path]:
    root = installation.examples
    return {
        path.relative_to(root).with_suffix("").as_posix(): path for path in root.rglob("*.yaml")
    }


def kinds_of(installation: Installation) -> list[str]:
    return [path.name for path in installation.templates.iterdir() if path.is_dir()]


def new_case(installation: Installation, example: str, target: Path | None) -> Path:
    """Copies `example` to the file `target`, or into it if it is a folder. Returns the copy.

    The files that it names go beside it, where another example may already have put them.
    """
    examples = examples_of(installation)
    source = examples.get(example.removesuffix(".yaml"))
    if source is None:
        raise unknown_name("example", example, examples)
    target = target or Path()
    if target.is_dir():
        target /= source.name
    parcel = Parcel(source.parent)
    files = {target: parcel.add_from(source.read_text("utf-8")).encode()}
    for name, original in parcel.sources.items():
        copy, content = target.parent / name, original.read_bytes()
        if not (copy.is_file() and copy.read_bytes() == content):
            files[copy] = content
    _create(files)
    return target


def new_plugin(installation: Installation, kind: str, name: str, folder: Path) -> list[Path]:
    """Writes the template of `kind` into `folder`, under `name`. Returns the new files."""
    root = installation.templates
    kinds = kinds_of(installation)
    if kind not in kinds:
        raise unknown_name("template for a plugin of the kind", kind, kinds)
    if not _PLUGIN_NAME.fullmatch(name):
        raise WealdError(
            f'"{name}" cannot name a plugin. Use lowercase letters and digits, starting with a '
            'letter, and join words with hyphens, as in "block-jacobi".'
        )

    replacements = {
        "my-plugin": name,
        "MyPlugin": "".join(word.capitalize() for word in name.split("-")),
        "@WEALD_CMAKE_DIR@": _escape_for_cmake(installation.cmake_package.as_posix()),
    }
    sources = {Path("CMakeLists.txt"): root / "CMakeLists.txt"}
    for path in sorted((root / kind).rglob("*")):
        if path.is_file():
            sources[path.relative_to(root / kind)] = path
    files = {
        folder / relative: _substitute(source.read_text("utf-8"), replacements).encode()
        for relative, source in sources.items()
    }
    _create(files)
    return list(files)


def _escape_for_cmake(text: str) -> str:
    return re.sub(r'[\\"$]', r"\\\g<0>", text)


def _substitute(text: str, replacements: Mapping[str, str]) -> str:
    """Replaces in one pass, so that a replacement may itself contain a token."""
    tokens = "|".join(map(re.escape, replacements))
    return re.sub(tokens, lambda match: replacements[match[0]], text)


def _create(files: Mapping[Path, bytes]) -> None:
    """Writes all of `files`, or none if one of them exists."""
    for path in files:
        if path.exists() or path.is_symlink():
            raise WealdError(f"{path} already exists. Remove it, or name another place.")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
