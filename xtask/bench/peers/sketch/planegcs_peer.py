"""FreeCAD's PlaneGCS, with tangency at a joined end as an angle there, as FreeCAD sets it up."""

import math
from typing import Any

import peer
import planegcs

Json = dict[str, Any]


def build(sketch: Json) -> tuple[Any, list[Any]]:
    own, entities = planegcs.Sketch(), sketch["entities"]
    fixed = {0} | {c["on"][0] for c in sketch["constraints"] if c["kind"] == "fix"}
    made: list[Any] = []
    for index, entity in enumerate(entities):
        points = [made[point] for point in entity["points"]]
        if entity["kind"] == "P":
            made.append((own.add_fixed_point if index in fixed else own.add_point)(*entity["numbers"]))
        elif entity["kind"] == "L":
            made.append(own.add_line(*points))
        else:
            (x, y), *ends = (entities[point]["numbers"] for point in entity["points"])
            start, end = (math.atan2(v - y, u - x) for u, v in ends)
            made.append(own.add_arc_cse(*points, entity["numbers"][0], start, start + (end - start) % math.tau))
    for constraint in sketch["constraints"]:
        on = constraint["on"]
        match constraint["kind"]:
            case "horizontal" | "vertical" as axis:
                getattr(own, axis)(made[on[0]])
            case "distance":
                ends = entities[on[0]]["points"] or on
                own.set_p2p_distance(made[ends[0]], made[ends[1]], constraint["value"])
            case "radius":
                own.set_arc_radius(made[on[0]], constraint["value"])
            case "tangent":
                (joint,) = set(entities[on[0]]["points"]) & set(entities[on[1]]["points"])
                angle = own.add_param(0.0 if constraint["side"] > 0 else math.pi, fixed=True)
                own.angle_via_point(made[on[0]], made[on[1]], made[joint], angle)
    return own, made


def run(job: Json, sketch: Json) -> tuple[float, list[list[float]]]:
    def work(model: tuple[Any, list[Any]]) -> None:
        model[0].solve()
        if job["job"] == "diagnose":
            model[0].diagnose()

    seconds, model, _ = peer.best_of(lambda: build(sketch), work, peer.TIME_BUDGET / len(job["sketches"]))
    own, made = model
    entities = zip(sketch["entities"], made, strict=True)
    return seconds, [list(own.get_point(point)) if entity["kind"] == "P" else [0.0, 0.0] for entity, point in entities]


if __name__ == "__main__":
    workload = peer.read()
    results = [run(workload, sketch) for sketch in workload["sketches"]]
    peer.reply(sum(seconds for seconds, _ in results), [answer for _, answer in results])
