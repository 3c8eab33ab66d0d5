"""Loads every plugin, each in a process of its own."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from weald.display.wording import count
from weald.doctor.finding import Finding
from weald.doctor.parts import library_remedy
from weald.doctor.probe import Probe
from weald.errors import WealdError
from weald.folder.documents import Document, parse_document
from weald.launch import plugin_path

Interface = tuple[int, int]
"""Its version and its revision."""
_NO_INTERFACE = (0, 0)


def check_plugins(probe: Probe, named: Sequence[Path]) -> Iterator[Finding]:
    listed = plugin_path.folders_in(os.environ)
    built_in = probe.installation.plugins
    served = _NO_INTERFACE
    for folder in dict.fromkeys([built_in, *named, *listed]):
        manifests = {
            path: parse_document(path.read_bytes()) or {}
            for path in sorted(folder.glob("*.weald.json"))
            if path.is_file()
        }
        if folder == built_in:
            served = max(map(_interface_of, manifests.values()), default=_NO_INTERFACE)
        if manifests:
            yield from _check_folder(probe, folder, manifests, served)
        elif folder == built_in:
            yield Finding("plugins", "fail", f"{folder} is empty.", "Install weald again.")
        else:
            message = f"{folder} {'holds no plugin' if folder.is_dir() else 'is not a folder'}."
            remedy = "Name the build folder of a plugin, which holds its NAME.weald.json."
            yield Finding("plugins", "note", message, remedy)
        libraries = {str(it.get("library")) for it in manifests.values()}
        if strays := sorted({path.name for path in folder.glob("*.so")} - libraries):
            message = f"No manifest in {folder} names {', '.join(strays)}, so no run loads that."
            yield Finding("plugins", "note", message, "Build a plugin with weald_add_plugin.")


def _check_folder(
    probe: Probe, folder: Path, manifests: dict[Path, Document], served: Interface
) -> Iterator[Finding]:
    is_built_in = folder == probe.installation.plugins
    rebuild = "Install weald again." if is_built_in else "Build it again with this weald."
    loaded = 0
    left_out = defaultdict[str, list[str]](list)
    for path, manifest in manifests.items():
        title = f"{manifest.get('kind')} {manifest.get('name')}"
        if "missing" in manifest:
            left_out[str(manifest["missing"])].append(title)
        elif not isinstance(manifest.get("library"), str):
            yield Finding("plugins", "fail", f"The manifest {path} is damaged.", rebuild)
        elif fault := _fault_of(probe, folder / manifest["library"], manifest, served):
            yield Finding(
                "plugins", "fail", f"The {title}: {fault}", library_remedy(fault) or rebuild
            )
        else:
            loaded += 1
    if loaded:
        yield Finding("plugins", "ok", f"loaded {count(loaded, 'plugin')} from {folder}")
    for package, titles in left_out.items():
        message = f"Left out of this build: {', '.join(titles)}."
        yield Finding("plugins", "note", message, f"Install {package}, and build weald again.")


def _fault_of(probe: Probe, library: Path, manifest: Document, served: Interface) -> str | None:
    if not library.is_file():
        return f"its library {library} is missing."
    version, revision = _interface_of(manifest)
    if version != served[0] or revision > served[1]:
        return (
            f"it is for version {version}.{revision} of the plugin interface, and this weald has "
            f"{served[0]}.{served[1]}."
        )
    if library.parent != probe.installation.plugins and (its := _mpi_of(probe, library)):
        ours = _mpi_of(probe, probe.installation.engine)
        if ours and ours.isdisjoint(its):
            return f"it was built for another MPI: {min(its)}, where this weald has {min(ours)}."
    with tempfile.NamedTemporaryFile() as described:
        try:
            probe.call(probe.installation.manifest_tool, library, described.name)
        except WealdError as error:
            return str(error)
    return None


def _interface_of(manifest: Document) -> Interface:
    match manifest.get("abi"), manifest.get("revision", 0):
        case int(version), int(revision):
            return version, revision
    return _NO_INTERFACE


def _mpi_of(probe: Probe, binary: Path) -> set[str]:
    """The names of the MPI libraries that it needs. Empty too if the loader cannot tell."""
    try:
        return set(re.findall(r"^\s*(libmpi\S*) =>", probe.call("ldd", binary.absolute()), re.M))
    except WealdError:
        return set()
