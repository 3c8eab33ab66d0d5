"""Checks the folder through which a node's ranks talk, and which holds their checkpoints."""

import os
import shutil
import tempfile
from pathlib import Path

from weald.doctor.finding import Finding

_FOLDER = Path("/dev/shm")
_LEAST_BYTES = 8 << 20
"""Open MPI takes 4 MiB for each rank."""
_AMPLE_BYTES = 256 << 20
_ENLARGE = (
    "Remove what old jobs left there, or enlarge it: `mount -o remount,size=50% /dev/shm`, or for "
    "Docker --shm-size=1g."
)


def check_shared_memory() -> Finding:
    subject = "shared memory"
    try:
        with tempfile.TemporaryFile(dir=_FOLDER) as file:
            free = shutil.disk_usage(_FOLDER).free
            if free >= _LEAST_BYTES:
                os.posix_fallocate(file.fileno(), 0, _LEAST_BYTES)
    except OSError as error:
        message = f"{_FOLDER} cannot be written: {error.strerror}."
        return Finding(subject, "fail", message, "Have it mounted as a tmpfs with the mode 1777.")
    room = f"{_FOLDER} has {free >> 20:,} MiB free"
    if free < _LEAST_BYTES:
        return Finding(subject, "fail", f"{room}, so ranks may crash as they start.", _ENLARGE)
    if free < _AMPLE_BYTES:
        message = f"{room}, which is little for many ranks or for checkpoints in memory."
        return Finding(subject, "note", message, _ENLARGE)
    return Finding(subject, "ok", room)
