"""The files that travel with a case: which ones it names, and what they may be called."""

import base64
import codecs
import os
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

_LONGEST_NAME_BYTES = 1000
_LONGEST_PART_BYTES = 200
# A file with one of these names would pass for the run's own, and could direct its launch.
_RESERVED = re.compile(
    r"(case|submitted)\.yaml|(summary|launch|submission)\.json|events\.jsonl|log\.txt"
    r"|job\.(json|txt|cancelled)|launch\.lock|attempt-\d+|series|fields|checkpoints|requests",
    re.IGNORECASE,
)
_WORDS = re.compile(
    r"""(?<!\S)\#.*
    | "(?P<double>(?:[^"\\\n]|\\.)*)"
    | '(?P<single>[^'\n]*)'
    | (?:[&!]\S*|-(?=\s)|[^\s,\[\]{}]+?:(?=[\s"'\[{]))
    | (?P<plain>[^\s,\[\]{}:](?:[^\s,\[\]{}]|[ ]+(?=[^\s,\[\]{}\#]))*)""",
    re.VERBOSE,
)


def objection_to(name: str) -> str | None:
    """Why a file of a submitted case cannot have this name, if it cannot."""
    parts = name.split("/")
    if not name.isprintable() or "\\" in name:
        return "has a backslash or a character that cannot be printed"
    if any(not part or part.startswith(".") for part in parts):
        return 'must lie below the case\'s folder, as "meshes/pipe.msh" does, and not be hidden'
    longest = max(len(part.encode()) for part in parts)
    if len(name.encode()) > _LONGEST_NAME_BYTES or longest > _LONGEST_PART_BYTES:
        return "is too long"
    if _RESERVED.fullmatch(parts[0]):
        return f'is kept for the run\'s own "{parts[0]}"; choose another'
    return None


@dataclass
class Parcel:
    """Gathers the files that a case in `folder` names, as `POST /runs` takes them.

    Only the engine parses YAML, and a laptop need not have the case's plugins. So this goes by
    the look of the text: any value that is the path of a file counts.
    """

    folder: Path
    sources: dict[str, Path] = field(default_factory=dict)

    def add_from(self, yaml: str) -> str:
        """Returns `yaml`, in which files from outside the folder have their new names."""
        return _WORDS.sub(self._take, yaml)

    def encoded(self) -> dict[str, str]:
        return {
            name: base64.b64encode(path.read_bytes()).decode()
            for name, path in self.sources.items()
        }

    def _take(self, word: re.Match[str]) -> str:
        text = word["double"] or word["single"] or word["plain"]
        if not text or not os.path.isfile(path := self.folder / text):
            return word[0]
        name = str(PurePosixPath(text))
        if objection_to(name) is None:
            self.sources[name] = path
            return word[0]
        tidy = re.sub(r"[^\w.-]|^\.", "_", path.name)
        names = (name for name, source in self.sources.items() if source == path)
        name = next(names, f"inputs/sent-{len(self.sources) + 1}/{tidy}")
        self.sources[name] = path
        return word[0].replace(text, name)


def read_case(path: Path) -> str:
    """The text of a case, in any encoding that the engine reads."""
    content = path.read_bytes()
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return content.decode("utf-32", "replace")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("latin-1")
