"""SolveSpace's sketch solver. It always computes the degrees of freedom, so solving and diagnosing are one job."""

import math
from typing import Any

import peer
import slvs

BASE, SKETCH = 1, 2
Json = dict[str, Any]


def ends(sketch: Json, entity: int) -> list[int]:
    points: list[int] = sketch["entities"][entity]["points"]
    return points[-2:] if len(points) > 1 else []


def build(sketch: Json) -> tuple[Any, list[Any]]:
    """The workplane and the entities."""
    slvs.clear_sketch()
    plane = slvs.add_base_2d(BASE)
    normal = slvs.add_normal_3d(BASE, 1, 0, 0, 0)
    fixed = {0} | {c["on"][0] for c in sketch["constraints"] if c["kind"] == "fix"}
    made: list[Any] = []
    for index, entity in enumerate(sketch["entities"]):
        points = [made[point] for point in entity["points"]]
        match entity["kind"]:
            case "P":
                made.append(slvs.add_point_2d(BASE if index in fixed else SKETCH, *entity["numbers"], plane))
            case "L":
                made.append(slvs.add_line_2d(SKETCH, *points, plane))
            case "A":
                made.append(slvs.add_arc(SKETCH, normal, *points, plane))
            case _:
                radius = slvs.add_distance(SKETCH, entity["numbers"][0], plane)
                made.append(slvs.add_circle(SKETCH, normal, *points, radius, plane))
                made[-1]["radius"] = radius
    joints = list(range(len(made)))
    for constraint in sketch["constraints"]:
        if (constraint["kind"], constraint["kinds"]) == ("coincident", "PP"):
            old, new = (joints[point] for point in constraint["on"])
            joints = [new if joint == old else joint for joint in joints]
    for constraint in sketch["constraints"]:
        constrain(sketch, constraint, plane, made, joints)
    return plane, made


def constrain(sketch: Json, constraint: Json, plane: Any, made: list[Any], joints: list[int]) -> None:
    kinds, on, value, side = (constraint[key] for key in ("kinds", "on", "value", "side"))
    a, b, kind = made[on[0]], made[on[-1]], slvs.ConstraintType

    def part(operand: int, index: int) -> Any:
        return made[sketch["entities"][on[operand]]["points"][index]]

    def add(what: Any, number: float = 0.0, other: bool = False, other2: bool = False, **operands: Any) -> None:
        given = (operands.get(name, slvs.E_NONE) for name in ("p1", "p2", "e1", "e2", "e3", "e4"))
        slvs.add_constraint(SKETCH, what, plane, number, *given, other, other2)

    def at_end(arc: int, other: int) -> bool:
        return joints[ends(sketch, on[arc])[1]] in {joints[end] for end in ends(sketch, on[other])}

    match constraint["kind"], kinds.replace("A", "C"):
        case "fix", _:
            pass
        case "coincident", _:
            slvs.coincident(SKETCH, a, b, plane)
        case "concentric", _:
            slvs.coincident(SKETCH, part(0, 0), part(1, 0), plane)
        case ("horizontal" | "vertical") as axis, operands:
            add(kind[axis.upper()], **({"e1": a} if operands == "L" else {"p1": a, "p2": b}))
        case "parallel", _:
            slvs.parallel(SKETCH, a, b, plane)
        case "perpendicular", _:
            slvs.perpendicular(SKETCH, a, b, plane)
        case "angle", _:
            slvs.angle(SKETCH, a, b, math.degrees(value), plane)
        case "collinear", _:
            slvs.coincident(SKETCH, part(1, 0), a, plane)
            slvs.coincident(SKETCH, part(1, 1), a, plane)
        case "distance", "L":
            slvs.distance(SKETCH, part(0, 0), part(0, 1), value, plane)
        case "distance", "PP":
            slvs.distance(SKETCH, a, b, value, plane)
        case "distance", "PL":
            add(kind.PT_LINE_DISTANCE, -side * value, p1=a, e1=b)
        case "distance", "LL":
            add(kind.PT_LINE_DISTANCE, -side * value, p1=part(1, 0), e1=a)
        case ("horizontal_distance" | "vertical_distance") as axis, "PP":
            across = (1, 0) if axis == "horizontal_distance" else (0, 1)
            along = slvs.add_line_2d(BASE, made[0], slvs.add_point_2d(BASE, *across, plane), plane)
            add(kind.PROJ_PT_DISTANCE, side * value, p1=a, p2=b, e1=along)
        case "equal", _:
            slvs.equal(SKETCH, a, b, plane)
        case "midpoint", "PL":
            slvs.midpoint(SKETCH, a, b, plane)
        case "symmetric", "PPL":
            add(kind.SYMMETRIC_LINE, p1=a, p2=made[on[1]], e1=b)
        case ("radius" | "diameter") as size, _:
            slvs.diameter(SKETCH, a, value * (2 if size == "radius" else 1))
        case "tangent", "LC" if kinds == "LA":
            add(kind.ARC_LINE_TANGENT, e1=b, e2=a, other=at_end(1, 0))
        case "tangent", "CC" if kinds == "AA":
            add(kind.CURVE_CURVE_TANGENT, e1=a, e2=b, other=at_end(0, 1), other2=at_end(1, 0))
        case "tangent", _:
            pass  # SolveSpace has no tangency to a whole circle; the answer then fails its check.
        case _:
            raise ValueError(f"SolveSpace is not set up for {constraint}")


def numbers(entity: Json, made: Any) -> list[float]:
    if entity["kind"] == "P":
        return [slvs.get_param_value(made["param"][axis]) for axis in (0, 1)]
    return [abs(slvs.get_param_value(made["radius"]["param"][0])) if entity["kind"] == "C" else 0.0, 0.0]


def run(job: Json, sketch: Json) -> tuple[float, list[list[float]]]:
    def set_up() -> list[Any]:
        plane, made = build(sketch)
        if "path" in job:
            slvs.dragged(SKETCH, made[job["point"]], plane)
        return made

    def work(made: list[Any]) -> None:
        for place in job.get("path", [[]]):
            for axis, coordinate in enumerate(place):
                slvs.set_param_value(made[job["point"]]["param"][axis], coordinate)
            slvs.solve_sketch(SKETCH, False)

    seconds, made, _ = peer.best_of(set_up, work, peer.TIME_BUDGET / len(job["sketches"]))
    return seconds / len(job.get("path", [0])), list(map(numbers, sketch["entities"], made))


if __name__ == "__main__":
    workload = peer.read()
    results = [run(workload, sketch) for sketch in workload["sketches"]]
    peer.reply(sum(seconds for seconds, _ in results), [answer for _, answer in results])
