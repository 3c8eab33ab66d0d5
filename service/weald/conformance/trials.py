"""The short runs of a subject, each in a folder of its own."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from weald import engine
from weald.conformance.subject import Subject
from weald.doctor.probe import Probe
from weald.folder.documents import Document
from weald.folder.events import newest_first
from weald.folder.run_folder import RunFolder

STEPS = 8
FINGERPRINT = "conformance-fingerprint"
"""The output that stands for the fields."""
PROBED_KINDS = ("solver", "preconditioner", "codec")
"""Each has an output in tools/conformance that calls it directly."""


@dataclass(frozen=True)
class Trial:
    """A run as it stood when it ended."""

    folder: RunFolder
    summary: Document
    series: dict[str, bytes]

    @classmethod
    def of(cls, folder: RunFolder) -> "Trial":
        series = {path.stem: path.read_bytes() for path in folder.path.glob("series/*.csv")}
        return cls(folder, folder.read_summary(), series)

    def result(self, name: str) -> Document:
        found: Document = self.summary["results"].get(name, {})
        return found

    def events(self, kind: str) -> list[Document]:
        return list(newest_first(self.folder.events, kind))


@dataclass
class Trials:
    """Each call raises the run's last words unless it completes."""

    subject: Subject
    probe: Probe
    plugin_paths: Sequence[Path]
    scratch: Path
    completed: list[Trial] = field(default_factory=list)

    def run(
        self, name: str, ranks: int, changes: Document | None = None, case: Path | None = None
    ) -> Trial:
        """`changes` maps the dotted keys of the case to their values."""
        folder = RunFolder(self.scratch / name)
        overrides = [*self.subject.overrides, *_assignments(self._shortening() | (changes or {}))]
        words = ["run", engine.path_argument(case or self.subject.case)]
        words += ["-o", engine.path_argument(folder.path), *engine.override_arguments(overrides)]
        folders = [*self.plugin_paths, self.probe.installation.conformance_plugins]
        return self._complete(folder, ranks, [*words, *engine.plugin_arguments(folders)])

    def resume(self, earlier: Trial, ranks: int, step: int) -> Trial:
        words = ["resume", engine.path_argument(earlier.folder.path), "--step", str(step)]
        return self._complete(earlier.folder, ranks, [*words, "--set", f"time.steps={STEPS}"])

    def _complete(self, folder: RunFolder, ranks: int, words: Sequence[str]) -> Trial:
        self.probe.call(self.probe.installation.command, *words, "-n", str(ranks))
        self.completed.append(Trial.of(folder))
        return self.completed[-1]

    def _shortening(self) -> Document:
        subject = self.subject
        changes: Document = {"faults": None, "resilience": None}
        if subject.kind != "checkpoint":
            changes["checkpoint"] = None
        if subject.kind != "balancer":  # One that goes by timings would make every run differ.
            changes["balancer"] = None
        if not subject.is_steady:
            changes |= {"time.steps": STEPS, "time.end": None}
            changes |= {"time.steady": None, "time.walltime": None}
            if step := subject.expanded["time"].get("dt"):  # The mesh is about to be refined.
                changes["time.dt"] = step / 4

        probes: list[Document] = [{"type": FINGERPRINT}]
        if subject.kind in PROBED_KINDS:
            probe = f"conformance-{subject.kind}"
            probes.append({"type": probe, "name": "conformance-flaws", "of": subject.choice})
        if count := len(subject.expanded["output"]):
            return changes | {f"output.{count + index}": it for index, it in enumerate(probes)}
        return changes | {"output": probes}


def _assignments(changes: Document) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in changes.items()]
