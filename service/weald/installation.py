"""Where the parts of weald are. A build tree and an installed tree have the same layout."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from weald.errors import Exit, WealdError


@dataclass(frozen=True)
class Installation:
    """One prefix, and the launcher of the MPI that its engine was built with."""

    prefix: Path
    mpiexec: str = "mpiexec"

    @classmethod
    def current(cls) -> "Installation":
        """The installation that `bin/weald` named, or else the nearest to this Python."""
        prefix = os.environ.get("WEALD_PREFIX") or _nearest_prefix()
        return cls(Path(prefix).absolute(), os.environ.get("WEALD_MPIEXEC") or cls.mpiexec)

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
            raise WealdError(f"{path} is missing. Build weald with `make build`.", Exit.SYSTEM)
        return path


def _nearest_prefix() -> Path:
    """For a script that imports weald: above its environment or this package, or on the PATH."""
    environment, command = Path(sys.prefix), shutil.which("weald")
    places = [environment, environment.parent, *Path(__file__).resolve().parents]
    places += [Path(command).resolve().parents[1]] if command else []
    return next((it for it in places if (it / "bin/weald-engine").exists()), environment)
