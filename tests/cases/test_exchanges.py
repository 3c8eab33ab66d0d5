"""Every method of gather-scatter gives the same bits."""

import pytest

from cases.flows import small_adaptive_flow
from cases.protection import on_nodes
from cases.systems import hanging, square

METHODS = ["neighborhood", "crystal-router", "one-sided", "shared-memory"]


def carried(run):
    return run.events("timers")[-1]["exchanges"]


def bytes_sent(run):
    return sum(timer["bytes"] for timer in run.events("timers")[-1]["tree"])


@pytest.fixture(scope="module")
def pairwise(module_weald):
    cases = {
        "flow": (small_adaptive_flow(8), 3),
        "solid": (hanging(), 7),
        "sparse": (square(1, 3), 6),
    }
    keys = {"parallel.exchange": "pairwise"}
    return [
        (case, n, module_weald.run(case, ranks=n, overrides=keys)) for case, n in cases.values()
    ]


@pytest.mark.parametrize("method", METHODS)
def test_method_carries_every_exchange_and_changes_no_bit(weald, pairwise, method):
    for case, ranks, expected in pairwise:
        run = weald.run(case, ranks=ranks, overrides={"parallel.exchange": method})
        assert run.summary["state_hash"] == expected.summary["state_hash"]
        assert carried(run) == {method: carried(expected)["pairwise"]}


def test_shared_memory_trades_messages_between_nodes(weald, pairwise):
    case, ranks, expected = pairwise[1]
    keys = {"parallel.exchange": "shared-memory"}
    together = weald.run(case, ranks=ranks, overrides=keys)
    on_nodes(weald, 4)
    apart = weald.run(case, ranks=ranks, overrides=keys)
    assert apart.summary["state_hash"] == expected.summary["state_hash"]
    assert bytes_sent(together) < bytes_sent(apart) < bytes_sent(expected)


def test_trial_changes_no_bit_and_a_resume_may_take_another_method(weald):
    case = small_adaptive_flow(60, checkpoint=[{"type": "disk", "every": {"steps": 50}}])
    del case["adapt"]
    run = weald.run(case, ranks=3)
    assert sum(carried(run).values()) > 6000
    expected = run.summary["state_hash"]
    keys = {"parallel.exchange": "crystal-router"}
    assert weald.resume(run.folder, "--step", 50, overrides=keys).summary["state_hash"] == expected
