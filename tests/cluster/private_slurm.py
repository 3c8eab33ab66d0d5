"""A real Slurm on this host, private to the tests: its own munge, scratch folder and ports."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from driver import wait_until

_CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
TmpFS={folder}/tmp-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmdLogFile={folder}/node-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MpiDefault=none
ReturnToService=1
MinJobAge=3600
MailProg=/bin/true
{nodes}
PartitionName=debug Nodes=ALL Default=YES MaxTime=INFINITE State=UP
PartitionName=other Nodes=ALL MaxTime=INFINITE State=UP
PartitionName=closed Nodes=ALL MaxTime=INFINITE State=DOWN
"""
_NODE = "NodeName={name} NodeHostname={host} NodeAddr=127.0.0.1 Port={port} {size}"
_HOST = socket.gethostname().partition(".")[0]
_ENDED = ("CANCELLED", "COMPLETED", "FAILED", "TIMEOUT")
_SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin"


class Slurm:
    """Jobs in the partition `closed` wait for ever."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.variables = {
            "SLURM_CONF": str(folder / "slurm.conf"),
            # The node claims more CPUs than it has, so Open MPI cannot see that ranks share them.
            "OMPI_MCA_mpi_yield_when_idle": "1",
            "OMPI_MCA_hwloc_base_binding_policy": "none",
        }

    def __call__(self, *words: object, check: bool = True) -> str:
        done = subprocess.run(
            list(map(str, words)), env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0 or not check, f"{words}: {done.stderr}"
        return done.stdout.strip()

    @property
    def environment(self) -> dict[str, str]:
        return without_slurm(os.environ) | self.variables

    def field(self, job: str, name: str) -> str:
        return self("squeue", "-h", "--states=all", f"--jobs={job}", f"--Format={name}:500")

    def wait_for(self, job: str, state: str) -> None:
        def is_reached() -> bool:
            now = self.field(job, "State")
            if now != state and now in _ENDED:
                log = "".join(it.read_text()[-3000:] for it in self.folder.glob("node-*.log"))
                raise AssertionError(f"job {job} is {now} instead of {state}. slurmd said:\n{log}")
            return now == state

        wait_until(is_reached, 120, pause=0.1)

    def jobs(self) -> list[str]:
        """Every job so far, in order."""
        return sorted(self("squeue", "-h", "--states=all", "--format=%i").split(), key=int)

    def release(self, job: str) -> None:
        """Spares a requeued job its two minutes of waiting."""
        self.wait_for(job, "PENDING")
        # Slurm kills a job that starts in the second in which its last credential was revoked.
        time.sleep(1.1)
        self("scontrol", "update", f"job={job}", "StartTime=now")

    def drain(self) -> None:
        self("scancel", f"--user={getpass.getuser()}")
        wait_until(lambda: not self("squeue", "-h"), 120, pause=0.1)


def without_slurm(environment) -> dict[str, str]:
    """Whatever real cluster the tests run on must play no part in them."""
    prefixes = ("SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_")
    return {key: value for key, value in environment.items() if not key.startswith(prefixes)}


@contextlib.contextmanager
def private_slurm(nodes: Sequence[str] = (_HOST,), cpus: int = 8) -> Iterator[Slurm]:
    """Each of `nodes` is a daemon of its own, which claims to have `cpus`."""
    with contextlib.ExitStack() as stack:
        # The path of a socket must be short, and munge wants every folder of it open to all.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp")))
        folder.chmod(0o755)
        slurm = Slurm(folder)
        _configure(folder, nodes, cpus)

        def start(name: str, *flags: str) -> None:
            program = shutil.which(name, path=_SEARCH_PATH)
            assert program, f"{name} is missing: install munge, slurmctld, slurmd and slurm-client"
            log = stack.enter_context((folder / f"{name}.log").open("ab"))
            daemon = subprocess.Popen(
                [program, *flags], env=slurm.environment, stdout=log, stderr=log, cwd=folder
            )
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        def wait_for(condition) -> None:
            try:
                wait_until(condition, pause=0.1)
            except AssertionError as error:
                logs = "\n".join(log.read_text() for log in folder.glob("*.log"))
                raise AssertionError(f"Slurm did not start:\n{logs}") from error

        files = (f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed"))
        start("munged", "--foreground", f"--socket={folder}/munge.sock", *files)
        wait_for((folder / "munge.pid").exists)
        start("slurmctld", "-D", "-c")
        for node in nodes:
            start("slurmd", "-D", "-N", node)
        wait_for(lambda: slurm("sinfo", "-h", "-p", "debug", "-o", "%t", check=False) == "idle")
        stack.callback(slurm.drain)
        yield slurm


def _configure(folder: Path, nodes: Sequence[str], cpus: int) -> None:
    for name in ("state", *(f"{kind}-{node}" for kind in ("spool", "tmp") for node in nodes)):
        (folder / name).mkdir()
    key = folder / "munge.key"
    key.touch(0o600)
    key.write_bytes(os.urandom(128))
    with contextlib.ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in ("", *nodes)]
        controller_port, *ports = (probe.getsockname()[1] for probe in probes)
    lines = (
        _NODE.format(name=name, host=_HOST, port=port, size=f"CPUs={cpus} RealMemory=4000")
        for name, port in zip(nodes, ports, strict=True)
    )
    text = _CONFIGURATION.format(
        host=_HOST,
        user=getpass.getuser(),
        folder=folder,
        controller_port=controller_port,
        nodes="\n".join(lines),
    )
    (folder / "slurm.conf").write_text(text)
