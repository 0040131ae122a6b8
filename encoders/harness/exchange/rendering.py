"""One question of a run as a file, in each export format."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from io import BytesIO
from itertools import chain

from .... import models
from ....models.errors import printable
from ...solvers.formats import dimacs, proto
from ...solvers.formats.listing import listing
from ...solvers.formats.minizinc import MiniZinc
from ...solvers.formats.page import page
from ...solvers.lowering import Lowering
from ...solvers.question import Outcome
from ...solvers.rules import Kind
from ..settings import describe
from .header import FORMAT_VERSION, Header
from .recording import Recorded, Recorder
from .style import Format, Style

_VALUES = {
    Outcome.SAT: "The values are those of the solver's assignment.",
    Outcome.UNSAT: "The question is unsatisfiable, so the variables have no values.",
}


class Document:
    def __init__(self, recorder: Recorder, recorded: Recorded, style: Style, is_last: bool = False) -> None:
        self._run, self._recorded, self.question = recorder.run, recorded, recorded.question
        self._earlier, self._binary, self._full = recorder.replies[: recorded.number - 1], style.binary, style.full
        self.format, self.suffix = style.format_of(self.question.formula), style.suffix(self.question.formula)
        self.place = f"question {recorded.number}" + (f" of {recorded.number}" if is_last else "")

    @cached_property
    def lowering(self) -> Lowering:
        return Lowering(self._run.methods).updated(self.question)

    def caveats(self) -> Iterator[str]:
        """Where the file says less than the puzzle does."""
        question = self.question
        lacking = [
            rule.sentence
            for rule in question.formula.rules_used()
            if rule in question.without and rule.kind is Kind.PUZZLE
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
        notes, costs = [f"note {line}" for line in heading], None
        if self.format is Format.WCNF:
            costs, constant = lowering.weighted(question.formula.objective)
            notes.append(f"note the objective is a model's cost plus {constant + question.formula.offset}")
        names = (f"var {number} {printable(name)}" for number, name in enumerate(lowering.names(question.formula), 1))
        problem = dimacs.Problem(lowering.cnf.variables, lowering.query(question).standalone_clauses(), costs)
        return problem.lines(chain(header.comments(), notes, names))
