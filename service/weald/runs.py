"""Launches the engine, and waits for it."""

from contextlib import closing
from dataclasses import replace

from weald import engine
from weald.display import console
from weald.display.choice import choose_progress
from weald.display.ending import show_ending
from weald.errors import Exit
from weald.folder.run_folder import RunFolder
from weald.launchers.job import Job
from weald.launchers.occupancy import occupy, without_record
from weald.launchers.plan import plan_for
from weald.supervisor.commands import Commands
from weald.supervisor.signals import Requests, catch_signals
from weald.supervisor.supervisor import Outcome, Supervisor
from weald.verdict import Verdict


def run_here(job: Job) -> int:
    """Runs `job` in the foreground. Returns the exit code."""
    with catch_signals() as requests, occupy(job), without_record(job.folder):
        return launch(job, requests, "local").verdict.code


def launch(job: Job, requests: Requests, launcher: str) -> Outcome:
    """The caller holds the folder's claim. `launcher` is remembered for the next launch."""
    plan = plan_for(job, console.warn)
    folder, settings = plan.folder, replace(plan.settings, launcher=launcher)
    if plan.is_finished:
        say_finished(folder)
        return Outcome(Verdict(Exit.COMPLETED), started=False)
    plan = replace(plan, settings=settings)
    commands = Commands(plan)
    first = commands.first()
    if plan.starts_over and plan.case is not None:
        engine.expect_valid(plan.case, plan.overrides, settings)
        attempt = folder.set_aside(keep=plan.case)
        console.warn(f"The run left no checkpoint, so it starts over. Its files are in {attempt}")
    with closing(choose_progress(folder.path, settings.ranks)) as progress:
        outcome = Supervisor(plan, commands, progress, requests).run(first)
    show_ending(outcome.verdict, folder if outcome.started else None)
    return outcome


def say_finished(folder: RunFolder) -> None:
    console.say(f"The run in {folder.path} has completed: there is nothing left to do.")
