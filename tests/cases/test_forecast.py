"""`weald check -n`: the model, and the sample that it is fitted to."""

import json

import pytest

from cases.flows import small_adaptive_flow
from cases.systems import square


def test_idle_ranks_are_warned_of(weald):
    case = weald.case_file(square(3, 4))
    one, many = (json.loads(weald("check", case, "-n", n, "--json").stdout) for n in (1, 4096))
    assert one["prediction"]["efficiency"] == pytest.approx(1)
    assert one["warnings"] == []
    assert many["prediction"]["efficiency"] < 64 / 4096
    assert "4,096 ranks have too little work" in many["warnings"][0]


def test_flow_is_sampled_on_a_coarser_mesh_than_its_own(weald):
    case = weald.case_file(small_adaptive_flow(2))
    keys = ["--set", "mesh.level=9", "--set", "adapt=null"]
    printed = weald("check", case, "-n", 64, *keys).stdout
    assert "is valid" in printed
    assert "predicted on 64 ranks" in printed


def test_case_whose_sample_fails_is_still_valid(weald):
    case = weald.case_file(square(3, 4, preconditioner="jacobi", max_iterations=2))
    answer = json.loads(weald("check", case, "-n", 2, "--json").stdout)
    assert (answer["errors"], answer["prediction"]) == ([], None)
    assert "No time is predicted: a sample failed" in answer["warnings"][0]
