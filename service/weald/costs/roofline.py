"""Places a run's kernels under the limits of one core of this machine."""

from dataclasses import dataclass
from functools import cache

from weald import engine
from weald.folder.documents import Document


@dataclass(frozen=True)
class Machine:
    processor: str
    flops: float
    bandwidth: float


@dataclass(frozen=True)
class Kernel:
    """Seconds, flops and bytes are sums over all cores, so their quotients are those of one."""

    name: str
    calls: int
    seconds: float
    flops: float
    bytes: float
    bound: str
    """What would limit it at best: "memory" or "arithmetic"."""
    share: float
    """Of that limit. Data that fit in a cache can pass the limit of memory."""


@cache
def this_machine() -> Machine:
    return Machine(**engine.fact("machine"))


def kernels_in(event: Document, machine: Machine) -> list[Kernel]:
    """The longest first."""
    kernels = []
    for it in event.get("kernels") or []:
        computing = it["flops"] / machine.flops / (2 if it["precision"] == "single" else 1)
        moving = it["bytes"] / machine.bandwidth
        if it["seconds"] > 0:
            figures = {key: it[key] for key in ("name", "calls", "seconds", "flops", "bytes")}
            bound = "memory" if moving > computing else "arithmetic"
            kernels.append(
                Kernel(**figures, bound=bound, share=max(moving, computing) / it["seconds"])
            )
    return sorted(kernels, key=lambda kernel: -kernel.seconds)
