"""What the reference pages show in passing exists: commands, flags, keys, targets and files."""

import json
import re

import jsonschema
import typer
import yaml

from driver import ROOT
from manual.pages import DOCS, PAGES, code_of, each_page, tokens_of
from weald.cli.app import app

WEALD = typer.main.get_command(app)


@each_page
def test_commands_and_flags_exist(page):
    for line in code_of(page):
        if not (found := re.match(r"weald ([a-z][^#|&]*)", line)):
            continue
        command, words = WEALD, re.sub(r"'[^']*'|[][]", " ", found[1]).split()
        while words and hasattr(command, "commands"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        known = {flag for it in command.params for flag in (*it.opts, *it.secondary_opts)}
        assert {word for word in words if re.match("--?[a-z]", word)} <= known | {"--help"}, line


def test_every_command_is_listed():
    listed = {
        line.split()[1] for line in code_of(DOCS / "commands.md") if line.startswith("weald ")
    }
    assert {name for name, command in WEALD.commands.items() if not command.hidden} <= listed


@each_page
def test_make_targets_and_source_files_exist(page):
    makefiles = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("mk/*.mk")])
    targets = set(" ".join(re.findall(r"^([a-z][a-z -]*):", makefiles, re.MULTILINE)).split())
    folders = "configs|containers|docs|engine|plugins|scripts|service|templates|tests|tools"
    for line in code_of(page):
        if target := re.match(r"make ([a-z][a-z-]*)", line):
            assert target[1] in targets
        if re.fullmatch(rf"({folders})/[a-z0-9_/.-]*", line):
            assert (ROOT / line).exists()


def sections_of_cases():
    """Each top-level key of each YAML block. Tutorials are left out, since they are run."""
    for page in (page for page in PAGES if page.parent.name != "tutorials"):
        for block in (token for token in tokens_of(page) if token.info == "yaml"):
            tree = yaml.safe_load(block.content)
            for key, value in tree.items() if isinstance(tree, dict) else [("output", tree)]:
                yield f"{page.name}:{block.map[0] + 1}", key, value


def test_parts_of_cases_follow_the_schema(weald):
    # A part may leave out what a whole case needs, and no function is built in.
    schema = json.loads(
        weald("schema").stdout,
        object_hook=lambda it: {key: value for key, value in it.items() if key != "required"},
    )
    del schema["properties"]["functions"]
    validator = jsonschema.Draft202012Validator(schema)
    sections = [it for it in sections_of_cases() if it[1] in schema["properties"]]
    assert len(sections) > 30
    assert [
        (place, key) for place, key, value in sections if not validator.is_valid({key: value})
    ] == []
