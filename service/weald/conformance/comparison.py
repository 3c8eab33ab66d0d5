"""Whether two runs agree. Each function raises the first difference."""

import math
from collections.abc import Iterable

from weald.conformance.trials import Trial
from weald.errors import Exit, WealdError
from weald.folder.documents import Document

# Well above what the default tolerances of the solvers leave, and below any real disagreement.
_MOST_DIFFERENCE = 1e-4


def expect_close(reference: Trial, other: Trial, results: Iterable[str]) -> None:
    """In the mesh, and in these results, each beside its own largest number."""
    counts = reference.summary["elements"], other.summary["elements"]
    if counts[0] != counts[1]:
        raise WealdError(f"The mesh has {counts[1]} elements in place of {counts[0]}.", Exit.DEFECT)
    for name in results:
        expected, found = _numbers(reference.result(name)), _numbers(other.result(name))
        scale = max((abs(it) for it in expected.values() if math.isfinite(it)), default=0)
        for key in (*expected, *found):
            a, b = expected.get(key, math.inf), found.get(key, math.inf)
            if not (abs(a - b) <= _MOST_DIFFERENCE * scale or (math.isnan(a) and math.isnan(b))):
                owner = "The field" if name == "conformance-fingerprint" else f"In {name},"
                raise WealdError(f"{owner} {key} gives {b:.8g} in place of {a:.8g}.", Exit.DEFECT)


def expect_identical(reference: Trial, other: Trial, series: Iterable[str]) -> None:
    if reference.summary["state_hash"] != other.summary["state_hash"]:
        raise WealdError("The last state differs from that of an unbroken run.", Exit.DEFECT)
    for name in series:
        if reference.series.get(name) != other.series.get(name):
            raise WealdError(f"The series {name} differs from an unbroken run's.", Exit.DEFECT)


def _numbers(result: Document) -> dict[str, float]:
    """JSON has null for a number that is not finite."""
    numbers = {}
    for key, value in result.items():
        items = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, item in items:
            numbers[key if index is None else f"{key}[{index}]"] = (
                math.nan if item is None else item
            )
    return numbers
