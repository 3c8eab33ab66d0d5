"""A CPU frequency as people write it, and as Slurm takes it."""

import re

from weald.errors import WealdError

_WORDS = (
    "low",
    "medium",
    "highm1",
    "high",
    "conservative",
    "ondemand",
    "performance",
    "powersave",
    "schedutil",
)
_KILOHERTZ = {"khz": 1, "mhz": 1e3, "ghz": 1e6}


def slurm_frequency(text: str, name: str) -> str:
    word = text.strip().lower()
    if word in _WORDS:
        return word
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([kmg]hz)", word)
    kilohertz = float(match[1]) * _KILOHERTZ[match[2]] if match else 0
    if not 1e5 <= kilohertz <= 1e7:
        raise WealdError(
            f'{name} takes a frequency with its unit, such as 2.2GHz, but got "{text}". '
            f"Or give one of: {', '.join(_WORDS)}."
        )
    return str(round(kilohertz))
