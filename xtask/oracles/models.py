"""The documents that the oracles export, and the program that exports them."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

AWKWARD = "=臂 <'ü\"> \\ 🔩"
GLASS = [0.0, 0.5, 1.0, 0.25]
BRASS = [0.75, 0.5, 0.25, 1.0]
TILTED: dict[str, list[float]] = {"position": [5, -7, 11], "rotation": [0.8, 0.1, -0.3, 0.5]}


def assembly(**lists: object) -> dict[str, Any]:
    return {"mateline": 1, "kind": "assembly", **lists}


def mateline(directory: Path, document: dict[str, Any], command: str, *arguments: str) -> list[Any]:
    """Runs the program on `document`, and returns the lines that it printed."""
    (directory / "model.json").write_text(json.dumps(document))
    line = [os.environ["MATELINE"], command, "model.json", *arguments, "--json"]
    done = subprocess.run(line, cwd=directory, capture_output=True, text=True, check=False)
    assert done.returncode < 2, done.stderr
    return [json.loads(report) for report in done.stdout.splitlines()]


def matrix(pose: dict[str, list[float]]) -> Any:
    result = np.eye(4)
    result[:3, :3] = Rotation.from_quat(pose["rotation"], scalar_first=True).as_matrix()
    result[:3, 3] = pose["position"]
    return result


def four_bar() -> dict[str, Any]:
    """A tilted crank-rocker of 20 × 6 × 4 bricks, with a sub-assembly on its coupler."""

    def hinge(name: str, a: str, at: float, b: str, on: float, angle: float) -> dict[str, Any]:
        ends = [{"instance": side, "frame": {"position": [x, 0, 0]}} for side, x in [(a, at), (b, on)]]
        return {"id": name, "type": "revolute", "a": ends[0], "b": ends[1], "values": {"angle": angle}}

    lamp = [{"id": AWKWARD, "part": "brick", "colour": GLASS, "pose": TILTED}, {"id": "frame"}]
    return assembly(
        parts=[{"id": "brick", "shapes": [{"box": [20, 6, 4], "material": {"colour": BRASS}}]}],
        assemblies=[{"id": "lamp", "instances": lamp}],
        instances=[
            {"id": "ground", "part": "brick", "fixed": True, "pose": TILTED},
            {"id": "crank", "part": "brick"},
            {"id": "coupler", "assembly": "lamp"},
            {"id": "rocker", "part": "brick", "colour": [1, 0, 1, 1]},
        ],
        joints=[
            hinge("drive", "ground", 0, "crank", 0, 60) | {"driven": ["angle"]},
            hinge("b", "crank", 40, "coupler", 0, -40),
            hinge("c", "coupler", 120, "rocker", 80, 45),
            hinge("d", "ground", 100, "rocker", 0, 65),
        ],
    )
