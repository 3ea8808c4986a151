"""OpenCASCADE reads the STEP files."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import opencascade
import trimesh
from models import AWKWARD, BRASS, GLASS, TILTED, assembly, four_bar, mateline, matrix


def exported(directory: Path, part: dict[str, Any], unit: str = "mm") -> opencascade.Leaf:
    document = assembly(parts=[{"id": "p", **part}], instances=[{"id": "i", "part": "p", "pose": TILTED}])
    mateline(directory, document, "convert", "out.step", "--unit", unit)
    (leaf,) = opencascade.read(directory / "out.step").values()
    assert leaf.valid and leaf.part == "p"
    assert np.allclose(leaf.placement, matrix(TILTED), rtol=0, atol=1e-12)
    return leaf


def inline(mesh: Any) -> dict[str, Any]:
    return {"mesh": {"positions": mesh.vertices.tolist(), "triangles": mesh.faces.tolist()}}


def test_a_driven_assembly_is_where_mateline_put_it_in_every_unit(tmp_path: Path) -> None:
    colours = {"ground": BRASS, "crank": BRASS, "rocker": [1, 0, 1, 1], f"coupler/{AWKWARD}": GLASS}
    for unit in ["mm", "cm", "m", "in"]:
        (report,) = mateline(tmp_path, four_bar(), "solve", "--set", "drive=200", "--out", "out.STP", "--unit", unit)
        leaves = opencascade.read(tmp_path / "out.STP")
        assert report["ok"] and leaves.keys() == colours.keys()
        for name, leaf in leaves.items():
            assert (leaf.part, leaf.valid, leaf.solids, leaf.faces) == ("brick", True, 1, 6)
            assert math.isclose(leaf.volume, 20 * 6 * 4, rel_tol=1e-12)
            assert np.allclose(leaf.placement, matrix(report["poses"][name]), rtol=0, atol=1e-10)
            assert np.allclose(leaf.colour or [], colours[name], atol=1e-6)


def test_a_turned_tube_from_a_32_bit_file_has_two_faces_with_holes(tmp_path: Path) -> None:
    trimesh.creation.annulus(10, 20, 5, sections=24, transform=matrix(TILTED)).export(tmp_path / "tube.stl")
    leaf = exported(tmp_path, {"mesh": "tube.stl"})
    assert (leaf.solids, leaf.faces) == (1, 2 * 24 + 2)
    assert math.isclose(leaf.volume, 12 * math.sin(math.tau / 24) * (20**2 - 10**2) * 5, rel_tol=1e-6)


def test_a_finely_divided_inside_out_box_has_six_faces(tmp_path: Path) -> None:
    box = trimesh.creation.box([3, 4, 5], transform=matrix(TILTED)).subdivide().subdivide()
    box.invert()
    leaf = exported(tmp_path, inline(box))
    assert leaf.faces == 6 and math.isclose(leaf.volume, 60, rel_tol=1e-12)


def test_a_cavity_stays_empty(tmp_path: Path) -> None:
    cavity = trimesh.creation.box([2, 2, 2])
    cavity.invert()
    leaf = exported(tmp_path, inline(trimesh.creation.box([4, 4, 4]) + cavity))
    assert (leaf.solids, leaf.faces) == (1, 12) and math.isclose(leaf.volume, 64 - 8, rel_tol=1e-12)


def test_t_junctions_close(tmp_path: Path) -> None:
    box = trimesh.creation.box([3, 4, 5], transform=matrix(TILTED))
    split = trimesh.Trimesh(*trimesh.remesh.subdivide(box.vertices, box.faces, [0, 1, 5]), process=False)
    leaf = exported(tmp_path, inline(split))
    assert leaf.solids == 1 and math.isclose(leaf.volume, 60, rel_tol=1e-12)


def test_an_open_mesh_is_a_surface_beside_the_solids(tmp_path: Path) -> None:
    sheet = {"positions": [[9, 0, 0], [9, 1, 0], [9, 1, 1], [9, 0, 1]], "triangles": [[0, 1, 2], [0, 2, 3]]}
    leaf = exported(tmp_path, {"shapes": [{"mesh": sheet}, {"box": [1, 2, 3], "scale": [-1, 1, 1]}]})
    assert (leaf.solids, leaf.faces) == (1, 7) and math.isclose(leaf.volume, 6, rel_tol=1e-12)


def test_round_primitives_are_solids(tmp_path: Path) -> None:
    leaf = exported(tmp_path, {"shapes": [{"capsule": {"radius": 2, "length": 5}}]})
    assert leaf.solids == 1 and math.isclose(leaf.volume, math.pi * (4 * 5 + 4 / 3 * 8), rel_tol=0.005)


def test_an_exact_shape_stays_exact_in_its_own_unit(tmp_path: Path) -> None:
    for own_unit, schema, unit in [("INCH", "AP214IS", "m"), ("M", "AP242DIS", "in"), ("MM", "AP203", "mm")]:
        opencascade.write_cylinder(tmp_path / "pin.step", 3, 10, own_unit, schema)
        leaf = exported(
            tmp_path, {"step": "pin.step", "shapes": [{"box": [1, 1, 1], "material": {"colour": GLASS}}]}, unit
        )
        assert leaf.faces == 3 and math.isclose(leaf.volume, math.pi * 9 * 10, rel_tol=1e-9)
        assert np.allclose(leaf.centre, (matrix(TILTED) @ [0, 0, 5, 1])[:3], rtol=0, atol=1e-9)
        assert np.allclose(leaf.colour or [], GLASS, atol=1e-6)


def test_an_exact_shape_may_be_an_assembly(tmp_path: Path) -> None:
    (report,) = mateline(tmp_path, four_bar(), "solve", "--out", "bought.step", "--unit", "in")
    instances = [{"id": "a", "part": "p", "pose": TILTED}, {"id": "b", "part": "p"}]
    mateline(tmp_path, assembly(parts=[{"id": "p", "step": "bought.step"}], instances=instances), "convert", "out.step")
    leaves, rocker = opencascade.read(tmp_path / "out.step"), matrix(report["poses"]["rocker"])
    assert len(leaves) == 8
    assert np.allclose(leaves["a/rocker"].placement, matrix(TILTED) @ rocker, rtol=0, atol=1e-10)
    assert np.allclose(leaves["b/rocker"].placement, rocker, rtol=0, atol=1e-10)


def test_uses_of_a_sub_assembly_share_its_product_and_keep_their_places(tmp_path: Path) -> None:
    document = four_bar()
    document["instances"] += [{"id": "spare", "assembly": "lamp", "fixed": True, "pose": TILTED}]
    (report,) = mateline(tmp_path, document, "solve", "--out", "out.step")
    leaves = opencascade.read(tmp_path / "out.step")
    assert (tmp_path / "out.step").read_text().count("=PRODUCT(") == 3
    for name in [f"coupler/{AWKWARD}", f"spare/{AWKWARD}"]:
        assert np.allclose(leaves[name].placement, matrix(report["poses"][name]), rtol=0, atol=1e-10)
        assert np.allclose(leaves[name].colour or [], GLASS, atol=1e-6)
