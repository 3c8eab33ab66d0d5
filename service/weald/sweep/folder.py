"""The folder of a sweep. `sweep.json` lists its runs, and what they have in common."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from weald.engine import shell_argument
from weald.errors import WealdError
from weald.folder.documents import read_document, replace_document
from weald.folder.run_folder import RunFolder
from weald.launchers.status import has_status
from weald.sweep.combinations import Combination

_VERSION = 1
_MANIFEST = "sweep.json"


@dataclass(frozen=True)
class SweepFolder:
    path: Path
    case_digest: str | None
    overrides: Sequence[str]
    combinations: Sequence[Combination]

    @property
    def keys(self) -> list[str]:
        return list(self.combinations[0].values)

    @property
    def runs(self) -> list[RunFolder]:
        return [self.run_of(combination) for combination in self.combinations]

    @property
    def table(self) -> Path:
        return self.path / "sweep.csv"

    @property
    def cases(self) -> Path:
        return self.path / "cases"

    @property
    def stopped(self) -> Path:
        """An empty file that keeps the sweep from starting further runs."""
        return self.path / "sweep.stopped"

    @property
    def advice(self) -> str:
        """It names the folder, since the same command without -o would begin another sweep."""
        return f"To go on with the sweep, repeat its command with -o {shell_argument(self.path)}"

    def run_of(self, combination: Combination) -> RunFolder:
        return RunFolder(self.path / combination.name)

    def case_of(self, combination: Combination) -> Path:
        return self.cases / f"{combination.name}.yaml"

    def completed_runs(self) -> list[RunFolder]:
        """Raises if there is none."""
        if runs := [it for it in self.runs if it.read_summary().get("status") == "completed"]:
            return runs
        raise WealdError(f"No run of the sweep in {self.path} has completed yet.")

    def joined_to_earlier(self) -> "SweepFolder":
        """With the runs that the folder has already. Raises if the two cannot share a table."""
        earlier = self.load(self.path)
        if earlier is None:
            if os.path.lexists(self.path) and not (self.path.is_dir() and _is_empty(self.path)):
                raise WealdError(f"{self.path} is in use, and holds no sweep. Name a new folder.")
            return self
        begun = [it for it in earlier.combinations if has_status(earlier.run_of(it))]
        if begun and (difference := earlier._difference_from(self)):
            raise WealdError(f"{self.path} holds a sweep {difference}. Name a new folder by -o.")
        names, begun_names = ({it.name for it in each} for each in (self.combinations, begun))
        if begun_names <= names:
            return self
        new = (it for it in self.combinations if it.name not in begun_names)
        return replace(self, combinations=[*begun, *new])

    def _difference_from(self, other: "SweepFolder") -> str | None:
        if self.keys != other.keys:
            return f"that varies {', then '.join(self.keys)}"
        if self.case_digest != other.case_digest:
            return "of another case, or of this one before it was edited"
        if list(self.overrides) != list(other.overrides):
            return "with " + (" ".join(f"--set {it}" for it in self.overrides) or "no --set")
        return None

    def save(self) -> None:
        self.cases.mkdir(parents=True, exist_ok=True)
        document = {
            "version": _VERSION,
            "case_digest": self.case_digest,
            "overrides": list(self.overrides),
            "runs": [asdict(it) for it in self.combinations],
        }
        replace_document(self.path / _MANIFEST, document)

    @classmethod
    def load(cls, path: Path) -> "SweepFolder | None":
        """None if `path` is not a sweep's folder."""
        if not os.path.isfile(path / _MANIFEST):
            return None
        document = read_document(path / _MANIFEST) or {}
        try:
            runs = [Combination(str(it["name"]), dict(it["values"])) for it in document["runs"]]
            if document["version"] != _VERSION or not runs:
                raise ValueError
            return cls(path, document["case_digest"], list(document["overrides"]), runs)
        except (KeyError, TypeError, ValueError) as error:
            raise WealdError(
                f"{path / _MANIFEST} is damaged, or newer than version {_VERSION}, which this "
                "weald reads. Use a newer weald."
            ) from error

    @classmethod
    def around(cls, run: RunFolder) -> "SweepFolder | None":
        """The sweep that `run` belongs to, if any."""
        place = Path(os.path.abspath(run.path))
        sweep = cls.load(place.parent)
        return sweep if sweep and any(it.name == place.name for it in sweep.combinations) else None


def expect_no_sweep(path: Path) -> None:
    """For what takes one run. A run in a sweep's own folder would hide the sweep's runs."""
    if sweep := SweepFolder.load(path):
        raise WealdError(
            f"{path} holds a sweep. Name one run's folder, such as {sweep.runs[0].path}, or a new "
            f"one for a new run. {sweep.advice}"
        )


def _is_empty(folder: Path) -> bool:
    return all(name.startswith(".") for name in os.listdir(folder))
