"""The table of `weald tune`, a row as each trial ends."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from weald.display import console
from weald.errors import Exit
from weald.folder.documents import Document
from weald.tuning.methods import METHODS, OWN, Method
from weald.tuning.trial import Trial

_WIDTH = max(len(method.name) for method in METHODS)
_PLACE = re.compile(r"^(--set .*?|\S+:\d+:\d+): (physics\.\S+: )?")
_ENDINGS: dict[int, str] = {Exit.BAD_INPUT: "refused", Exit.NUMERICS: "failed"}


def _row(name: str, *cells: str) -> None:
    console.say(f"  {name:<{_WIDTH}}" + "".join(f"{cell:>12}" for cell in cells))


def show_heading(solve: str) -> None:
    console.say(f"Solvers for {solve}, with the mean of its solves and the run's peak memory:")
    _row("method", "iterations", "set-up", "solve", "memory")


def show_trial(method: Method, trial: Trial, solve: str) -> None:
    if trial.was_too_slow:
        _row(method.name, f"  cut short after {trial.seconds:.0f} s")
    elif not trial.is_whole:
        cause = _PLACE.sub("", trial.verdict.message.partition("\n")[0])
        _row(method.name, f"  {_ENDINGS.get(trial.verdict.code, 'broke')}: {cause}")
    else:
        cost = trial.cost_of(solve)
        _row(
            method.name,
            f"{cost['iterations'] / cost['count']:.1f}",
            _seconds(cost["setup_seconds"]),
            _seconds(cost["seconds"] / cost["count"]),
            f"{trial.summary['peak_rss_bytes'] / 2**20:,.0f} MiB",
        )


def show_skipped(methods: Sequence[Method]) -> None:
    if methods:
        names = ", ".join(method.name for method in methods)
        console.say(f"  Jacobi needs so few iterations that these cannot pay: {names}.")


def show_verdict(winner: Method, seconds: Mapping[Method, float]) -> None:
    if winner is OWN:
        console.say("None is clearly faster than the case's own solver.\n")
    elif OWN in seconds and seconds[winner] > 0:
        gain = seconds[OWN] / seconds[winner]
        console.say(f"{winner.name} wins, at {gain:.2f} times the speed of the case's own.\n")
    else:
        console.say(f"{winner.name} wins.\n")


def show_winners(winners: Mapping[str, Document], trials: Path) -> None:
    console.say("physics:\n  solvers:")
    for solve, options in winners.items():
        console.say(f"    {solve}:")
        for key, value in options.items():
            console.say(f"      {key}: {_inline(value)}")
    console.say(f"\nThe trials are in {trials}. `weald serve` compares their residuals.")


def _seconds(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"


def _inline(value: object) -> str:
    if isinstance(value, dict):
        if list(value) == ["type"]:
            return _inline(value["type"])
        entries = (f"{_inline(key)}: {_inline(item)}" for key, item in value.items())
        return "{" + ", ".join(entries) + "}"
    is_word = isinstance(value, str) and re.fullmatch(r"[a-z][a-z0-9_-]*", value)
    return str(value) if is_word else json.dumps(value)
