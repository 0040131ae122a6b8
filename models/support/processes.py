"""Starting child processes, receiving their messages, and killing them. No other module starts a process.

Most solvers cannot be interrupted, so a hard limit needs a process to kill. A child is forked where that is safe, which
takes a millisecond, and is otherwise a new interpreter. It does not receive the terminal's Ctrl-C, and it ends when its
parent does.
"""

import _pickle as pickle  # all that we need of `pickle`, whose own import would add 2% to a short run
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from operator import itemgetter
from typing import IO, TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar

from . import systems
from .errors import PuzzlesatError, SolverFailed
from .messages import describe_exit
from .streams import BestEffortStderr, relay

if TYPE_CHECKING:
    from queue import SimpleQueue

Message = TypeVar("Message")
# A task is given the function that sends its parent a message. It may return a function that handles requests.
Task = Callable[[Callable[[Message], None]], Callable[[Any], None] | None]

TICK = 0.05  # seconds; Windows cannot interrupt a long wait
_SECONDS_FOR_LAST_LINES = 1.0  # A descendant that escaped the kill may keep the pipe open for ever.
_BOOT = f"""
import os, pickle, sys
orders = open(os.dup(0), "rb")
sys.path[:] = pickle.load(orders)
from {__name__} import serve_spawned
serve_spawned(orders)
"""


def can_fork() -> bool:
    """Return whether forking is safe, which it is only on Linux with a single thread."""
    return sys.platform == "linux" and threading.active_count() == 1


