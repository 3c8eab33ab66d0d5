"""The help of every command, and completion in real shells."""

import contextlib
import json
import os
import pty
import shlex
import shutil
import subprocess

import pytest
import typer

from driver import BUILT_WEALD, CONFIGS, wait_until
from weald.cli.app import app
from weald.cli.usage import EXAMPLES

PLUGINS = BUILT_WEALD.parents[1] / "lib/weald/plugins"


def commands(command, path=()):
    yield " ".join(path), command
    for name, child in getattr(command, "commands", {}).items():
        if not child.hidden:
            yield from commands(child, (*path, name))


COMMANDS = dict(commands(typer.main.get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_command_explains_all_that_it_takes_and_its_examples_parse(name):
    assert COMMANDS[name].help
    assert [it.name for it in COMMANDS[name].params if not it.help] == []
    for example in EXAMPLES[name]:
        assert example in COMMANDS[name].epilog
        words = shlex.split(example.partition(" > ")[0])[1:]
        depth = 2 if " ".join(words[:2]) in COMMANDS else 1
        COMMANDS[" ".join(words[:depth])].make_context("weald", words[depth:])


def test_help_lists_every_command_in_whole_sentences(weald):
    text = " ".join(weald("--help").stdout.split())
    for name, command in COMMANDS[""].commands.items():
        sentence = " ".join(command.help.partition("\n\n")[0].split())
        assert (f"{name} {sentence}" in text) != command.hidden


def test_command_and_engine_have_one_version(weald):
    run = weald.run(CONFIGS / "cube.yaml", overrides={"mesh.level": 0})
    assert weald("--version").stdout == f"weald {run.summary['versions']['weald']}\n"


def test_unknown_shell_is_refused(weald):
    assert "bash, fish, zsh" in weald("completion", "csh", expect=2).stderr


@pytest.mark.parametrize(
    ("shell", "flags", "loading"),
    [
        ("bash", ["--norc"], "source ./script"),
        ("zsh", ["-f"], "bindkey -e; autoload compinit; compinit -u -D; source ./script"),
        ("fish", ["--no-config"], "source ./script"),
    ],
)
def test_tab_completes_in_a_real_shell(weald, shell, flags, loading):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed: see `make tools`")
    (weald.folder / "script").write_text(weald("completion", shell).stdout)
    (weald.folder / "wing.yaml").touch()
    (weald.folder / "mine").mkdir()
    jacobi = json.loads((PLUGINS / "preconditioner-jacobi.weald.json").read_text())
    (weald.folder / "mine/own.weald.json").write_text(json.dumps(jacobi | {"name": "my-own"}))
    wanted = {
        "weald doc": "weald doctor",
        "weald new case taylor-green-a": "weald new case taylor-green-adaptive",
        "weald new plugin prec": "weald new plugin preconditioner",
        "weald plugins --plugin-path mine my-": "weald plugins --plugin-path mine my-own",
        "weald run wi": "weald run wing.yaml",
        "weald run wing.yaml --part": "weald run wing.yaml --partition",
    }
    # Ctrl-A and Ctrl-E go to the ends of the completed line, which is then echoed and not run.
    lines = [loading, *(f"{line}\t\x01echo \x05 >>completed" for line in wanted), "exit"]

    path = f"{BUILT_WEALD.parent}:{os.environ['PATH']}"
    environment = weald.environment | {"PATH": path, "HOME": str(weald.folder), "TERM": "vt100"}
    keyboard, terminal = pty.openpty()
    ends = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    words = ["setsid", "--ctty", shell, *flags]
    process = subprocess.Popen(words, cwd=weald.folder, env=environment, **ends)
    os.set_blocking(keyboard, False)

    def has_ended():
        with contextlib.suppress(BlockingIOError):
            print(os.read(keyboard, 1 << 16))
        return process.poll() is not None

    try:
        os.write(keyboard, "".join(f"{line}\n" for line in lines).encode())
        wait_until(has_ended, 120)
    finally:
        process.kill()
        os.close(keyboard)
        os.close(terminal)
    assert (weald.folder / "completed").read_text().splitlines() == list(wanted.values())
