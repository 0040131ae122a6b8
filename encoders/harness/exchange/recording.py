"""A tap that remembers the replies so far, as an exported formula's header needs them."""

from ...solvers.formula import Assignment
from ...solvers.question import Question, Reply
from ..running.job import Job, Tap
from .header import Earlier
from .rendering import Style, render


class _Noted(Assignment):
    """Notes the values that are read, which are far fewer than those that are set."""

    def __init__(self, assignment: Assignment, question: Question) -> None:
        super().__init__(assignment.values)
        self._names, self._is_integer = question.formula.names(), question.formula.domains.__contains__
        self.read: dict[str, int] = {}

    def value(self, variable: int) -> int:
        value = super().value(variable)
        if value > 0:
            self.read[self._names[variable - 1]] = value if self._is_integer(variable) else 1
        return value


class Recorder(Tap):
    def __init__(self, job: Job) -> None:
        self.job = job
        self.replies: list[Earlier] = []
        self.last: Question | None = None

    def record(self, question: Question, reply: Reply) -> Reply:
        noted = _Noted(reply.assignment, question) if reply.assignment else None
        self.replies.append(Earlier(reply.verdict, noted.read if noted else {}))
        self.last = question._replace(formula=question.formula.snapshot())
        return reply._replace(assignment=noted)

    def render_last(self, style: Style) -> bytes:
        assert self.last
        return render(self.job, self.last, self.replies[:-1], style)
