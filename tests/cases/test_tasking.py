"""Neither scheduling nor a restart changes a bit of a limited, adaptive run."""

import json

import numpy as np
import pytest

from cases.protection import flip, kill, level

INSIDE = "(x - 0.45)^2 + (y - 0.4)^2 < 0.04"


def blast(steps=20, scheduling=None, **more):
    """On a curved, periodic mesh, with a band of fine elements that sweeps across the shocks."""
    bulge = "0.03 * sin(2*pi * x) * sin(2*pi * y)"
    mesh = {"type": "box", "min": [0, 0], "max": [1, 1], "periodic": ["x", "y"], "level": 2}
    initial = {"density": f"if({INSIDE}, 1, 0.125)", "pressure": f"if({INSIDE}, 1, 0.1)"}
    adapt = {"passes": 2, "every": {"steps": 3}, "max_level": 4}
    adapt["indicator"] = {"type": "expression", "value": "abs(x - 0.3 - 20 * t) < 0.06"}
    sums = {"mass": "density", "total": "energy", "twice": "double"}
    return {
        "mesh": mesh | {"map": [f"x + {bulge}", f"y - {bulge}"]},
        "degree": 3,
        "physics": {
            "type": "euler",
            "initial": initial | {"velocity": [2, 0]},
            **(scheduling or {}),
        },
        "time": {"steps": steps},
        "adapt": adapt | {"refine_above": 0.2, "coarsen_below": 0.1},
        "fields": {"double": "2 * density"},
        "output": [{"type": "integrals", "every": {"steps": 1}, "values": sums}],
        **more,
    }


@pytest.fixture(scope="module")
def plain(module_weald):
    return module_weald.run(blast(), ranks=3)


@pytest.mark.parametrize(
    ("tasking", "exchange", "threads"),
    [("enclave", "immediate", 2), ("enclave", "symmetric", 3), ("loops", "symmetric", 2)],
)
def test_scheduling_changes_no_bit(weald, plain, tasking, exchange, threads):
    case = blast(scheduling={"tasking": tasking, "exchange": exchange})
    run = weald.run(case, "-t", threads, ranks=3)
    assert run.summary["threads"] == threads
    assert run.summary["state_hash"] == plain.summary["state_hash"]


def test_integrals_are_conserved_through_limiting_and_adaptation_on_a_curved_mesh(plain):
    assert any(event["coarsened"] for event in plain.events("adapt") if event["step"] > 0)
    series = plain.series("integrals")
    for key in ("mass", "total"):
        assert np.ptp(series[key]) < 1e-12
    assert series["twice"] == pytest.approx(2 * np.array(series["mass"]), rel=1e-13)


def test_unknowns_are_the_nodes_of_every_element(weald, plain):
    assert plain.summary["dofs"] == 16 * plain.summary["elements"]
    assert json.loads(weald("check", weald.case_file(blast()), "--json").stdout)["dofs"] == 16 * 16


def test_resume_keeps_the_sub_cells_and_remembers_the_threads(weald, plain):
    first = weald.run(blast(10, checkpoint=["disk"]), "-t", 2, ranks=3)
    run = weald.resume(first.folder, overrides={"time.steps": 20})
    assert (run.summary["threads"], run.summary["state_hash"]) == (2, plain.summary["state_hash"])


def test_resume_at_another_degree_keeps_the_mass_but_for_the_new_shapes(weald):
    first = weald.run(blast(10, checkpoint=["disk"]), ranks=2)
    mass = first.results["integrals"]["mass"]
    run = weald.resume(first.folder, ranks=3, overrides={"time.steps": 12, "degree": 5})
    assert run.results["integrals"]["mass"] == pytest.approx(mass, rel=1e-5)


@pytest.mark.parametrize("store", ["buddy", "memory"])
def test_lost_rank_is_recovered_with_its_sub_cells(weald, plain, store):
    run = weald.run(blast(checkpoint=[level(store)], faults=[kill(1)]), "-t", 2, ranks=3)
    assert (run.summary["recoveries"], run.summary["state_hash"]) == (
        1,
        plain.summary["state_hash"],
    )


def test_teams_mend_a_flipped_bit_among_threads(weald):
    run = weald.run(blast(faults=[flip(1)], resilience={"teams": 3}), "-t", 2)
    assert [event["method"] for event in run.events("recovery")] == ["vote"]
    assert run.summary["state_hash"] == weald.run(blast()).summary["state_hash"]


def test_teams_name_a_slow_rank_that_has_threads(weald):
    slow = {"type": "slow", "rank": 0, "team": 1, "step": 1, "factor": 30}
    case = blast(45, faults=[slow], resilience={"teams": 2})
    case["adapt"]["max_level"] = 3
    events = weald.run(case, "-t", 2).events("fault")
    assert [(event["kind"], event["team"]) for event in events] == [("slow-rank", 1)]


def test_balancing_moves_the_sub_cells(weald, plain):
    slow = {"type": "slow", "rank": 0, "step": 1, "factor": 10}
    run = weald.run(blast(balancer="measured", faults=[slow]), "-t", 2, ranks=2)
    slow, fast = run.events("balance")[-1]["elements_per_rank"]
    assert slow < fast
    assert run.summary["elements"] == plain.summary["elements"]
    assert run.results["integrals"] == pytest.approx(plain.results["integrals"], rel=1e-12)
