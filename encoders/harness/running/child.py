"""A job's own process. Most solvers cannot be interrupted, so a hard limit needs a process to kill."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NoReturn

from .job import Job, Tap
from .worker import work

Orders = tuple[Job, Tap, str | None]  # the arguments of `work`

_BOOT = "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); import {0}; {0}.serve_spawned()"


class Child:
    """It leads a process group, which holds any outside solver too and is spared the terminal's Ctrl-C."""

    def __init__(self, orders: Orders, fresh: bool) -> None:
        """A `fresh` interpreter starts slower than a fork, but its memory is all its own."""
        self._spawned: Any = None  # a Popen, whose module a fork need not import
        self._lifeline: IO[bytes]
        self._reports: IO[bytes]
        if sys.platform == "linux" and threading.active_count() == 1 and not fresh:
            self._fork(orders)
        else:
            self._spawn(orders)

    def reports(self) -> Iterator[dict[str, Any]]:
        with suppress(EOFError, pickle.UnpicklingError):  # a kill may cut the last one short
            while True:
                yield pickle.load(self._reports)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if os.name == "posix":
                os.killpg(self.pid, signal.SIGKILL)
            else:
                os.kill(self.pid, signal.SIGTERM)

    def close(self) -> int:
        """Ends whatever is left of it. Returns its exit code, or minus the signal that ended it."""
        self.kill()
        code = self._spawned.wait() if self._spawned else os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        self._reports.close()
        with suppress(BrokenPipeError):
            self._lifeline.close()
        return code

    def _fork(self, orders: Orders) -> None:
        (hanging, holding), (reading, writing) = os.pipe(), os.pipe()
        _flush()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setpgid(0, 0)
                os.close(holding)
                os.close(reading)
                _serve(orders, hanging, writing)
            finally:
                os._exit(1)
        with suppress(OSError):
            os.setpgid(self.pid, self.pid)  # on both sides, since either may run first
        os.close(hanging)
        os.close(writing)
        self._lifeline, self._reports = os.fdopen(holding, "wb"), os.fdopen(reading, "rb")

    def _spawn(self, orders: Orders) -> None:
        from subprocess import PIPE, Popen

        command = [sys.executable, "-P", "-c", _BOOT.format(__name__)]
        process = self._spawned = Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)
        assert process.stdin and process.stdout
        self.pid, self._lifeline, self._reports = process.pid, process.stdin, process.stdout
        with suppress(BrokenPipeError):  # its exit code will tell
            self._lifeline.write(pickle.dumps(sys.path) + pickle.dumps(orders))
            self._lifeline.flush()


def serve_spawned() -> NoReturn:
    _serve(pickle.load(sys.stdin.buffer), os.dup(0), os.dup(1))


def _serve(orders: Orders, lifeline: int, reports: int) -> NoReturn:
    code = 1
    try:
        _die_with_parent(lifeline)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        with suppress(OSError):
            os.dup2(2, 1)  # whatever an encoding or a solver prints must not pass for the answer
        if os.name == "posix":
            sys.setdlopenflags(os.RTLD_LAZY)  # OR-Tools has some 50,000 symbols to bind, and a run calls few
        gc.freeze()
        gc.set_threshold(200_000)  # formulas are millions of small tuples, and none is garbage
        with os.fdopen(reports, "wb", closefd=False) as pipe:

            def report(**news: object) -> None:
                _flush()
                pickle.dump(news, pipe)
                pipe.flush()

            work(*orders, report)
        code = 0
    finally:
        os._exit(code)


def _die_with_parent(lifeline: int) -> None:
    """The parent's end of the pipe closes however it dies, and the kernel then kills this whole group."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):  # it may be missing or closed
            stream.flush()
