"""From the flags `--vary` to the combinations of their values."""

import hashlib
import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from weald import engine
from weald.errors import WealdError
from weald.launchers import Job

MOST_RUNS = 10_000

# These keys are flags of a launch, and no part of the case.
_MOST_OF_A_COUNT = {"ranks": 10**7, "threads": 1024}
_LONGEST_VALUE, _LONGEST_NAME = 40, 150


@dataclass(frozen=True)
class Combination:
    name: str
    """Of its run folder. It depends on the values alone, so that a sweep can grow."""
    values: Mapping[str, str]
    """By key, each as YAML."""

    def __str__(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.values.items())

    def applied_to(self, job: Job) -> Job:
        ranks, threads = self.values.get("ranks"), self.values.get("threads")
        changes = (f"{key}={it}" for key, it in self.values.items() if key not in _MOST_OF_A_COUNT)
        return replace(
            job,
            ranks=int(ranks) if ranks else job.ranks,
            threads=int(threads) if threads else job.threads,
            overrides=[*job.overrides, *changes],
        )


def combinations_of(variations: Sequence[str], job: Job) -> list[Combination]:
    """Each variation is KEY=[A, B, ...]. The last one changes fastest."""
    lists: dict[str, list[str]] = {}
    for variation, values in zip(variations, engine.fact("values", *variations), strict=True):
        key = variation.partition("=")[0].strip()
        if objection := _objection(key, values, lists, job):
            raise WealdError(f"--vary {variation}: {objection}")
        lists[key] = values
    if (number := math.prod(map(len, lists.values()))) > MOST_RUNS:
        raise WealdError(
            f"These values make {number:,} runs, and a sweep has at most {MOST_RUNS:,}. "
            "Vary fewer, or split the sweep."
        )
    choices = (dict(zip(lists, it, strict=True)) for it in itertools.product(*lists.values()))
    return [Combination(_name_of(values), values) for values in choices]


def _objection(key: str, values: list[str], earlier: Mapping[str, object], job: Job) -> str | None:
    if not key:
        return "A key is missing before the =, as in degree=[2, 4, 6]."
    if key in earlier:
        return f"{key} is varied twice. Put all its values in one list."
    if hidden := [it for it in earlier if it.startswith(f"{key}.")]:
        return f"This would undo the values of {hidden[0]}. Vary {key} first."
    if repeated := [value for value, number in Counter(values).items() if number > 1]:
        return f"{repeated[0]} stands twice. A comma parts two values, and 0.5 has a point."
    if key not in _MOST_OF_A_COUNT:
        return None
    if getattr(job, key) is not None:
        return f"--{key} contradicts this. Give one of them."
    most = _MOST_OF_A_COUNT[key]
    if not all(re.fullmatch(r"[1-9][0-9]{0,8}", it) and int(it) <= most for it in values):
        return f"The {key} must be whole numbers from 1 to {most:,}."
    return None


def _name_of(values: Mapping[str, str]) -> str:
    """Such as `degree=4,level=2`. One that has lost some of a value's text ends with a hash."""
    whole = ",".join(f"{_short_key(key, values)}={value}" for key, value in values.items())
    name = ",".join(f"{_tidy(_short_key(key, values))}={_tidy(it)}" for key, it in values.items())
    if name == whole and len(name) <= _LONGEST_NAME:
        return name
    digest = hashlib.sha256(whole.encode(errors="replace")).hexdigest()
    return f"{name[:_LONGEST_NAME]}_{digest[:8]}"


def _short_key(key: str, values: Mapping[str, str]) -> str:
    """The shortest end of the path that says something, and that no other key has."""
    parts = key.split(".")
    for first in reversed(range(1, len(parts))):
        end = ".".join(parts[first:])
        is_shared = sum(f".{other}".endswith(f".{end}") for other in values) > 1
        if not (is_shared or end == "type" or parts[first].isdecimal()):
            return end
    return key


def _tidy(text: str) -> str:
    return "_".join(re.findall(r"[A-Za-z0-9_.+-]+", text))[:_LONGEST_VALUE]
