"""The flags of a run, which `launch.json` remembers for `weald resume`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from weald.errors import WealdError
from weald.folder.documents import Document, read_document, replace_document
from weald.folder.run_folder import RunFolder

_VERSION = 1


@dataclass(frozen=True)
class LaunchSettings:
    """How a case is run, as opposed to what it computes."""

    ranks: int = 1
    plugin_paths: Sequence[Path] = ()
    image: Path | None = None
    confined: bool = False
    overrides: Sequence[str] = ()
    """Those of the last `weald run`, so that repeating it does not undo later changes."""
    case_digest: str | None = None
    """Of the case file that the run began with."""
    launcher: str = "local"
    time: str | None = None
    account: str | None = None
    partition: str | None = None
    cpu_frequency: str | None = None
    threads: int = 1
    """Of each rank."""

    def save(self, folder: RunFolder) -> None:
        paths = {
            "plugin_paths": [str(path.resolve()) for path in self.plugin_paths],
            "image": self.image and str(self.image.absolute()),
        }
        replace_document(folder.launch, {"version": _VERSION, **asdict(self), **paths})

    @classmethod
    def load(cls, folder: RunFolder) -> "LaunchSettings":
        """The settings of the last launch. A run of the bare engine leaves only its counts."""
        document = read_document(folder.launch) or {}
        if document.get("version", _VERSION) != _VERSION:
            raise WealdError(
                f"{folder.launch} has version {document['version']}, but this weald reads version "
                f"{_VERSION}. Use a newer weald, or remove the file and give the flags again."
            )
        counts = document if document.get("ranks") else folder.read_summary()
        image = _text(document, "image")
        return cls(
            ranks=_count(counts, "ranks"),
            threads=_count(counts, "threads"),
            plugin_paths=[Path(path) for path in _texts(document, "plugin_paths")],
            image=Path(image) if image else None,
            confined=bool(document.get("confined")),
            overrides=_texts(document, "overrides"),
            case_digest=_text(document, "case_digest"),
            launcher=_text(document, "launcher") or cls.launcher,
            time=_text(document, "time"),
            account=_text(document, "account"),
            partition=_text(document, "partition"),
            cpu_frequency=_text(document, "cpu_frequency"),
        )


def _count(document: Document, key: str) -> int:
    value = document.get(key)
    return value if isinstance(value, int) and value > 0 else 1


def _text(document: Document, key: str) -> str | None:
    value = document.get(key)
    return value if isinstance(value, str) else None


def _texts(document: Document, key: str) -> list[str]:
    values = document.get(key)
    return [str(value) for value in values] if isinstance(values, list) else []
