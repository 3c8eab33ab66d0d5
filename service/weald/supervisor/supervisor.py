"""Follows one launch: starts the job again after a loss, and sees that the run has an ending."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from weald.display.progress import Progress
from weald.errors import Exit, WealdError
from weald.folder import liveness
from weald.launch.mpi import Command
from weald.launchers.plan import Plan
from weald.supervisor.attempt import Attempt
from weald.supervisor.budget import Budget
from weald.supervisor.commands import Commands
from weald.supervisor.record import Record
from weald.supervisor.signals import Requests
from weald.supervisor.stores import remove_stores
from weald.supervisor.transcript import Transcript
from weald.supervisor.watchdog import Clock, Watchdog
from weald.verdict import KILLED, LAUNCH, LOST, TERMINATED, Verdict

_POLL_SECONDS = 0.01
_LOCK_SECONDS = 120.0  # A file server keeps the lock of a dead node for up to 90 s.
_RETRY_SECONDS = 2.0  # A launcher that has just refused would refuse again at once.
_FIRST_LAUNCHES = 3
_STILL_LOCKED = "The run is not relaunched, since a process on another node still holds its folder."


@dataclass(frozen=True)
class Outcome:
    """A verdict, and whether the launch got as far as working in the run folder."""

    verdict: Verdict
    started: bool


class Supervisor:
    def __init__(
        self, plan: Plan, commands: Commands, progress: Progress, requests: Requests
    ) -> None:
        self._folder = plan.folder
        self._commands = commands
        self._progress = progress
        self._requests = requests
        self._record = Record(plan.folder, plan.settings, progress)
        self._transcript = Transcript(progress.warn)
        self._clock = Clock()
        self._watchdog = Watchdog(commands.layout.stall, self._clock)
        self._budget = Budget(commands.layout.relaunches)
        self._began_at = time.time()
        self._is_all_here = True

    def run(self, first: Command) -> Outcome:
        """Neither a process nor a memory checkpoint is left when this returns or raises."""
        try:
            verdict = self._outlast_losses(first)
            if verdict == KILLED and self._requests.kill_message:
                verdict = replace(verdict, message=self._requests.kill_message)
            self._conclude(verdict)
        finally:
            self._tidy()
        return Outcome(verdict, self._record.is_ours)

    def _outlast_losses(self, first: Command) -> Verdict:
        attempt, verdict = self._outlast_false_starts(first)
        lost_at: float | None = None
        while self._record.is_ours and self._record.end is None and self._is_loss(verdict):
            loss = attempt.loss()
            if not self._wait_until(lambda: not liveness.is_locked(self._folder), _LOCK_SECONDS):
                return self._interruption() or _with(verdict, _STILL_LOCKED)
            for fault in loss.faults():
                self._record.add_fault(fault)
            if not self._record.has_started:
                return verdict
            if not self._budget.allows(loss.step):
                return _with(replace(verdict, reason=LOST), self._budget.refusal())
            if verdict.reason == LAUNCH:
                self._wait_until(lambda: False, _RETRY_SECONDS)
            self._commands.avoid_lost_nodes(self._transcript.words.lost_nodes, self._progress.warn)
            if interruption := self._interruption():
                return interruption
            if lost_at is None or attempt.is_at_work:
                lost_at = loss.seen_at
            self._transcript.note(verdict.message)
            self._transcript.note("Relaunching.")
            try:
                attempt, verdict = self._attempt(self._commands.relaunch(lost_at, self._began_at))
            except WealdError as error:
                return Verdict(Exit.SYSTEM, f"{verdict.message}\n{error}", LOST)
        return verdict

    def _outlast_false_starts(self, first: Command) -> tuple[Attempt, Verdict]:
        """A requeued Slurm job numbers its steps anew, and may meet an old step's PMIx socket."""
        attempt, verdict = self._attempt(first)
        for _ in range(_FIRST_LAUNCHES - 1):
            is_false_start = verdict.reason == LAUNCH and self._transcript.words.is_false_start
            if self._record.is_ours or not is_false_start:
                break
            self._progress.warn("Slurm could not start the ranks. Trying again.")
            self._wait_until(lambda: False, _RETRY_SECONDS)
            if interruption := self._interruption():
                return attempt, interruption
            attempt, verdict = self._attempt(first)
        return attempt, verdict

    def _attempt(self, command: Command) -> tuple[Attempt, Verdict]:
        self._transcript.begin_job()
        self._watchdog.begin_job()
        attempt = Attempt(command, self._record, self._transcript, self._watchdog, self._clock)
        verdict = attempt.follow(self._requests)
        if attempt.is_at_work:
            self._is_all_here &= attempt.roster.is_all_here
        elif not self._record.has_started:
            self._is_all_here = not command.has_launcher
        return attempt, verdict

    def _is_loss(self, verdict: Verdict) -> bool:
        """A relaunch that cannot start has most likely met a lost node."""
        return verdict.reason == LOST or (verdict.reason == LAUNCH and self._record.has_started)

    def _interruption(self) -> Verdict | None:
        return KILLED if self._requests.kill else TERMINATED if self._requests.terminated else None

    def _wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline or self._interruption():
                return False
            self._record.keep_up(self._transcript)
            time.sleep(_POLL_SECONDS)
        return True

    def _conclude(self, verdict: Verdict) -> None:
        self._transcript.note(verdict.message)
        if self._record.is_ours:
            self._transcript.write_to(self._folder.log)
            if verdict.failed and self._record.end is None:
                self._record.add_failure(verdict)

    def _tidy(self) -> None:
        """A launch that was refused may have named the store of another."""
        if not self._record.is_ours:
            return
        stores, said = sorted(self._transcript.stores), self._transcript.verdict
        was_orderly = self._record.end is not None and said is not None and not said.is_alone
        on_other_hosts = not (was_orderly or self._is_all_here)
        if stores and on_other_hosts:
            self._commands.avoid_lost_nodes(self._transcript.words.lost_nodes, lambda _: None)
        remove_stores(stores, self._commands, on_other_hosts, self._progress.warn)


def _with(verdict: Verdict, sequel: str) -> Verdict:
    return replace(verdict, message=f"{verdict.message}\n{sequel}".strip())
