"""Where the parts of weald are. A build folder and every installation have the same layout."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from weald.errors import Exit, WealdError


@dataclass(frozen=True)
class Installation:
    """The folder that holds `bin/weald-engine`, and all that belongs to it."""

    prefix: Path

    @classmethod
    def current(cls) -> "Installation":
        """The installation that `bin/weald` named, or else the nearest to this Python."""
        return cls(Path(os.environ.get("WEALD_PREFIX") or _nearest_prefix()).absolute())

    @property
    def mpiexec(self) -> str:
        """The launcher of the MPI that the engine was built with, if this machine has it."""
        if named := os.environ.get("WEALD_MPIEXEC"):
            return named
        record = self.prefix / "lib/weald/mpiexec.txt"
        recorded = os.fsdecode(record.read_bytes()).strip() if record.is_file() else ""
        return recorded if os.path.isfile(recorded) else "mpiexec"

    @property
    def command(self) -> Path:
        return self._part("bin/weald")

    @property
    def engine(self) -> Path:
        return self._part("bin/weald-engine")

    @property
    def decoder(self) -> Path:
        if self.engine and not (self.prefix / "bin/weald-fields").exists():
            raise WealdError(
                "This weald was built without HDF5. Install libhdf5-openmpi-dev, and build again."
            )
        return self.prefix / "bin/weald-fields"

    @property
    def manifest_tool(self) -> Path:
        return self._part("bin/weald-manifest")

    @property
    def plugins(self) -> Path:
        return self._part("lib/weald/plugins")

    @property
    def conformance_plugins(self) -> Path:
        return self._part("lib/weald/conformance")

    @property
    def headers(self) -> Path:
        return self._part("include/weald")

    @property
    def dashboard(self) -> Path:
        """It need not exist: the service works without."""
        return self.prefix / "share/weald/dashboard"

    @property
    def examples(self) -> Path:
        return self._part("share/weald/configs")

    @property
    def templates(self) -> Path:
        return self._part("share/weald/templates")

    @property
    def cmake_package(self) -> Path:
        return self._part("lib/cmake/weald")

    def _part(self, relative: str) -> Path:
        path = self.prefix / relative
        if not path.exists():
            raise WealdError(
                f"{path} is missing. Install weald again, or in a checkout run `make build`.",
                Exit.SYSTEM,
            )
        return path


def _nearest_prefix() -> Path:
    """Above the `lib` that holds this package, around its environment, or on the PATH."""
    environment, command = Path(sys.prefix), shutil.which("weald")
    above = Path(__file__).resolve().parents
    places = [folder.parent for folder in above if folder.name in ("lib", "lib64")][:1]
    places += [environment, environment.parent]
    places += [Path(command).resolve().parents[1]] if command else []
    return next((it for it in places if (it / "bin/weald-engine").exists()), places[0])
