"""Cubes shared among processes. Each is a fork, and so starts with the solver loaded."""

from collections.abc import Callable, Sequence
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from typing import cast

from ...models.errors import SolverFailed
from .question import Outcome, Reply

Cubes = Sequence[Sequence[int]]


def conquer_together(conquer: Callable[[Cubes], Reply], cubes: Cubes, workers: int) -> Reply:
    """The first model ends them all. They stay in the caller's process group, so its limits end them too."""
    context, processes, waiting, spent = get_context("fork"), [], [], 0
    try:
        for first in range(workers):
            receiving, sending = context.Pipe(duplex=False)
            processes.append(context.Process(target=_work, args=[conquer, cubes[first::workers], sending]))
            processes[-1].start()
            sending.close()
            waiting.append(receiving)
        while waiting:
            waiting.remove(ready := cast(Connection, wait(waiting)[0]))
            reply: Reply = ready.recv()
            spent += reply.conflicts or 0
            if reply.verdict is not Outcome.UNSAT:
                break
        return reply._replace(conflicts=spent)
    except EOFError:
        raise SolverFailed("a worker ended without a verdict on its cubes") from None
    finally:
        for process in processes:
            process.kill()
            process.join()


def _work(conquer: Callable[[Cubes], Reply], cubes: Cubes, pipe: Connection) -> None:
    pipe.send(conquer(cubes))
