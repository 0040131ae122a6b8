"""A search for lower bounds in a process of its own, beside the search for answers."""

import os
from collections.abc import Callable, Iterator
from threading import Thread

from ...ask import Ask
from ...solvers.question import Oracle


def start_aside(search: Callable[[Ask], Iterator[None]], ask: Ask, oracle: Oracle) -> None:
    """Each bound that it proves reaches `ask` at once. It belongs to the run's process group, and ends with that."""
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            own = Ask(oracle, ask.bound, lambda size: _tell(writing, size), ask.takes_integers)
            own.lower_bound = ask.lower_bound
            for _ in search(own):
                pass
        finally:
            os._exit(0)
    os.close(writing)
    Thread(target=_listen, args=[reading, ask], daemon=True).start()


def _tell(pipe: int, size: int) -> None:
    os.write(pipe, b"%d\n" % size)


def _listen(pipe: int, ask: Ask) -> None:
    with open(pipe) as sizes:
        for size in sizes:
            ask.rule_out(int(size) - 1)
