"""Files as people save and type them mean what clean ones do, or get a message with the cause.

These tests go through the command. Each single form of a case and of a CSV file is tried in
tests/unit, where it costs no process.
"""

import json
import re

import pytest

from cases.test_meshes import poisson, saved
from mesh_files import abaqus, block, gmsh_2, gmsh_4

CLEAN_CASE = """\
tables:
  pump: {path: pump.csv, columns: [time, flow]}
mesh: {type: file, path: duct.msh}
degree: 3
physics:
  type: navier-stokes
  viscosity: 0.025
  boundary:
    left: {velocity: ["pump(t) * min(y, 1 - y)", 0]}
    right: outflow
    bottom: {velocity: [0, 0]}
    top: {velocity: [0, 0]}
time: {steps: 3, dt: 0.01}
checkpoint: [disk]
output:
  - {type: probes, fields: [velocity], points: {path: points.csv}}
"""

TYPED_CASE = """\
---
# Schäfer's duct at 20 °C
tables:
  pump: {path: mes données/débit n°1.csv, columns: [time, flow]}
mesh: {type: File, path: mes données/tuyère.msh}
degree: "3"
physics:
  type: Navier_Stokes
  viscosity: 2.5d-2
  boundary:
    entrée: {velocity: [pump(t) * min(y, 1 - y), 0]}
    right: Outflow
    bottom: &still {velocity: [0, 0]}
    top: {<<: *still}
time: {steps: max(1, 3), dt: 1e-2}
checkpoint: [disk]
output:
  - {type: probes, fields: [velocity], points: {path: mes données/sondes.csv}}
...
"""


def write_all(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def from_windows(text, encoding):
    return text.replace("\n", "\r\n").encode(encoding)


def test_files_from_windows_and_spreadsheets_give_the_result_of_clean_ones(weald):
    mesh = gmsh_4(block([3, 2]))
    clean = {
        "case.yaml": CLEAN_CASE.encode(),
        "duct.msh": mesh,
        "pump.csv": b"time,flow\n0,0.5\n0.015,1.25\n1,2\n",
        "points.csv": b"0.25,0.5\n0.75,0.125\n",
    }
    pump = "Essai 3;\n;\nTime (s);Flow (m³/s)\n0;0,5\n;\n0,015;1,25\n1;2\n;\n"
    points = 'Sondes\n\nnom\ty\tx\n"près, A"\t0,5\t0,25\nB\t0,125\t7,5E-01\n'
    typed = {
        "cas n°1.yaml": from_windows(TYPED_CASE, "utf-16"),
        "mes données/tuyère.msh": from_windows(mesh.decode().replace("left", "entrée"), "latin-1"),
        "mes données/débit n°1.csv": from_windows(pump, "utf-8-sig"),
        "mes données/sondes.csv": from_windows(points, "utf-16"),
    }
    home = weald.folder / "mes essais: été"
    write_all(weald.folder, clean)
    write_all(home, typed)
    expected = weald.run(weald.folder / "case.yaml")

    # The copies in the run folder serve as well as the originals.
    first = weald.run(home / "cas n°1.yaml", folder=home / "run $1", overrides={"time.steps": 1})
    run = weald.resume(first.folder.rename(weald.folder / "là"), overrides={"time.steps": 3})
    assert run.summary["state_hash"] == expected.summary["state_hash"]
    assert run.results == expected.results
    assert min(run.results["probes"]["velocity_x"]) > 0.01


def with_fortran_exponents(text):
    return re.sub(
        r"\d+\.\d{2,}", lambda number: f"{float(number[0]):+.16e}".replace("e", "D"), text
    )


def as_a_sheet(text):
    """A spreadsheet pads every row to the longest, and quotes some cells."""
    rows = [row + "," * (5 - row.count(",")) for row in text.splitlines()]
    return ("\n" + 5 * "," + "\n").join(rows).replace("=left", '="left"') + "\n"


MESH_FORMS = {
    "utf-16": (gmsh_4, lambda text: from_windows(text, "utf-16")),
    "marked and spaced": (gmsh_2, lambda text: text.replace("\n", " \n\n").encode("utf-8-sig")),
    "fortran and tabs": (gmsh_2, lambda t: with_fortran_exponents(t).replace(" ", "\t").encode()),
    "old mac": (abaqus, lambda text: text.replace("\n", "\r").lower().encode()),
    "sheet": (abaqus, lambda text: from_windows(as_a_sheet(text), "utf-8-sig")),
}


@pytest.mark.parametrize("form", MESH_FORMS)
def test_a_mesh_saved_another_way_has_its_shape_and_names(weald, form):
    write, save = MESH_FORMS[form]
    text = write(block([3, 2], shape=lambda x, y: (x, y * (1.25 + x)))).decode()
    case = poisson(saved(weald, save(text)), degree=1)
    case["output"] += [
        {"type": "integrals", "name": name, "boundary": name, "values": {"measure": 1}}
        for name in ("left", "right")
    ]
    results = weald.run(case).results
    measures = [results[name]["measure"] for name in ("integrals", "left", "right")]
    assert measures == pytest.approx([1.75, 1.25, 2.25], rel=1e-14)


def faults_of(weald, case):
    printed = weald("check", weald.case_file(case), "--json", expect=2).stdout
    return [fault["message"] for fault in json.loads(printed)["errors"]]


@pytest.mark.parametrize("write", [gmsh_2, gmsh_4, abaqus])
def test_decimal_commas_in_a_mesh_are_named(weald, write):
    text = write(block([2, 2])).decode()
    start = text.lower().index("node")
    line = text.count("\n", 0, text.index(".", start)) + 1
    content = text[:start] + text[start:].replace(".", ",")
    (message,) = faults_of(weald, poisson(saved(weald, content.encode())))
    assert f"mesh.msh:{line}:" in message
    assert "not a comma" in message


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("x,y\n0,5,0,25\n", "points.csv:1:1: .* decimal commas"),
        ("x;y\n0,5;0,5\n0,25;#DIV/0!\n", "points.csv:3:6: .* not a finite number"),
    ],
)
def test_a_faulty_list_of_points_is_named_with_its_line(weald, rows, words):
    (weald.folder / "points.csv").write_text(rows)
    case = poisson({"type": "box", "min": [0, 0], "max": [1, 1]})
    case["output"] = [{"type": "probes", "points": {"path": "points.csv"}}]
    assert re.search(words, weald("check", weald.case_file(case), expect=2).output)
