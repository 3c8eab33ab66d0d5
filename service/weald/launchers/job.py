"""What to run, where and how."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

from weald.errors import WealdError
from weald.folder.documents import Document
from weald.folder.run_folder import RunFolder


@dataclass(frozen=True)
class Job:
    """One launch. Without a `case` it resumes the run in `folder`.

    What is left out is as in the folder's last launch, or else as the site profile says.
    """

    folder: RunFolder
    case: Path | None = None
    ranks: int | None = None
    overrides: Sequence[str] = ()
    plugin_paths: Sequence[Path] = ()
    image: Path | None = None
    confined: bool = False
    step: int | None = None
    time: str | None = None
    account: str | None = None
    partition: str | None = None
    resume: bool = False
    """With a `case`: go on if the folder holds a run, instead of refusing it."""
    no_image: bool = False
    extra_processes: int = 0
    """The spares and further teams, by which a service counts the job before its engine starts."""
    threads: int | None = None
    cpu_frequency: str | None = None

    def expect_sound(self, is_batch: bool) -> None:
        """Refuses flags that contradict each other."""
        if self.image and self.no_image:
            raise WealdError("--image and --no-image contradict each other. Give one of them.")
        if not is_batch and {self.time, self.account, self.partition, self.cpu_frequency} != {None}:
            raise WealdError(
                "--time, --account, --partition and --cpu-frequency are for a batch job: "
                "add --slurm. To limit a run in the foreground, use --set time.walltime=DURATION."
            )

    def absolute(self) -> "Job":
        """The same job for a process with another working directory."""
        return replace(
            self,
            folder=RunFolder(self.folder.path.absolute()),
            case=self.case and self.case.absolute(),
            plugin_paths=[path.absolute() for path in self.plugin_paths],
            image=self.image and self.image.absolute(),
        )

    def to_document(self) -> Document:
        """All but the folder, which is where the document is kept."""
        document = {field.name: getattr(self, field.name) for field in fields(self)}
        del document["folder"]
        return document | {
            "case": self.case and str(self.case),
            "overrides": list(self.overrides),
            "plugin_paths": [str(path) for path in self.plugin_paths],
            "image": self.image and str(self.image),
        }

    @classmethod
    def from_document(cls, folder: RunFolder, document: Document) -> "Job":
        paths: Document = {
            "case": document["case"] and Path(document["case"]),
            "plugin_paths": [Path(path) for path in document["plugin_paths"]],
            "image": document["image"] and Path(document["image"]),
        }
        return cls(folder, **(document | paths))
