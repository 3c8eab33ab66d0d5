"""The checks in their order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from weald.doctor.cluster import check_cluster
from weald.doctor.finding import Finding
from weald.doctor.memory import check_shared_memory
from weald.doctor.parts import check_build_tools, check_engine, check_files
from weald.doctor.plugins import check_plugins
from weald.doctor.probe import Probe
from weald.doctor.ranks import check_mpi, check_ulfm
from weald.errors import WealdError


def examine(probe: Probe, plugin_paths: Sequence[Path], image: Path | None) -> Iterator[Finding]:
    """A check is left out if it could only repeat an earlier failure."""
    yield (engine := next(_guarded("engine", lambda: [check_engine(probe)])))
    yield from _guarded("files", lambda: check_files(probe.installation))
    yield check_build_tools()
    yield check_shared_memory()
    if engine.status == "ok":
        yield from _guarded("plugins", lambda: check_plugins(probe, plugin_paths))
        yield (ranks := next(_guarded("MPI", lambda: [check_mpi(probe)])))
        if ranks.status == "ok":
            yield check_ulfm(probe)
    yield from check_cluster(probe, image)


def _guarded(subject: str, check: Callable[[], Iterable[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except (OSError, WealdError) as error:
        yield Finding(subject, "fail", str(error))
