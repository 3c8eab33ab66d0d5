"""What was written or built for version 1 still works, and what cannot work says why."""

import filecmp
import json
import re
import shutil
import subprocess
from collections import Counter

import pytest

from driver import ROOT
from sdk.building import CLANG, HEADERS, VERSION_1, from_version_1, in_plain_c, link


def poisson(preconditioner):
    solver = {"type": "cg", "tolerance": 1e-11, "preconditioner": preconditioner}
    return {
        "mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "level": 2},
        "physics": {
            "type": "poisson",
            "source": 2,
            "boundary": {"default": {"value": "x * (1 - x)"}},
            "solvers": {"u": solver},
        },
        "output": [{"type": "error", "field": "u", "exact": "x * (1 - x)"}],
    }


def assert_refused_only_when_chosen(weald, plugins, *causes):
    refusal = weald.run(poisson("plain-c"), *plugins, ranks=2, expect=2).stderr
    assert all(cause in refusal for cause in ("plain-c", *causes)), refusal
    assert weald.run(poisson("jacobi"), *plugins).results["error"]["max"] < 1e-9


@pytest.mark.parametrize(
    ("compiler", "headers"), [("gcc", VERSION_1 / "include"), (CLANG, HEADERS)]
)
def test_plugin_in_plain_c_takes_the_iterations_of_jacobi(weald, compiler, headers):
    plugins = in_plain_c(weald.folder / "c", compiler, headers)
    run = weald.run(poisson({"type": "plain-c", "damping": 0.5}), *plugins, ranks=2)
    iterations = weald.run(poisson("jacobi"), ranks=2).summary["solves"]["u"]["iterations"]
    assert run.results["error"]["max"] < 1e-9
    assert run.summary["solves"]["u"]["iterations"] == pytest.approx(iterations, abs=1)
    refused = weald.run(poisson({"type": "plain-c", "damping": 0}), *plugins, expect=2)
    assert "damping: this must be positive" in refused.stderr


def test_sources_of_version_1_compile_with_the_headers_of_today():
    """One that is still today's template is built and run by test_templates.py."""
    sources = {path.parent.name: path for path in VERSION_1.glob("plugins/*/plugin.cpp")}
    assert len(sources) == 13
    for name, source in sources.items():
        template = ROOT / "templates" / name / "plugin.cpp"
        if not template.exists() or not filecmp.cmp(source, template, shallow=False):
            subprocess.run(
                ["g++", "-std=c++17", "-fsyntax-only", "-I", HEADERS, source], check=True
            )


def test_every_form_of_option_means_what_it_did(weald):
    case, *plugins = from_version_1(weald, "every-option", "gcc")
    assert weald.run(case, *plugins).results["options"] == {
        "share": 0.25, "count": 3, "on": 1, "word": 4, "wait": 90, "steps": 7, "is_absolute": 1,
        "constant": 6, "colour": 5, "helper": 6, "inner": 2, "radius": 8, "height": 9, "single": 1,
        "named": 2, "boundaries": 4, "pair": 11, "absent": 0,
    }  # fmt: skip
    refused = {
        "share": [0, 1], "count": [0, 10, 1.5], "on": ["maybe"], "pace": ["auto", {"walltime": 5}],
        "constant": ["t", "nx", "u"], "colour": ["red"], "helper": ["cg"], "point": [[1, 2, 3]],
        "pair": [[1], [1, 2, 3, 4]], "walls": [{"nowhere": 1}], "file": ["missing.txt"],
    }  # fmt: skip
    for key, values in refused.items():
        for value in values:
            change = f"output.0.{key}={json.dumps(value)}"
            assert key in weald("check", case, *plugins, "--set", change, expect=2).stderr


def test_no_declaration_of_version_1_is_gone():
    def statements(code):
        parts = re.split(r"[;{}]", re.sub(r"//.*", "", code))
        return Counter(" ".join(part.split()) for part in parts)

    blocks = re.findall(r"(?ms)^```cpp$(.*?)^```$", (ROOT / "docs/sdk-reference.md").read_text())
    promised = statements((VERSION_1 / "reference.txt").read_text())
    assert promised.total() > 500
    assert not promised - statements("".join(blocks))


def test_no_public_header_of_version_1_is_gone():
    for header in (VERSION_1 / "include").rglob("*.h*"):
        if "// Internal" not in header.read_text():
            assert (HEADERS / header.relative_to(VERSION_1 / "include")).is_file()


@pytest.mark.parametrize(
    ("constant", "key", "is_in_manifest"),
    [("VERSION", "abi", True), ("REVISION", "revision", True), ("REVISION", "revision", False)],
)
def test_plugin_for_a_newer_interface_is_refused(weald, constant, key, is_in_manifest):
    headers = shutil.copytree(HEADERS / "weald/abi", weald.folder / "future/weald/abi").parents[1]
    with (headers / "weald/abi/api.h").open("a") as api:
        api.write(f"#undef WEALD_ABI_{constant}\n#define WEALD_ABI_{constant} 99\n")
    plugins = in_plain_c(weald.folder / "c", headers=headers)
    if is_in_manifest:
        manifest = weald.folder / "c/plugin.weald.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {key: 99}))
    assert_refused_only_when_chosen(weald, plugins, "99", "Use a newer weald")


@pytest.mark.parametrize("is_installed", [True, False])
def test_plugin_for_another_mpi_is_refused(weald, is_installed):
    """The other MPI is a library with MPICH's name, and one of its calls."""
    source = weald.folder / "mpi.c"
    source.write_text('__attribute__((visibility("default"))) int PMPI_Comm_rank() { return 0; }')
    built = link(weald.folder / "mpich", ["gcc", source, "-Wl,-soname,libmpich.so.99"])
    other = built.rename(built.with_name("libmpich.so.99"))
    flags = ["-Wl,--no-as-needed", other, f"-Wl,-rpath,{other.parent}"]
    plugins = in_plain_c(weald.folder / "c", flags=flags)
    if not is_installed:
        other.unlink()
    assert_refused_only_when_chosen(weald, plugins, "another MPI", "libmpich")


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [("libplugin.so", "Build the plugin again"), ("plugin.weald.json", "could not be read")],
)
def test_damaged_plugin_is_refused(weald, damaged, cause):
    plugins = in_plain_c(weald.folder / "c")
    (weald.folder / "c" / damaged).write_text("something else")
    assert_refused_only_when_chosen(weald, plugins, cause)


def test_library_without_a_manifest_is_named(weald):
    (weald.folder / "libplain-c.so").write_text("not a library")
    assert_refused_only_when_chosen(weald, ("--plugin-path", weald.folder), "has no manifest")
