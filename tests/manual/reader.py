"""Follows a tutorial as its reader would, block by block.

| A block | Is |
| --- | --- |
| after "Save this as `FILE`:" | written to that file |
| `sh` | run by bash, and must succeed |
| `text` | lines that the `sh` block before it prints, in order; `...` stands for anything |

A comment that ends an `sh` block may say `exits N`, `until Ctrl-C` or `repeat until it shows this`.
Any other block is refused, so that nothing on a page goes untested.
"""

import os
import re
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

from driver import BUILT_WEALD, TIMEOUT_SECONDS, Weald, wait_until
from manual.pages import tokens_of


@dataclass
class File:
    name: str
    content: str


@dataclass
class Commands:
    script: str
    shown: str = ""


def steps_of(page: Path) -> list[File | Commands]:
    steps: list[File | Commands] = []
    prose = ""
    for token in tokens_of(page):
        if token.type == "inline":
            prose = " ".join(token.content.split())
        if token.type != "fence":
            continue
        if saved := re.search(r"Save this as `([^`]+)`:$", prose):
            steps.append(File(saved[1], token.content))
        elif token.info == "sh":
            steps.append(Commands(token.content))
        elif token.info == "text" and not prose and isinstance(steps[-1], Commands):
            steps[-1].shown += token.content
        else:
            raise AssertionError(f"{page}:{token.map[0] + 1}: nothing tests this block")
        prose = ""
    return steps


def first_missing(shown: str, printed: str) -> str | None:
    """The first line of `shown` that `printed` does not have in its turn. Spacing is free."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for wanted in filter(None, (" ".join(line.split()) for line in shown.splitlines())):
        pattern = ".*".join(map(re.escape, wanted.split("...")))
        if wanted != "..." and not any(re.fullmatch(pattern, line) for line in lines):
            return wanted
    return None


def follow(page: Path, folder: Path, environment: dict[str, str]) -> None:
    with Weald(folder, [shutil.which("bash"), "-e", "-o", "pipefail", "-c"]) as shell:
        search_path = os.pathsep.join([str(BUILT_WEALD.parent), environment["PATH"]])
        shell.environment = environment | {"PATH": search_path}
        for step in steps_of(page):
            if isinstance(step, File):
                (folder / step.name).write_text(step.content, "utf-8")
            else:
                printed = _obey(shell, step)
                missing = first_missing(step.shown, printed)
                assert missing is None, f"{step.script}did not print\n{missing}\nbut\n{printed}"


def _obey(shell: Weald, step: Commands) -> str:
    script = step.script.strip()

    def is_shown(printed: str) -> bool:
        return first_missing(step.shown, printed) is None

    if script.endswith("# until Ctrl-C"):
        command = shell.spawn(f"exec {script}")
        wait_until(lambda: is_shown(command.output) or command.process.poll() is not None)
        command.process.send_signal(signal.SIGINT)
        assert command.process.wait(TIMEOUT_SECONDS) in (0, 128 + signal.SIGINT), command.output
        return command.output
    if script.endswith("# repeat until it shows this"):
        wait_until(lambda: is_shown(shell(script).output), 180, pause=0.5)
        return shell(script).output
    code = re.search(r"# exits (\d+)$", script)
    return shell(script, expect=int(code[1]) if code else 0).output
