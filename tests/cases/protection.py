"""A small flow under protection, the faults that hit it, and what must hold afterwards."""

import contextlib
import os
import shutil
import signal

import pytest

from cases.flows import small_adaptive_flow
from driver import BUILT_WEALD, is_alive, wait_until

STEPS = 30
ENDLESS = 10**7
ULFM_LAUNCHER = BUILT_WEALD.parents[1] / "ulfm/launcher"

needs_ulfm = pytest.mark.skipif(
    not ULFM_LAUNCHER.exists(), reason="repair in place needs Open MPI 5: see `make ulfm`"
)


def level(kind, steps=5, **options):
    return {"type": kind, "every": {"steps": steps}, **options}


def kill(rank, step=18, during="step", **more):
    return {"type": "kill", "rank": rank, "step": step, "during": during, **more}


def flip(team, step=13):
    return {"type": "flip", "rank": 0, "team": team, "step": step}


def flow(levels=(), faults=(), steps=STEPS, **resilience):
    case = small_adaptive_flow(
        steps, checkpoint=list(levels), faults=list(faults), resilience=resilience
    )
    case["output"].append({"type": "vtk", "fields": ["pressure"], "every": {"steps": 4}})
    return case


def on_nodes(weald, ranks_per_node):
    """Has the ranks pass for being on several nodes, each with a store of its own."""
    script = weald.folder / "nodes.sh"
    script.write_text(f'WEALD_NODE=n$((OMPI_COMM_WORLD_RANK / {ranks_per_node})) exec "$@"\n')
    launcher = weald.folder / "launcher.sh"
    launcher.write_text(f'n=$2; shift 2; exec {shutil.which("mpiexec")} -n $n sh {script} "$@"\n')
    weald.environment["WEALD_LAUNCHER"] = f"sh {launcher}"


def recoveries(run):
    return [(event["method"], event["level"], event["step"]) for event in run.events("recovery")]


def faults(run):
    """But for slow ranks, which a busy machine may well have."""
    events = [event for event in run.events("fault") if event["kind"] != "slow-rank"]
    return [(event["kind"], event["team"], event["ranks"]) for event in events]


def processes(run):
    """Those of the latest start or recovery."""
    return [event["processes"] for event in run.events() if "processes" in event][-1]


def send(process, number=signal.SIGKILL):
    with contextlib.suppress(ProcessLookupError):
        os.kill(process["pid"], number)


def end_soon(weald, run):
    """Has an endless run complete at the step that it is at, and returns that."""
    weald("set", run.folder, "time.steps=1")
    return run.wait().summary["steps"]


def field_files(run):
    paths = (run.folder / "fields").rglob("*")
    return {path.relative_to(run.folder): path.read_bytes() for path in paths if path.is_file()}


def assert_same_run(run, calm):
    assert run.summary["state_hash"] == calm.summary["state_hash"]
    assert run.series("integrals") == calm.series("integrals")
    assert run.results == calm.results
    numbers = [event["seq"] for event in run.events()]
    assert numbers == list(range(1, len(numbers) + 1))


def assert_unharmed(run, calm):
    """Nothing differs from the undisturbed run, and no process is left."""
    assert_same_run(run, calm)
    assert field_files(run) == field_files(calm)
    assert run.summary["recoveries"] == len(run.events("recovery"))
    pids = {process["pid"] for event in run.events() for process in event.get("processes", [])}
    wait_until(lambda: not any(map(is_alive, pids)))
