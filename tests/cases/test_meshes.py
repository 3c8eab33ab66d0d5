"""Mesh files give the geometry, the neighbours and the boundaries that they describe."""

import json
import math
import re

import pytest

from driver import BUILT_WEALD, Weald
from mesh_files import SIDES, WRITERS, Group, Mesh, abaqus, block, gmsh_2, gmsh_4, shift

SCATTERED = [{"where": "sin(917*x + 433*y + 211*z) > 0.9", "level": 1}]
LINEAR = "1 + x - 2*y + 3*z"


def saved(weald, content, **options):
    (weald.folder / "mesh.msh").write_bytes(content)
    return {"type": "file", "path": "mesh.msh", **options}


def poisson(mesh, exact=LINEAR, degree=4, **physics):
    defaults = {"source": 0, "boundary": {"default": {"value": exact}}}
    solvers = {"u": {"type": "cg", "tolerance": 1e-13, "preconditioner": "jacobi"}}
    return {
        "mesh": mesh,
        "degree": degree,
        "physics": {"type": "poisson", "solvers": solvers, **defaults, **physics},
        "output": [
            {"type": "error", "field": "u", "exact": exact},
            {"type": "integrals", "values": {"measure": 1}},
        ],
    }


def checked(weald, case):
    return json.loads(weald("check", weald.case_file(case), "--json").stdout)


def solved(weald, content, **physics):
    return weald.run(poisson(saved(weald, content), degree=2, **physics))


def assert_exact(run, measure):
    assert run.results["error"]["max"] < 1e-9
    assert run.results["integrals"]["measure"] == pytest.approx(measure, rel=1e-12)
    assert not run.events("warning")


@pytest.mark.parametrize(
    ("form", "dimension", "order", "is_serendipity"),
    [
        ("2.2", 2, 3, False),
        ("2.2-binary", 3, 2, False),
        ("4.1", 3, 2, True),
        ("4.1-binary", 2, 3, True),
        ("abaqus", 2, 2, True),
        ("abaqus", 2, 3, False),
        ("abaqus", 2, 4, True),
        ("abaqus", 3, 2, True),
    ],
)
def test_refinement_follows_a_curved_file(weald, form, dimension, order, is_serendipity):
    """The top is y = 1 + x^order. Each side's value is right on that side alone."""
    mesh = block(
        [3, 2, 2][:dimension],
        order,
        is_serendipity=is_serendipity,
        shape=lambda x, y, *z: (x, y * (1 + x**order), *z),
    )
    distances = ["x", "x - 1", "y", f"y - 1 - x^{order}", "z", "z - 1"][: 2 * dimension]
    sides = {name: {"value": f"{LINEAR} + {d}"} for name, d in zip(SIDES, distances, strict=False)}
    corner = [{"where": "x > 0.9 && y > 1.9 && z < 0.1", "level": 2}]
    case = poisson(saved(weald, WRITERS[form](mesh), refine=corner), degree=5, boundary=sides)
    run = weald.run(case)
    assert run.summary["elements"] > len(mesh.groups[0].elements)
    assert_exact(run, 1 + 1 / (order + 1))


@pytest.mark.parametrize("counts", [[12, 12], [8, 8, 8]], ids=["2D", "3D"])
def test_trees_meet_in_every_orientation_with_hanging_faces(weald, counts):
    cubic = "x^3 - 3*x*y^2 + x*y*z"
    case = poisson(saved(weald, gmsh_4(block(counts)), refine=SCATTERED), cubic)
    run = weald.run(case, ranks=3)
    assert_exact(run, 1)
    ends = {"min": [0] * len(counts), "max": [1] * len(counts)}
    box = checked(weald, poisson({"type": "box", **ends, "trees": counts, "refine": SCATTERED}))
    assert (run.summary["elements"], run.summary["dofs"]) == (box["elements"], box["dofs"])


