"""The C boundary only grows, by the rules in weald/abi/api.h. Clang gives the layouts."""

import re
import shutil
import subprocess

import pytest

from sdk.building import CLANG, HEADERS, VERSION_1

_RECORD = re.compile(r" 0 \| struct (weald_\w+)\n(.*?) +\| \[sizeof=(\d+)", re.DOTALL)
_MEMBER = re.compile(r"^ *(\d+) \|   (\S.*)$", re.MULTILINE)


def boundary_in(headers):
    """Each record's size and members, with their offsets and types; and each constant."""
    text = "".join(f'#include "{path}"\n' for path in sorted(headers.glob("weald/abi/*.h")))

    def printed(*flags):
        command = [CLANG, "-xc", "-", "-I", headers, *flags]
        return subprocess.check_output(command, input=text, text=True)

    dump = [
        "-Xclang",
        "-fdump-record-layouts-complete",
        "-Xclang",
        "-fdump-record-layouts-canonical",
    ]
    records = {
        name: (int(size), [(int(offset), member) for offset, member in _MEMBER.findall(members)])
        for name, members, size in _RECORD.findall(printed("-fsyntax-only", *dump))
    }
    constants = dict(re.findall(r"#define (WEALD_\w+) (.+)", printed("-E", "-dM")))
    return records, constants | dict(re.findall(r"\b(WEALD_\w+) = (-?\d+)", printed("-E")))


def breaches(headers):
    old, new = boundary_in(VERSION_1 / "include"), boundary_in(headers)
    (old_records, old_constants), (records, constants) = old, new
    revisions = old_constants.pop("WEALD_ABI_REVISION"), constants.pop("WEALD_ABI_REVISION")
    for name, (size, members) in old_records.items():
        present = records.get(name, (0, []))[1]
        kept, added = present[: len(members)], present[len(members) :]
        if kept != members:
            yield f"{name} has changed"
        elif added and not members[0][1].endswith(" size"):
            yield f"{name} has no size, and so cannot grow"
        elif added and added[0][0] < size:
            yield f"{name} has a new member in its old padding"
    for name, value in old_constants.items():
        if constants.get(name) != value:
            yield f"{name} has changed"
    if new != old and revisions[0] == revisions[1]:
        yield "the revision is the same"


def test_boundary_has_only_grown():
    records, constants = boundary_in(HEADERS)
    declared = "".join(path.read_text() for path in HEADERS.glob("weald/abi/*.h"))
    assert set(records) == set(re.findall(r"struct (weald_\w+) \{", declared))
    assert set(constants) >= set(re.findall(r"WEALD_(?!ABI_\w+_H\b)\w+", declared))
    assert list(breaches(HEADERS)) == []


@pytest.mark.parametrize(
    ("header", "old", "new", "breach"),
    [
        ("world.h", "(*rank)(weald_run* run)", "(*rank)(int run)", "weald_world_api has changed"),
        ("world.h", "WEALD_MAX = 2", "WEALD_MAX = 3", "WEALD_MAX has changed"),
        ("mesh.h", "} weald_leaf;", "int more; } weald_leaf;", "weald_leaf has no size"),
        ("plugin.h", "} weald_output_calls;", "int more; } weald_output_calls;", "old padding"),
        ("world.h", "} weald_world_api;", "void* more; } weald_world_api;", "the revision is"),
    ],
)
def test_each_kind_of_breach_is_seen(tmp_path, header, old, new, breach):
    path = shutil.copytree(VERSION_1 / "include/weald/abi", tmp_path / "weald/abi") / header
    path.write_text(path.read_text().replace(old, new))
    assert breach in next(breaches(tmp_path))
