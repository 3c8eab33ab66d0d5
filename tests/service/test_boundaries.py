"""The boundary check passes a clean tree, and names each way of breaking it."""

import json
import subprocess

import pytest

import check_boundaries


class Tree:
    """A source tree with one plugin and a library that it uses, and its build."""

    def __init__(self, root):
        self.root = root
        self.write("engine/include/weald/sdk.hpp", "")
        for folder in ("run", "state", "observe", "space", "mesh"):
            self.write(f"engine/src/{folder}/{folder}.hpp", "#include <weald/sdk.hpp>\n")
        self.write("engine/src/state/registry.cpp", '#include "space/space.hpp"\n')
        self.write("engine/src/run/loop.cpp", '#include "mesh/mesh.hpp"\n#include "run.hpp"\n')
        self.write("plugins/solver/krylov/CMakeLists.txt", "weald_add_plugin_library(krylov)\n")
        self.write("plugins/solver/krylov/krylov.hpp", "#include <weald/sdk.hpp>\n")
        self.write("plugins/solver/cg/CMakeLists.txt", "weald_add_plugin(solver-cg cg.cpp)\n")
        self.write("plugins/solver/cg/cg.hpp", '#include "../krylov/krylov.hpp"\n')
        self.write("plugins/solver/cg/cg.cpp", '#include "cg.hpp"\n')
        self.record_flags("")
        self.link("weald/plugins/cg.so", "int solve(void) { return 0; }")

    def write(self, relative, text):
        path = self.root / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def record_flags(self, flags, source="../plugins/solver/cg/cg.cpp"):
        command = f"c++ -I../engine/include {flags} -c {source}"
        entry = {"directory": str(self.root / "build"), "file": source, "command": command}
        self.write("build/compile_commands.json", json.dumps([entry]))

    def link(self, library, code, *flags):
        path = self.root / "build/lib" / library
        path.parent.mkdir(parents=True, exist_ok=True)
        command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", path, *flags]
        subprocess.run(command, input=code, text=True, check=True)

    def check(self):
        return check_boundaries.main([str(self.root), str(self.root / "build")])


@pytest.fixture
def tree(tmp_path):
    tree = Tree(tmp_path)
    assert tree.check() == 0
    return tree


@pytest.mark.parametrize("flags", ["-I../engine/src", "-isystem ../engine/src/mesh", "-I.."])
@pytest.mark.parametrize("folder", ["../plugins/solver/cg", "plugins/solver/cg/Unity"])
def test_private_include_path_fails(tree, capsys, flags, folder):
    tree.record_flags(flags, f"{folder}/cg.cpp")
    assert tree.check() == 1
    assert "cg.cpp: is built with the private path" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "header", "fault"),
    [
        ("plugins/solver/cg/cg.cpp", "../../../engine/src/mesh/mesh.hpp", "not part of the SDK"),
        ("engine/include/weald/sdk.hpp", "mesh/mesh.hpp", "not part of the SDK"),
        ("plugins/solver/gmres/gmres.cpp", "../cg/cg.hpp", "a plugin's own"),
        ("plugins/solver/krylov/krylov.hpp", "../cg/cg.hpp", "a plugin's own"),
        ("tools/fields/main.cpp", "cg/cg.hpp", "a plugin's own"),
        ("engine/src/mesh/mesh.hpp", "run/run.hpp", "mesh may not depend on run"),
        ("engine/src/space/space.hpp", "../state/state.hpp", "space may not depend on state"),
        ("engine/src/misc/misc.hpp", "mesh/mesh.hpp", "has no layer"),
    ],
)
def test_include_against_the_grain_fails(tree, capsys, source, header, fault):
    tree.write(source, f'#include "{header}"\n')
    assert tree.check() == 1
    assert fault in capsys.readouterr().err


@pytest.mark.parametrize(
    ("module", "line", "circle"),
    [
        ("folder/events", "def f():\n    from weald.display import console", "weald.folder"),
        ("display/console", "import weald.display.report", "weald.display.console"),
    ],
)
def test_circle_of_python_imports_fails(tree, capsys, module, line, circle):
    for name in ("__init__", "display/__init__", "display/console", "folder/status"):
        tree.write(f"service/weald/{name}.py", "")
    imports = "from weald.display import console\nfrom weald.folder.status import status_of\n"
    tree.write("service/weald/display/report.py", imports)
    assert tree.check() == 0
    tree.write(f"service/weald/{module}.py", line)
    assert tree.check() == 1
    assert f"{circle} -> " in capsys.readouterr().err


def test_circle_among_the_dashboards_folders_fails(tree, capsys):
    tree.write("dashboard/src/shell/App.tsx", 'const page = import("../run/RunPage");')
    assert tree.check() == 0
    tree.write("dashboard/src/run/view.ts", 'import { link } from "../shell/route";')
    assert tree.check() == 1
    assert "run -> shell" in capsys.readouterr().err


def test_symbol_of_the_engine_fails(tree, capsys):
    tree.link("weald/plugins/cg.so", "int weald_step(void); int f(void) { return weald_step(); }")
    assert tree.check() == 1
    assert "cg.so: needs the symbol weald_step" in capsys.readouterr().err


def test_link_to_a_library_of_the_engine_fails(tree, capsys):
    tree.link("libcore.so", "int step(void) { return 0; }")
    flags = [f"-L{tree.root}/build/lib", "-lcore"]
    tree.link("weald/plugins/cg.so", "int step(void); int f(void) { return step(); }", *flags)
    assert tree.check() == 1
    assert "cg.so: is linked to libcore.so" in capsys.readouterr().err


def test_build_without_plugins_fails(tree):
    (tree.root / "build/lib/weald/plugins/cg.so").unlink()
    assert tree.check() == 1
