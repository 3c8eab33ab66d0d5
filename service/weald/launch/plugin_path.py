"""The plugin folders that the environment names."""

from collections.abc import Mapping
from pathlib import Path

VARIABLE = "WEALD_PLUGIN_PATH"


def folders_in(environment: Mapping[str, str]) -> list[Path]:
    return [Path(it) for it in environment.get(VARIABLE, "").split(":") if it]
