"""Timed balancers relieve a slow rank under any physics, and leave the answer alone."""

import pytest

from cases.flows import small_adaptive_flow

TIMED = ["measured", "diffusive"]


def slowed(rank):
    """By far more than any other load on the machine could."""
    return [{"type": "slow", "rank": rank, "step": 1, "factor": 30}]


def heat(balancer, faults=(), **more):
    return {
        "mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "level": 5},
        "degree": 3,
        "physics": {
            "type": "advection-diffusion",
            "velocity": [0, 0],
            "diffusivity": 1,
            "initial": {"u": "sin(pi * x) * sin(pi * y)"},
            "boundary": {"default": {"value": 0}},
        },
        "time": {"dt": 1e-4, "steps": 13},
        "balancer": balancer,
        "faults": list(faults),
        "output": [{"type": "integrals", "values": {"heat": "u"}}],
        **more,
    }


@pytest.fixture(scope="module")
def unbalanced(module_weald):
    return module_weald.run(heat("sfc"))


@pytest.mark.parametrize("name", TIMED)
def test_slow_rank_gives_elements_to_both_neighbours(weald, unbalanced, name):
    run = weald.run(heat({"type": name, "every": {"steps": 4}}, slowed(1)), ranks=3)
    first = run.events("balance")[0]
    lower, slow, upper = first["elements_per_rank"]
    assert lower + slow + upper == 1024
    assert slow < 300 < min(lower, upper)
    assert first["imbalance_after"] < first["imbalance_before"]
    assert run.results["integrals"] == pytest.approx(unbalanced.results["integrals"], rel=1e-7)


@pytest.mark.parametrize("name", TIMED)
def test_nothing_moves_below_the_threshold(weald, name):
    """On two ranks the imbalance cannot pass 2."""
    balancer = {"type": name, "every": {"steps": 1}, "threshold": 2}
    run = weald.run(heat(balancer, slowed(0), time={"dt": 1e-4, "steps": 5}), ranks=2)
    assert run.events("balance") == []


@pytest.mark.parametrize("name", TIMED)
def test_adaptive_flow_keeps_its_mesh_and_its_answer(weald, name):
    plain = weald.run(small_adaptive_flow(12))
    run = weald.run(small_adaptive_flow(12, balancer=name), ranks=3)
    assert run.summary["elements"] == plain.summary["elements"]
    assert run.results["integrals"] == pytest.approx(plain.results["integrals"], rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("name", TIMED)
def test_steady_passes_are_cut_by_the_time_of_the_last_solve(weald, name):
    case = heat(name, slowed(1))
    del case["time"]
    case["mesh"]["level"] = 3
    case["physics"] = {"type": "poisson", "source": 1, "boundary": {"default": {"value": 0}}}
    case["adapt"] = {"passes": 1, "indicator": {"type": "expression", "value": 1}}
    case["adapt"] |= {"refine_above": 0, "max_level": 4}
    fast, slow = weald.run(case, ranks=2).events("balance")[-1]["elements_per_rank"]
    assert fast > slow


@pytest.mark.parametrize("name", TIMED)
def test_teams_refuse_a_timed_balancer(weald, name):
    path = weald.case_file(heat(name, resilience={"teams": 2}))
    assert f"balancer: {name} goes by timings" in weald("check", path, expect=2).stderr


def test_physics_without_tasks_warns_of_idle_threads(weald, unbalanced):
    run = weald.run(heat("sfc"), "-t", 2)
    assert run.summary["state_hash"] == unbalanced.summary["state_hash"]
    assert run.stderr.count("uses one thread of each rank, and not 2") == 1
