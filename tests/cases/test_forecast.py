"""`weald check -n`: the model, and the sample that it is fitted to."""

import json
import math
import statistics

import pytest

from cases.flows import small_adaptive_flow
from cases.systems import square
from weald.costs.model import Model
from weald.costs.network import Network
from weald.costs.profile import Profile
from weald.folder.run_folder import RunFolder
from weald.launch.cores import count_cores


def test_idle_ranks_are_warned_of(weald):
    case = weald.case_file(square(3, 4))
    one, many = (json.loads(weald("check", case, "-n", n, "--json").stdout) for n in (1, 4096))
    assert one["prediction"]["efficiency"] == pytest.approx(1)
    assert one["warnings"] == []
    assert many["prediction"]["efficiency"] < 64 / 4096
    assert "4,096 ranks have too little work" in many["warnings"][0]
    assert many["prediction"]["network"]["latency"] == 2e-6


@pytest.mark.skipif(count_cores().total < 2, reason="two ranks would be beyond this machine")
def test_network_within_this_machine_is_measured(weald):
    answer = json.loads(weald("check", weald.case_file(square(3, 4)), "-n", 2, "--json").stdout)
    network = answer["prediction"]["network"]
    assert network["is_measured"]
    assert min(network["latency"], network["bandwidth"]) > 0


def test_model_gives_back_the_run_that_it_was_fitted_to(weald):
    run = weald.run(small_adaptive_flow(6), ranks=2, overrides={"adapt": None})
    free = Network(latency=0, gap=0, bandwidth=math.inf)
    model = Model.fitted(Profile.of(RunFolder(run.folder)), 2, 1, free)
    later = statistics.mean(event["seconds"] for event in run.events("step")[-3:])
    assert model.predict(run.summary["elements"], 2, free).seconds == pytest.approx(later)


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
