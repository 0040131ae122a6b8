"""Calling a puzzle's own code, such as its generator or its checker, under a time limit outside any run."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from puzzlesat.models.support.errors import GaveUp, PuzzlesatError, SolverFailed
from puzzlesat.models.support.messages import describe_exit
from puzzlesat.models.support.processes import Process

Value = TypeVar("Value")


def call_with_time_limit(seconds: float, function: Callable[[], Value], doing: str) -> Value:
    """Call a function in another process and return its value, since a user's code may hang or crash.

    Raise GaveUp after `seconds`, or SolverFailed if the process dies. `doing` names the activity in those messages.
    """
    task = partial(_send_result, function)
    with Process[Value | PuzzlesatError](task, runs_user_code=True) as process, process.time_limit(seconds) as is_late:
        results = list(process)
    if not results and is_late.is_set():
        raise GaveUp(f"{doing} did not end in {seconds:g} s")
    if not results:
        raise SolverFailed(f"{doing} crashed: its process {describe_exit(process.exit_code)}")
    if isinstance(results[0], PuzzlesatError):
        raise results[0]
    return results[0]


def _send_result(function: Callable[[], Value], send: Callable[[Value | PuzzlesatError], None]) -> None:
    """Send the function's value, or the PuzzlesatError that it raises."""
    try:
        send(function())
    except PuzzlesatError as error:
        send(error)
