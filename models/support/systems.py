"""The code that differs between Linux, macOS and Windows: process groups, cleaning up, and measuring memory."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .files import KILOBYTE, MEGABYTE

_SET_CHILD_SUBREAPER = 36  # for Linux's prctl


def usable_cores() -> int:
    """Return the number of cores that this process may use, which a batch system or taskset may restrict."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def interpreter(lifeline: int) -> tuple[str, dict[str, Any]]:
    """Return the Python executable to start, and the arguments of Popen that give it its own process group.

    It inherits the pipe `lifeline`, for `end_with_parent`. Windows needs none, since a job object ends the child.
    """
    if sys.platform == "win32":
        from subprocess import CREATE_NEW_PROCESS_GROUP

        # A virtual environment's python.exe only launches the real one, which would be neither measured nor killed.
        environment = os.environ | {"__PYVENV_LAUNCHER__": sys.executable}
        return sys._base_executable, {"env": environment, "creationflags": CREATE_NEW_PROCESS_GROUP}
    return sys.executable, {"start_new_session": True, "pass_fds": [lifeline]}


if sys.platform == "win32":
    _KILL_ON_JOB_CLOSE, _EXTENDED_LIMITS, _ALL_ACCESS = 0x2000, 9, 0x1FFFFF

    @contextmanager
    def group_of(pid: int) -> Iterator[Callable[[], None]]:
        """Put a process in a job object, and yield a function that kills it and its descendants.

        Windows also kills them when the job's only handle closes.
        """
        import ctypes
        import struct

        kernel = ctypes.WinDLL("kernel32")
        job, process = kernel.CreateJobObjectW(None, None), kernel.OpenProcess(_ALL_ACCESS, False, pid)
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)  # a JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
        kernel.AssignProcessToJobObject(job, process)

        def kill() -> None:
            kernel.TerminateProcess(process, 1)
            kernel.TerminateJobObject(job, 1)

        try:
            yield kill
        finally:
            kernel.CloseHandle(process)
            kernel.CloseHandle(job)

else:

    @contextmanager
    def group_of(pid: int) -> Iterator[Callable[[], None]]:
        """Yield a function that kills the process group that `pid` leads."""
        yield lambda: kill_group(pid)

    def kill_group(leader: int) -> None:
        """Kill a process and the group that it leads, if they still exist."""
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(leader, signal.SIGKILL)


def end_with_parent(lifeline: int) -> None:
    """Arrange for this process group to be killed when its parent dies.

    `lifeline` is a pipe whose other end the parent keeps open, so it closes however the parent dies. A thread cannot
    watch it, because PySAT holds the GIL while it solves.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        with suppress(BlockingIOError):
            os.read(lifeline, 1)
            os._exit(1)  # the parent has died already
    elif sys.platform != "win32":
        watch_from_a_shell(lifeline)


def watch_from_a_shell(lifeline: int) -> None:
    """Start a shell that kills this process group when the pipe closes."""
    words = ["sh", "-c", "read _; kill -KILL 0"]
    os.posix_spawn("/bin/sh", words, {}, file_actions=[(os.POSIX_SPAWN_DUP2, lifeline, 0), (os.POSIX_SPAWN_CLOSE, 1)])


def adopt_orphans() -> None:
    """Become a subreaper on Linux, so that a daemon started by a user's code remains a descendant."""
    if sys.platform == "linux":
        from ctypes import CDLL

        CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


@contextmanager
def killing_descendants(pid: int) -> Iterator[None]:
    """List a process's descendants on entry, while it is still alive, and kill them on exit."""
    import psutil

    descendants = []
    with suppress(psutil.Error):
        descendants = psutil.Process(pid).children(recursive=True)
    yield
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()


def kill_child(parent: int, pid: int) -> None:
    """Kill a process, unless it has ended and its number no longer belongs to a child of `parent`."""
    import psutil

    with suppress(psutil.Error):
        if (child := psutil.Process(pid)).ppid() == parent:
            child.kill()


def resident_megabytes(pid: int, with_descendants: bool) -> float:
    """Return a process's resident memory. Finding its descendants takes much longer than measuring them."""
    import psutil

    family, resident = [], 0
    with suppress(psutil.Error):
        family.append(process := psutil.Process(pid))
        family += process.children(recursive=True) if with_descendants else []
    for member in family:
        with suppress(psutil.Error):  # it has just ended, or is a zombie on macOS, or belongs to another user
            is_fork = sys.platform == "linux" and member.pid != pid and member.cmdline() == family[0].cmdline()
            # A fork shares most of its pages with its parent, which has counted them.
            resident += member.memory_full_info().uss if is_fork else member.memory_info().rss
    return resident / MEGABYTE


def own_peak_megabytes() -> float:
    """Return the peak resident memory of this process."""
    if sys.platform == "linux":  # where getrusage would include the peak of the process that started this one
        with suppress(OSError), open("/proc/self/status") as status:
            return sum(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / KILOBYTE
        return 0.0
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / MEGABYTE
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE
