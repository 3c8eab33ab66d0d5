"""The time of a step on any number of ranks. docs/profiling.md has the formula and its limits."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from weald.costs.profile import Profile, Timer

# By dimension: the most neighbours of a rank, and its shared nodes over those of one side of a cube
# of its size. `make bench-scaling` counts those of 3D. Those of 2D are a square's, raised alike.
_NEIGHBOURS = {2: 16, 3: 60}
_SURFACE = {2: 6.5, 3: 10.0}


@dataclass(frozen=True)
class Network:
    """As one rank sees it while all are sending."""

    latency: float = 2e-6
    gap: float = 0.3e-6
    """Between the messages of one exchange."""
    bandwidth: float = 1.5e9


@dataclass(frozen=True)
class Prediction:
    ranks: int
    seconds: float
    efficiency: float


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
    def fitted(cls, profile: Profile, dimension: int, cuts: int) -> "Model":
        """To a run on two ranks, which meet in `cuts` planes. Each message is one exchange."""
        timers = profile.timers()
        tops = {it.path[0]: it for it in timers if len(it.path) == 1}
        step = tops.get("step") or tops["solve"]
        set_ups = [it for it in timers if (it.path[0], it.path[-1]) == (*step.path, "set-up")]

        def each_step(figure: Callable[[Timer], float | None]) -> float:
            return ((figure(step) or 0) - sum(figure(it) or 0 for it in set_ups)) / step.calls

        elements = profile.summary["elements"]
        return cls(
            dimension,
            each_step(lambda it: it.mean - (it.waiting or 0)) * min(2, elements) / elements,
            each_step(lambda it: it.messages),
            each_step(lambda it: it.reductions),
            each_step(lambda it: it.bytes) / cuts / elements ** (1 - 1 / dimension),
        )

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
        return Prediction(ranks, seconds, elements * self.seconds_per_element / ranks / seconds)

    def most_ranks(self, elements: int, efficiency: float, network: Network) -> int:
        """The largest power of two up to which the efficiency holds."""
        ranks = 1
        while self.predict(elements, 2 * ranks, network).efficiency >= efficiency:
            ranks *= 2
        return ranks
