"""A sweep as batch jobs on a real Slurm."""

import re

from cases.test_sweep import DECAY, arguments, column, table
from driver import wait_until


def jobs_of(invocation):
    return re.findall(r"Submitted Slurm job (\d+)", invocation.stdout)


def test_jobs_write_the_table_with_nobody_watching(login, slurm):
    case = login.case_file(DECAY)
    failing = "{type: cg, preconditioner: none, tolerance: 1e-14, max_iterations: 1}"
    varied = [f"physics.solvers.u=[cg, {failing}]", "ranks=[1, 2]"]
    command = [*arguments(case, *varied), "--slurm", "--partition", "closed"]
    jobs = jobs_of(login(*command))
    assert [slurm.field(job, "NumTasks") for job in jobs] == ["1", "2", "1", "2"]
    assert column(login, "status") == ["queued"] * 4
    assert jobs_of(login(*command)) == []

    case.write_text("The jobs have their own copies.")
    slurm("scontrol", "update", f"job={','.join(jobs)}", "partition=debug")
    wait_until(lambda: not slurm("squeue", "-h"), 120, pause=0.1)
    assert [(row["status"], row["steps"]) for row in table(login)[:2]] == [("completed", "2")] * 2
    assert all(
        row["status"] == "failed" and "converge" in row["message"] for row in table(login)[2:]
    )


def test_stop_cancels_every_job_and_the_same_command_submits_them_again(login, slurm):
    command = [*arguments(login.case_file(DECAY), "degree=[2, 3]"), "--slurm"]
    assert "0 of 2 jobs" in login(*command, "--partition", "nope", expect=4).stderr
    assert column(login, "status") == ["pending"] * 2
    submitted = login(*command, "--partition", "closed", "--cpu-frequency", "low")
    assert submitted.stderr.count("ranks that srun starts") == 1
    jobs = jobs_of(submitted)
    login("stop", "study")
    assert [slurm.field(job, "State") for job in jobs] == ["CANCELLED"] * 2
    assert column(login, "status") == ["stopped"] * 2
    login(*command)
    wait_until(lambda: column(login, "status") == ["completed"] * 2, 120, pause=0.1)
