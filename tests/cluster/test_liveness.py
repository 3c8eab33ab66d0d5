"""A run on another host, whose locks cannot be seen, is judged by its silence."""

import json
import os
import socket
import time

import pytest

from weald.folder.events import append_event
from weald.folder.run_folder import RunFolder
from weald.launchers.status import status_of


@pytest.mark.parametrize(
    ("host", "is_supervised", "silence", "expected"),
    [
        ("elsewhere", True, 30, "running"),
        ("elsewhere", True, 300, "failed"),
        ("elsewhere", False, 300, "running"),
        ("elsewhere", False, 4000, "failed"),
        (socket.gethostname(), True, 0, "failed"),
    ],
)
def test_silence_tells_death(tmp_path, host, is_supervised, silence, expected):
    folder, now = RunFolder(tmp_path), time.time()
    start = {"seq": 1, "timestamp": now - 5000, "type": "start", "processes": [{"host": host}]}
    step = json.dumps({"type": "step", "note": "start"}) + "\n"
    folder.events.write_text(json.dumps(start) + "\n" + step * 5000 + '{"type": "sta')
    folder.summary.write_text('{"status": "running"}')
    if is_supervised:
        folder.launch.write_text("{}")
    for path in tmp_path.iterdir():
        os.utime(path, (now - silence, now - silence))
    assert status_of(folder).status == expected


def test_run_is_judged_by_the_host_of_its_latest_recovery(tmp_path):
    folder = RunFolder(tmp_path)
    folder.summary.write_text('{"status": "running"}')
    for kind, host, expected in [
        ("start", socket.gethostname(), "failed"),
        ("recovery", "elsewhere", "running"),
    ]:
        append_event(folder.events, kind, {"processes": [{"host": host}]})
        assert status_of(folder).status == expected


def test_checkpoint_in_memory_is_nothing_to_go_on_from(tmp_path):
    folder = RunFolder(tmp_path)
    for volatile, expected in [(True, False), (False, True), (True, True)]:
        append_event(folder.events, "checkpoint", {"volatile": volatile})
        assert folder.was_checkpointed() == expected
