"""The time of a step on any number of ranks. docs/profiling.md has the formula and its limits."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from weald.costs.network import Network
from weald.costs.profile import Profile, Timer

# By dimension: the most neighbours of a rank, and its shared nodes over those of one side of a cube
# of its size. `make bench-scaling` counts those of 3D. Those of 2D are a square's, raised alike.
_NEIGHBOURS = {2: 16, 3: 60}
_SURFACE = {2: 6.5, 3: 10.0}


@dataclass(frozen=True)
class Prediction:
    ranks: int
    seconds: float
    efficiency: float
    network: Network | None
    """None on one rank."""


@dataclass(frozen=True)
class Model:
    """The costs of one step, or of a steady run's solve, without the solvers' set-up."""

    dimension: int
    seconds_per_element: float
    exchanges: float
    reductions: float
    bytes_per_side: float
    """For each side of an element that a rank shares."""

    @classmethod
    def fitted(cls, profile: Profile, dimension: int, cuts: int, network: Network) -> "Model":
        """To a run on one rank, or on two that meet in `cuts` planes. A message is an exchange."""
        timers = profile.timers()
        tops = {it.path[0]: it for it in timers if len(it.path) == 1}
        step = tops.get("step") or tops["solve"]
        set_ups = [it for it in timers if (it.path[0], it.path[-1]) == (*step.path, "set-up")]

        def each_step(figure: Callable[[Timer], float | None]) -> float:
            return ((figure(step) or 0) - sum(figure(it) or 0 for it in set_ups)) / step.calls

        elements, ranks = profile.summary["elements"], profile.summary["ranks"]
        load, sides = math.ceil(elements / ranks), cuts * elements ** (1 - 1 / dimension)
        messages = cls(
            dimension,
            0,
            each_step(lambda it: it.messages),
            each_step(lambda it: it.reductions),
            each_step(lambda it: it.bytes) / sides,
        )
        mean = each_step(lambda it: it.mean)
        seconds = profile.settled_step() or mean
        # Waiting that the network does not explain is for a slower rank, and grows with the work.
        waiting = seconds * each_step(lambda it: it.waiting) / mean
        work = seconds - min(waiting, messages.talking(ranks, 1, sides, network))
        return replace(messages, seconds_per_element=work / load)

    def talking(self, ranks: int, neighbours: int, sides: float, network: Network) -> float:
        """The seconds of a rank that shares this many `sides` of elements."""
        if ranks == 1:
            return 0
        return (
            self.exchanges * (network.latency + (neighbours - 1) * network.gap)
            + self.bytes_per_side * sides / network.bandwidth
            + self.reductions * network.latency * math.ceil(math.log2(ranks))
        )

    def predict(self, elements: int, ranks: int, network: Network) -> Prediction:
        load = math.ceil(elements / ranks)
        neighbours = min(ranks - 1, _NEIGHBOURS[self.dimension])
        sides = min(2 * neighbours, _SURFACE[self.dimension]) * load ** (1 - 1 / self.dimension)
        seconds = load * self.seconds_per_element + self.talking(ranks, neighbours, sides, network)
        efficiency = elements * self.seconds_per_element / ranks / seconds
        return Prediction(ranks, seconds, efficiency, network if ranks > 1 else None)
