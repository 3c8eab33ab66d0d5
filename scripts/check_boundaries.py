"""Checks that plugins use the SDK alone, and that all dependencies point one way."""

import argparse
import ast
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A folder of engine/src may use those in later layers, and in its own only as listed below.
_LAYERS = [
    ("run",),
    ("resilience",),
    ("plugin", "adapt"),
    ("state", "observe", "space"),
    ("mesh",),
    ("parallel", "case"),
]
_WITHIN_A_LAYER = {("state", "space")}
_DEPTH = {folder: depth for depth, layer in enumerate(_LAYERS) for folder in layer}

_SOURCE_SUFFIXES = {".c", ".cpp", ".h", ".hpp", ".inl", ".ipp"}
_INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
_INCLUDE_FLAG = re.compile(r"(?:-I|-isystem|-iquote|-idirafter|-include)(.*)")
_IMPORT_FROM_ABOVE = re.compile(r'(?:from |import\()"\.\./(\w+)/')
_NEEDED = re.compile(r"\(NEEDED\).*\[(.+)\]")


def check_include_paths(root: Path, build: Path) -> Iterator[str]:
    """No plugin is compiled with a path from which the engine's sources can be reached."""
    private = root / "engine/src"
    for entry in json.loads((build / "compile_commands.json").read_text()):
        directory = Path(entry["directory"])
        source = (directory / entry["file"]).resolve()
        # A unity build compiles a file of its own making, in the plugin's build folder.
        if not any(source.is_relative_to(tree / "plugins") for tree in (root, build)):
            continue
        words = iter(entry.get("arguments") or shlex.split(entry["command"]))
        for word in words:
            if flag := _INCLUDE_FLAG.fullmatch(word):
                path = (directory / (flag[1] or next(words))).resolve()
                if path.is_relative_to(private) or private.is_relative_to(path):
                    yield f"{source}: is built with the private path {path}"


def check_public_sources(root: Path) -> Iterator[str]:
    """Nothing that a stranger's plugin could be made of includes the engine's sources."""
    for folder in ("plugins", "templates", "engine/include", "tools/conformance"):
        for source in _sources(root / folder):
            for place, header in _private_includes(root, source):
                yield f"{place}: includes engine/src/{header}, which is not part of the SDK"


def check_plugin_folders(root: Path) -> Iterator[str]:
    """What is in a plugin's folder is its own. Shared code has a folder that holds no plugin."""
    plugins = root / "plugins"
    scripts = plugins.glob("*/*/CMakeLists.txt")
    private = {path.parent for path in scripts if "weald_add_plugin(" in path.read_text("utf-8")}
    kinds = sorted(path for path in plugins.iterdir() if path.is_dir())
    for source in (*_sources(plugins), *_sources(root / "tools")):
        for place, header in _includes(root, source, (source.parent, plugins, *kinds)):
            if header.parent in private - {source.parent}:
                yield f"{place}: includes {header.relative_to(root)}, which is a plugin's own"


def check_layers(root: Path) -> Iterator[str]:
    private = root / "engine/src"
    for folder in sorted(path for path in private.iterdir() if path.is_dir()):
        if folder.name not in _DEPTH:
            yield f"engine/src/{folder.name}: has no layer in scripts/{Path(__file__).name}"
            continue
        for source in _sources(folder):
            for place, header in _private_includes(root, source):
                if not _may_use(folder.name, header.parts[0]):
                    yield f"{place}: {folder.name} may not depend on {header}"


def check_python_imports(root: Path) -> Iterator[str]:
    """No module of service/weald leads back to itself, and no package does, even lazily."""
    service = root / "service"
    files = {
        ".".join(path.relative_to(service).with_suffix("").parts).removesuffix(".__init__"): path
        for path in sorted(service.glob("weald/**/*.py"))
    }
    imports = [(name, it) for name, path in files.items() for it in _imported_modules(path, files)]
    # Each depth gathers the modules into their packages: weald.server, then weald.server.web.
    for depth in range(2, max((name.count(".") for name in files), default=0) + 2):
        uses = (
            (".".join(user.split(".")[:depth]), ".".join(used.split(".")[:depth]))
            for user, used in imports
        )
        if circle := _circle_in(uses):
            yield f"service: imports go round in a circle: {circle}"
            return


def check_dashboard_imports(root: Path) -> Iterator[str]:
    """No folder of dashboard/src leads back to itself."""
    uses = (
        (source.parent.name, used)
        for source in sorted(root.glob("dashboard/src/*/*.ts*"))
        for used in _IMPORT_FROM_ABOVE.findall(source.read_text("utf-8"))
    )
    if circle := _circle_in(uses):
        yield f"dashboard/src: imports go round in a circle: {circle}"


def check_libraries(build: Path) -> Iterator[str]:
    """A plugin reaches the engine through its tables of functions, never through the linker."""
    libraries = sorted((build / "lib/weald/plugins").rglob("*.so"))
    if not libraries:
        yield f"{build}: holds no plugins to check. Run `make build`."
    own_libraries = {path.name for path in (build / "lib").rglob("*.so*")}
    for library in libraries:
        for line in _output("nm", "--dynamic", "--undefined-only", "--demangle", library):
            if "weald" in line.lower():
                yield f"{library.name}: needs the symbol {line.split(maxsplit=1)[1]}"
        for line in _output("readelf", "--dynamic", library):
            needed = _NEEDED.search(line)
            if needed and ("weald" in needed[1] or needed[1] in own_libraries):
                yield f"{library.name}: is linked to {needed[1]}"


def _may_use(user: str, used: str) -> bool:
    return user == used or (user, used) in _WITHIN_A_LAYER or _DEPTH.get(used, -1) > _DEPTH[user]


def _sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in _SOURCE_SUFFIXES)


def _private_includes(root: Path, source: Path) -> Iterator[tuple[str, Path]]:
    """Each FILE:LINE of `source` that includes from engine/src, with the header's path there."""
    private = root / "engine/src"
    bases = (source.parent, root / "engine/include", private, root / "engine", root)
    for place, header in _includes(root, source, bases):
        if header.is_relative_to(private):
            yield place, header.relative_to(private)


def _includes(root: Path, source: Path, bases: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Each FILE:LINE of `source` that includes a header below one of `bases`, with that header."""
    for number, line in enumerate(source.read_text("utf-8").splitlines(), start=1):
        if include := _INCLUDE.match(line):
            candidates = ((base / include[1]).resolve() for base in bases)
            if header := next((path for path in candidates if path.is_file()), None):
                yield f"{source.relative_to(root)}:{number}", header


def _imported_modules(source: Path, modules: Container[str]) -> Iterator[str]:
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in modules)
        elif isinstance(node, ast.ImportFrom) and node.module and node.module in modules:
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in modules else node.module for name in names)


def _circle_in(uses: Iterable[tuple[str, str]]) -> str | None:
    sorter = TopologicalSorter[str]()
    for user, used in uses:
        if user != used:
            sorter.add(user, used)
    try:
        sorter.prepare()
    except CycleError as error:
        return " -> ".join(reversed(error.args[1]))
    return None


def _output(*command: str | Path) -> list[str]:
    return subprocess.check_output(command, text=True).splitlines()


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the source tree")
    parser.add_argument("build", type=Path, help="a finished build of it")
    arguments = parser.parse_args(argv)
    root, build = arguments.root.resolve(), arguments.build.resolve()
    faults = [
        *check_include_paths(root, build),
        *check_public_sources(root),
        *check_plugin_folders(root),
        *check_layers(root),
        *check_python_imports(root),
        *check_dashboard_imports(root),
        *check_libraries(build),
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
