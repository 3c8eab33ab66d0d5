"""A run that is stopped, killed or broken goes on with the bits of one that never was."""

import contextlib
import os
import random
import shutil
import signal
import time

import pytest

from cases.flows import drifting_vortices, small_adaptive_flow
from cases.protection import ENDLESS, assert_same_run
from driver import CONFIGS, ROOT, Run, wait_until

DISK = [{"type": "disk", "every": {"steps": 10}, "keep": 3}]


def finish_and_compare(weald, folder, steps, ranks=2):
    resumed = weald.resume(folder, overrides={"time.steps": steps, "time.walltime": None})
    assert_same_run(resumed, weald.run(small_adaptive_flow(steps), ranks=ranks))
    return resumed


@pytest.mark.parametrize("ranks", [1, 3])
def test_resuming_within_the_start_up_or_later_gives_the_same_bits(weald, ranks):
    run = weald.run(small_adaptive_flow(0, checkpoint=DISK), ranks=ranks)
    for steps in (1, 2, 17):
        weald.resume(run.folder, overrides={"time.steps": steps})
    resumed = finish_and_compare(weald, run.folder, 40, ranks)
    assert [event["step"] for event in resumed.events("start")] == [0, 0, 1, 2, 17]
    assert sum(event["coarsened"] for event in resumed.events("adapt")) > 0


def test_other_ranks_agree_to_the_tolerance_of_the_solvers(weald):
    whole = weald.run(small_adaptive_flow(30))
    run = weald.run(small_adaptive_flow(10, checkpoint=DISK), ranks=3)
    weald.resume(run.folder, ranks=1, overrides={"time.steps": 20})
    resumed = weald.resume(run.folder, ranks=2, overrides={"time.steps": 30})
    assert resumed.summary["elements"] == whole.summary["elements"]
    assert resumed.results["integrals"] == pytest.approx(whole.results["integrals"], rel=1e-9)


def test_going_back_to_an_earlier_step_repeats_no_sample(weald):
    run = weald.run(small_adaptive_flow(30, checkpoint=DISK), ranks=2)
    resumed = weald.resume(run.folder, "--step", 10, overrides={"time.steps": 16})
    assert_same_run(resumed, weald.run(small_adaptive_flow(16), ranks=2))
    assert "Other steps: 16, 10" in weald.resume(run.folder, "--step", 20, expect=2).output


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_stops_with_a_checkpoint(weald, number):
    run = weald.start(small_adaptive_flow(ENDLESS), ranks=2).wait_for_step(5)
    run.process.send_signal(number)
    stopped = run.wait(expect=75).summary
    assert (stopped["status"], stopped["reason"]) == ("stopped", "signal")
    resumed = finish_and_compare(weald, run.folder, stopped["steps"] + 9)
    assert resumed.events("start")[-1]["step"] == stopped["steps"]


def test_the_wall_time_stops_with_a_checkpoint(weald):
    limit = {"time.walltime": "1.5 s"}
    run = weald.run(small_adaptive_flow(ENDLESS), ranks=2, overrides=limit, expect=75)
    assert run.summary["reason"] == "walltime"
    finish_and_compare(weald, run.folder, run.summary["steps"] + 3)


def test_ranks_killed_at_any_moment_lose_nothing(weald):
    """With a checkpoint at every step, most kills land in the middle of one."""
    case = small_adaptive_flow(ENDLESS, checkpoint=[{"type": "disk", "every": {"steps": 1}}])
    run = weald.start(case, ranks=2, overrides={"resilience.relaunches": 0})
    chance = random.Random(1)
    for launch in range(1, 4):
        wait_until(lambda run=run, launch=launch: len(run.events("start")) == launch)
        start = run.events("start")[-1]
        run.wait_for_step(max([start["step"], *(e["step"] for e in run.events("step"))]) + 2)
        time.sleep(chance.uniform(0, 0.02))
        with contextlib.suppress(ProcessLookupError):
            os.kill(start["processes"][launch % 2]["pid"], signal.SIGKILL)
        assert run.wait(expect=4).summary["reason"] == "lost"
        assert [fault["kind"] for fault in run.events("fault")] == ["rank-lost"] * launch
        if launch < 3:
            run = Run(run.folder, weald.spawn("resume", run.folder))
    finish_and_compare(weald, run.folder, run.events("step")[-1]["step"] + 4)


def test_divergence_keeps_the_last_good_checkpoint(weald):
    case = drifting_vortices({"steps": 1000, "dt": 0.2}, degree=6)
    run = weald.run({**case, "checkpoint": [{"type": "disk", "every": {"steps": 2}}]}, expect=3)
    assert run.summary["reason"] == "diverged"
    assert f"step {run.summary['steps'] + 1}" in run.summary["message"]
    kept = run.events("checkpoint")[-1]["step"]
    resumed = weald.resume(run.folder, overrides={"time": {"steps": kept + 30, "cfl": 0.2}})
    assert resumed.events("start")[-1]["step"] == kept
    assert resumed.results["error"]["max"] < 1


