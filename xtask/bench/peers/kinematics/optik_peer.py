"""OptIK, on one thread, in the mode that returns its first answer."""

from typing import Any

import optik
import peer

workload = peer.read()
robot = optik.Robot.from_urdf_file(workload["urdf"], workload["root"], workload["tip"])
robot.set_parallelism(1)
# Its tolerance is on the squared error.
config = optik.SolverConfig(solution_mode="speed", max_time=0.1, tol_f=workload["tolerance"] ** 2)


def solve_all(_: None) -> list[Any]:
    return [robot.ik(config, target, workload["start"]) for target in workload["targets"]]


seconds, _, answers = peer.best_of(lambda: None, solve_all)
peer.reply(seconds / len(answers), [answer and answer[0] for answer in answers])
