"""Input past the stated limits is refused in a few lines, within a cap on the memory."""

import json
import re

import pytest

from cases.test_meshes import poisson, saved
from driver import BUILT_WEALD, Weald
from mesh_files import abaqus, block, gmsh_4

CAP_GIB = 1
SQUARE = """\
mesh: {type: box, min: [0, 0], max: [1, 1]}
physics: {type: poisson, boundary: {default: {value: 0}}}
"""


@pytest.fixture
def capped(tmp_path):
    """The command, within an address space that any of these inputs would fill."""
    script = f'ulimit -v {CAP_GIB << 20} && exec "$0" "$@"'
    with Weald(tmp_path, ["sh", "-c", script, BUILT_WEALD]) as weald:
        yield weald


def refusal(weald, case):
    output = weald("check", weald.case_file(case), "-n", 1, expect=2).output
    assert len(output) < 1000
    return output


def tenfold(first, later):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n}: &a{n} " + later % ", ".join(10 * [f"*a{n - 1}"]) + "\n" for n in range(1, 12)
    )


PAST_THE_LIMITS = {
    "size": (SQUARE + "#" * (4 << 20), "at most 4 MiB"),
    "values": (f"{SQUARE}output: [{'1,' * 2_000_000}]", "250000 values"),
    "aliases": (tenfold("[1]", "[%s]"), "aliases expanded"),
    "aliased text": (tenfold("x" * 1_000_000, "[%s]"), "16 MiB of text"),
    "nesting": (SQUARE + "balancer: " + "{a: [" * 800_000, "nested at most 64"),
    "expression": (SQUARE + "degree: 1" + " + 0" * 1_000_000, "8000 characters"),
}


@pytest.mark.parametrize("limit", PAST_THE_LIMITS)
def test_a_case_past_a_limit_is_refused(capped, limit):
    text, words = PAST_THE_LIMITS[limit]
    assert words in refusal(capped, text)


def cube(**mesh):
    return poisson({"type": "box", "min": [0, 0, 0], "max": [1, 1, 1], **mesh})


def estimate_in(output):
    count, gibibytes = re.search(r"(\d+) \w+ need about (\S+) GiB", output).groups()
    return int(count), float(gibibytes)


def test_a_refusal_for_memory_gives_the_estimate_of_check(capped):
    case = capped.case_file(cube(level=7))
    run = capped.run(case, expect=2)
    size = json.loads(capped("check", case, "--json").stdout)
    assert estimate_in(run.output) == (8**7, pytest.approx(size["memory_bytes"] / 2**30, rel=0.01))
    assert not run.folder.exists()


def test_a_refined_region_is_estimated_before_it_is_built(capped):
    ball = {"where": "x^2 + y^2 + z^2 < 1", "level": 12}
    count, gibibytes = estimate_in(refusal(capped, cube(refine=[ball])))
    assert count == pytest.approx(0.5236 * 8**12, rel=0.05)
    assert gibibytes > 8 * 4**3 * count / 2**30  # one number at each node


@pytest.mark.parametrize(
    ("trees", "words"), [(128, "more than a process may have"), (100_000, "the limit is 2097152")]
)
def test_too_many_trees_are_refused_before_they_are_made(capped, trees, words):
    output = refusal(capped, cube(trees=[trees] * 3))
    assert words in output
    count, gibibytes = estimate_in(output.replace("1e+15", str(10**15)))
    assert count == trees**3
    assert gibibytes > CAP_GIB


def test_an_extrusion_is_refused_before_it_is_made(capped):
    mesh = saved(capped, gmsh_4(block([2, 2])), extrude={"min": 0, "max": 1, "layers": 500_000})
    assert estimate_in(refusal(capped, poisson(mesh)))[0] == 2_000_000


def test_sets_that_name_each_other_cannot_fill_the_memory(capped):
    sets = b"*NSET, NSET=many, GENERATE\n1, 50000\n*NSET, NSET=more\n" + b"many\n" * 50_000
    output = refusal(capped, poisson(saved(capped, abaqus(block([2, 2])) + sets)))
    assert re.search(r"mesh.msh:\d+: the sets up to here", output)


@pytest.mark.parametrize(
    ("name", "words"), [("mesh.msh", "8 GiB"), ("table.csv", "at most 16 MiB")]
)
def test_a_file_too_large_for_the_memory_is_refused_unread(capped, name, words):
    case = poisson(saved(capped, gmsh_4(block([2, 2])))) | {"tables": {"f": {"path": "table.csv"}}}
    (capped.folder / "table.csv").write_text("0,1\n")
    with (capped.folder / name).open("ab") as file:
        file.truncate(2 * CAP_GIB << 30)  # a hole, which takes no room on the disk
    assert re.search(f"{name}: .*{words}", refusal(capped, case))