def test_windows_line_ends_a_raised_plane_and_unused_nodes_are_ordinary(weald):
    mesh = block([3, 2], shape=lambda x, y: (x, y, -10))
    mesh.points[1000] = (5, 5, 5)
    mesh.groups[1].name = ""
    del mesh.groups[3:]
    case = poisson(saved(weald, gmsh_2(mesh).replace(b"\n", b"\r\n")))
    assert set(checked(weald, case)["boundaries"]) == {"2", "right", "unnamed"}
    assert_exact(weald.run(case), 1)


@pytest.mark.parametrize(
    ("form", "counts", "options"),
    [
        ("2.2", [4, 1, 2], {}),
        ("4.1-binary", [4, 2, 1], {}),
        ("4.1", [4, 2, 1], {"level": 0}),
        ("2.2-binary", [2, 1, 2], {"level": 0}),
        ("abaqus", [4, 2, 2], {"periodic": [["left", "right"], ["front", "back"]]}),
        ("4.1", [4, 2], {"extrude": {"min": 0, "max": 1, "layers": 2, "periodic": True}}),
    ],
)
def test_a_wave_crosses_periodic_pairs(weald, form, counts, options):
    mesh = block(counts, periodic=[0, 2][: len(counts) - 1], seed=1)
    at_the_seam = [{"where": "x < 0.1 && y < 0.1 && z < 0.1", "level": 1}]
    wave = "sin(2*pi * (x + z) + 1)"
    sides = {"bottom": {"flux": 0}, "top": {"value": wave}}
    refine = [] if "level" in options else at_the_seam
    file = saved(weald, WRITERS[form](mesh), refine=refine, **options)
    case = poisson(file, wave, 10, source=f"8*pi^2 * {wave}", boundary=sides)
    assert weald.run(case, ranks=2).results["error"]["max"] < 1e-4


@pytest.mark.parametrize(
    ("form", "pairs", "groups"), [("2.2", 0, 7), ("4.1-binary", 5, 7), ("4.1", 0, 1), ("2.2", 3, 2)]
)
def test_a_link_without_all_its_pairs_is_joined_by_its_matrix(weald, form, pairs, groups):
    mesh = block([3, 2, 2], periodic=[0])
    del mesh.links[0].pairs[pairs:], mesh.groups[groups:]
    mesh.links[0].affine = shift(1, 0, 0)
    assert checked(weald, poisson(saved(weald, WRITERS[form](mesh))))["dofs"] == 12 * 9 * 9


def test_a_link_that_leaves_faces_open_is_a_warning(weald):
    mesh = block([2, 3], periodic=[0, 1])
    del mesh.links[0].pairs[2:], mesh.links[1].pairs[:]
    mesh.links[1].affine = shift(0, 2, 0)
    warnings = solved(weald, gmsh_4(mesh)).warnings
    assert "curve 3 to curve 2 joins only 1 of 3 faces" in warnings
    assert "curve 5 to curve 4 joins no face" in warnings


def test_the_smallest_group_with_a_condition_wins_and_an_output_takes_the_whole(weald):
    mesh = block([3, 2])
    mesh.groups.append(Group("walls", 1, mesh.groups[3].elements + mesh.groups[4].elements))
    sides = {"walls": {"value": 1}, "bottom": {"value": 0}, "default": {"flux": 0}}
    case = poisson(saved(weald, gmsh_4(mesh)), "y", 2, boundary=sides)
    length = {"type": "integrals", "name": "walls", "boundary": "walls", "values": {"length": 1}}
    case["output"].append(length)
    run = weald.run(case, ranks=2)
    assert_exact(run, 1)
    assert run.results["walls"]["length"] == pytest.approx(2)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_t_junction_is_a_warning(weald, dimension):
    plane = [(0, 0), (1, 0), (1, 1), (0, 1), (2, 0), (2, 0.5), (1, 0.5), (2, 1)]
    points = {8 * z + k: (*point, z) for z in (0, 1) for k, point in enumerate(plane, 1)}
    elements = [[1, 2, 3, 4], [2, 5, 6, 7], [7, 6, 8, 3]]
    if dimension == 3:
        elements = [nodes + [node + 8 for node in nodes] for nodes in elements]
    run = solved(weald, gmsh_2(Mesh(points, [Group("fluid", dimension, elements)])))
    assert "elements 1 and 2 touch at (1, 0.25" in run.warnings


