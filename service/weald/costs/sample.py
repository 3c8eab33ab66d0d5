"""A few seconds of a case on a coarser mesh, to which the model is fitted."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from weald import engine
from weald.costs.model import Model
from weald.costs.profile import Profile
from weald.errors import Exit, WealdError
from weald.folder.documents import Document
from weald.folder.run_folder import RunFolder
from weald.launch.settings import LaunchSettings
from weald.launchers.job import Job
from weald.supervisor.signals import catch_signals
from weald.tuning.trial import run_trial, shortened

_ENOUGH_UNKNOWNS = 300_000
_MOST_UNKNOWNS = 1_500_000
_STEPS, _SECONDS, _PATIENCE = 60, 3, 20.0


def fit_model(case: Path, overrides: Sequence[str], plugin_paths: Sequence[Path]) -> Model:
    """Raises with the reason if there is no sample."""
    settings = LaunchSettings(plugin_paths=tuple(plugin_paths))

    def ask(command: str, changes: Sequence[str], *flags: str) -> Document:
        return engine.document(command, case, [*overrides, *changes], settings, flags)

    whole = ask("expand", [])
    changes = [*shortened(whole, _STEPS), "adapt=null", "parallel.exchange=pairwise"]
    if "time" in whole:
        changes.append(f"time.walltime={_SECONDS}")
    size = ask("check", changes, "--json")
    if size["dofs"] > _ENOUGH_UNKNOWNS and whole["mesh"].get("refine"):
        changes.append("mesh.refine=null")
        size = ask("check", changes, "--json")
    unknowns, level = size["dofs"], whole["mesh"].get("level", 0)
    while unknowns > _ENOUGH_UNKNOWNS and level > 0:
        unknowns, level = unknowns / 2 ** size["dimension"], level - 1
        changes.append(f"mesh.level={level}")
    if unknowns > _MOST_UNKNOWNS:
        raise WealdError("even the coarsest mesh of this case is too large for a quick sample.")

    with tempfile.TemporaryDirectory(prefix="weald-") as scratch, catch_signals() as requests:
        job = Job(RunFolder(Path(scratch, "sample")), case, 2, [*overrides, *changes], plugin_paths)
        trial = run_trial(job, requests, _PATIENCE)
        if trial.was_too_slow:
            raise WealdError(f"a sample took over {_PATIENCE:.0f} seconds.")
        if trial.verdict.code not in (Exit.COMPLETED, Exit.STOPPED):
            raise WealdError(f"a sample failed. {trial.verdict.message}")
        if "time" in whole and not trial.summary["steps"]:
            raise WealdError("the case takes no step.")
        is_ring = "xyz"[size["dimension"] - 1] in whole["mesh"].get("periodic", ())
        return Model.fitted(Profile.of(job.folder), size["dimension"], 2 if is_ring else 1)
