"""The script that starts Python, filled in with a stand-in for the command line."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "cmake/weald.in"


@pytest.mark.parametrize(
    ("mishap", "code", "last_words"),
    [
        ("raise KeyboardInterrupt", -signal.SIGINT, []),
        ("raise ValueError('a defect')", 1, ["ValueError: a defect"]),
    ],
)
def test_only_ctrl_c_ends_an_import_silently(tmp_path, mishap, code, last_words):
    package = tmp_path / "lib/weald/python/weald"
    (package / "cli").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "cli/app.py").write_text(f"import typer\n{mishap}")
    (tmp_path / "bin").mkdir()
    script = SCRIPT.read_text().replace("@WEALD_PYTHON@", sys.executable)
    (tmp_path / "bin/weald").write_text(script)
    ended = subprocess.run(["sh", tmp_path / "bin/weald"], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.splitlines()[-1:]) == (code, last_words)
