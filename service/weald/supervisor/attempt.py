"""Follows one job of a launch, from the launcher's start until none of its processes is left."""

import math
import signal
import time

from weald.errors import Exit
from weald.folder.events import BEGINNINGS, Event
from weald.launch.mpi import Command
from weald.supervisor.diagnosis import diagnose
from weald.supervisor.job import Job
from weald.supervisor.loss import Loss, Notices, named_by
from weald.supervisor.record import Record
from weald.supervisor.roster import Member, Roster
from weald.supervisor.signals import Requests
from weald.supervisor.transcript import Transcript
from weald.supervisor.watchdog import Alarm, Clock, Watchdog
from weald.verdict import KILLED, LOST, ORDERLY_CODES, TERMINATED, Verdict, death_by_signal

_POLL_SECONDS = 0.05
_ROLL_CALL_SECONDS = 0.5
_LINGER_SECONDS = 30.0  # After an ending only MPI's shutdown is left, and that can hang.
_LAST_WORDS_SECONDS = 1.0  # After a death, for its reasons to come through the launcher.


class Attempt:
    """The transcript and the watchdog have been told of the new job."""

    def __init__(
        self,
        command: Command,
        record: Record,
        transcript: Transcript,
        watchdog: Watchdog,
        clock: Clock,
    ) -> None:
        self.is_at_work = False
        """Whether the engine has written its `start` or its `recovery`."""
        self._job = Job(command)
        self.roster = Roster([], self._job.owns)
        self._record = record
        self._transcript = transcript
        self._watchdog = watchdog
        self._clock = clock
        self._notices = Notices()
        self._alarm: Alarm | None = None
        self._suspects: list[Member] = []
        self._seen_at: float | None = None
        self._is_stop_relayed = False
        self._next_roll_call = 0.0
        self._deadline = math.inf

    def follow(self, requests: Requests) -> Verdict:
        """No process of the job is left on this host when this returns or raises."""
        try:
            while self._job.running and not requests.kill and not self._is_over():
                self._listen(self._job.read_lines(_POLL_SECONDS))
                self._record.keep_up(self._transcript)
                self._relay(requests)
            self._listen(list(self._job.remaining_lines()))
            self._seen_at = self._seen_at or time.time()
            self._find_suspects()
        finally:
            was_ended = self._job.running
            if was_ended:  # What follows is the effect of that, and no cause.
                self._transcript.close_evidence()
            status = self._job.end(member.pid for member in self.roster.local)
        self._listen(list(self._job.remaining_lines()))
        said = self._transcript.verdict
        if said is None or said.code != Exit.BAD_INPUT:
            self._record.adopt_failed_setup()
        return self._judge(None if was_ended else status, requests)

    def loss(self) -> Loss:
        """For a verdict whose reason is `lost`."""
        kind = self._alarm.kind if self._alarm else "rank-lost"
        named = self._notices.members() or named_by(self._transcript.words, self.roster)
        alone = self.roster.members if len(self.roster.members) == 1 else []
        step = self._notices.step() or self._record.step
        return Loss(kind, step, named or self._suspects or alone, self._seen_at or time.time())

    def _listen(self, lines: list[str]) -> None:
        self._clock.tick()
        for notice in self._transcript.add(lines):
            if "progress" in notice:
                self._watchdog.note_progress()
            if "lost" in notice:
                self._notices.add(notice)
        for event in self._record.new_events():
            self._handle(event)

    def _handle(self, event: Event) -> None:
        self._watchdog.follow(event)
        if self._notices.answer(event):
            self._watchdog.dismiss_suspicion()
            self._seen_at = self._seen_at or time.time()
        if event.get("type") in BEGINNINGS:
            self.is_at_work, self._is_stop_relayed = True, False
            self._seen_at = None
            if "processes" in event:
                self.roster = Roster(event["processes"], self._job.owns)

    def _relay(self, requests: Requests) -> None:
        self._record.announce(requests)
        # Until it is at work the engine may have no handler, and the signal would kill it.
        can_stop = self.is_at_work and self._record.end is None
        if requests.stop and can_stop and not self._is_stop_relayed:
            self._job.request_stop()
            self._is_stop_relayed = True

    def _is_over(self) -> bool:
        """Whether nothing more is to be had from a job that has not ended by itself."""
        verdict, patience = self._transcript.verdict, math.inf
        if verdict is not None and verdict.failed and verdict.is_alone:
            patience = 0 if verdict.reason == LOST else _LAST_WORDS_SECONDS
        elif verdict is not None or self._record.end is not None:
            patience = _LINGER_SECONDS
        elif self._transcript.words.tell_of_an_end and not self._can_repair():
            self._seen_at = self._seen_at or time.time()
            patience = _LAST_WORDS_SECONDS
        else:
            if self._notices.open or self._misses_a_worker():
                self._seen_at = self._seen_at or time.time()
                self._watchdog.suspect_loss()
            self._alarm = self._watchdog.alarm()
        self._deadline = min(self._deadline, self._clock.now + patience)
        return self._alarm is not None or self._clock.now >= self._deadline

    def _can_repair(self) -> bool:
        return self._watchdog.has_repair and self.is_at_work

    def _misses_a_worker(self) -> bool:
        if self._watchdog.is_recovering or self._clock.now < self._next_roll_call:
            return False
        self._next_roll_call = self._clock.now + _ROLL_CALL_SECONDS
        return bool(self.roster.dead_workers())

    def _find_suspects(self) -> None:
        """Before the job is ended. Where all have died, the first can no longer be told."""
        if self._alarm is not None and self._alarm.kind == "stall":
            self._suspects = self.roster.stopped()
        elif len(dead := self.roster.dead_workers()) < len(self.roster.workers):
            self._suspects = dead

    def _judge(self, status: int | None, requests: Requests) -> Verdict:
        """`status` is the launcher's, or None if it had to be ended."""
        said, words, end = self._transcript.verdict, self._transcript.words, self._record.end
        if end is not None and end.get("status") in ORDERLY_CODES:
            return said if said and not said.failed else Verdict(ORDERLY_CODES[end["status"]])
        # A rank may crash over the memory of a dead one, before the launcher has ended it.
        is_killed = any(it.is_first_cause and it.signal == signal.SIGKILL for it in words.deaths)
        if said is not None and said.reason == "defect" and is_killed and end is None:
            return death_by_signal(signal.SIGKILL)
        if said is not None:
            return said
        if requests.kill:
            return KILLED
        if requests.terminated:
            return TERMINATED
        if self._alarm is not None:
            return Verdict(Exit.SYSTEM, self._alarm.message, LOST)
        # Under ULFM the launcher says nothing of a death, and may even exit with 0.
        is_loss_likely = bool(self._notices.open) or self._can_repair()
        has_begun = self.is_at_work or (self._record.is_ours and not self._record.has_started)
        return diagnose(status, has_begun, words, self._transcript.last_lines, is_loss_likely)
