"""`job.json`: the job that a launcher has started for a folder, for as long as that matters.

The job reads from it what to do, and removes it once the summary tells the whole story.
"""

from dataclasses import asdict, dataclass

from weald.errors import WealdError
from weald.folder.documents import Document, read_document, replace_document
from weald.folder.run_folder import RunFolder
from weald.launchers.job import Job

_VERSION = 1
TICKET = "in the service's queue"
"""Stands for the handle of a job that no launcher has taken yet."""
_TITLES = {"local": "Process {}", "slurm": "Slurm job {}"}


@dataclass(frozen=True)
class Failure:
    """Why a job ended before its engine could write a summary."""

    reason: str
    message: str


@dataclass(frozen=True)
class JobRecord:
    launcher: str
    handle: str
    token: str
    """Tells the job that this record is its own, and not an earlier or a later job's."""
    job: Job
    baseline: float | None
    """The summary's `updated` before the job began. Comparing the two needs no common clock."""
    failure: Failure | None = None

    @property
    def is_ticket(self) -> bool:
        return self.handle == TICKET

    @property
    def number(self) -> str:
        """Of the process, or of the scheduler's job."""
        return self.handle.partition(":")[0]

    @property
    def title(self) -> str:
        if self.is_ticket:
            return f"The job {TICKET}"
        return _TITLES[self.launcher].format(self.number)

    def has_begun(self, summary: Document) -> bool:
        """Whether an engine has worked in the folder since the job was submitted."""
        return bool(summary) and summary.get("updated") != self.baseline

    def save(self) -> None:
        document = {"version": _VERSION, **asdict(self), "job": self.job.to_document()}
        replace_document(self.job.folder.job, document)

    @classmethod
    def load(cls, folder: RunFolder) -> "JobRecord | None":
        document = read_document(folder.job)
        if document is None:
            return None
        try:
            if document["version"] != _VERSION or document["launcher"] not in _TITLES:
                raise ValueError
            return cls(
                document["launcher"],
                str(document["handle"]),
                document["token"],
                Job.from_document(folder, document["job"]),
                document["baseline"],
                Failure(**document["failure"]) if document["failure"] else None,
            )
        except (KeyError, TypeError, ValueError) as error:
            raise WealdError(
                f"{folder.job} is damaged, or newer than version {_VERSION}, which this weald "
                "reads. Use a newer weald, or remove the file once its job has ended."
            ) from error

    @classmethod
    def load_if_sound(cls, folder: RunFolder) -> "JobRecord | None":
        """For those who only look: a damaged record counts as none."""
        try:
            return cls.load(folder)
        except WealdError:
            return None

    @staticmethod
    def remove(folder: RunFolder) -> None:
        folder.job.unlink(missing_ok=True)
        folder.cancelled.unlink(missing_ok=True)
