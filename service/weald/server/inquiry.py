"""Asks the engine about cases and plugins, in a process that may crash or hang without harm."""

import os
import re
import subprocess
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

from weald import engine
from weald.errors import Exit
from weald.folder.documents import Document, parse_document
from weald.installation import Installation
from weald.launch.mpi import single_process
from weald.server.refusal import Fault, RefusalError

_PATIENCE_SECONDS = 100.0
_LAST_WORDS_BYTES = 2000


def describe(subject: str, plugin_paths: Sequence[Path]) -> bytes:
    """The JSON of `schema` or `plugins`."""
    done = _call([subject, *engine.plugin_arguments(plugin_paths)])
    if done.returncode != Exit.COMPLETED:
        raise _failure(done)
    return done.stdout


def check(
    case: Path,
    overrides: Sequence[str],
    plugin_paths: Sequence[Path],
    ranks: int | None = None,
    steering: bool = False,
) -> Document:
    """What `weald check --json` prints for a case that must stay within its folder."""
    arguments = ["check", str(case), "--json", "--confined"]
    arguments += ["--steering"] if steering else []
    arguments += ["--ranks", str(ranks)] if ranks else []
    arguments += engine.override_arguments(overrides) + engine.plugin_arguments(plugin_paths)
    done = _call(arguments)
    # A library may print lines of its own before the report.
    report = parse_document(engine.last_line(done.stdout))
    if report is None or "errors" not in report:
        raise _failure(done)
    faults = [vars(_fault(error, case)) for error in report["errors"]]
    return {"warnings": [], "boundaries": {}, **report, "errors": faults}


def expect_valid(report: Document) -> None:
    if report["errors"]:
        faults = (Fault(**error) for error in report["errors"])
        raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, faults)


def _fault(error: Document, case: Path) -> Fault:
    """The client knows its own files only by their names within the case's folder."""
    message, file = error["message"], error["file"]
    is_in_case = file in (str(case), "")
    if not is_in_case:
        message = f"{file}:{error['line']}: {message}" if error["line"] else f"{file}: {message}"
    message = message.replace(f"{case.parent}/", "")
    message = re.sub(f',? "?{re.escape(str(case.parent))}"?', "", message)
    place = (error["line"], error["column"]) if is_in_case else ()
    return Fault(message, error["key"], *place)


def _call(arguments: Sequence[str]) -> subprocess.CompletedProcess[bytes]:
    command = single_process([str(Installation.current().engine), *arguments], os.environ)
    try:
        return subprocess.run(
            command.words,
            env=command.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise RefusalError(
            HTTPStatus.SERVICE_UNAVAILABLE,
            f"The engine gave no answer within {_PATIENCE_SECONDS:g} s. Try again when the "
            "machine is less busy, or use `weald check` in a terminal.",
        ) from None


def _failure(done: subprocess.CompletedProcess[bytes]) -> RefusalError:
    words = done.stderr[-_LAST_WORDS_BYTES:].decode(errors="replace").strip()
    if done.returncode in (Exit.BAD_INPUT, Exit.NUMERICS) and words:
        return RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, words)
    message = f"The engine failed with status {done.returncode}.\n{words}"
    return RefusalError(HTTPStatus.INTERNAL_SERVER_ERROR, message.strip())
