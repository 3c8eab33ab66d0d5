"""Checks weald's own files, and the tools that build a plugin."""

import os
import shutil
from collections.abc import Iterator

from weald import __version__
from weald.doctor.finding import Finding
from weald.doctor.probe import Probe
from weald.errors import WealdError
from weald.installation import Installation

_LOADER_WORDS = ("shared libraries", "shared object", "undefined symbol", "version `")


def check_engine(probe: Probe) -> Finding:
    path = probe.installation.engine
    try:
        probe.call(path, "--help")
    except WealdError as error:
        remedy = library_remedy(str(error)) or "Install weald again, on this machine."
        return Finding("engine", "fail", str(error), remedy)
    return Finding("engine", "ok", f"weald {__version__} in {probe.installation.prefix}")


def library_remedy(complaint: str) -> str:
    """What to do if the system's loader is the one that complains."""
    if not any(words in complaint for words in _LOADER_WORDS):
        return ""
    return (
        "Install the libraries that it was built with, or load their modules. If this machine has "
        "other versions, build it here."
    )


def check_files(installation: Installation) -> Iterator[Finding]:
    _ = installation.examples, installation.templates
    _ = installation.headers, installation.cmake_package, installation.manifest_tool
    yield Finding("files", "ok", "the examples, the templates and the SDK")

    if (installation.dashboard / "index.html").is_file():
        yield Finding("dashboard", "ok", "built")
    else:
        remedy = "Run `make build` in a checkout, or install weald again where there is Node."
        yield Finding("dashboard", "note", "Not built, so `weald serve` has only its API.", remedy)


def check_build_tools() -> Finding:
    needs = {
        "cmake": ["cmake"],
        "g++": [*os.environ.get("CXX", "").split()[:1], "c++", "g++", "clang++"],
        "make": ["make", "ninja"],
    }
    missing = [name for name, programs in needs.items() if not any(map(shutil.which, programs))]
    if missing:
        remedy = f"Install {', '.join(missing)}, or load their modules."
        return Finding("build tools", "note", "Plugins of your own cannot be built here.", remedy)
    return Finding("build tools", "ok", "CMake and a C++ compiler are on the PATH")
