"""Jobs wait their turn, and neither they nor the runs depend on the service staying alive."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

from driver import wait_until
from server.harness import ENDLESS, SHORT, message_of

FORMATS = Path(__file__).with_name("formats")


def moment(service, run, kind):
    return service.next_event(run, kind)["timestamp"]


def test_jobs_start_in_order_and_a_large_one_runs_alone(serve):
    service = serve("--cores", 2)
    first = service.submit(ENDLESS)
    service.until(first, "running")
    large, small = service.submit(SHORT, ranks=3), service.submit(SHORT)
    assert service.get("service")["busy_cores"] == 1
    assert service.show(large)["message"] == "The job waits for free cores."
    service.act(first, "stop")
    service.until(small, "completed")
    assert service.show(large)["summary"]["ranks"] == 3
    assert moment(service, first, "end") < moment(service, large, "start")
    assert moment(service, large, "end") < moment(service, small, "start")


def test_jobs_that_fit_run_side_by_side_and_a_terminal_run_counts(serve, weald):
    service = serve("--cores", 2)
    by_hand = weald.start(ENDLESS, folder=service.data / "by-hand").wait_for_step(1)
    service.until("by-hand", "running")
    second = service.submit(ENDLESS)
    service.until(second, "running")
    third = service.submit(SHORT)
    assert service.act("by-hand", "stop").status_code == 202
    by_hand.wait(75)
    service.until(third, "completed")
    assert by_hand.events("end")[0]["timestamp"] < moment(service, third, "start")
    assert service.show(second)["status"] == "running"


def test_teams_and_spares_take_cores_from_the_moment_that_their_job_starts(serve):
    service = serve("--cores", 3)
    twins = service.submit(ENDLESS + "resilience: {teams: 2}\n")
    spared = service.submit(SHORT + "resilience: {spares: 1}\n")
    service.until(twins, "running")
    assert service.get("service")["busy_cores"] == 2
    assert service.show(spared)["message"] == "The job waits for free cores."
    service.act(twins, "stop")
    service.until(spared, "completed")
    crowd = service.post("runs", case=SHORT + "resilience: {spares: 96}\n")
    assert "spares and teams included" in message_of(crowd, 422)


def test_killing_the_service_loses_no_run_and_no_job(serve, weald):
    service = serve("--cores", 1)
    running = service.submit(ENDLESS, name="the long one")
    cancelled, waiting, last = (service.submit(SHORT, set={"time.steps": n}) for n in (3, 4, 5))
    assert service.act(cancelled, "stop").json()["reason"] == "cancelled"
    service.next_event(running, "step")
    service.kill()
    assert "queued" in weald("status", service.data / waiting).stdout
    service.start()

    listed = [(run["id"], run["status"]) for run in service.runs()]
    assert listed == [
        (last, "queued"),
        (waiting, "queued"),
        (cancelled, "stopped"),
        (running, "running"),
    ]
    assert service.show(running)["name"] == "the long one"
    service.act(running, "stop")
    assert service.until(last, "completed")["steps"] == 5
    assert service.show(waiting)["steps"] == 4
    assert service.show(cancelled)["status"] == "stopped"
    assert [event["type"] for event in service.events(running)].count("start") == 1

    assert service.act(cancelled, "resume").status_code == 202
    assert service.until(cancelled, "completed")["steps"] == 3


def test_job_that_was_started_but_not_struck_off_does_not_start_again(serve):
    """An old copy of the queue is what a service leaves that dies just after a launch."""
    service = serve("--cores", 1)
    first, second = service.submit(ENDLESS), service.submit(SHORT)
    service.until(first, "running")
    queue = service.data / ".weald/queue.sqlite"
    before = queue.read_bytes()
    service.act(first, "stop")
    service.until(second, "completed")
    service.kill()
    queue.write_bytes(before)
    service.start()
    service.until(service.submit(SHORT), "completed")
    assert service.show(second)["status"] == "completed"


def test_terminal_cancels_a_queued_job_and_a_lost_queue_is_told(serve, weald):
    service = serve("--cores", 1)
    first, stopped, lost, removed = service.submit(ENDLESS), *(service.submit(SHORT) for _ in "abc")
    service.until(first, "running")
    assert (
        "\nThe job in the service's queue waits" in weald("status", service.data / stopped).stdout
    )
    weald("stop", service.data / stopped)
    assert service.show(stopped)["reason"] == "cancelled"
    shutil.rmtree(service.data / removed)
    wait_until(lambda: len(service.runs()) == 3, pause=0.1)

    service.kill()
    (service.data / ".weald/queue.sqlite").write_text("This is no database. " * 100)
    assert "remove it" in weald("serve", "--port", 0, expect=4).stderr
    (service.data / ".weald/queue.sqlite").unlink()
    service.start()
    assert "in no queue" in service.show(lost)["message"]
    service.act(first, "stop")
    service.act(lost, "resume")
    service.until(lost, "completed")
    assert not (service.data / stopped / "events.jsonl").exists()
    assert weald.resume(service.data / stopped).summary["steps"] == 20


def test_run_is_steered_while_it_waits_to_go_on(serve):
    service = serve("--cores", 1)
    run = service.submit(ENDLESS)
    service.next_event(run, "step")
    service.act(run, "stop")
    end = service.until(run, "stopped")["steps"] + 5
    other = service.submit(ENDLESS)
    service.until(other, "running")
    assert service.act(run, "resume").json()["actions"] == ["stop", "set"]
    assert service.act(run, "set", set={"time.steps": end}).status_code == 202
    service.act(other, "stop")
    assert service.until(run, "completed")["steps"] == end


def test_run_that_dies_while_the_service_is_away_frees_its_cores(serve):
    service = serve("--cores", 1)
    doomed, waiting = service.submit(ENDLESS), service.submit(SHORT)
    engine = service.next_event(doomed, "start")["processes"][0]["pid"]
    supervisor = int(Path(f"/proc/{engine}/stat").read_text().rpartition(") ")[2].split()[1])
    service.until(doomed, "running")
    service.kill()
    os.kill(supervisor, signal.SIGKILL)
    subprocess.run(["sh", "-c", f"kill -9 {engine}"], capture_output=True)  # It may be gone.
    service.start()
    assert service.until(doomed, "failed")["reason"] == "lost"
    assert next(service.events(doomed))["type"] == "start"
    service.until(waiting, "completed")


def test_version_1_of_the_queue_and_the_submission_still_runs(serve, weald):
    data = weald.folder / "runs"
    shutil.copytree(FORMATS / "queued", data / "queued")
    (data / ".weald").mkdir()
    shutil.copy(FORMATS / "queue.sqlite", data / ".weald")
    shown = serve().until("queued", "completed")
    assert (shown["name"], shown["steps"]) == ("An old job", 7)


def test_queue_of_a_later_version_is_left_alone(weald):
    content = bytearray((FORMATS / "queue.sqlite").read_bytes())
    content[60:64] = (2).to_bytes(4, "big")  # SQLite's user_version.
    (weald.folder / "runs/.weald").mkdir(parents=True)
    (weald.folder / "runs/.weald/queue.sqlite").write_bytes(content)
    assert "has version 2" in weald("serve", "--port", 0, expect=2).stderr


def test_slurm_jobs_run_wait_and_are_refused_in_its_own_words(slurm, serve, weald):
    weald.environment |= slurm.variables
    service = serve()
    assert "slurm" in service.get("service")["launchers"]
    assert "unit" in message_of(service.post("runs", case=SHORT, launcher="slurm", time="x"), 422)
    odd = service.post("runs", case=SHORT, launcher="slurm", account="a\n#SBATCH --x")
    assert "cannot name" in message_of(odd, 422)

    refused = service.submit(SHORT, launcher="slurm", partition="nowhere")
    held = service.submit(SHORT, launcher="slurm", partition="closed", name="$(touch x) `id`")
    assert "invalid partition" in service.until(refused, "failed")["message"].lower()
    wait_until(lambda: service.show(held)["job_id"], pause=0.1)
    service.kill()
    service.start()
    assert service.show(refused)["reason"] == "launch"
    assert service.show(held)["status"] == "queued"
    job = service.act(held, "stop").json()["job_id"]
    slurm.wait_for(job, "CANCELLED")
    assert service.show(held)["reason"] == "cancelled"

    service.act(refused, "resume", partition="debug", time="10:00")
    shown = service.until(refused, "completed")
    assert (shown["launcher"], shown["steps"]) == ("slurm", 20)
    assert slurm.field(shown["job_id"], "TimeLimit") == "10:00"
