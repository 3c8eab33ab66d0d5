"""The example cases, ready for the editor."""

from itertools import takewhile
from pathlib import Path

from weald.folder.documents import Document
from weald.parcel import Parcel, read_case


def examples_in(root: Path) -> list[Document]:
    return [_example(root, path) for path in sorted(root.rglob("*.yaml"))]


def _example(root: Path, path: Path) -> Document:
    parcel = Parcel(path.parent)
    text = parcel.add_from(read_case(path))
    comments = (line.lstrip("#").strip() for line in takewhile(_is_comment, text.splitlines()))
    return {
        "name": path.relative_to(root).with_suffix("").as_posix(),
        "summary": " ".join(takewhile(bool, comments)),
        "case": text,
        "files": parcel.encoded(),
    }


def _is_comment(line: str) -> bool:
    return line.startswith("#")
