"""What a client asked to have run, in the forms that the queue and the run folder keep."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from weald.folder.documents import replace_document
from weald.folder.run_folder import RunFolder
from weald.launch.layout import Layout
from weald.launchers import Job
from weald.server.settings import Settings

SUBMISSION = "submission.json"


class Order(BaseModel, frozen=True):
    """One launch. It holds no path, so the data folder may be moved while it waits."""

    launcher: str = "local"
    ranks: int = 1
    case: Literal["case.yaml", "submitted.yaml"] | None = None
    """The case's file in the run folder, or None to resume."""
    overrides: tuple[str, ...] = ()
    time: str | None = None
    account: str | None = None
    partition: str | None = None
    extra_processes: int = 0
    """The spares and the further teams that the case puts on top of `ranks`."""
    threads: int = 1

    @property
    def processes(self) -> int:
        return self.ranks + self.extra_processes

    @property
    def cores(self) -> int:
        return self.processes * self.threads

    def laid_out(self, layout: Layout) -> "Order":
        extra = layout.processes(self.ranks) - self.ranks
        return self.model_copy(update={"extra_processes": extra})

    def job(self, folder: RunFolder, settings: Settings) -> Job:
        """A resumed run keeps the plugins, the image and the confinement of its last launch."""
        is_new = self.case is not None
        return Job(
            folder,
            case=None if self.case is None else folder.path / self.case,
            ranks=self.ranks,
            overrides=self.overrides,
            plugin_paths=settings.plugin_paths if is_new else (),
            image=settings.image if is_new else None,
            confined=is_new,
            time=self.time,
            account=self.account,
            partition=self.partition,
            extra_processes=self.extra_processes,
            threads=self.threads,
        )


class Submission(BaseModel, frozen=True):
    """`submission.json`, which makes a folder a run before any engine has worked in it."""

    v: Literal[1] = 1
    name: str
    created: float
    order: Order

    def save(self, folder: Path) -> None:
        replace_document(folder / SUBMISSION, self.model_dump(mode="json"))

    @classmethod
    def load(cls, folder: Path) -> "Submission | None":
        """None for a run that no service started, and for a file that this weald cannot read."""
        try:
            return cls.model_validate_json((folder / SUBMISSION).read_bytes())
        except (OSError, ValueError):
            return None
