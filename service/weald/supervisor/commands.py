"""The commands of one launch: its first, those after a loss, and the one that clears up."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from weald import engine
from weald.display.wording import count
from weald.installation import Installation
from weald.launch import mpi, ulfm
from weald.launch.cores import count_cores
from weald.launchers.plan import Plan

if TYPE_CHECKING:
    from weald.launch.allocation import Remains


class Commands:
    def __init__(self, plan: Plan) -> None:
        self.layout = plan.layout()
        self._plan = plan
        self._remains: Remains | None = None

    def first(self) -> mpi.Command:
        return self._simulation(self._plan.arguments())

    def relaunch(self, lost_at: float, began_at: float) -> mpi.Command:
        """The folder's case has the overrides by now, and the engine chooses the checkpoint."""
        plan = replace(self._plan, case=None, overrides=(), step=None)
        times = ["--lost-at", f"{lost_at:.6f}", "--began-at", f"{began_at:.6f}"]
        return self._simulation([*plan.arguments(), *times])

    def tidy_here(self, stores: Sequence[str]) -> mpi.Command:
        program = self._program(is_parallel=False)
        words = [*program.words, "tidy", *stores]
        return mpi.single_process(words, {**program.environment, **os.environ})

    def tidy_everywhere(self, stores: Sequence[str]) -> mpi.Command:
        """As many processes as the run, since no flag for one on each node suits every launcher."""
        return self._parallel(["tidy", *stores], with_ulfm=False)

    def avoid_lost_nodes(self, suspects: Collection[str], warn: Callable[[str], None]) -> None:
        """Later commands keep to the nodes that neither Slurm nor a launcher has reported lost."""
        from weald.launch.allocation import remains_of

        known = self._remains.lost if self._remains else []
        remains = remains_of(os.environ, known, suspects)
        if remains is not None and remains != self._remains:
            self._remains = remains
            warn(self._describe(remains))

    def _describe(self, remains: "Remains") -> str:
        (ranks, processes), slots = self._size(), sum(remains.slots.values())
        spares = processes - self.layout.teams * ranks
        text = f"The run goes on without {', '.join(remains.lost)}"
        if ranks < self._plan.settings.ranks:
            return f"{text}, on {count(ranks, 'rank')}."
        if processes > slots:
            return (
                f"{text}. Its {processes} processes share {count(slots, 'CPU')}, which is slow: "
                "stop it and resume it in a new job, or allow for losses by resilience.spares."
            )
        if spares < self.layout.spares:
            return f"{text}, with {count(spares, 'spare')} left."
        return f"{text}."

    def _size(self) -> tuple[int, int]:
        ranks = self._plan.settings.ranks
        if self._remains is None:
            return ranks, self.layout.processes(ranks)
        return self.layout.fit(ranks, sum(self._remains.slots.values()))

    def _simulation(self, arguments: Sequence[str]) -> mpi.Command:
        # An image has an MPI of its own, whatever this machine's launcher can do.
        with_ulfm = (
            self.layout.wants_repair
            and self._plan.settings.image is None
            and not mpi.own_launcher(os.environ)
            and ulfm.is_offered_by(Installation.current().mpiexec)
        )
        words = [*arguments, "--supervised", "--expect-ranks", str(self._size()[0])]
        return self._parallel(words, with_ulfm)

    def _parallel(self, arguments: Sequence[str], with_ulfm: bool) -> mpi.Command:
        processes = self._size()[1]
        program = self._program(is_parallel=processes > 1)
        environment = {**program.environment, **os.environ}
        flags: Sequence[str] = ()
        if with_ulfm:
            flags, environment = ulfm.FLAGS, ulfm.SETTINGS | environment
        if (remains := self._remains) is not None:
            environment |= remains.variables()
            if processes > sum(remains.slots.values()):
                environment = mpi.CROWDED | environment
            if mpi.uses_srun(environment):
                flags = remains.srun_flags(processes)
                environment.pop("SLURM_NTASKS_PER_NODE", None)
        words, mpiexec = [*program.words, *arguments], Installation.current().mpiexec
        threads = self._plan.settings.threads
        return mpi.parallel(words, processes, mpiexec, count_cores(), environment, flags, threads)

    def _program(self, is_parallel: bool) -> mpi.Command:
        plan = self._plan
        places = [plan.folder.path, plan.case or plan.folder.case]
        return engine.program(plan.settings, places, is_parallel)
