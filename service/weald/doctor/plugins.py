"""Loads every plugin, each in a process of its own."""

import os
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


def check_plugins(probe: Probe, named: Sequence[Path]) -> Iterator[Finding]:
    listed = plugin_path.folders_in(os.environ)
    built_in = probe.installation.plugins
    abi = None
    for folder in dict.fromkeys([built_in, *named, *listed]):
        manifests = {
            path: parse_document(path.read_bytes()) or {}
            for path in sorted(folder.glob("*.weald.json"))
            if path.is_file()
        }
        if folder == built_in:
            abi = next((it["abi"] for it in manifests.values() if "abi" in it), None)
        if manifests:
            yield from _check_folder(probe, folder, manifests, abi)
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
    probe: Probe, folder: Path, manifests: dict[Path, Document], abi: object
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
        elif fault := _fault_of(probe, folder / manifest["library"], manifest, abi):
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


def _fault_of(probe: Probe, library: Path, manifest: Document, abi: object) -> str | None:
    if not library.is_file():
        return f"its library {library} is missing."
    if manifest.get("abi") != abi:
        return f"it is for version {manifest.get('abi')} of the plugin interface, not {abi}."
    with tempfile.NamedTemporaryFile() as described:
        try:
            probe.call(probe.installation.manifest_tool, library, described.name)
        except WealdError as error:
            return str(error)
    return None
