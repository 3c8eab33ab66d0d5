"""Writes the reference pages from the declarations of options and of the SDK, or checks them."""

import argparse
import json
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sdk_outline import outline_of
from weald.catalog import OptionRow, by_kind, option_rows

_PLUGINS = """\
# Plugins

<!-- `make docs` writes this page from the declarations in the plugins' sources. -->

A case chooses a plugin by `{type: NAME, OPTION: VALUE}`, or by `NAME` alone. `weald plugins NAME`
prints the same options in the terminal. A name in italics labels one form that a value may take,
and is not a key.
"""

_KEYS = """\
# Keys of a case

<!-- `make docs` writes this page from the engine's declarations. -->

These are the keys that a [case](cases.md) has whatever its plugins. Where a value is a plugin,
[Plugins](plugins.md) has its options. A name in italics labels one form that a value may take, and
is not a key.
"""

_SDK = """\
# The SDK's classes

<!-- `make docs` writes this page from the headers. -->

These are the declarations that [version 1](sdk.md#the-promise) keeps, by header. All are in the
namespace `weald`, and those of `ader/` in `weald::ader`. [Writing a plugin](sdk.md) shows how they
fit together. For C, the headers in `weald/abi/` are the reference.
"""


def plugins_page(weald: Path) -> Iterator[str]:
    kinds = by_kind(_ask(weald, "plugins", "--json"))
    yield _PLUGINS
    yield "| Kind | Plugins |\n| --- | --- |"
    for kind, members in kinds.items():
        links = (f"[`{plugin['name']}`](#{plugin['name']}-{kind})" for plugin in members)
        yield f"| {kind} | {', '.join(links)} |"
    for members in kinds.values():
        for plugin in members:
            yield f"\n## `{plugin['name']}` ({plugin['kind']})\n\n{plugin['summary']}\n"
            yield from _table(list(option_rows(plugin)))


def keys_page(weald: Path) -> Iterator[str]:
    """The top level, and then a section for each key that has keys of its own."""
    case = _ask(weald.resolve().with_name("weald-engine"), "keys")
    sections: list[list[OptionRow]] = []
    for row in option_rows(case):
        if row.depth == 0:
            sections.append([])
        sections[-1].append(row)
    yield _KEYS
    # Only the schema knows which plugins have a default.
    required = _ask(weald, "schema")["required"]
    yield from _table([replace(top, required=top.key in required) for top, *_ in sections])
    for top, *inner in sections:
        if inner:
            yield f"\n## `{top.key}`\n"
            yield from _table([replace(row, depth=row.depth - 1) for row in inner])


def sdk_page(weald: Path) -> Iterator[str]:
    root = weald.resolve().parents[1] / "include/weald"
    outlines = {
        path.relative_to(root).as_posix(): outline_of(path.read_text("utf-8"))
        for pattern in ("kinds/*.hpp", "*.hpp", "ader/*.hpp")
        for path in sorted(root.glob(pattern))
    }
    public = {name: it for name, it in outlines.items() if it.declarations and not it.is_internal}
    yield _SDK
    yield textwrap.fill(
        ", ".join(f"[`{name}`](#{re.sub('[./]', '', name)})" for name in public), 160
    )
    for name, outline in public.items():
        yield f"\n## `{name}`\n"
        if outline.introduction:
            yield f"{outline.introduction}\n"
        yield f"```cpp\n{outline.declarations}\n```"


PAGES = {"plugins.md": plugins_page, "keys.md": keys_page, "sdk-reference.md": sdk_page}


def _ask(*command: str | Path) -> Any:
    built_in_only = {key: value for key, value in os.environ.items() if key != "WEALD_PLUGIN_PATH"}
    return json.loads(subprocess.check_output(command, env=built_in_only))


def _table(rows: Sequence[OptionRow]) -> Iterator[str]:
    if not rows:
        yield "It has no options."
        return
    yield "| Option | Type | Default | Meaning |\n| --- | --- | --- | --- |"
    for row in rows:
        cells = (re.sub(r"\s+", " ", cell).replace("|", r"\|") for cell in _cells(row))
        yield f"| {' | '.join(cells)} |"


def _cells(row: OptionRow) -> list[str]:
    label = f"*{row.key}*" if row.is_form else f"`{row.key}`"
    absent = "required" if row.required else ""
    default = absent if row.default is None else f"`{row.default}`"
    return ["&emsp;" * row.depth + label, row.type, default, row.description]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weald", type=Path, help="the weald command to ask")
    parser.add_argument("pages", type=Path, nargs="+", help=f"files named {' or '.join(PAGES)}")
    parser.add_argument("--check", action="store_true", help="fail if a page is out of date")
    arguments = parser.parse_args()

    for page in arguments.pages:
        if page.name not in PAGES:
            parser.error(f"{page} is not named {' or '.join(PAGES)}")
        text = "\n".join(PAGES[page.name](arguments.weald)) + "\n"
        if not arguments.check:
            page.write_text(text, "utf-8")
        elif not page.exists() or page.read_text("utf-8") != text:
            print(f"{page} is out of date. Run `make docs`.", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
