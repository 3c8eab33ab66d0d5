"""`weald report`: timers, kernels, energy and scaling."""

import csv
import json
import re
import signal

import pytest

from cases.flows import small_adaptive_flow
from cases.systems import square
from driver import ROOT, wait_until


def rows_of(weald, *folders):
    return list(csv.DictReader(weald("report", *folders, "--csv").stdout.splitlines()))


def test_waiting_for_a_slow_rank_is_told_apart_from_work(weald):
    slow = [{"type": "slow", "rank": 1, "step": 1, "factor": 30}]
    run = weald.run(small_adaptive_flow(4, faults=slow), ranks=2)
    rows = {
        row.pop("path"): {k: float(v) for k, v in row.items()} for row in rows_of(weald, run.folder)
    }
    step = rows["step"]
    assert 0.3 * step["mean"] < step["waiting"] < step["mean"]
    assert step["messages"] > rows["step/pressure"]["messages"] > 0
    assert step["reductions"] > run.summary["solves"]["velocity"]["iterations"]
    for row in rows.values():
        assert row["deviation"] == pytest.approx((row["max"] - row["min"]) / 2, abs=1e-7)


def test_kernels_count_the_work_of_each_iteration(weald):
    run = weald.run(square(3, 4, preconditioner="jacobi"), ranks=2)
    kernels = {it["name"]: it for it in run.events("timers")[-1]["kernels"]}
    operator = kernels["Helmholtz, degree 4"]
    assert 0 < operator["calls"] - run.summary["solves"]["u"]["iterations"] < 5
    assert operator["bytes"] / operator["calls"] == pytest.approx(16 * 33**2, rel=0.2)
    printed = weald("report", run.folder).stdout
    assert re.search(r"Helmholtz, degree 4 .* \d+% +(memory|arithmetic)", printed)
    assert "Exchanges of shared nodes: pairwise" in printed


def test_energy_adds_up_packages_and_memory_through_a_wrap(weald):
    zones = {"intel-rapl:0": "package-0", "intel-rapl:0:0": "core", "intel-rapl:0:1": "dram"}

    def set_counters(microjoules):
        for zone in zones:
            (weald.folder / zone / "new").write_text(f"{microjoules}\n")
            (weald.folder / zone / "new").rename(weald.folder / zone / "energy_uj")

    weald.environment["WEALD_POWERCAP"] = str(weald.folder)
    assert "Energy: not available" in weald("report", weald.run(square(1, 2)).folder).stdout
    for zone, name in zones.items():
        (weald.folder / zone).mkdir()
        (weald.folder / zone / "name").write_text(f"{name}\n")
        (weald.folder / zone / "max_energy_range_uj").write_text("100000000\n")
    set_counters(90_000_000)
    run = weald.start(small_adaptive_flow(10**6), ranks=2)
    wait_until(lambda: run.events("start"))
    set_counters(5_000_000)
    run.process.send_signal(signal.SIGTERM)
    assert "Energy: 30 J, from RAPL" in weald("report", run.wait(75).folder).stdout


def test_energy_of_an_ended_job_comes_from_slurm(weald):
    """The tests' Slurm keeps no accounts, so a script answers as sacct would for three turns."""
    sacct = weald.folder / "sacct"
    sacct.write_text(f'#!/bin/sh\necho "$@" >>asked\nprintf "%s\\n" 1200 {2**64 - 2} 34\n')
    sacct.chmod(0o755)
    weald.environment["PATH"] = f"{weald.folder}:{weald.environment['PATH']}"
    weald.environment["WEALD_POWERCAP"] = str(weald.folder)
    run = weald.run(square(1, 2))
    for status, energy in (("running", "not available"), ("completed", "1,234 J, from Slurm")):
        summary = run.summary | {"job_id": "77", "status": status}
        (run.folder / "summary.json").write_text(json.dumps(summary))
        assert f"Energy: {energy}" in weald("report", run.folder).stdout
    (question,) = (weald.folder / "asked").read_text().splitlines()
    assert "--jobs=77" in question


def test_several_runs_give_strong_and_weak_scaling(weald):
    runs = [weald.run(square(level, 4), ranks=n) for level, n in ((2, 2), (2, 1), (3, 4), (3, 1))]
    folders = [run.folder for run in runs]
    rows = rows_of(weald, *folders)
    assert [(row["scaling"], row["cores"], row["unknowns"]) for row in rows] == [
        *[("strong", "1", "289"), ("strong", "2", "289"), ("strong", "1", "1089")],
        *[("strong", "4", "1089"), ("weak", "1", "289"), ("weak", "4", "1089")],
    ]
    two, one, four, _ = (run.summary["solves"]["u"]["seconds"] for run in runs)
    assert float(rows[1]["efficiency"]) == pytest.approx(one / two / 2)
    assert float(rows[5]["speed_up"]) == pytest.approx(one / four * 1089 / 289)
    assert weald("report", *folders).stdout.count("efficiency") == 3


def test_older_run_is_reported_and_other_folders_are_refused(weald):
    assert re.search(
        r"\nstep .* - +- +- +-\n", weald("report", ROOT / "tests/samples/run-1").stdout
    )
    assert "not a run folder" in weald("report", weald.folder, expect=2).stderr
    (weald.folder / "events.jsonl").write_text('{"type": "timers", "step": 1, "tree": [{}]}\n')
    assert "damaged" in weald("report", weald.folder, expect=2).stderr
