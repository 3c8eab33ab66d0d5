"""A few seconds of a case, perhaps on a coarser mesh, to which the model is fitted."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weald import engine
from weald.costs.model import Model
from weald.costs.network import Network
from weald.costs.profile import Profile
from weald.errors import Exit, WealdError
from weald.folder.documents import Document
from weald.folder.run_folder import RunFolder
from weald.launch.settings import LaunchSettings
from weald.launchers.job import Job
from weald.supervisor.signals import catch_signals
from weald.tuning.trial import run_trial, shortened

# Data in a cache make an element cheaper than in any large run. So the sample is as large as a
# login node can bear, and a small one serves only if that fails.
_LARGE_UNKNOWNS, _SMALL_UNKNOWNS = 3_000_000, 300_000
_UNKNOWNS_IN_ALL_STEPS = 20_000_000
_FEWEST_STEPS, _MOST_STEPS = 8, 60
_SECONDS, _PATIENCE = 12, 20.0


@dataclass(frozen=True)
class _Mesh:
    overrides: Sequence[str]
    unknowns: float


@dataclass(frozen=True)
class Sampler:
    case: Path
    overrides: Sequence[str]
    plugin_paths: Sequence[Path]
    size: Document
    """What the engine's check says of the whole case."""

    def fit(self, ranks: int, network: Network) -> Model:
        """To a sample on one rank, or on two that have `network`. Raises if there is none."""
        whole = self._ask("expand", [])
        large, small = self._meshes(whole["mesh"])
        if large.unknowns > _LARGE_UNKNOWNS:
            raise WealdError("even the coarsest mesh of this case is too large for a quick sample.")
        try:
            return self._fit(whole, large, ranks, network)
        except WealdError as error:
            if error.code == Exit.STOPPED or small == large:
                raise
        return self._fit(whole, small, ranks, network)

    def _ask(self, command: str, changes: Sequence[str], *flags: str) -> Document:
        settings = LaunchSettings(plugin_paths=tuple(self.plugin_paths))
        return engine.document(command, self.case, [*self.overrides, *changes], settings, flags)

    def _meshes(self, options: Document) -> tuple[_Mesh, _Mesh]:
        """The finest within the large limit, and within the small one."""
        level, children = options.get("level", 0), 2 ** self.size["dimension"]
        meshes = [_Mesh([], self.size["dofs"])]
        if not options.get("refine"):
            roots = self.size["dofs"] / children**level
            level -= 1
        elif self.size["dofs"] > _LARGE_UNKNOWNS:
            trees = self._ask("check", [*_uniform(0), "adapt=null"], "--json")["elements"]
            roots = trees * self.size["dofs"] / self.size["elements"]
        else:
            return meshes[0], meshes[0]
        meshes += [_Mesh(_uniform(it), roots * children**it) for it in range(level, -1, -1)]

        def finest(limit: int) -> _Mesh:
            return next((it for it in meshes if it.unknowns <= limit), meshes[-1])

        return finest(_LARGE_UNKNOWNS), finest(_SMALL_UNKNOWNS)

    def _fit(self, whole: Document, mesh: _Mesh, ranks: int, network: Network) -> Model:
        steps = min(max(round(_UNKNOWNS_IN_ALL_STEPS / mesh.unknowns), _FEWEST_STEPS), _MOST_STEPS)
        changes = [*shortened(whole, steps), *mesh.overrides]
        changes += ["adapt=null", "parallel.exchange=pairwise"]
        changes += [f"time.walltime={_SECONDS}"] * ("time" in whole)
        with tempfile.TemporaryDirectory(prefix="weald-") as scratch, catch_signals() as requests:
            folder = RunFolder(Path(scratch, "sample"))
            job = Job(folder, self.case, ranks, [*self.overrides, *changes], self.plugin_paths)
            trial = run_trial(job, requests, _PATIENCE)
            if trial.was_too_slow:
                raise WealdError(f"a sample took over {_PATIENCE:.0f} seconds.")
            if trial.verdict.failed:
                raise WealdError(f"a sample failed. {trial.verdict.message}")
            if "time" in whole and not trial.summary["steps"]:
                raise WealdError("the sample took no step.")
            dimension = self.size["dimension"]
            is_ring = "xyz"[dimension - 1] in whole["mesh"].get("periodic", ())
            return Model.fitted(Profile.of(folder), dimension, 2 if is_ring else 1, network)


def _uniform(level: int) -> list[str]:
    return ["mesh.refine=null", f"mesh.level={level}"]
