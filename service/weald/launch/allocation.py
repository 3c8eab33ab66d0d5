"""The nodes of the Slurm allocation that this process is in, and which of them still work."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from weald.errors import WealdError
from weald.launch.slurm_client import call

_PATIENCE_SECONDS = 15.0
# A star marks a node that does not respond. A draining node still serves its jobs.
_LOST_STATE = re.compile(r"^(down|fail\b|unknown)|\*")


@dataclass(frozen=True)
class Remains:
    """An allocation that has lost nodes."""

    slots: dict[str, int]
    """How many processes each healthy node has room for."""
    lost: list[str]

    def variables(self) -> dict[str, str]:
        """Slurm's description of these nodes alone. It is the host list of every mpirun."""
        nodes, slots = ",".join(self.slots), ",".join(map(str, self.slots.values()))
        return {
            **dict.fromkeys(("SLURM_JOB_NODELIST", "SLURM_NODELIST"), nodes),
            **dict.fromkeys(("SLURM_JOB_NUM_NODES", "SLURM_NNODES"), str(len(self.slots))),
            "SLURM_TASKS_PER_NODE": slots,
        }

    def srun_flags(self, processes: int) -> list[str]:
        nodes = min(len(self.slots), processes)
        flags = [f"--exclude={','.join(self.lost)}", f"--nodes={nodes}"]
        return [*flags, "--overcommit"] if processes > sum(self.slots.values()) else flags


def remains_of(
    environment: Mapping[str, str], known: Collection[str], suspects: Collection[str]
) -> Remains | None:
    """None outside an allocation of several nodes, and in one that is whole.

    `known` were lost earlier, and stay so: a node that has come back is no longer part of the job.
    `suspects` are the hosts that a launcher has reported lost, since Slurm takes minutes to notice.
    Where it has noticed, it has ended the launcher's daemons on healthy nodes too.
    """
    node_list = environment.get("SLURM_JOB_NODELIST")
    if not node_list or environment.get("SLURM_JOB_NUM_NODES") == "1":
        return None
    nodes = _ask(["scontrol", "show", "hostnames", node_list], environment).split()
    slots = _slots(environment)
    if len(nodes) != len(slots):
        return None
    states = _ask(
        ["sinfo", "--noheader", "--all", "--Node", f"--nodes={node_list}", "--format=%N %T"],
        environment,
    )
    rows = (line.partition(" ") for line in states.splitlines())
    down = {node for node, _, state in rows if _LOST_STATE.search(state)} - set(known)
    short_names = {name.partition(".")[0] for name in (*known, *(down or suspects))}
    here = environment.get("SLURMD_NODENAME")
    lost = [node for node in nodes if node.partition(".")[0] in short_names and node != here]
    healthy = {node: count for node, count in zip(nodes, slots, strict=True) if node not in lost}
    return Remains(healthy, lost) if lost and healthy else None


def _slots(environment: Mapping[str, str]) -> list[int]:
    """Slurm writes three nodes of 8 CPUs and one of 4 as `8(x3),4`."""
    per_task = environment.get("SLURM_CPUS_PER_TASK", "")
    width = max(int(per_task), 1) if per_task.isdecimal() else 1
    groups = re.findall(r"(\d+)(?:\(x(\d+)\))?", environment.get("SLURM_JOB_CPUS_PER_NODE", ""))
    return [max(int(cpus) // width, 1) for cpus, times in groups for _ in range(int(times or 1))]


def _ask(words: list[str], environment: Mapping[str, str]) -> str:
    """A controller that does not answer must not keep a run from trying its nodes."""
    try:
        return call(words, environment, _PATIENCE_SECONDS)
    except WealdError:
        return ""
