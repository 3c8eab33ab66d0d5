"""Under ASan and UBSan, each reader takes a damaged file or refuses it. `make fuzz` runs this.

WEALD_FUZZ_FIRST picks other rounds. A failure names its round, and leaves the input behind.
"""

import os
import re
import subprocess

import pytest

from driver import BUILT_WEALD, CONFIGS, ROOT
from mesh_files import WRITERS, block
from weald.launch.mpi import single_process

BUILD = BUILT_WEALD.parents[1]
SAMPLES = ROOT / "tests/fuzz/samples"


def cases(_weald):
    return [*sorted(CONFIGS.glob("*.yaml")), *3 * sorted(SAMPLES.glob("*.yaml"))]


def tables(_weald):
    return sorted(SAMPLES.glob("*.csv"))


def meshes(weald):
    shapes = {
        "flat": block([2, 2], periodic=[0]),
        "curved": block([2, 1], 3, is_serendipity=True),
        "solid": block([2, 1, 1], periodic=[0]),
        "curved-solid": block([1, 1, 1], 2),
    }
    paths = 3 * sorted(SAMPLES.glob("*.inp"))
    for form, write in WRITERS.items():
        for name, mesh in shapes.items():
            paths.append(weald.folder / f"{name}-{form}")
            paths[-1].write_bytes(write(mesh))
    return paths


def run_folders(weald):
    stored = sorted((ROOT / "tests/samples").glob("run-*"))
    encoded = {"checkpoint": [{"type": "disk", "codec": "zstd"}]}
    return [*stored, weald.run(stored[-1] / "case.yaml", overrides=encoded).folder]


READERS = {
    "case": (cases, 1000),
    "table": (tables, 2000),
    "mesh": (meshes, 2000),
    "checkpoint": (run_folders, 150),
}


@pytest.mark.parametrize("length", [1, pytest.param(50, marks=pytest.mark.slow, id="long")])
@pytest.mark.parametrize("reader", READERS)
def test_a_damaged_file_is_read_or_refused(weald, reader, length):
    samples, rounds = READERS[reader]
    scratch = weald.folder / "scratch"
    scratch.mkdir()
    first = os.environ.get("WEALD_FUZZ_FIRST", "0")
    words = [reader, first, rounds * length, scratch, BUILD / "tests/fuzz/plugins", *samples(weald)]
    command = single_process([str(it) for it in [BUILD / "bin/weald-fuzzer", *words]], os.environ)
    done = subprocess.run(command.words, env=command.environment, capture_output=True, check=False)

    last = (scratch / "round").read_text()
    report = done.stderr.decode(errors="replace")[:6000]
    assert done.returncode == 0, f"round {last}, with {scratch}/input:\n{report}"
    # The damage is neither harmless nor always caught at the door.
    read, refused = map(int, re.search(rb"read (\d+) refused (\d+)\n$", done.stdout).groups())
    assert min(read, refused) > rounds * length / 25
