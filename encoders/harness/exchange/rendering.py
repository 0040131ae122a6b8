"""The questions of a run, recorded and written as files."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from io import BytesIO
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from .... import models
from ....models.errors import printable
from ...solvers.formats import dimacs, proto
from ...solvers.formats.listing import listing
from ...solvers.formats.minizinc import MiniZinc
from ...solvers.formats.page import page
from ...solvers.formula import Assignment, Formula, Mark
from ...solvers.lowering import Lowering
from ...solvers.methods import Methods
from ...solvers.question import Outcome, Question, Reply
from ...solvers.rules import Rule, RuleKind
from ..running.observer import Observer
from ..settings import describe
from .header import FORMAT_VERSION, Earlier, Header
from .style import Format, Style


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


_FORMULAS_REMEMBERED = 6
_VALUES = {
    Outcome.SAT: "The values are those of the solver's assignment.",
    Outcome.UNSAT: "The question is unsatisfiable, so the variables have no values.",
}


class _Lowered:
    """A formula's clauses at one moment, with their text. Many questions differ only in what they assume."""

    def __init__(self, question: Question, methods: Methods) -> None:
        self._formula, self.lowering = question.formula, Lowering(methods).updated(question)

    @cached_property
    def names(self) -> str:
        names = enumerate(self.lowering.names(self._formula), 1)
        return "".join(f"c var {number} {printable(name)}\n" for number, name in names)

    @cached_property
    def clauses(self) -> str:
        return "".join("".join(map(dimacs.clause_line, block.clauses)) for block in self.lowering.cnf.blocks)


@lru_cache(_FORMULAS_REMEMBERED)
def _lowered(formula: Formula, _: Mark, without: frozenset[Rule], methods: Methods) -> _Lowered:
    return _Lowered(Question(formula.snapshot(), without=without), methods)


class Document:
    def __init__(self, recorder: Recorder, recorded: Recorded, style: Style, is_last: bool = False) -> None:
        self._run, self._recorded, self.question = recorder.run, recorded, recorded.question
        self._earlier, self._binary, self._full = recorder.replies[: recorded.number - 1], style.binary, style.full
        self.format, self.suffix = style.format_of(self.question.formula), style.suffix(self.question.formula)
        self.place = f"question {recorded.number}" + (f" of {recorded.number}" if is_last else "")

    @property
    def lowering(self) -> Lowering:
        return self._lowered.lowering

    @cached_property
    def _lowered(self) -> _Lowered:
        live, question, methods = self._recorded.asked.formula, self.question, self._run.methods
        if live.mark != question.formula.mark:
            return _Lowered(question, methods)
        return _lowered(live, live.mark, frozenset(question.without), methods)

    def caveats(self) -> Iterator[str]:
        """Where the file says less than the puzzle does."""
        question = self.question
        lacking = [
            rule.sentence
            for rule in question.formula.rules_used()
            if rule in question.without and rule.kind is RuleKind.PUZZLE
        ]
        if lacking := [*filter(None, [question.relaxes]), *lacking]:
            yield f"this formula is a relaxation, so a model may be no answer. It lacks: {'; '.join(lacking)}"
        if question.formula.objective and self.format is Format.DIMACS:
            yield "DIMACS has no objective, so that was dropped and a model need not be optimal; wcnf keeps it"

    def content(self) -> bytes:
        if self._binary:
            return proto.model_bytes("".join(self._parts()))
        file = BytesIO()
        file.writelines(part.encode(errors="backslashreplace") for part in self._parts())
        return file.getvalue()

    def _parts(self) -> Iterable[str]:
        question, heading = self.question, [printable(" ".join(line.split())) for line in self._heading()]
        match self.format:
            case Format.DIMACS | Format.WCNF:
                return self._dimacs(heading)
            case Format.CPSAT:
                return [f"name: {proto.string('; '.join(heading))}\n", proto.model_text(question, named=True)]
            case Format.MINIZINC:
                return [*(f"% {line}\n" for line in heading), MiniZinc(question).text()]
            case Format.TEXT:
                return [f"{'; '.join(heading)}\n", listing(question, self._full)]
            case Format.HTML:
                reply = self._recorded.reply
                values = _VALUES.get(reply.verdict, "The question was not decided, so the variables have no values.")
                return [page(question, self.lowering, reply.assignment, [*heading, values])]

    def _heading(self) -> Iterator[str]:
        job = self._run.job
        encoding = " ".join(filter(None, [os.path.basename(job.encoding.name), describe(job.settings)]))
        yield f"puzzlesat format {FORMAT_VERSION}: {job.puzzle} by {encoding}, {self.question.about} ({self.place})"
        yield from self.caveats()

    def _dimacs(self, heading: Iterable[str]) -> Iterator[str]:
        job, question, lowering = self._run.job, self.question, self.lowering
        header = Header(
            puzzle=job.puzzle,
            instance=models.load(job.puzzle).write_instance(job.instance),
            encoding=os.path.basename(job.encoding.name),
            bound=job.bound,
            seed=job.seed,
            question=question.about,
            refutes=question.bound,
            solver=self._run.solver,
            settings=dict(job.settings),
            users_own=job.encoding.is_users,
            optimal=self._recorded.improving,
            objective=bool(question.formula.objective),
            earlier=self._earlier,
        )
        yield from (f"c {comment}\n" for comment in [*header.comments(), *(f"note {line}" for line in heading)])
        query = lowering.query(question)
        problem = dimacs.Problem(lowering.cnf.variables, query.standalone_clauses())
        if self.format is Format.WCNF:
            costs, constant = lowering.weighted(question.formula.objective)
            yield f"c note the objective is a model's cost plus {constant + question.formula.offset}\n"
            yield from chain([self._lowered.names], problem._replace(costs=costs).lines())
        else:
            units = (dimacs.clause_line([literal]) for literal in query.assume)
            yield from (self._lowered.names, problem.header(), self._lowered.clauses, *units)
