"""Tries the methods on each solve of a case in turn."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from weald import engine
from weald.display import console
from weald.errors import Exit, WealdError, unknown_name
from weald.folder.documents import Document
from weald.folder.run_folder import RunFolder
from weald.launchers.job import Job
from weald.launchers.plan import plan_for
from weald.supervisor.signals import Requests
from weald.tuning import table
from weald.tuning.methods import GOALS, JACOBI, METHODS, OWN, Method
from weald.tuning.ranking import seconds_charged, winner_of
from weald.tuning.trial import Trial, run_trial, shortened

_FEW_ITERATIONS = 30
_PATIENCE_FACTOR, _PATIENCE_SECONDS = 4, 5.0


class Tuner:
    """`job` is the full run. The trials go into subfolders of its folder."""

    def __init__(self, job: Job, case: Path, steps: int, requests: Requests) -> None:
        self._job = job
        self._path = case
        self._requests = requests
        self._settings = plan_for(job, console.warn).settings
        self._case = self._expanded()
        self._choices: list[str] = []
        self._shortening = shortened(self._case, steps)

    def tune(self, wanted: Sequence[str]) -> None:
        """Every solve if none is `wanted`. Each winner stays for the later trials."""
        physics = self._case["physics"]
        solves = list(dict.fromkeys([*physics.get("solvers", {}), *physics.get("scalars", {})]))
        if not solves:
            raise WealdError(
                f"{self._path}: {physics['type']} solves no linear system, so there is nothing "
                "to tune."
            )
        for solve in wanted:
            if solve not in solves:
                raise unknown_name("solve", solve, solves)
        winners = {solve: self._tune(solve) for solve in dict.fromkeys(wanted or solves)}
        table.show_winners(winners, self._job.folder.path)

    def write(self, file: Path) -> None:
        overrides = [*self._job.overrides, *self._choices]
        engine.answer("write", self._path, overrides, self._settings, output=file.resolve())
        console.say(f"Wrote {file}")

    def _tune(self, solve: str) -> Document:
        key = f"physics.solvers.{solve}"
        present = self._expanded(f"{key}.history=true")["physics"]["solvers"][solve]
        table.show_heading(solve)
        trials = self._try_all(solve, present)
        seconds = {
            method: seconds_charged(trial, solve, self._case)
            for method, trial in trials.items()
            if trial.is_whole
        }
        if not seconds:
            verdict = trials[OWN].verdict
            raise WealdError(f"No solver got through the trial.\n{verdict.message}", verdict.code)
        winner = winner_of(seconds)
        table.show_verdict(winner, seconds)
        self._choices += winner.overrides(solve, present) or [f"{key}.type={present['type']}"]
        goals = {name: present[name] for name in GOALS}
        return (winner.options or {k: v for k, v in present.items() if k != "history"}) | goals

    def _try_all(self, solve: str, present: Document) -> dict[Method, Trial]:
        trials: dict[Method, Trial] = {}
        is_easy = False
        for method in METHODS:
            if is_easy and not method.is_light:
                continue
            best = min((it.seconds for it in trials.values() if it.is_whole), default=math.inf)
            trial = run_trial(
                self._job_for(method, solve, present),
                self._requests,
                _PATIENCE_FACTOR * best + _PATIENCE_SECONDS,
            )
            if trial.is_whole and solve not in trial.summary.get("solves", {}):
                raise WealdError(f"{self._path}: the {solve} solve never ran. Raise --steps.")
            trials[method] = trial
            table.show_trial(method, trial, solve)
            if method is JACOBI and trial.is_whole and "time" in self._case:
                is_easy = trial.cost_of(solve)["peak_iterations"] <= _FEW_ITERATIONS
        table.show_skipped([method for method in METHODS if method not in trials])
        return trials

    def _job_for(self, method: Method, solve: str, present: Document) -> Job:
        overrides = [*self._job.overrides, *self._shortening, *self._choices]
        overrides += [*method.overrides(solve, present), f"physics.solvers.{solve}.history=true"]
        folder = RunFolder(self._job.folder.path / f"{solve}-{method.name}")
        return replace(self._job, folder=folder, overrides=overrides)

    def _expanded(self, *overrides: str) -> Document:
        changes = [*self._job.overrides, *overrides]
        return engine.document("expand", self._path, changes, self._settings)


def expect_sound(case: Path, best: Path | None, folder: Path) -> None:
    """Refuses now what would otherwise fail after all the trials."""
    if os.path.exists(case) and not os.path.isfile(case):
        raise WealdError(f"{case} is not a file. Tuning reads its case many times.")
    if os.path.exists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise WealdError(f"{folder} is in use. Name a new folder by --trials.")
    if best is None:
        return
    if (best.exists() and not best.is_file()) or not best.parent.is_dir():
        raise WealdError(f"Cannot write {best}. Name a file in a folder that exists, by -o.")
    if not os.access(best.parent, os.W_OK):
        raise WealdError(f"Cannot write {best}: its folder is read-only.", Exit.SYSTEM)
