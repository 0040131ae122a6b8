"""Many small jobs in one process, since a process for each would cost more than the jobs do. It needs Linux."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from ctypes import CDLL
from multiprocessing import get_context
from multiprocessing.connection import Connection
from signal import SIG_IGN, SIGINT, SIGKILL, signal
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_SET_PARENT_DEATH_SIGNAL = 1


def in_one_process(
    work: Callable[[Item], Outcome], items: Sequence[Item], if_fatal: Callable[[Item], Outcome]
) -> Iterator[Outcome]:
    """Each item's outcome, in order. If one kills the process, `if_fatal` gives its outcome, and a new one goes on."""
    context, done = get_context("fork"), 0
    while done < len(items):
        (receiving, sending), scratch = context.Pipe(duplex=False), tempfile.TemporaryDirectory(prefix="puzzlesat-")
        process = context.Process(target=_work_through, args=[work, items[done:], sending, scratch.name])
        process.start()
        sending.close()
        try:
            while done < len(items):
                yield receiving.recv()
                done += 1
        except EOFError:
            yield if_fatal(items[done])
            done += 1
        finally:
            process.kill()
            process.join()
            scratch.cleanup()


def _work_through(work: Callable[[Item], object], items: Sequence[Item], pipe: Connection, scratch: str) -> None:
    signal(SIGINT, SIG_IGN)  # the parent answers Ctrl-C
    CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, SIGKILL, 0, 0, 0)
    tempfile.tempdir = scratch  # since a killed process cannot tidy up
    with suppress(Exception):  # `if_fatal` will say what went wrong
        for item in items:
            pipe.send(work(item))
