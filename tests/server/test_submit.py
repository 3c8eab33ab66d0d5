"""`weald submit`, and how it finds the files of a case."""

import signal
import socket
import subprocess
import sys

import pytest

from driver import ROOT, wait_until
from server.harness import ENDLESS, SHORT, TOKEN
from weald.parcel import Parcel


def submit(service, case, *flags):
    weald = service.weald
    return weald.spawn("submit", weald.case_file(case), "--url", service.link, *flags)


def test_case_travels_with_files_from_inside_and_outside_its_folder(service):
    top = service.weald.folder
    (top / "cases").mkdir()
    files = {"near": "cases/near one.csv", "far": "far.csv", "late": "cases/late.csv"}
    for x, path in enumerate(files.values()):
        (top / path).write_text(f"x,y\n{x},0\n")
    case = top / "cases/probed.yaml"
    probes = [
        f"  - {{type: probes, name: {name}, points: {{path: {path}}}}}\n"
        for name, path in (("near", "near one.csv"), ("far", "'../far.csv'"), ("late", "none"))
    ]
    case.write_text(SHORT + "".join(probes), "utf-16")
    done = submit(service, case, "--follow", "--set=output.late.points.path=late.csv").wait()
    assert "Completed at step 20" in done.stdout
    (run,) = service.runs(search="probed")
    for x, name in enumerate(files):
        assert service.get(f"runs/{run['id']}/series/{name}")["profile"]["x"] == [x]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("path: a.csv  # not b.csv", ["a.csv"]),
        ("# path: a.csv", []),
        ("a.csv: 1", []),
        ("files:\n  - ./a.csv\n  - &other b.csv\r\n", ["a.csv", "b.csv"]),
        ('{"path":"a.csv","more":[b.csv]}', ["a.csv", "b.csv"]),
        ("mesh: {type: file, path: sub}", []),
        ("path: " + "x" * 5000, []),
    ],
    ids=range(7),
)
def test_values_that_name_files_are_found(tmp_path, text, names):
    (tmp_path / "sub").mkdir()
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).touch()
    parcel = Parcel(tmp_path)
    assert parcel.add_from(text) == text
    assert list(parcel.sources) == names


def test_exit_codes_are_those_of_a_run_in_the_terminal(service):
    refused = submit(service, SHORT.replace("viscosity", "viscosty")).wait(2)
    assert ".yaml:6:3: " in refused.stderr
    wild = ["--set=time={steps: 1000, dt: 50}", "--set=physics.viscosity=1e-9"]
    assert "step " in submit(service, SHORT, "--follow", *wild).wait(3).stderr


def test_mistakes_are_explained(service):
    weald, case = service.weald, service.weald.case_file(SHORT)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nobody = f"http://127.0.0.1:{closed.getsockname()[1]}/?token=x"
        assert "Does it run?" in weald("submit", case, "--url", nobody, expect=4).stderr
    for arguments, words in [
        ([case, "--url", f"{service.url}/?token=wrong"], "refused the token"),
        ([case, "--url", f"{service.url}/elsewhere"], "WEALD_TOKEN"),
        ([case, "--url", service.url.replace("http", "ftp")], "--url takes"),
        (["missing.yaml", "--url", service.link], "no such case"),
    ]:
        assert words in weald("submit", *arguments, expect=2).stderr
    (weald.folder / "large.csv").write_bytes(b"0" * 2**20)
    large = submit(service, SHORT + "tables: {a: {path: large.csv}}\n").wait(2)
    assert "--max-body" in large.stderr


def test_service_of_this_folder_needs_no_token(serve, weald):
    service = serve(token="")
    done = weald("submit", weald.case_file(SHORT), "--url", service.url, "--name", "mine")
    (run,) = service.runs()
    assert run["name"] == "mine"
    assert run["id"] in done.stdout


def test_following_outlasts_a_restart_and_an_interrupt_leaves_the_run_alone(serve, weald):
    service = serve("--cores", 2)
    weald.environment["WEALD_TOKEN"] = TOKEN
    patient, hasty = (submit(service, ENDLESS, "--follow", "--name", name) for name in "ab")
    wait_until(lambda: "Running" in patient.stdout and "Running" in hasty.stdout)
    hasty.process.send_signal(signal.SIGINT)
    assert "goes on" in hasty.wait(130).stdout
    service.kill()
    wait_until(lambda: "The service is gone" in patient.stderr)
    service.start()
    runs = {run["name"]: run for run in service.runs()}
    assert runs["b"]["status"] == "running"
    service.act(runs["a"]["id"], "stop")
    assert patient.wait(75).stdout.count("Running") == 1


def test_other_commands_do_not_load_the_services_libraries():
    code = "import sys, weald.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "service", text=True)
    assert "weald.cli.serving" in loaded.split()
    assert not {"fastapi", "httpx", "numpy", "pydantic", "uvicorn"} & set(loaded.split())
