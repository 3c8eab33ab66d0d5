"""Checks every combination before any runs, and gives each a case of its own."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from weald import engine
from weald.display import console
from weald.display.wording import count
from weald.errors import Exit, WealdError
from weald.launch.settings import LaunchSettings
from weald.launchers import Job
from weald.launchers.plan import case_digest, plan_for
from weald.launchers.status import has_status
from weald.sweep.combinations import Combination
from weald.sweep.folder import SweepFolder

_MOST_FAULTS = 10


def prepare(job: Job, case: Path, wanted: Sequence[Combination], is_batch: bool) -> SweepFolder:
    """`job` has the sweep's folder, and what its runs share. A refusal leaves all as it was.

    The runs read the cases written here, so that the user's own may be edited while they wait.
    """
    if os.path.exists(case) and not os.path.isfile(case):
        raise WealdError(f"{case} is not a file. A sweep reads its case many times.")
    if not os.path.exists(case):
        raise WealdError(f"{case}: there is no such case file.")
    sweep = SweepFolder(job.folder.path, case_digest(case), job.overrides, wanted)
    sweep = sweep.joined_to_earlier()
    settings = plan_for(job, console.warn).settings
    new = [it for it in wanted if not (has_status(sweep.run_of(it)) and sweep.case_of(it).exists())]
    if new:
        console.say(f"Checking {count(len(new), 'combination')}")
    _expect_valid(job, case, new, settings, is_batch)
    sweep.save()
    for combination in new:
        overrides, file = combination.applied_to(job).overrides, sweep.case_of(combination)
        engine.answer("write", case, overrides, settings, output=file.resolve())
    return sweep


def job_of(combination: Combination, job: Job, sweep: SweepFolder) -> Job:
    """It starts the combination's run, or goes on with it."""
    return replace(
        combination.applied_to(job),
        folder=sweep.run_of(combination),
        case=sweep.case_of(combination),
        overrides=(),
        resume=True,
    )


def _expect_valid(
    job: Job, case: Path, new: Sequence[Combination], settings: LaunchSettings, is_batch: bool
) -> None:
    """Raises with each distinct fault once."""
    faults: dict[str, list[Combination]] = defaultdict(list)
    for combination in new:
        own = combination.applied_to(job)
        # This machine's memory says nothing about a batch job's.
        flags = [] if is_batch else ["--ranks", str(own.ranks or 1)]
        try:
            engine.answer("check", case, own.overrides, settings, flags)
        except WealdError as error:
            if error.code != Exit.BAD_INPUT:
                raise
            faults[_as_varied(str(error), combination)].append(combination)
    if not faults:
        return
    lines = []
    for message, struck in list(faults.items())[:_MOST_FAULTS]:
        others = f", and {count(len(struck) - 1, 'other')}" if len(struck) > 1 else ""
        lines += [f"With {struck[0]}{others}:"] * (len(struck) < len(new) or len(new) == 1)
        lines.append(message)
    faulty = sum(map(len, faults.values()))
    lines.append(f"No run was started. Faulty combinations: {faulty:,} of {len(new):,}.")
    raise WealdError("\n".join(lines))


def _as_varied(message: str, combination: Combination) -> str:
    """The engine got the values by --set, which the user never typed."""
    for key in combination.values:
        message = message.replace(f"--set {key}=", f"--vary {key}=")
    return message
