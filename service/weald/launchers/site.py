"""The site profile: a cluster's defaults, so that users need not repeat them."""

import configparser
import json
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weald.errors import WealdError, unknown_name
from weald.installation import Installation
from weald.launchers.durations import parse_duration, parse_time_limit
from weald.launchers.frequency import slurm_frequency

_VERSION = "1"
_KEYS = {
    "site": ("version", "image"),
    "slurm": (
        "time",
        "account",
        "partition",
        "cpu_frequency",
        "signal_before",
        "launcher",
        "options",
    ),
}


@dataclass(frozen=True)
class SiteProfile:
    image: Path | None = None
    time: str | None = None
    account: str | None = None
    partition: str | None = None
    cpu_frequency: str | None = None
    signal_before: float = 300
    """Seconds before its time limit at which a job is told to checkpoint."""
    launcher: str | None = None
    """What starts the ranks inside a batch job, unless WEALD_LAUNCHER says."""
    options: Sequence[str] = ()
    """More flags for sbatch."""

    @classmethod
    def load(cls) -> "SiteProfile":
        """The file in WEALD_SITE, or else the installation's with the user's own on top."""
        values: dict[str, str] = {}
        for path in _paths():
            values |= _read(path)
        given = {key: value for key, value in values.items() if value}
        return cls(
            image=Path(given["image"]) if "image" in given else None,
            time=given.get("time"),
            account=given.get("account"),
            partition=given.get("partition"),
            cpu_frequency=given.get("cpu_frequency"),
            signal_before=parse_duration(
                given.get("signal_before", f"{cls.signal_before} s"), "signal_before"
            ),
            launcher=given.get("launcher"),
            options=tuple(shlex.split(given.get("options", ""))),
        )


def _paths() -> list[Path]:
    if named := os.environ.get("WEALD_SITE"):
        return [Path(named)]
    own = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
    folders = (Installation.current().prefix / "etc", own)
    return [path for folder in folders if os.path.exists(path := folder / "weald/site.ini")]


def _read(path: Path) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=["#", ";"])
    try:
        encoding = json.detect_encoding(path.read_bytes())
        parser.read_string(path.read_text(encoding, errors="surrogateescape"), str(path))
        values = _checked(parser)
    except OSError as error:
        raise WealdError(f"Cannot read the site profile {path}: {error.strerror}.") from error
    except (configparser.Error, ValueError, WealdError) as error:
        raise WealdError(f"{path}: {error}") from error
    if values.get("image"):
        values["image"] = str(path.absolute().parent / os.path.expanduser(values["image"]))
    return values


def _checked(parser: configparser.ConfigParser) -> dict[str, str]:
    site = next((name for name in parser.sections() if name.strip().lower() == "site"), "site")
    version = _unquoted(parser.get(site, "version", fallback=_VERSION))
    if version != _VERSION:
        raise WealdError(f"It has version {version}, but this weald reads version {_VERSION}.")
    values = {}
    if parser.defaults():
        raise unknown_name("section", parser.default_section, _KEYS)
    for heading in parser.sections():
        section = heading.strip().lower()
        if section not in _KEYS:
            raise unknown_name("section", heading, _KEYS)
        for key, text in parser.items(heading):
            value = _unquoted(text.strip())
            _expect_no_indented_key(key, value)
            if key not in _KEYS[section]:
                raise unknown_name(f"[{section}] key", key, _KEYS[section])
            if value and key == "time":
                parse_time_limit(value, key)
            if value and key == "signal_before":
                parse_duration(value, key)
            if value and key == "cpu_frequency":
                slurm_frequency(value, key)
            if key in ("launcher", "options"):
                shlex.split(value)
            values[key] = value
    return values


def _expect_no_indented_key(key: str, value: str) -> None:
    """To INI, an indented line goes on with the value above it."""
    for line in value.splitlines()[1:]:
        if key not in ("launcher", "options") or re.match(r"[a-z_]+\s*[=:]|\[", line):
            raise WealdError(f'"{line}" is indented, and so a part of {key}. Remove the indent.')


def _unquoted(text: str) -> str:
    """INI has no quotes, but people write them."""
    match = re.fullmatch(r"""(["'])([^"']*)\1""", text)
    return match[2] if match else text
