"""Once warm, the physics' own part of a step allocates nothing outside MPI and Trilinos."""

import pytest

from driver import BUILT_WEALD, ROOT


@pytest.mark.parametrize(
    ("example", "keys"),
    [
        ("taylor-green", {"degree": 4, "mesh.level": 2}),
        ("cavity", {"degree": 4}),
        ("isentropic-vortex", {"degree": 3}),
        ("plane-waves", {"degree": 3}),
    ],
)
def test_later_steps_allocate_nothing(weald, example, keys):
    def allocations(steps):
        lines = weald.folder / f"allocations-{steps}"
        weald.environment["WEALD_ALLOCATIONS"] = str(lines)
        bare = {"output": None, "adapt": None, "checkpoint": None, "time.steps": steps}
        run = weald.run(ROOT / f"configs/{example}.yaml", ranks=2, overrides=keys | bare)
        assert run.summary["steps"] == steps
        return lines.read_text().count("\n")

    weald.environment["LD_PRELOAD"] = str(BUILT_WEALD.parents[1] / "tests/liballocations.so")
    assert allocations(15) == allocations(25) > 0
