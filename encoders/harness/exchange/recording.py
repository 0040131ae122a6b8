"""An observer that remembers the questions and replies so far, as an exported formula's header needs them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...solvers.formula import Assignment, Formula
from ...solvers.question import Question, Reply
from ..running.observer import Observer
from .header import Earlier


class Names:
    """Each live formula's names, listed again only when it has grown."""

    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Formula, list[str]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Names, ()

    def of(self, formula: Formula) -> Sequence[str]:
        if len(self._known.setdefault(formula, [])) != formula.variables:
            self._known[formula] = formula.names()
        return self._known[formula]


class Recorded(NamedTuple):
    asked: Question
    formula: Callable[[], Formula]  # as it was then
    reply: Reply
    number: int  # from 1
    improving: bool

    @property
    def question(self) -> Question:
        return self.asked._replace(formula=self.formula())


class _Noted(Assignment):
    """Notes the values that are read, which are far fewer than those that are set."""

    def __init__(self, assignment: Assignment, names: Sequence[str], read: dict[str, int]) -> None:
        super().__init__(assignment.values)
        self._assignment, self._names, self._read = assignment, names, read

    def value(self, variable: int) -> int:
        if (value := self._assignment.value(variable)) and variable <= len(self._names):
            self._read[self._names[variable - 1]] = value
        return value


class Recorder(Observer):
    def __init__(self) -> None:
        self.replies: list[Earlier] = []
        self.last: Recorded | None = None
        self._names = Names()

    def record(self, question: Question, reply: Reply) -> Reply:
        self.replies.append(earlier := Earlier(reply.verdict, {}, reply.least))
        self.last = Recorded(question, question.formula.frozen(), reply, len(self.replies), self.improving)
        if reply.assignment is None:
            return reply
        return reply._replace(assignment=_Noted(reply.assignment, self._names.of(question.formula), earlier.values))
