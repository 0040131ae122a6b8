"""Runs the command in a fork of an interpreter that has imported it already, which saves most of a short run's time.

The fork starts at the real entry point, with pipes of its own and the caller's folder and environment. It does not
inherit from pytest, whose hooks would hide warnings and tracebacks.
"""

import os
import pickle
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib import import_module

PRELOADED = [
    "cli",
    "encoders.backends.cpsat",
    "encoders.backends.sat",
    "encoders.cnf.integer_lowering",
    "encoders.commands.parser",
    "encoders.formula.argument_checks",
    "models.own_puzzle",
]
LONGEST_MESSAGE = 2**17


def run(words, given, timeout):
    """Run the command as `subprocess.run` would, with `given` as its input, and capture its output."""
    (stdin, to_stdin), (from_stdout, stdout), (from_stderr, stderr) = os.pipe(), os.pipe(), os.pipe()
    order = pickle.dumps((words, os.getcwd(), dict(os.environ), timeout))
    socket.send_fds(_connection(), [order], [stdin, stdout, stderr])
    for theirs in (stdin, stdout, stderr):
        os.close(theirs)
    with ThreadPoolExecutor(4) as threads:
        threads.submit(_write, to_stdin, given)
        reply = threads.submit(_connection().recv, LONGEST_MESSAGE)
        printed, complained = threads.map(_read, [from_stdout, from_stderr], timeout=timeout)
    return subprocess.CompletedProcess(words, int(reply.result()), printed, complained)


@cache
def _connection():
    """Start the server, which ends when the connection closes."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__]
        redirections = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), stream) for stream in (0, 1)]
        os.posix_spawn(command[0], command, os.environ, file_actions=redirections, setsigdef=[signal.SIGINT])
    return ours


def _write(descriptor, content):
    with suppress(BrokenPipeError), open(descriptor, "wb") as pipe:
        pipe.write(content)


def _read(descriptor):
    with open(descriptor, "rb") as pipe:
        return pipe.read()


def _serve():
    """Fork for each order, and reply with the fork's exit code."""
    import puzzlesat.__main__

    for name in puzzlesat.__all__:
        getattr(puzzlesat, name)
    for name in PRELOADED:
        import_module(f"puzzlesat.{name}")
    connection = socket.socket(fileno=os.dup(0))
    while True:
        order, streams, *_ = socket.recv_fds(connection, LONGEST_MESSAGE, 3)
        if not order:
            return
        if not (pid := os.fork()):
            connection.close()
            _adopt(streams, *pickle.loads(order))
            puzzlesat.__main__.main()  # This ends the process.
        for descriptor in streams:
            os.close(descriptor)
        connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _adopt(streams, words, folder, environment, timeout):
    """Give this process what a new one would get from its caller."""
    for standard, descriptor in enumerate(streams):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    sys.argv[1:] = words
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.alarm(timeout + 1)  # The caller has timed out by then.


if __name__ == "__main__":
    _serve()
