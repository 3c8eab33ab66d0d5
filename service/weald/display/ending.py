"""The last words of a run: what came of it, where its files are, and how to go on."""

from collections.abc import Iterator

from weald.display import console
from weald.display.wording import count, duration
from weald.engine import shell_argument
from weald.errors import Exit
from weald.folder.documents import Document
from weald.folder.run_folder import RunFolder
from weald.verdict import LOST, Verdict

_LONGEST_LIST = 4


def show_ending(verdict: Verdict, folder: RunFolder | None) -> None:
    """`folder` is None for a launch that never got to work in one."""
    if verdict.message:
        (console.complain if verdict.failed else console.say)(verdict.message)
    if folder is None:
        return
    if verdict.failed:
        console.complain(f"The log is {folder.log}")
    else:
        summary = folder.read_summary()
        console.say(_headline(verdict, summary))
        for line in result_lines(summary):
            console.say(line)
        console.say(f"The files are in {folder.path}")
        for index in sorted(folder.path.glob("fields/*.pvd")):
            console.say(f"Open {index} in ParaView")
    interrupted = verdict.code in (Exit.SYSTEM, Exit.KILLED) and folder.has_checkpoint()
    if verdict.reason == LOST and not interrupted:
        console.say("There is no checkpoint on disk. To start over, repeat `weald run` with:")
        console.say(f"  --resume -o {shell_argument(folder.path)}")
    if verdict.code == Exit.STOPPED or interrupted:
        console.say(f"To go on: weald resume {shell_argument(folder.path)}")


def _headline(verdict: Verdict, summary: Document) -> str:
    text = "Completed" if verdict.code == Exit.COMPLETED else "Stopped"
    if summary.get("steps"):
        text += f" at step {summary['steps']}"
        if summary.get("time"):
            text += f", t = {summary['time']:.6g},"
    if seconds := summary.get("seconds", {}).get("total"):
        text += f" after {duration(seconds)}"
    return text.rstrip(",") + recoveries_clause(summary)


def recoveries_clause(summary: Document) -> str:
    number = summary.get("recoveries")
    return f", with {count(number, 'recovery', 'recoveries')}" if number else ""


def result_lines(summary: Document) -> Iterator[str]:
    for name, values in (summary.get("results") or {}).items():
        if values:
            yield f"  {name}: " + ", ".join(f"{key} = {_value(values[key])}" for key in values)


def _value(value: object) -> str:
    if isinstance(value, list):
        if len(value) > _LONGEST_LIST:
            return f"({count(len(value), 'value')})"
        return f"[{', '.join(map(_value, value))}]"
    return f"{value:.8g}" if isinstance(value, float) else str(value)