class Process(Generic[Message]):
    """A child process that runs a task. Iterating over it yields the task's messages until the task ends."""

    def __init__(
        self, task: Task[Message], *, fresh: bool = False, runs_user_code: bool = False, label: str = ""
    ) -> None:
        """Start the task at once.

        Args:
            task: A function that is called in the child, with a function that sends a message to the parent.
            fresh: Never fork, so that the child's memory use includes nothing of the parent's.
            runs_user_code: The task runs a user's code, whose subprocesses may leave the process group.
            label: A name to put before each line that the child prints. Such a child is never forked.
        """
        self._runs_user_code, self._resources = runs_user_code, ExitStack()
        self._messages: IO[bytes]
        self._orders: IO[bytes]
        self._listened: Iterator[Message] | None = None
        self.exit_code = 0  # set by `close`; a negative code is the signal that killed it
        try:
            _occupy_standard_streams()
            lifeline, holding = os.pipe()
            self._resources.callback(os.close, holding)
            try:
                if can_fork() and not (fresh or label):
                    self._fork(task, lifeline, holding)
                else:
                    self._spawn(task, lifeline, label)
            finally:
                os.close(lifeline)
        except OSError as error:
            self._resources.close()
            raise SolverFailed(f"the system would not start a process: {error.strerror or error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Message]:
        """Return an iterator over the messages that are left. After Ctrl-C, a new one goes on from the same place."""
        if sys.platform != "win32":
            return _unpickled(self._messages)
        self._listened = self._listened or _merged_messages([self])
        return self._listened

    def request(self, request: object) -> None:
        """Have the child call the function that its task returned, with this value."""
        import cloudpickle

        self._order(cloudpickle.dumps(request))

    def kill(self) -> None:
        """Kill the process and all that it started. Any thread may call this."""
        # A descendant that left the group would keep the user's pipes open. It is killed last, so that the task
        # cannot report its death as an error.
        with systems.killing_descendants(self.pid) if self._runs_user_code else nullcontext():
            self._kill_group()

    def close(self) -> None:
        """Kill the process, wait for it, and release its pipes."""
        self.kill()
        self.exit_code = self._wait()
        with suppress(OSError):  # it may have died before it read its task
            self._resources.close()

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[threading.Event]:
        """Kill the process if the `with` block lasts longer than this. The event is set if it does."""
        is_late = threading.Event()

        def stop() -> None:
            is_late.set()
            self.kill()

        timer = threading.Timer(seconds, stop)
        timer.start()
        try:
            yield is_late
        finally:
            timer.cancel()
            timer.join()

    def _order(self, pickled: bytes) -> None:
        with suppress(OSError):  # if the child has died, its exit code reports that
            self._orders.write(pickled)
            self._orders.flush()

    def _fork(self, task: Task[Message], lifeline: int, holding: int) -> None:
        (orders, ordering), (reading, writing) = os.pipe(), os.pipe()
        _flush()
        self.pid = pid = os.fork()
        if pid == 0:
            try:
                os.setpgid(0, 0)
                for parents_end in (holding, ordering, reading):
                    os.close(parents_end)
                _serve(lambda: task, self._runs_user_code, lifeline, os.fdopen(orders, "rb"), writing)
            finally:
                os._exit(1)
        with suppress(OSError):
            os.setpgid(pid, pid)  # on both sides, since either may run first
        os.close(orders)
        os.close(writing)
        self._orders = self._resources.enter_context(os.fdopen(ordering, "wb"))
        self._messages = self._resources.enter_context(os.fdopen(reading, "rb"))
        self._kill_group: Callable[[], None] = lambda: systems.kill_group(pid)
        self._wait: Callable[[], int] = lambda: _exit_code_of(pid)

    def _spawn(self, task: Task[Message], lifeline: int, label: str) -> None:
        from subprocess import PIPE, Popen

        import cloudpickle

        orders = pickle.dumps(sys.path) + pickle.dumps((cloudpickle.dumps(task), self._runs_user_code, lifeline))
        python, apart = systems.interpreter(lifeline)
        process = Popen([python, "-P", "-c", _BOOT], stdin=PIPE, stdout=PIPE, stderr=PIPE if label else None, **apart)
        assert process.stdin
        assert process.stdout
        if process.stderr:
            relaying = threading.Thread(target=relay, args=[process.stderr, label], daemon=True)
            relaying.start()
            self._resources.callback(relaying.join, _SECONDS_FOR_LAST_LINES)
        self.pid, self._wait = process.pid, process.wait
        self._kill_group = self._resources.enter_context(systems.group_of(process.pid))
        self._messages = self._resources.enter_context(process.stdout)
        self._orders = self._resources.enter_context(process.stdin)
        try:
            self._order(orders)
        except BaseException:  # Ctrl-C, since a long task waits here until the new interpreter is up
            self.close()
            raise


@contextmanager
def run_in_parallel(tasks: Sequence[Task[Message]]) -> Iterator[Iterator[Message]]:
    """Run each task in its own process, and yield an iterator over their messages in order of arrival."""
    threads = set(threading.enumerate())
    with ExitStack() as running:
        yield _merged_messages([running.enter_context(Process(task)) for task in tasks])
    for listener in set(threading.enumerate()) - threads:
        listener.join(TICK)  # so that the next process can be a fork again


def run_isolated(solver: str, search: Callable[[], Message]) -> Message:
    """Return the result of a search. In the user's own process, fork first, to contain a crash or a Ctrl-C."""
    if not (callable(signal.getsignal(signal.SIGINT)) and can_fork()):  # a worker has no Ctrl-C handler
        return search()

    def task(send: Callable[[Message | Exception], None]) -> None:
        try:
            send(search())
        except (PuzzlesatError, MemoryError) as error:
            send(error)

    with Process[Message | Exception](task) as process:
        for result in process:
            if isinstance(result, Exception):
                raise result
            return result
    raise SolverFailed(f"{solver} {describe_exit(process.exit_code)}")


@contextmanager
def program(words: Sequence[str], input: str, output: str, errors: str) -> Iterator[Iterator[int | None]]:
    """Run an external program with its standard streams redirected to three files, and kill it on exit.

    The iterator that is yielded gives None at each tick while the program runs, and then its exit code.
    """
    from subprocess import Popen, TimeoutExpired

    def polled() -> Iterator[int | None]:
        while True:
            try:
                yield process.wait(TICK)
            except TimeoutExpired:
                yield None

    with open(input, "rb") as stdin, open(output, "wb") as stdout, open(errors, "wb") as stderr:
        process = Popen(words, stdin=stdin, stdout=stdout, stderr=stderr)
    try:
        yield polled()
    finally:
        process.kill()
        process.wait()


def next_in(mailbox: "SimpleQueue[Message]") -> Message:
    """Return the queue's next item. It polls, so that Ctrl-C can interrupt the wait on Windows."""
    from queue import Empty

    while True:
        with suppress(Empty):
            return mailbox.get(timeout=TICK)


def _merged_messages(processes: Sequence[Process[Message]]) -> Iterator[Message]:
    """Return an iterator over the processes' messages in order of arrival, which survives Ctrl-C."""
    from queue import SimpleQueue

    mailbox, running = SimpleQueue[list[Message]](), len(processes)

    def listen(process: Process[Message]) -> None:
        for message in _unpickled(process._messages):
            mailbox.put([message])
        mailbox.put([])

    def next_arrival() -> list[Message]:
        nonlocal running
        while running:
            if arrived := next_in(mailbox):
                return arrived
            running -= 1
        return []

    for process in processes:
        threading.Thread(target=listen, args=[process], daemon=True).start()
    return map(itemgetter(0), iter(next_arrival, []))


def _unpickled(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError, ValueError):  # a kill may truncate the last one
        while True:
            yield pickle.load(pipe)


def _exit_code_of(pid: int) -> int:
    with suppress(ChildProcessError):  # the caller may ignore SIGCHLD
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return 1


def _occupy_standard_streams() -> None:
    """Open the null device on any closed standard stream, so that no pipe gets its descriptor."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):  # it may be missing or closed
            stream.flush()


# The rest of this module runs in the child process.


def serve_spawned(orders: IO[bytes]) -> NoReturn:
    """Read a task from the parent's orders and run it. This is the entry point of a new interpreter."""
    packed, runs_user_code, lifeline = pickle.load(orders)
    _serve(lambda: pickle.loads(packed), runs_user_code, lifeline, orders, os.dup(1))


def _serve(
    unpacked_task: Callable[[], Task[Any]], runs_user_code: bool, lifeline: int, requests: IO[bytes], messages: int
) -> NoReturn:
    """Set up the child process and run its task, which sends its messages to the descriptor `messages`."""

    def hang_up() -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), messages)

    def send(message: object) -> None:
        pipe.write(pickle.dumps(message))  # in one piece, since a thread may send too
        pipe.flush()

    try:
        systems.end_with_parent(lifeline)
        _reset_signals_and_streams()
        if runs_user_code:
            systems.adopt_orphans()
        if sys.platform != "win32":
            sys.setdlopenflags(os.RTLD_LAZY)  # OR-Tools has some 50,000 symbols to bind, and a run calls few
            os.register_at_fork(after_in_child=hang_up)  # a fork with the pipe open would hide this process's death
        gc.freeze()
        gc.set_threshold(200_000)  # formulas are millions of small tuples, and none is garbage
        pipe = os.fdopen(messages, "wb", closefd=False)
        if handle := unpacked_task()(send):
            for request in _unpickled(requests):
                handle(request)
        hang_up()
        threading.Event().wait()  # the parent ends it, along with whatever it left running
    finally:
        os._exit(1)


def _reset_signals_and_streams() -> None:
    """Undo the signal handlers and streams inherited from the caller, such as a notebook."""
    signal.set_wakeup_fd(-1)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGCHLD"):
        signal.signal(getattr(signal, name, signal.SIGTERM), signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever an encoding or a solver prints must not be taken for the answer
    sys.stdout = sys.stderr = BestEffortStderr()
    sys.breakpointhook = _explain_breakpoint


def _explain_breakpoint(*_: object, **__: object) -> None:
    raise RuntimeError("a breakpoint needs the encoding in the calling process; add --in-process")
