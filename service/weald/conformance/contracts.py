"""Judges what the probes of tools/conformance have measured."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from weald.conformance.trials import Trial
from weald.doctor.finding import Finding


class Clause(NamedTuple):
    limit: float
    promise: str
    remedy: str


# A method that works in single precision has flaws of about 1e-6, which a weak one magnifies.
_ROUND_OFF = 1e-3
_CLAUSES = {
    "symmetry": Clause(
        _ROUND_OFF,
        "x . M y equals y . M x, unless assess() says otherwise",
        "Make it symmetric, or call Traits::not_symmetric in assess(), so that cg refuses it.",
    ),
    "linearity": Clause(
        _ROUND_OFF,
        "it is a linear map, unless assess() says otherwise",
        "Make it linear, or call Traits::not_linear in assess().",
    ),
    "sign": Clause(
        0, "x . M x is positive, if it is symmetric", "Check its signs and its damping."
    ),
    "repetition": Clause(
        0,
        "the same input gives the same bits",
        "Overwrite the output, and keep nothing from one call to the next.",
    ),
    "shared nodes": Clause(
        0,
        "ranks agree on the nodes that they share",
        "After writing the owned nodes alone, call Vector::share_owned().",
    ),
    "residual": Clause(
        10,
        "the residual that it reports is the true one, within a factor of 10",
        "Return the 2-norm of right_side - system * solution, without a preconditioner.",
    ),
    "iteration limit": Clause(0, "it stops at the limit", "Stop at goal.iterations."),
    "round trip": Clause(
        0,
        "values come back bit for bit, or within the tolerance of a lossy codec",
        "Leave the bytes empty where the values cannot be encoded. A decoder has no options.",
    ),
}


def judge(trials: Sequence[Trial]) -> Iterator[Finding]:
    """Each clause that was measured, by its worst run."""
    for name, clause in _CLAUSES.items():
        sizes = [
            (trial.result("conformance-flaws")[name], trial.folder.path.name)
            for trial in trials
            if name in trial.result("conformance-flaws")
        ]
        if not sizes:
            continue
        size, run = max(sizes)
        if size <= clause.limit:
            yield Finding(name, "ok", clause.promise)
        else:
            message = f"It is not so that {clause.promise}: the run {run} measured {size:.3g}."
            yield Finding(name, "fail", message, clause.remedy)
