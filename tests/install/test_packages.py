"""An installed weald needs neither the checkout nor the place where it was first put."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import venv

import pytest

from driver import BUILT_WEALD, ROOT
from server.harness import Service


def call(*words, **settings):
    subprocess.run(words, check=True, **settings)


def assert_whole(weald):
    """It has every plugin of the build, runs one of its own on two ranks, and has a dashboard."""
    built = subprocess.check_output([BUILT_WEALD, "plugins", "--json"])
    assert json.loads(weald("plugins", "--json").stdout) == json.loads(built)
    weald("new", "case", "cylinder")
    weald("check", "cylinder.yaml")

    weald("new", "plugin", "preconditioner", "mine")
    call("cmake", "-S", "mine", "-B", "mine/build", "-DCMAKE_BUILD_TYPE=Debug", cwd=weald.folder)
    call("cmake", "--build", "mine/build", cwd=weald.folder)
    read = "".join(path.read_text() for path in weald.folder.glob("mine/build/**/*.o.d"))
    assert "weald/plugin.hpp" in read
    assert f"{ROOT}/" not in read
    run = weald.run(weald.folder / "mine/case.yaml", "--plugin-path", "mine/build", ranks=2)
    assert (run.summary["status"], run.summary["ranks"]) == ("completed", 2)

    service = Service(weald)
    script = re.search(r'src="\./(assets/[^"]+\.js)"', service.user.get("/").text)[1]
    assert service.user.get(f"/{script}").status_code == 200
    service.until(service.submit((ROOT / "configs/cube.yaml").read_text()), "completed")
    service.close()
    return run.summary


def test_prefix_of_cmake_may_be_moved(weald):
    first = weald.folder / "first place"
    call("cmake", "--install", BUILT_WEALD.parents[1], "--prefix", first)
    prefix = first.rename(weald.folder / "moved é here")
    for path in (prefix / "bin/weald", *prefix.glob("lib/cmake/weald/*")):
        assert f"{ROOT}/" not in path.read_text()
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]

    (weald.folder / "link").symlink_to(prefix / "bin/weald")
    weald.program = [str(weald.folder / "link")]
    assert_whole(weald)


@pytest.mark.slow
def test_wheel_of_a_source_archive_outlives_its_sources(weald):
    """It compiles everything anew, unless WEALD_ARCHITECTURE and ccache match an earlier build."""
    environment, work = weald.folder / "an environment", weald.folder / "work"
    venv.create(environment, with_pip=True)
    pip = [environment / "bin/python", "-m", "pip", "--quiet"]
    call(*pip, "install", "build")
    call(environment / "bin/python", "-m", "build", "--sdist", "--outdir", work, ROOT)
    (archive,) = work.iterdir()
    with tarfile.open(archive) as sources:
        assert not [it for it in sources.getnames() if re.search("/(build|node_modules)/", it)]
    call(*pip, "wheel", "--no-deps", "--wheel-dir", work, archive)
    call(*pip, "install", *work.glob("weald-*-py3-none-linux_*.whl"))
    shutil.rmtree(work)

    weald.program = [str(environment / "bin/weald")]
    weald("doctor")
    summary = assert_whole(weald)
    if platform.machine() == "x86_64":
        wanted = os.environ.get("WEALD_ARCHITECTURE", "x86-64-v3")
        assert summary["versions"]["architecture"] == wanted

    stored = weald.run(ROOT / "configs/cube.yaml", overrides={"output": [{"type": "hdf5"}]})
    script = f"import weald; assert weald.open({str(stored.folder)!r}).fields()['u'].max() > 0"
    call(environment / "bin/python", "-c", script, env=weald.environment, cwd=weald.folder)

    call(*pip, "uninstall", "--yes", "weald")
    assert not [path for path in environment.rglob("*weald*") if path.is_file()]


def test_missing_libraries_are_named_together_with_their_packages(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("MPI", "P4est", "yaml-cpp")]
    words = ["cmake", "-S", ROOT, "-B", tmp_path, f"-DWEALD_PYTHON={sys.executable}", *hidden]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode != 0
    assert "apt-get install libopenmpi-dev openmpi-bin libp4est-dev libyaml-cpp-dev" in done.stderr


def test_spack_recipe_asks_for_the_python_packages_of_the_wheel():
    listed = re.search(
        r"^dependencies = \[(.*?)\]$", (ROOT / "pyproject.toml").read_text(), re.M | re.S
    )
    wanted = re.findall(r'"([\w-]+)>=([\d.]+),<(\d+)"', listed[1])
    assert len(wanted) == listed[1].count('"') // 2
    recipe = (ROOT / "spack/spack_repo/weald/packages/weald/package.py").read_text()
    for name, least, beyond in wanted:
        assert f'depends_on("py-{name}@{least}:{int(beyond) - 1}")' in recipe
