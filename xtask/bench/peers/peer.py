"""What every peer in Python shares: its input, its timing and its reply."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

State = TypeVar("State")
Answer = TypeVar("Answer")

TIME_BUDGET = 0.3
FEWEST_RUNS = 3
TOO_LONG = 4.0


def read() -> Any:
    """The workload."""
    return json.load(sys.stdin)


def best_of(
    set_up: Callable[[], State], work: Callable[[State], Answer], time_budget: float = TIME_BUDGET
) -> tuple[float, State, Answer]:
    """The best time of `work` on a fresh state, with the last state and answer."""
    start = time.perf_counter()
    seconds: list[float] = []
    while True:
        state = set_up()
        before = time.perf_counter()
        answer = work(state)
        seconds.append(time.perf_counter() - before)
        if time.perf_counter() - start > (TOO_LONG if len(seconds) < FEWEST_RUNS else time_budget):
            return min(seconds), state, answer


def reply(seconds: float, answer: object) -> None:
    """Hands the result to the benchmark."""
    print("\n" + json.dumps({"seconds": seconds, "answer": answer}))
