"""The Khronos validator passes the glTF files, and trimesh reads them."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from models import AWKWARD, assembly, four_bar, mateline, matrix

VALIDATE = """require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))
    .then(report => console.log(JSON.stringify(report)))"""
Y_UP_IN_METRES = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0]]) / 1000


def validated(file: Path) -> Any:
    report = json.loads(subprocess.check_output(["node", "-e", VALIDATE, str(file)]))
    assert report["issues"]["numErrors"] == report["issues"]["numWarnings"] == 0, report["issues"]
    return report["info"]


def test_a_driven_assembly_is_where_mateline_put_it(tmp_path: Path) -> None:
    (report,) = mateline(tmp_path, four_bar(), "solve", "--set", "drive=200", "--out", "out.glb")
    assert validated(tmp_path / "out.glb")["animationCount"] == 0
    scene = trimesh.load_scene(tmp_path / "out.glb")
    for name in ["ground", "crank", "rocker", f"coupler/{AWKWARD}"]:
        placement, mesh = scene.graph[name.removeprefix("coupler/")]
        corner = placement @ [*scene.geometry[mesh].bounds[1], 1]
        assert np.allclose(corner[:3], Y_UP_IN_METRES @ matrix(report["poses"][name]) @ [10, 3, 2, 1], atol=1e-8)


def test_a_sweep_with_clashes_is_a_valid_animation(tmp_path: Path) -> None:
    sweep = ["--joint", "drive", "--from", "0", "--to", "720", "--steps", "24"]
    mateline(tmp_path, four_bar(), "sweep", *sweep, "--clash", "--out", "out.glb")
    assert validated(tmp_path / "out.glb")["animationCount"] == 1


def test_an_overlap_is_a_red_solid_in_its_place(tmp_path: Path) -> None:
    instances = [{"id": str(x), "part": "p", "pose": {"position": [x, 0, 0]}} for x in (0, 8)]
    document = assembly(parts=[{"id": "p", "shapes": [{"box": [10, 10, 10]}]}], instances=instances)
    mateline(tmp_path, document, "clash", "--out", "out.glb")
    validated(tmp_path / "out.glb")
    meshes = trimesh.load_scene(tmp_path / "out.glb").dump()
    (red,) = [mesh for mesh in meshes if list(mesh.visual.material.baseColorFactor) == [255, 0, 0, 255]]
    assert np.allclose(red.bounds * 1000, [[3, -5, -5], [5, 5, 5]], atol=1e-5)


def test_an_assembly_without_shapes_is_valid(tmp_path: Path) -> None:
    for instances in [[], [{"id": "frame"}]]:
        mateline(tmp_path, assembly(instances=instances), "convert", "out.glb")
        validated(tmp_path / "out.glb")
