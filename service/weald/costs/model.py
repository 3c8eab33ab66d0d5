"""The time of a step on any number of ranks. docs/profiling.md has the formula and its limits."""

import math
from dataclasses import dataclass

from weald.costs.profile import Profile

# By dimension: the most neighbours of a rank, and its shared nodes over the nodes of one side of
# a cube of its size. `make bench-scaling` counts those of 3D; those of 2D are a square's.
_NEIGHBOURS = {2: 8, 3: 26}
_SURFACE = {2: 4.0, 3: 8.0}


@dataclass(frozen=True)
class Network:
    """As one rank sees it while all are sending."""

    latency: float = 2e-6
    gap: float = 0.3e-6
    """Between the messages of one exchange."""
    bandwidth: float = 0.4e9


@dataclass(frozen=True)
class Prediction:
    ranks: int
    seconds: float
    efficiency: float


@dataclass(frozen=True)
class Model:
    """The costs of one step, or of a steady run's solve."""

    dimension: int
    seconds_per_element: float
    exchanges: float
    reductions: float
    bytes_per_side: float
    """For each side of an element that a rank shares."""

    @classmethod
    def fitted(cls, profile: Profile, dimension: int) -> "Model":
        """To a run on two ranks, where each message is one exchange."""
        summary = profile.summary
        timers = {it.path: it for it in profile.timers()}
        step = timers.get(("step",)) or timers["solve",]
        seconds = step.mean - (step.waiting or 0)
        if step.path == ("step",):
            seconds -= sum(it["setup_seconds"] for it in summary.get("solves", {}).values())
        elements = summary["elements"]
        return cls(
            dimension,
            max(seconds, 0) / step.calls * min(2, elements) / elements,
            (step.messages or 0) / step.calls,
            (step.reductions or 0) / step.calls,
            (step.bytes or 0) / step.calls / elements ** (1 - 1 / dimension),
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
        sides = min(neighbours, _SURFACE[self.dimension]) * load ** (1 - 1 / self.dimension)
        seconds = load * self.seconds_per_element + self.talking(ranks, neighbours, sides, network)
        return Prediction(ranks, seconds, elements * self.seconds_per_element / ranks / seconds)

    def most_ranks(self, elements: int, efficiency: float, network: Network) -> int:
        """The largest power of two up to which the efficiency holds."""
        ranks = 1
        while self.predict(elements, 2 * ranks, network).efficiency >= efficiency:
            ranks *= 2
        return ranks