def test_names_without_elements_point_to_save_all(weald):
    content = re.sub(rb"(?m)^(\d+ [13] 2) \d( \d \d)", rb"\1 0\2", gmsh_2(block([2, 2])))
    assert "Mesh.SaveAll" in solved(weald, content).warnings


def test_serendipity_of_order_4_shows_without_lines(weald):
    mesh = block([3, 2], 4, is_serendipity=True, shape=lambda x, y: (x, y * (1 + x**4)))
    del mesh.groups[1:]
    assert_exact(weald.run(poisson(saved(weald, abaqus(mesh)), degree=5)), 1.2)


def test_a_confined_case_reads_no_mesh_outside_its_folder(weald):
    mesh = saved(weald, gmsh_2(block([1, 1])))
    case = weald.folder / "sent" / "case.yaml"
    case.parent.mkdir()
    case.write_text(json.dumps(poisson({**mesh, "path": "../mesh.msh"})))
    with Weald(weald.folder, [BUILT_WEALD.with_name("weald-engine")]) as engine:
        engine("check", case)
        assert "mesh.path" in engine("check", case, "--confined", expect=2).output


def test_an_empty_list_ignores_the_pairs_of_the_file(weald):
    content = gmsh_2(block([3, 2], periodic=[0]))
    assert checked(weald, poisson(saved(weald, content)))["dofs"] == 12 * 9
    assert checked(weald, poisson(saved(weald, content, periodic=[])))["dofs"] == 13 * 9


def test_only_a_scalar_crosses_a_turned_pair(weald):
    def quarter_ring(r, angle):
        return (1 + r) * math.cos(angle * math.pi / 2), (1 + r) * math.sin(angle * math.pi / 2)

    mesh = saved(weald, gmsh_4(block([2, 8], 3, shape=quarter_ring, periodic=[1])))
    harmonic = "x^3*y - x*y^3"
    assert weald.run(poisson(mesh, harmonic, 8)).results["error"]["max"] < 1e-6
    flow = {"type": "navier-stokes", "viscosity": 1, "boundary": {"default": "wall"}}
    refusal = weald.run({"mesh": mesh, "physics": flow, "time": {"steps": 1}}, expect=2)
    assert "turned against its partner" in refusal.output


def test_a_file_is_extruded_and_then_mapped(weald):
    mesh = saved(
        weald,
        abaqus(block([2, 2], 2, shape=lambda x, y: (x, y * (1 + x**2)))),
        extrude={"min": 1, "max": 3, "layers": 3},
        map=["x", "y", "z^2"],
        refine=SCATTERED,
    )
    ends = {"zmin": {"value": "4 + x - 2*y"}, "zmax": {"value": "28 + x - 2*y"}}
    case = poisson(mesh, degree=5, boundary={**ends, "default": {"value": LINEAR}})
    assert_exact(weald.run(case, ranks=2), 8 * 4 / 3)


def test_a_grid_puts_faces_at_its_breakpoints(weald):
    """The solution has a kink at each jump of the diffusivity, and so is exact on no other mesh."""
    mesh = {"type": "box", "min": [0, 0], "max": [1, 1], "trees": [2, 1], "grid": {"y": [0.1, 0.7]}}
    exact = "y + min(max(y - 0.1, 0), 0.6)"
    run = weald.run(poisson(mesh, exact, 2, diffusivity="if(y > 0.1 && y < 0.7, 0.5, 1)"))
    assert run.summary["elements"] == 6
    assert_exact(run, 1)


CUBIT = """\
*HEADING
*PART, NAME=Part-Default
*NODE, NSET=ALLNODES
1, 0, 0
2, 1, 0
3, 2, 0
4, 0, 1
5, 1, 1
6, 2, 1
*ELEMENT, TYPE=S4R, ELSET=EB1
1, 1, 2, 5, 4
2, 3, 6, 5, 2
*ELSET, ELSET=SS1_E4
1,
*ELSET, ELSET=SS2_E1, GENERATE
2, 2, 1
*SURFACE, NAME=inlet
SS1_E4, E4
*Surface, type=ELEMENT, name=outlet
SS2_E1, S1
*END PART
"""