def test_a_higher_degree_starts_from_the_same_field_and_resolves_more(weald):
    case = small_adaptive_flow(8, checkpoint=DISK)
    case["output"].append({"type": "error", "name": "norm", "field": "velocity", "exact": [0, 0]})
    first = weald.run(case, ranks=2)
    norm, unknowns = first.results["norm"]["l2"], first.summary["dofs"]
    raised = weald.resume(first.folder, ranks=3, overrides={"degree": 9})
    assert raised.summary["dofs"] > 3 * unknowns
    assert raised.results["norm"]["l2"] == pytest.approx(norm, rel=1e-12)
    errors = [
        weald.resume(
            first.folder, "--step", 8, overrides={"degree": degree, "time.steps": 16}
        ).results["error"]["l2"]
        for degree in (9, 5, 3)
    ]
    assert errors == sorted(errors)
    assert errors[-1] < 0.1


def test_the_same_bits_follow_a_change_of_degree(weald):
    first = weald.run(small_adaptive_flow(4, checkpoint=DISK), ranks=2)
    whole = weald.resume(first.folder, overrides={"degree": 7, "time.steps": 16}).summary
    assert weald.resume(first.folder, "--step", 10).summary["state_hash"] == whole["state_hash"]


def test_each_change_that_the_checkpoint_cannot_serve_is_refused_by_name(weald):
    change = {"mesh.max": [7, 7], "mesh.level": 3, "physics.initial": {"velocity": [1, 0]}}
    run = weald.run(small_adaptive_flow(2, checkpoint=DISK))
    before = {path: path.read_bytes() for path in run.folder.glob("*.*") if path.name != "log.txt"}
    output = weald.resume(run.folder, overrides=change, expect=2).output
    assert all(f"{key} cannot change on resume" in output for key in change)
    for path in ("case.yaml", "events.jsonl", "summary.json"):
        assert (run.folder / path).read_bytes() == before[run.folder / path]


def test_a_refusal_on_resume_says_what_changed_in_scalars_and_expressions(weald):
    case = drifting_vortices({"steps": 1, "dt": 0.01}, degree=3, checkpoint=DISK)
    case["parameters"] = {**case["parameters"], "bend": 0.125}
    refine = [{"where": "x < 1", "level": 1}]
    case["mesh"] = {**case["mesh"], "map": ["x", "y + bend * sin(x)"], "refine": refine}
    scalar = {"diffusivity": 1, "initial": 0}
    case["physics"]["scalars"] = {"c": scalar}
    change = {
        "parameters.bend": 0.25,
        "mesh.refine": [{"where": "x < 2", "level": 1}],
        "physics.scalars.c.initial": 5,
        "physics.scalars.dye": scalar,
    }
    output = weald.resume(weald.run(case).folder, overrides=change, expect=2).output
    assert "The checkpoint has bend = 0.125." in output
    assert "where: x < 1" in output
    assert "physics.scalars.c.initial cannot change on resume" in output
    assert "physics.scalars.dye cannot be added on resume" in output


@pytest.mark.parametrize(
    "sample", sorted((ROOT / "tests/samples").glob("run-*")), ids=lambda path: path.name
)
def test_a_run_folder_of_each_format_version_resumes(weald, sample):
    folder = shutil.copytree(sample, weald.folder / "old")
    resumed = weald.resume(folder, ranks=2, overrides={"time.steps": 8})
    fresh = weald.run(folder / "case.yaml")
    assert resumed.events("start")[-1]["step"] == 4
    for key, column in fresh.series("integrals").items():
        assert resumed.series("integrals")[key] == pytest.approx(column, rel=1e-8)


def test_compressed_checkpoint_is_smaller_and_resumes_with_the_same_bits(weald):
    level = {"type": "disk", "every": {"steps": 3}, "keep": 9, "codec": "zstd", "buffer": 1}
    run = weald.run(small_adaptive_flow(8, checkpoint=[level]), ranks=3)
    expected, saved = run.summary["state_hash"], run.events("checkpoint")
    assert [event["step"] for event in saved] == [3, 6, 8]
    code = run.folder / "checkpoints/step-0000000008/code.bin"
    assert code.stat().st_size < 0.9 * saved[-1]["bytes"]
    data = bytearray(code.read_bytes())
    data[len(data) // 2] ^= 4
    code.write_bytes(data)
    again = weald.resume(run.folder, overrides={"checkpoint": [{"type": "disk", "keep": 9}]})
    assert "step 8 is damaged" in again.output
    assert again.summary["state_hash"] == expected
    elsewhere = weald.resume(run.folder, "--step", 3, ranks=2)
    assert elsewhere.events("start")[-1]["step"] == 3
    assert elsewhere.results["error"] == pytest.approx(again.results["error"], rel=1e-6)


def test_steady_run_solves_the_changed_case_on_resume(weald):
    keys = {"mesh.level": 1, "checkpoint": ["disk"], "output.integrals.every": {"steps": 1}}
    first = weald.run(CONFIGS / "cube.yaml", overrides=keys)
    heat = first.results["integrals"]["heat"]
    again = weald.resume(first.folder, overrides={"physics.source": 2})
    assert again.series("integrals")["heat"] == [pytest.approx(2 * heat)]
