"""SolveSpace on a jointed mechanism. A body is a workplane that may move in space, with points that are fixed in it."""

import math
from typing import Any

import peer
import slvs

FIXED, MOVING = 1, 2
POINT_IN_2D = 50001


def build(mechanism: Any) -> Any:
    """The bodies' parameters, and those of the point that steers the first joint."""
    slvs.clear_sketch()
    origins, normals, planes = [], [], []
    for index, (position, rotation) in enumerate(mechanism["bodies"]):
        group = MOVING if index else FIXED
        origins.append(slvs.add_point_3d(group, *position))
        normals.append(slvs.add_normal_3d(group, *rotation))
        planes.append(slvs.add_workplane(group, origins[-1], normals[-1]))

    def on(body: int, point: list[float], step: list[float], length: float) -> Any:
        flat = slvs.add_point_2d(FIXED, point[0] + length * step[0], point[1] + length * step[1], planes[body])
        # The solver takes any point in a spatial constraint, but its binding looks at this label.
        return {**flat, "type": origins[body]["type"]}

    def constrain(kind: Any, point: Any, first: Any, second: Any) -> None:
        slvs.add_constraint(MOVING, kind, slvs.E_FREE_IN_3D, 0.0, point, slvs.E_NONE, first, second)

    reached = {0}
    for pin in mechanism["joints"]:
        ends = list(zip(pin["bodies"], pin["points"], pin["axes"], strict=True))
        (a, at_a, axis_a), (b, _, _) = ends
        start, other = (on(*end, 0) for end in ends)
        if a in reached and b in reached:
            # It converges best without redundant constraints, so a planar loop is closed only within its plane.
            flat = [{**point, "type": POINT_IN_2D} for point in (start, other)]
            slvs.add_constraint(MOVING, slvs.ConstraintType.POINTS_COINCIDENT, planes[0], 0.0, *flat)
            continue
        reached |= {a, b}
        line = slvs.add_line_3d(FIXED, start, on(a, at_a, axis_a, 50))
        if pin["slot"]:
            # A point on a line cannot slide between two solves of one sketch, so it is held by two planes.
            across = slvs.add_workplane(FIXED, start, slvs.add_normal_3d(FIXED, math.sqrt(0.5), math.sqrt(0.5), 0, 0))
            for plane in (planes[a], across):
                constrain(slvs.ConstraintType.PT_IN_PLANE, other, plane, slvs.E_NONE)
        else:
            slvs.coincident(MOVING, start, other)
        if axis_a[2]:
            constrain(slvs.ConstraintType.PARALLEL, slvs.E_NONE, normals[a], normals[b])
        else:
            constrain(slvs.ConstraintType.PT_ON_LINE, on(*ends[1], 50), line, slvs.E_NONE)
    steer = on(0, [0, 0], [0, 1], 50)
    if mechanism["steps"]:
        lines = [
            slvs.add_line_3d(FIXED, origins[body], tip) for body, tip in enumerate([steer, on(1, [0, 0], [1, 0], 50)])
        ]
        constrain(slvs.ConstraintType.PERPENDICULAR, slvs.E_NONE, *lines)
    return [(origin["param"][:3], normal["param"][:4]) for origin, normal in zip(origins, normals, strict=True)], steer


def main() -> None:
    """Solves each step, and replies with the poses halfway and at the end."""
    mechanism = peer.read()
    steps = mechanism["steps"]

    def work(state: Any) -> Any:
        bodies, steer = state
        frames = {}
        for step in range(steps + 1):
            angle = mechanism["turn"] * step / max(steps, 1)
            slvs.set_param_value(steer["param"][0], -50 * math.sin(angle))
            slvs.set_param_value(steer["param"][1], 50 * math.cos(angle))
            result = slvs.ResultFlag(slvs.solve_sketch(MOVING, False)["result"])
            if result not in (slvs.ResultFlag.OKAY, slvs.ResultFlag.REDUNDANT_OKAY):
                raise SystemExit(result.name)
            if step in (steps // 2, steps):
                frames[step] = [[[slvs.get_param_value(one) for one in half] for half in body] for body in bodies]
        return [frames[steps // 2], frames[steps]]

    seconds, _, frames = peer.best_of(lambda: build(mechanism), work)
    peer.reply(seconds, frames)


main()
