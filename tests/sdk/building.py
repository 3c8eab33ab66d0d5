"""Builds the plugin of each kind: from today's template, or as its users built it for version 1."""

import shutil
import subprocess
from pathlib import Path

from driver import BUILT_WEALD, ROOT

VERSION_1 = Path(__file__).with_name("v1")
HEADERS = ROOT / "engine/include"
KINDS = sorted(path.name for path in (ROOT / "templates").iterdir() if path.is_dir())
CLANG = shutil.which("clang-19") or "clang"
COMPILERS = {"gcc": ["g++"], "clang": [CLANG, "--driver-mode=g++"]}
STRICT = ["-Wall", "-Wextra", "-Werror"]


def from_template(weald, kind):
    """Returns the new plugin's case, and the options that let a run find the plugin."""
    source = weald.folder / "my own"
    binary = source / "build"
    weald("new", "plugin", kind, "home-made", source)
    # Unoptimised, it compiles in half the time.
    flags = [f"-DCMAKE_CXX_FLAGS={' '.join(STRICT)}", "-DCMAKE_CXX_FLAGS_RELEASE=-O0"]
    subprocess.run(["cmake", "-S", source, "-B", binary, *flags], check=True)
    subprocess.run(["cmake", "--build", binary], check=True)
    return source / "case.yaml", "--plugin-path", binary


def from_version_1(weald, kind, compiler):
    """The same, from the frozen source and the frozen headers."""
    source = VERSION_1 / "plugins" / kind
    words = [*COMPILERS[compiler], "-std=c++17", "-I", VERSION_1 / "include", source / "plugin.cpp"]
    library = link(weald.folder / "old", words)
    manifest = library.with_suffix(".weald.json")
    subprocess.run([BUILT_WEALD.with_name("weald-manifest"), library, manifest], check=True)
    return source / "case.yaml", "--plugin-path", library.parent


def in_plain_c(folder, compiler="gcc", headers=VERSION_1 / "include", flags=()):
    """Returns the options that let a run find it. Its manifest is as version 1 wrote it."""
    source = VERSION_1 / "plugins/plain-c"
    language = ["-std=c99", "-pedantic", *STRICT, "-I", headers]
    link(folder, [compiler, *language, source / "plugin.c", *flags])
    shutil.copy(source / "plugin.weald.json", folder)
    return "--plugin-path", folder


def link(folder, words):
    folder.mkdir()
    library = folder / "libplugin.so"
    subprocess.run([*words, "-shared", "-fPIC", "-fvisibility=hidden", "-o", library], check=True)
    return library