def test_abaqus_surfaces_name_the_faces_of_elements(weald):
    sides = {"inlet": {"value": 0}, "outlet": {"flux": 1}, "unnamed": {"flux": 0}}
    assert_exact(weald.run(poisson(saved(weald, CUBIT.encode()), "x", boundary=sides)), 2)


def test_a_surface_outranks_node_sets_and_a_wall_may_hold_whole_elements(weald):
    content = CUBIT[: CUBIT.index("*Surface")] + "*NSET, NSET=wall, GENERATE\n1, 6\n"
    content += "*NSET, NSET=outlet\n3, 6\n*END PART\n"
    sides = {"inlet": {"value": 0}, "outlet": {"flux": 1}, "wall": {"flux": 0}}
    run = solved(weald, content.encode(), exact="x", boundary=sides)
    assert run.results["error"]["max"] < 1e-9
    assert '"wall" holds whole elements' in run.warnings


def test_a_part_and_its_assembly_keep_their_sets_apart(weald):
    content = CUBIT[: CUBIT.index("*ELSET")] + (
        "*Nset, nset=Set-1\n3, 6\n*End Part\n*Assembly, name=A\n*Instance, name=I, part=P\n"
        "*End Instance\n*Nset, nset=Set-1, instance=I\n1, 4\n*End Assembly\n"
    )
    sides = {"Set-1": {"value": 0}, "I.Set-1": {"flux": 1}, "unnamed": {"flux": 0}}
    assert_exact(solved(weald, content.encode(), exact="x", boundary=sides), 2)


def test_gmsh_groups_in_abaqus_files_have_their_numbers_and_outrank_entities(weald):
    mesh = block([2, 2])
    mesh.groups[1].name = "PhysicalLine7"
    content = abaqus(mesh).split(b"*ELSET,ELSET=right")[0]
    nodes = ", ".join(str(node) for line in mesh.groups[2].elements for node in line)
    content += f"*NSET,NSET=right\n{nodes}\n".encode()
    names = checked(weald, poisson(saved(weald, content)))["boundaries"]
    assert set(names) == {"7", "right", "Entity4", "Entity5"}


# The third side is y = 1 + x (1 - x), at the Chebyshev points of degree 3.
HOHQMESH = """\
*Heading
 File created by HOHQMesh
*NODE
1, 0.0, 0.0, 0.0
2, 1.0, 0.0, 0.0
3, 1.0, 1.0, 0.0
4, 0.0, 1.0, 0.0
*ELEMENT, type=CPS4, ELSET=Surface1
1, 1, 2, 3, 4
** ***** HOHQMesh boundary information ***** **
** mesh polynomial degree = 3
**  1 2 3 4
**  0 0 1 0
**   0.0 1.0 0.0
**   0.25 1.1875 0.0
**   0.75 1.1875 0.0
**   1.0 1.0 0.0
**  Left Right Floor Arch
"""


def test_hohqmesh_comments_give_curves_and_names(weald):
    distances = {"Left": "x", "Right": "x - 1", "Floor": "y", "Arch": "y - 1 - x*(1 - x)"}
    sides = {name: {"value": f"{LINEAR} + {d}"} for name, d in distances.items()}
    assert_exact(weald.run(poisson(saved(weald, HOHQMESH.encode()), boundary=sides)), 7 / 6)


def test_the_run_folder_keeps_the_mesh_and_notices_another(weald):
    case = poisson(saved(weald, gmsh_4(block([3, 2]))))
    run = weald.run({**case, "checkpoint": ["disk"]})
    (weald.folder / "mesh.msh").unlink()
    assert_exact(weald.resume(run.folder, ranks=2), 1)
    (run.folder / "mesh.msh").write_bytes(gmsh_4(block([2, 3])))
    assert "mesh.path cannot change on resume" in weald.resume(run.folder, expect=2).output
