"""Which trial wins, once its set-up is spread over the steps that it would serve."""

import math
from collections.abc import Mapping

from weald.folder.documents import Document
from weald.tuning.methods import OWN, Method
from weald.tuning.trial import Trial

_NOISE = 0.05
"""Short timings differ by this much by themselves, so less is no reason to change a case."""


def steps_served(case: Document, step_length: float) -> float:
    """From one set-up to the next in the full run: that of an adaptation, or none."""
    time, every = case.get("time", {}), case.get("adapt", {}).get("every", {})
    counts = [time.get("steps"), every.get("steps")]
    if step_length > 0:
        counts += [span / step_length for span in (time.get("end"), every.get("time")) if span]
    return max(1.0, min((count for count in counts if count is not None), default=math.inf))


def seconds_charged(trial: Trial, solve: str, case: Document) -> float:
    """The trial's solves, and the share of its set-up that falls to so few steps."""
    cost = trial.cost_of(solve)
    steps = trial.summary["steps"] if "time" in case else math.inf
    served = steps_served(case, trial.last_step)
    share = 1.0 if steps >= served else steps / served
    return float(cost["seconds"] + share * cost["setup_seconds"])


def winner_of(seconds: Mapping[Method, float]) -> Method:
    best = min(seconds, key=seconds.__getitem__)
    is_clear = seconds[best] < (1 - _NOISE) * seconds.get(OWN, math.inf)
    return best if is_clear else OWN
