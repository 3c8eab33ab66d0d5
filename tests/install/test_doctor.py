"""`weald doctor` on a sound installation, and on ones with something really broken."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from cases.protection import ULFM_LAUNCHER, needs_ulfm
from driver import BUILT_WEALD

BUILD = BUILT_WEALD.parents[1]
PLUGINS = BUILD / "lib/weald/plugins"


def doctor(weald, *flags, expect=0):
    """The words of the findings, by subject and status."""
    found = {}
    for it in json.loads(weald("doctor", "--json", *flags, expect=expect).stdout):
        key = it["subject"], it["status"]
        found[key] = f"{found.get(key, '')}{it['message']} {it['remedy']}\n"
    return found


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def with_absent_library(binary):
    """As on a machine that lacks the C++ runtime."""
    return binary.read_bytes().replace(b"libstdc++.so", b"libabsent.so")


@pytest.fixture
def without_library(weald):
    """An installation that has only its command and an engine that cannot start."""
    prefix = weald.folder / "prefix"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib").symlink_to(BUILD / "lib")
    weald.program = [shutil.copy(BUILT_WEALD, prefix / "bin")]
    (prefix / "bin/weald-engine").write_bytes(with_absent_library(BUILD / "bin/weald-engine"))
    (prefix / "bin/weald-engine").chmod(0o755)
    return weald


def test_optional_things_that_are_missing_are_no_failure(weald):
    tools = weald.folder / "tools"
    script(tools / "ssh", "exit 1")  # Open MPI wants to find one, even for a single node.
    weald.environment["PATH"] = str(tools)
    lines = weald("doctor").stdout.splitlines()
    statuses = {line[6:21].strip(): line[:6].strip() for line in lines[:-1] if line[:1].strip()}
    assert {statuses[it] for it in ("engine", "files", "plugins", "MPI")} == {"ok"}
    assert {statuses[it] for it in ("build tools", "Slurm", "containers")} == {"note"}
    assert lines[-1] == "weald is ready."
    assert not list(weald.folder.glob("runs")) + list(weald.folder.glob("weald-doctor-*"))


def test_each_broken_thing_is_named_with_its_remedy(weald):
    folder = weald.folder / "my plugins"
    folder.mkdir()
    jacobi = json.loads((PLUGINS / "preconditioner-jacobi.weald.json").read_text())
    library = PLUGINS / jacobi["library"]
    for name, content, more in [
        ("sound", library.read_bytes(), {}),
        ("lost", None, {}),
        ("garbled", b"not a library", {}),
        ("needy", with_absent_library(library), {}),
        ("future", library.read_bytes(), {"abi": 99}),
        ("revised", library.read_bytes(), {"revision": 99}),
        ("foreign", library.read_bytes().replace(b"libstdc++.so", b"libmpich9.so"), {}),
    ]:
        manifest = jacobi | {"name": name, "library": f"lib{name}.so"} | more
        (folder / f"{name}.weald.json").write_text(json.dumps(manifest))
        if content:
            (folder / f"lib{name}.so").write_bytes(content)
    (folder / "torn.weald.json").write_text('{"v": 1, "ki')
    (folder / "libstray.so").touch()
    (weald.folder / "site.ini").write_text("[slurm]\npartiton = debug\n")
    script(weald.folder / "tools/apptainer", "echo no user namespaces >&2; exit 1")
    weald.environment |= {
        "PATH": f"{weald.folder / 'tools'}:{os.environ['PATH']}",
        "WEALD_LAUNCHER": script(weald.folder / "launcher", "echo no slots are free >&2; exit 1"),
        "WEALD_PLUGIN_PATH": "nowhere",
        "WEALD_SITE": "site.ini",
    }

    found = doctor(weald, "--plugin-path", folder, "--image", "absent.sif", expect=4)
    faults = found["plugins", "fail"].splitlines()
    for name, words in [
        ("foreign", "another MPI: libmpich9.so"),
        ("future", "version 99"),
        ("garbled", "Build it again"),
        ("lost", "is missing"),
        ("needy", "libabsent.so"),
        ("revised", "version 1.99"),
        ("torn", "damaged"),
    ]:
        assert [line for line in faults if name in line and words in line], faults
    assert f"loaded 1 plugin from {folder}" in found["plugins", "ok"]
    assert "libstray.so" in found["plugins", "note"]
    assert "nowhere is not a folder" in found["plugins", "note"]
    assert "no slots are free" in found["MPI", "fail"]
    assert "Correct WEALD_LAUNCHER" in found["MPI", "fail"]
    assert '"partition"' in found["site profile", "fail"]
    assert "no user namespaces" in found["containers", "note"]
    assert "Cannot read the image" in found["image", "fail"]


def test_launcher_that_hangs_is_ended(weald):
    note = weald.folder / "pid"
    hang = f"echo $$ >{shlex.quote(str(note))}; exec sleep 600"
    weald.environment["WEALD_MPIEXEC"] = script(weald.folder / "launcher", hang)
    assert "no answer within 10 s" in doctor(weald, "--wait", 10, expect=4)["MPI", "fail"]
    assert not Path("/proc", note.read_text().strip()).exists()


def test_missing_library_and_files_are_named(without_library):
    found = doctor(without_library, expect=4)
    assert "libabsent.so" in found["engine", "fail"]
    assert "load their modules" in found["engine", "fail"]
    assert "share/weald/configs is missing" in found["files", "fail"]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("size=64m", "note", "64 MiB free"),
        ("size=1m", "fail", "--shm-size"),
        ("ro", "fail", "1777"),
    ],
)
def test_shared_memory_that_is_small_or_locked(without_library, options, status, words):
    mount = f'mount -t tmpfs -o {options} tmpfs /dev/shm && exec "$@"'
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]
    if subprocess.run([*private, "true"]).returncode != 0:
        pytest.skip("this user may not have a /dev/shm of their own")
    without_library.program[:0] = private
    assert words in doctor(without_library, expect=4)["shared memory", status]


@needs_ulfm
def test_ulfm_is_told_by_a_real_loss(weald):
    weald.environment["WEALD_LAUNCHER"] = shutil.which("mpiexec")
    assert "No spare took" in doctor(weald)["ULFM", "note"]
    weald.environment["WEALD_LAUNCHER"] = str(ULFM_LAUNCHER)
    # About one repair in a hundred hangs inside Open MPI.
    assert any(("ULFM", "ok") in doctor(weald) for _ in range(3))
