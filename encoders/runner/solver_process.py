"""Running a back end in a child process, which can be killed while the encoding lives on."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from puzzlesat.encoders.backends.backend import Backend
from puzzlesat.encoders.formula.question import Question, Reply, Satisfiability
from puzzlesat.models.support import systems
from puzzlesat.models.support.errors import PuzzlesatError
from puzzlesat.models.support.processes import Process, can_fork

from .events import Note
from .replicas import Originals, Replicas, Update


class _Report(NamedTuple):
    """A step of the child's work on a question: its preparation, some progress, or the final reply."""

    reply: Reply
    is_final: bool
    peak_megabytes: float


_Message = Note | Exception | _Report


class SolverProcess:
    """A stand-in for a back end, which passes each question to that back end in one long-lived child process."""

    def __init__(self, backend: Backend, first: Question) -> None:
        """Start the child. A forked one inherits all that the back end has learnt about the first question."""
        self.name, self.declared, self._notify = backend.name, backend.declared, backend.setup.notify
        if first.enumeration:
            first.enumeration.close()  # A running search has a thread, which would prevent a fork.
        inherited = [first.formula, first.own_formula] if can_fork() else []
        self._originals = Originals(inherited)
        self.child = Process[_Message](partial(_serve, backend, Replicas(inherited)))
        self.has_died = False
        self.peak_megabytes = 0.0

    def prepare(self, question: Question) -> tuple[int, int]:
        """Send the question, and return its numbers of variables and constraints. The child goes on to solve it."""
        self.child.request(self._originals.update_for(question))
        report = self._next_report()
        return report.reply.cnf_size if report else (0, 0)

    def __call__(self, question: Question) -> Reply:
        """Return the reply to the question that was just prepared, which is UNKNOWN if the child dies."""
        conflicts = None
        while report := self._next_report():
            if report.reply.conflicts is not None:
                conflicts = report.reply.conflicts
            if report.is_final:
                return report.reply._replace(conflicts=conflicts)
            if question.watch:
                question.watch(report.reply)
        return Reply(Satisfiability.UNKNOWN, conflicts=conflicts)

    def _next_report(self) -> _Report | None:
        """Return the child's next report, or None if it has died. Pass on its notes, and raise its errors."""
        for message in self.child:
            if isinstance(message, Exception):
                raise message
            if isinstance(message, Note):
                self._notify(message.text)
            else:
                self.peak_megabytes = max(self.peak_megabytes, message.peak_megabytes)
                return message
        self.has_died = True
        return None


def _serve(backend: Backend, replicas: Replicas, send: Callable[[_Message], None]) -> Callable[[Update], None]:
    """Return the function that answers each question. This runs in the child process."""

    def report(reply: Reply, is_final: bool = False) -> None:
        send(_Report(reply, is_final, systems.own_peak_megabytes()))

    def answer(update: Update) -> None:
        question = replicas.question(update)
        if question.enumeration:  # Each of its solutions comes as a final reply.
            question = question._replace(watch=lambda progress: report(progress._replace(assignment=None)))
        else:
            question = question._replace(watch=report)
        try:
            report(Reply(Satisfiability.UNKNOWN, cnf_size=backend.prepare(question)))
            report(backend(question), is_final=True)
        except (PuzzlesatError, MemoryError) as error:
            send(error)

    backend.setup = backend.setup._replace(notify=lambda text: send(Note(text)))
    return answer
