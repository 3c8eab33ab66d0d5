"""Small files, mostly JSON, which a reader must never see half written."""

import json
import os
from pathlib import Path
from typing import Any

Document = dict[str, Any]


def parse_document(text: str | bytes) -> Document | None:
    """The JSON object in `text`, or None if it holds anything else."""
    try:
        document = json.loads(text)
    except ValueError:
        return None
    return document if isinstance(document, dict) else None


def read_document(path: Path) -> Document | None:
    """The JSON object in `path`, or None if the file is missing or damaged."""
    try:
        return parse_document(path.read_bytes())
    except OSError:
        return None


def replace_document(path: Path, document: Document) -> None:
    replace_text(path, json.dumps(document, indent=2) + "\n")


def replace_text(path: Path, text: str) -> None:
    """Writes `text` beside `path`, then renames it into place."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("w", encoding="utf-8", errors="replace") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
