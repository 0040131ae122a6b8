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

from ....models.io.streams import Unfailing
from .job import Job
from .observer import Observer
from .worker import work

Orders = tuple[Job, Observer | None, str | None]  # the arguments of `work`

_BOOT = "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); import {0}; {0}.serve_spawned()"
_SET_CHILD_SUBREAPER = 36


class Child:
    """It leads a process group, which holds any outside solver too and is spared the terminal's Ctrl-C."""

    def __init__(self, orders: Orders, fresh: bool) -> None:
        """A `fresh` interpreter starts slower than a fork, but its memory is all its own."""
        self._spawned: Any = None  # a Popen, whose module a fork need not import
        self._lifeline: IO[bytes]
        self._reports: IO[bytes]
        self._may_stray = orders[0].runs_users_code
        if sys.platform == "linux" and threading.active_count() == 1 and not fresh:
            self._fork(orders)
        else:
            self._spawn(orders)

    def reports(self) -> Iterator[dict[str, Any]]:
        with suppress(EOFError, pickle.UnpicklingError):  # a kill may cut the last one short
            while True:
                yield pickle.load(self._reports)

    def kill(self) -> None:
        if self._may_stray:
            import psutil

            for stray in family(self.pid)[1:]:  # one that left the group would keep the user's pipes open
                with suppress(psutil.Error):
                    stray.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.kill(self.pid, signal.SIGKILL if os.name == "posix" else signal.SIGTERM)
        with suppress(ProcessLookupError, PermissionError, AttributeError):
            os.killpg(self.pid, signal.SIGKILL)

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


def family(pid: int) -> list[Any]:
    """The process and its descendants, as psutil has them."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def serve_spawned() -> NoReturn:
    _serve(pickle.load(sys.stdin.buffer), os.dup(0), os.dup(1))


def _serve(orders: Orders, lifeline: int, reports: int) -> NoReturn:
    try:
        _die_with_parent(lifeline)
        if orders[0].runs_users_code:
            _adopt_orphans()
            sys.breakpointhook = _explain_breakpoint
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        with suppress(OSError):
            os.dup2(2, 1)  # whatever an encoding or a solver prints must not pass for the answer
            sys.stdout = sys.stderr = Unfailing()
        if os.name == "posix":
            sys.setdlopenflags(os.RTLD_LAZY)  # OR-Tools has some 50,000 symbols to bind, and a run calls few
            # A fork that kept the pipe would hide this process's death from the parent.
            os.register_at_fork(after_in_child=lambda: os.dup2(os.open(os.devnull, os.O_WRONLY), reports))
        gc.freeze()
        gc.set_threshold(200_000)  # formulas are millions of small tuples, and none is garbage
        with os.fdopen(reports, "wb", closefd=False) as pipe:

            def report(**news: object) -> None:
                pipe.write(pickle.dumps(news))  # in one piece, since a thread may report too
                pipe.flush()

            work(*orders, report)
        os.read(lifeline, 1)  # the parent ends it, along with whatever it left running
    finally:
        os._exit(1)


def _adopt_orphans() -> None:
    """Keeps a daemon that the user's code starts among this process's descendants."""
    if sys.platform == "linux":
        from ctypes import CDLL

        CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _explain_breakpoint(*_: object, **__: object) -> None:
    raise RuntimeError("a breakpoint needs the encoding in the calling process; add --in-process")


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
