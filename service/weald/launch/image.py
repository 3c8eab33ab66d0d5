"""Runs the engine of a container image, with the user's files in their usual places."""

import os
import shlex
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from weald.errors import Exit, WealdError
from weald.launch import plugin_path
from weald.launch.mpi import Command
from weald.launch.user import user_name

ENGINE = Path("/opt/weald/bin/weald-engine")

_SIF_MAGIC = b"SIF_MAGIC"
_SIF_HEADER_BYTES = 64
# Mounting the host's over one of these would hide the image's own software.
_SYSTEM_FOLDERS = {"bin", "etc", "lib", "lib32", "lib64", "opt", "run", "sbin", "usr", "var"}
_MOUNTED_BY_RUNTIME = {"dev", "proc", "sys"}


def engine_in(
    image: Path, places: Iterable[Path], is_parallel: bool, environment: Mapping[str, str]
) -> Command:
    """What starts the image's engine as one rank, and the variables that it needs.

    The folders in `places` and the working directory keep their paths inside.
    """
    image = image.absolute()
    mounts = _mounts([Path.cwd(), *places, *plugin_path.folders_in(environment)])
    try:
        options = shlex.split(environment.get("WEALD_IMAGE_OPTIONS", ""))
    except ValueError as error:
        raise WealdError(f"WEALD_IMAGE_OPTIONS is not a valid list of flags: {error}.") from error
    if os.path.isdir(image):
        return _charliecloud(image, mounts, options, is_parallel, environment)
    return _apptainer(image, mounts, options, environment)


def _charliecloud(
    image: Path,
    mounts: Sequence[Path],
    options: Sequence[str],
    is_parallel: bool,
    environment: Mapping[str, str],
) -> Command:
    if not os.path.lexists(_inside(image, ENGINE)):
        raise WealdError(
            f"{image} is not an unpacked weald image: it has no {ENGINE}. `make image` builds one."
        )
    words = [_runtime(["ch-run"], "An unpacked image needs Charliecloud", environment)]
    if is_parallel:
        words.append("--join")  # Ranks in separate namespaces cannot read each other's messages.
    for mount in mounts:
        _make_mount_point(image, mount)
        words.append(f"--bind={mount}:{mount}")
    words += [f"--cd={Path.cwd()}", "--unset-env=LD_*", *options, str(image), "--", str(ENGINE)]
    return Command(words, {"USER": user_name()})


def _apptainer(
    image: Path, mounts: Sequence[Path], options: Sequence[str], environment: Mapping[str, str]
) -> Command:
    try:
        with open(os.open(image, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            header = file.read(_SIF_HEADER_BYTES) or b""
    except OSError as error:
        raise WealdError(
            f"Cannot read the image {image}: {error.strerror}. Name a SIF file or an unpacked "
            "image by --image, or do without by --no-image."
        ) from error
    if _SIF_MAGIC not in header:
        raise WealdError(
            f"{image} is neither a SIF file nor a folder. Unpack an archive, and name its folder."
        )
    runtime = _runtime(["apptainer", "singularity"], "A SIF file needs Apptainer", environment)
    binds = [word for mount in mounts for word in ("--bind", str(mount))]
    words = [runtime, "exec", *binds, "--pwd", str(Path.cwd()), *options, str(image), str(ENGINE)]
    # Each rank has a user namespace of its own, and may not read another's memory.
    single_copy = {"OMPI_MCA_btl_vader_single_copy_mechanism": "none"}
    # Apptainer would otherwise run the engine's arguments and variables through a shell.
    return Command(words, single_copy | {"APPTAINER_NO_EVAL": "1", "SINGULARITY_NO_EVAL": "1"})


def _mounts(places: Iterable[Path]) -> list[Path]:
    """Whole top-level folders, so that a case finds the files that it names beside its own."""
    mounts = set()
    for place in places:
        for path in (Path(os.path.abspath(place)), Path(os.path.realpath(place))):
            while not os.path.isdir(path):
                path = path.parent
            top = path.parts[1:2]
            if not top or top[0] in _MOUNTED_BY_RUNTIME:
                continue
            if top[0] not in _SYSTEM_FOLDERS:
                mounts.add(Path(*path.parts[:2]))
            elif len(path.parts) > 2 and not ENGINE.is_relative_to(path):
                mounts.add(path)
    outermost = sorted(mount for mount in mounts if mounts.isdisjoint(mount.parents))
    for mount in outermost:
        if set(":,") & set(str(mount)):
            raise WealdError(
                f"{mount} cannot be mounted in an image, since its path has a colon or a comma. "
                "Move the files to another folder."
            )
    return outermost


def _make_mount_point(image: Path, mount: Path) -> None:
    """Charliecloud mounts only on folders that the image has."""
    point = _inside(image, mount)
    try:
        point.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WealdError(
            f"The image has no folder {mount} on which to mount this machine's, and it cannot be "
            f"made: {error.strerror}. Ask its owner for: mkdir -p {shlex.quote(str(point))}",
            Exit.SYSTEM,
        ) from error


def _inside(image: Path, path: Path) -> Path:
    return image / path.relative_to("/")


def _runtime(names: Sequence[str], need: str, environment: Mapping[str, str]) -> str:
    for name in names:
        if found := shutil.which(name, path=environment.get("PATH")):
            return found
    raise WealdError(
        f"{need}, but {names[0]} is not on the PATH. Install it, or load its module.", Exit.SYSTEM
    )
