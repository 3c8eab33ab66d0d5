"""One short run, and what it says of one solve."""

import math
import time
from dataclasses import dataclass, replace

from weald.display.position import Position
from weald.display.progress import Progress
from weald.errors import Exit, WealdError
from weald.folder.documents import Document
from weald.folder.events import Event
from weald.launchers.job import Job
from weald.launchers.occupancy import occupy
from weald.launchers.plan import plan_for
from weald.supervisor.commands import Commands
from weald.supervisor.signals import Requests
from weald.supervisor.supervisor import Supervisor
from weald.verdict import Verdict

_UNTIMED = ("checkpoint", "faults", "resilience", "time.walltime", "time.steady")


@dataclass(frozen=True)
class Trial:
    verdict: Verdict
    summary: Document
    seconds: float
    last_step: float
    """Its length in simulated time. Zero for a steady physics."""

    @property
    def is_whole(self) -> bool:
        return self.verdict.code == Exit.COMPLETED

    @property
    def was_too_slow(self) -> bool:
        return self.verdict.code == Exit.KILLED

    def cost_of(self, solve: str) -> Document:
        tally: Document = self.summary["solves"][solve]
        return tally


class _Timekeeper(Progress):
    """Shows nothing, and ends the run at its deadline or at the first signal."""

    def __init__(self, job: Job, requests: Requests, patience: float) -> None:
        super().__init__(job.folder.path, job.ranks or 1)
        self.last_step = 0.0
        self._requests = requests
        self._deadline = time.monotonic() + patience

    def show(self, event: Event) -> None:
        if event.get("type") == "step":
            self.last_step = event.get("dt") or 0.0

    def warn(self, message: str) -> None:
        """The run's events have the warnings."""

    def stopping(self, interrupted: bool) -> None:
        """A trial is not worth a checkpoint."""

    def refresh(self) -> None:
        if self._requests.stop:
            self._kill("The trial was stopped.")
        elif time.monotonic() > self._deadline:
            self._kill("The trial was cut short, being far slower than another.")

    def _kill(self, message: str) -> None:
        self._requests.kill, self._requests.kill_message = True, message

    def _draw(self, position: Position) -> None: ...

    def _erase(self) -> None: ...


def shortened(case: Document, steps: int) -> list[str]:
    """The overrides that cut an expanded case down to a few bare steps."""
    overrides = [f"{key}=null" for key in _UNTIMED]
    if "time" in case:
        overrides.append(f"time.steps={min(steps, case['time'].get('steps') or steps)}")
    # Only `statistics` gives fields that the rest of the case may use.
    idle = [index for index, output in enumerate(case["output"]) if output["type"] != "statistics"]
    return overrides + [f"output.{index}=null" for index in reversed(idle)]


def run_trial(job: Job, requests: Requests, patience: float = math.inf) -> Trial:
    """Raises if the user has asked to stop."""
    start = time.monotonic()
    keeper = _Timekeeper(job, requests, patience)
    with occupy(job):
        plan = plan_for(job, keeper.warn)
        plan = replace(plan, settings=replace(plan.settings, launcher="local"))
        commands = Commands(plan)
        verdict = Supervisor(plan, commands, keeper, requests).run(commands.first()).verdict
    if requests.stop:
        raise WealdError("Tuning was stopped before it had a winner.", Exit.STOPPED)
    requests.kill = False
    return Trial(verdict, job.folder.read_summary(), time.monotonic() - start, keeper.last_step)
