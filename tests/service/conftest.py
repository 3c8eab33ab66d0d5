"""Here `weald` is the real command line over a fake engine, so these tests need no build."""

import shlex
import sys
from pathlib import Path

import pytest

from driver import ROOT, Weald

FAKE_ENGINE = Path(__file__).with_name("fake_engine.py")


def write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def prefix(tmp_path):
    """A build tree, with the launcher filled in as CMake does it."""
    prefix = tmp_path / "pre fix $é"
    for folder in ("bin", "lib/cmake/weald", "share/weald/configs", "share/weald/templates"):
        (prefix / folder).mkdir(parents=True)
    (prefix / "lib/weald").mkdir()
    (prefix / "lib/weald/python").symlink_to(ROOT / "service")
    launcher = (ROOT / "cmake/weald.in").read_text().replace("@WEALD_PYTHON@", sys.executable)
    write_script(prefix / "bin/weald", launcher)
    engine = shlex.join([sys.executable, str(FAKE_ENGINE)])
    write_script(prefix / "bin/weald-engine", f'#!/bin/sh\nexec {engine} "$@"\n')
    return prefix


@pytest.fixture
def weald(tmp_path, prefix):
    with Weald(tmp_path, [prefix / "bin/weald"]) as command:
        command.environment.pop("WEALD_LAUNCHER", None)
        yield command
