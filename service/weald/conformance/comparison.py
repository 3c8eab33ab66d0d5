"""Whether two runs agree. Each function raises the first difference."""

import math
from collections.abc import Iterable, Mapping

from weald.conformance.trials import FINGERPRINT, Trial
from weald.errors import Exit, WealdError
from weald.folder.documents import Document

# Well above what the default tolerances of the solvers leave, and below any real disagreement.
_MOST_DIFFERENCE = 1e-4
# A result that is nearly zero, such as an error, holds only what the fields differ by.
_MAGNIFICATION, _ROUND_OFF = 100, 1e-12


def expect_close(reference: Trial, other: Trial, results: Iterable[str]) -> None:
    """In the mesh, in the fields, and in these results."""
    counts = reference.summary["elements"], other.summary["elements"]
    if counts[0] != counts[1]:
        raise WealdError(f"The mesh has {counts[1]} elements in place of {counts[0]}.", Exit.DEFECT)
    fields = _numbers(reference.result(FINGERPRINT)), _numbers(other.result(FINGERPRINT))
    _expect_alike("The field", *fields, noise=0)
    drift = _largest(value - fields[1][key] for key, value in fields[0].items())
    noise = _MAGNIFICATION * drift + _ROUND_OFF * _largest(fields[0].values())
    for name in results:
        expected, found = _numbers(reference.result(name)), _numbers(other.result(name))
        _expect_alike(f"In {name},", expected, found, noise)


def expect_identical(reference: Trial, other: Trial, series: Iterable[str]) -> None:
    if reference.summary["state_hash"] != other.summary["state_hash"]:
        raise WealdError("The last state differs from that of an unbroken run.", Exit.DEFECT)
    for name in series:
        if reference.series.get(name) != other.series.get(name):
            raise WealdError(f"The series {name} differs from an unbroken run's.", Exit.DEFECT)


def _expect_alike(
    owner: str, expected: Mapping[str, float], found: Mapping[str, float], noise: float
) -> None:
    limit = max(_MOST_DIFFERENCE * _largest(expected.values()), noise)
    for key in (*expected, *found):
        a, b = expected.get(key, math.inf), found.get(key, math.inf)
        if not (abs(a - b) <= limit or (math.isnan(a) and math.isnan(b))):
            raise WealdError(f"{owner} {key} gives {b:.8g} in place of {a:.8g}.", Exit.DEFECT)


def _largest(numbers: Iterable[float]) -> float:
    return max((abs(it) for it in numbers if math.isfinite(it)), default=0)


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
