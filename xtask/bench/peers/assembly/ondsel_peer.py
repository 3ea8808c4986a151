"""OndselSolver on a jointed mechanism, in one call from its own text format."""

from typing import Any

import peer
from pyondsel.asmt_solver import AsmtSolver, rotation_matrix
from pyondsel.model.asmt_model import AsmtModel
from pyondsel.model.joint import Joint
from pyondsel.model.marker import Marker
from pyondsel.model.motion import Motion
from pyondsel.model.part import Part
from pyondsel.model.simulation import Simulation
from pyondsel.solve_raw import solve_asmt_raw
from scipy.spatial.transform import Rotation

# It solves best when lengths are near one.
SCALE = 0.01


def rows(rotation: Rotation) -> Any:
    """The matrix as tuples."""
    return tuple(tuple(row) for row in rotation.as_matrix().tolist())


def text(mechanism: Any) -> str:
    """The model in ASMT."""
    model = AsmtModel(name="Rig")
    for index, (position, rotation) in enumerate(mechanism["bodies"][1:], 1):
        turn = rows(Rotation.from_quat(rotation, scalar_first=True))
        model.add_part(Part(f"p{index}", position=tuple(SCALE * x for x in position), rotation=turn))
    for index, pin in enumerate(mechanism["joints"]):
        paths = []
        for body, point, axis in zip(pin["bodies"], pin["points"], pin["axes"], strict=True):
            # In a planar loop, a pin in a slot is a point in a plane.
            turn = rows(Rotation.align_vectors([0, 1, 0] if pin["slot"] else axis, [0, 0, 1])[0])
            marker = Marker(f"m{index}", tuple(SCALE * x for x in point), turn)
            if body == 0:
                paths.append(model.ground_path(model.add_ground_marker(marker).name))
            else:
                model.parts[body - 1].add_marker(marker)
                paths.append(model.part_path(f"p{body}", marker.name))
        model.add_joint(Joint(f"j{index}", "point_in_plane" if pin["slot"] else "revolute", *paths))
    if mechanism["steps"]:
        model.add_motion(Motion("drive", joint="j0", expression=f"{mechanism['turn']!r}*time", kind="rotational"))
    model.simulation = Simulation(
        t_start=0.0, t_end=1.0 if mechanism["steps"] else 0.0, frames=max(mechanism["steps"], 1)
    )
    return str(model.to_asmt())


def main() -> None:
    """Solves, and replies with the poses halfway and at the end."""
    mechanism = peer.read()
    model = text(mechanism)
    seconds, _, solved = peer.best_of(lambda: model, solve_asmt_raw)
    parts = AsmtSolver()._parse(solved).parts  # noqa: SLF001

    def pose(body: int, frame: int) -> Any:
        part = parts[f"/Rig/p{body}"]
        turn = Rotation.from_matrix(rotation_matrix(part.bryant_angles[frame]))
        return [x / SCALE for x in part.positions[frame]], turn.as_quat(scalar_first=True).tolist()

    ground, count, steps = mechanism["bodies"][0], len(mechanism["bodies"]), mechanism["steps"]
    peer.reply(seconds, [[ground, *(pose(body, frame) for body in range(1, count))] for frame in (steps // 2, steps)])


main()
