"""The command line of `weald-engine`, and the questions it answers as a single process."""

import json
import os
import shlex
import signal
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from weald.errors import Exit, WealdError
from weald.folder.documents import Document, parse_document
from weald.installation import Installation
from weald.launch.layout import Layout
from weald.launch.mpi import Command, single_process
from weald.launch.settings import LaunchSettings
from weald.verdict import death_by_signal

_LAYOUT_SECONDS = 100.0


def path_argument(path: Path) -> str:
    """`path` as typed, unless it would pass for an option or for mpirun's separator, a colon."""
    text = str(path)
    return f"./{text}" if text.startswith(("-", ":")) else text


def shell_argument(path: Path) -> str:
    """For a command that a message suggests."""
    return shlex.quote(path_argument(path))


def override_arguments(overrides: Iterable[str]) -> list[str]:
    arguments = []
    for override in overrides:
        key, equals, _ = override.partition("=")
        if not (key and equals):
            raise WealdError(f'--set takes KEY=VALUE, such as time.end=2, but got "{override}".')
        arguments += ["--set", override]
    return arguments


def plugin_arguments(folders: Iterable[Path]) -> list[str]:
    return [word for folder in folders for word in ("--plugin-path", path_argument(folder))]


def case_arguments(overrides: Iterable[str], settings: LaunchSettings) -> list[str]:
    """All that decides how a case is read."""
    words = override_arguments(overrides) + plugin_arguments(settings.plugin_paths)
    return [*words, "--confined"] if settings.confined else words


def program(settings: LaunchSettings, places: Iterable[Path], is_parallel: bool) -> Command:
    """The installed engine or the image's, with only those variables that it needs besides ours.

    `places` are the files and folders that it must see.
    """
    if settings.image is None:
        return Command([str(Installation.current().engine)], {})
    from weald.launch.image import engine_in

    return engine_in(settings.image, [*places, *settings.plugin_paths], is_parallel, os.environ)


def expect_valid(
    case: Path, overrides: Iterable[str], settings: LaunchSettings, is_steering: bool = False
) -> None:
    """Raises the engine's objections to the case, but for those that depend on the machine."""
    answer("check", case, overrides, settings, flags=["--steering"] if is_steering else [])


def answer(
    command: str,
    case: Path,
    overrides: Iterable[str],
    settings: LaunchSettings,
    flags: Sequence[str] = (),
    output: Path | None = None,
) -> bytes:
    """What one of the engine's commands prints about a case. Raises its objections."""
    arguments = [command, path_argument(case), *case_arguments(overrides, settings), *flags]
    if output is not None:
        arguments += ["--output", path_argument(output)]
    engine = program(settings, [case, *filter(None, [output])], is_parallel=False)
    return _printed(arguments, engine, f"{command} {case}")


def fact(command: str, *subjects: str) -> Any:
    """The JSON of a command that needs no case. Raises the engine's objections."""
    return json.loads(last_line(_printed([command, "--", *subjects], None, f"answer `{command}`")))


def document(
    command: str,
    case: Path,
    overrides: Iterable[str],
    settings: LaunchSettings,
    flags: Sequence[str] = (),
) -> Document:
    """As `answer`, for a command that prints JSON."""
    found: Document = json.loads(last_line(answer(command, case, overrides, settings, flags)))
    return found


def last_line(printed: bytes) -> bytes:
    """The engine's own answer, after whatever its plugins have printed."""
    return printed.strip().rpartition(b"\n")[2]


def layout_of(case: Path, overrides: Iterable[str], settings: LaunchSettings) -> Layout:
    """The defaults if there is no answer: the launch itself will say what is wrong."""
    if not os.path.isfile(case):  # A pipe can be read only once.
        return Layout()
    try:
        arguments = ["layout", path_argument(case), *case_arguments(overrides, settings)]
        engine = program(settings, [case], is_parallel=False)
        done = _call(arguments, subprocess.PIPE, subprocess.DEVNULL, engine, _LAYOUT_SECONDS)
    except (OSError, ValueError, subprocess.TimeoutExpired, WealdError):
        return Layout()
    return Layout.of(parse_document(last_line(done.stdout)))


def relay(arguments: Sequence[str]) -> int:
    """Lets the engine answer the user directly. Returns its exit code."""
    return _call(arguments, stdout=None).returncode


def overhear(arguments: Sequence[str]) -> tuple[int, bytes]:
    """The engine's exit code and what it prints. Its errors go straight to the user."""
    done = _call(arguments, stdout=subprocess.PIPE)
    return done.returncode, done.stdout


def ask(arguments: Sequence[str]) -> bytes:
    """What the engine prints. Its warnings and errors go straight to the user."""
    code, printed = overhear(arguments)
    if code != Exit.COMPLETED:
        raise SystemExit(code)
    return printed


def _printed(arguments: Sequence[str], engine: Command | None, task: str) -> bytes:
    done = _call(arguments, subprocess.PIPE, subprocess.PIPE, engine)
    if done.returncode == Exit.COMPLETED:
        return done.stdout
    words = done.stderr.decode(errors="replace").strip()
    if done.returncode == Exit.BAD_INPUT:
        raise WealdError(words)
    raise WealdError(f"The engine could not {task}.\n{words}".strip(), Exit.SYSTEM)


def _call(
    arguments: Sequence[str],
    stdout: int | None,
    stderr: int | None = None,
    engine: Command | None = None,
    patience: float | None = None,
) -> subprocess.CompletedProcess[bytes]:
    engine = engine or program(LaunchSettings(), [], is_parallel=False)
    command = single_process([*engine.words, *arguments], {**engine.environment, **os.environ})
    done = subprocess.run(
        command.words,
        env=command.environment,
        stdout=stdout,
        stderr=stderr,
        timeout=patience,
        check=False,
    )
    if done.returncode == -signal.SIGPIPE:
        raise BrokenPipeError
    if done.returncode < 0:
        verdict = death_by_signal(-done.returncode)
        raise WealdError(verdict.message, verdict.code)
    return done
