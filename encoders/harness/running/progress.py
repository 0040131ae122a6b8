"""A line on the terminal that says what a long run is doing."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from .job import Result
from .supervisor import Progress

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1
_CLEAR = "\r\x1b[K"


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """Yields None unless standard error is a terminal. The line is gone afterwards."""
    started, due = perf_counter(), _QUIET_SECONDS

    def draw(result: Result) -> None:
        nonlocal due
        if (elapsed := perf_counter() - started) >= due:
            due = elapsed + _REDRAW_SECONDS
            best = "" if result.size is None else f", best {result.size}, lower bound {result.lower_bound}"
            line = f"{elapsed:.1f} s: {result.question or 'building'}{best}"
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(_CLEAR + line[: width - 1], end="", file=sys.stderr, flush=True)

    try:
        yield draw if sys.stderr and sys.stderr.isatty() else None
    finally:
        if due > _QUIET_SECONDS:
            print(_CLEAR, end="", file=sys.stderr, flush=True)
