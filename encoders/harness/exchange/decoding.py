"""Bringing an outside solver's result back as a checked answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from .... import models
from ....models import PuzzleChoice, PuzzleSource
from ....models.errors import GaveUp, InputError, require_type
from ....models.io.files import require_within, to_text
from ....models.messages import Notify, counted, ignore, printable, quoted
from ... import solvers
from ...solvers.formats import dimacs, results
from ...solvers.formula import Assignment
from ...solvers.lowering.integers import read_back
from ...solvers.question import Oracle, Outcome, Question, Reply
from ..encoding import Choice
from ..running.events import Ended
from ..running.job import Job
from ..running.observer import Observer, StopRun
from ..running.result import Progress, Reason, Result, Status
from ..running.supervisor import run
from . import header
from .header import Earlier, Header
from .recording import Names

FORMULA_LIMIT, RESULT_LIMIT = dimacs.LIMIT, results.LIMIT

_MISMATCH = "the formula's header does not match its clauses or its encoding"
_STAND_IN = "cadical195"  # for a `cmd:` solver, since no program is run on a header's word


class _Replay(Observer[None]):
    """Answers from the recorded replies, and then from the outside model. Any later question goes to the solver."""

    def __init__(self, earlier: Sequence[Earlier], true: set[str]) -> None:
        self._earlier, self._true, self._asked, self._names = earlier, true, 0, Names()

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        self._asked += 1
        if self._asked <= len(self._earlier):
            verdict, values, least = self._earlier[self._asked - 1]
            if verdict is not Outcome.SAT:
                return Reply(verdict, least=least)
            names = self._names.of(question.formula)
            return Reply(verdict, Assignment([values.get(name, 0) for name in names]), least=least)
        if self._asked == len(self._earlier) + 1:
            return Reply(Outcome.SAT, self._outside_model(question))
        if self.improving:
            raise StopRun("the search stops after this question")
        return solver(question)

    def finish(self, ending: Ended) -> None:
        if self._asked <= len(self._earlier):
            raise InputError(f"{_MISMATCH}: the encoding ended before it came to this question")
        if ending.status is Status.IMPOSSIBLE and not self.trusts_bounds:
            raise GaveUp("the encoding found no answer, but it took the outside model for an optimum")

    def _outside_model(self, question: Question) -> Assignment:
        formula, method = question.formula, self.run.settings.methods.integer
        values = [
            read_back(name, formula.domains.get(variable), method, self._is_true)
            for variable, name in enumerate(formula.names(), 1)
        ]
        model = Assignment(values)
        self.trusts_bounds = model.optimal = not formula.objective  # nobody has verified an outside optimum
        return model

    def _is_true(self, name: str) -> bool:
        return name in self._true or printable(name) in self._true


def decode(
    formula: str | bytes,
    result: str | bytes,
    *,
    puzzle: PuzzleChoice = None,
    encoding: Choice = None,
    time_limit: float | None = None,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> Result:
    """The answer behind a solver's `result` for an exported DIMACS or WCNF `formula`; both are given as text.

    A formula from a user's puzzle or encoding needs that again: no code is run on a header's word.
    """
    for name, text, limit in (("the formula", formula, FORMULA_LIMIT), ("the result", result, RESULT_LIMIT)):
        require_type(text, name, "a file's text", str, bytes, bytearray)
        require_within(text, limit, name)
    with _prefixed("the formula cannot be read as DIMACS or WCNF"):
        problem, comments = dimacs.read(to_text(formula))
        head, variables = header.read(comments)
    source = _puzzle_of(head, puzzle)
    if encoding is None and (head.users_own or head.encoding.endswith(".py")):
        raise InputError(f"the formula comes from your own {quoted(head.encoding)}; give that again with --encoding")
    with _prefixed("the formula's header cannot be used"):
        solver = _STAND_IN if head.solver and solvers.find(head.solver).runs_programs else head.solver
        options: dict[str, Any] = {"solver": solver, "seed": head.seed, "bound": head.bound, "settings": head.settings}
        job = Job.read(source, head.instance, encoding or head.encoding, **options)
    job = job._replace(time_limit=time_limit).validated()._replace(optimal=head.optimal)
    replay = _Replay(head.earlier, _true_names(head, problem, variables, to_text(result)))
    ended = run(job, replay, notify=notify, progress=progress)
    has_crashed = ended.status is Status.CRASHED and not ended.solver_calls and ended.reason is not Reason.PUZZLE
    if ended.status is Status.WRONG or has_crashed:
        error = InputError(f"{_MISMATCH}: {ended.message}")
        error.result = ended
        raise error
    ended.raise_unless(Status.SOLVED)
    if ended.solver_calls:
        more = counted(ended.solver_calls, "more question")
        notify(f"the model settles {head.question}, but not the puzzle; {ended.solver} answered {more}")
    if (head.refutes is not None or head.objective) and not ended.optimal:
        notify("the answer is valid, but smaller bounds were not refuted, so it may not be the smallest")
    return ended


def _puzzle_of(head: Header, given: PuzzleChoice) -> PuzzleSource:
    is_users = head.puzzle not in models.PUZZLES
    if given is None and is_users:
        raise InputError(f"the formula comes from your own puzzle {quoted(head.puzzle)}; give that again with --puzzle")
    source = models.find(head.puzzle if given is None else given)
    if source.name != head.puzzle and not (is_users and source.is_users):
        raise InputError(f"the formula comes from {quoted(head.puzzle)}, not from {source.name}")
    return source


def _true_names(head: Header, problem: dimacs.Problem, variables: Mapping[str, int], result: str) -> set[str]:
    with _prefixed("the result does not belong to this formula"):
        reply = results.read(result, problem)
    if reply is None:
        raise InputError("the result holds no verdict: expected 's SATISFIABLE' and v lines, or SAT and literals")
    if reply.verdict is Outcome.UNSAT:
        claim = f"the outside solver claims that {head.question} is unsatisfiable, which was not verified"
        if head.refutes is None:
            raise GaveUp(f"{claim}; that is one question of the encoding's, and need not settle the puzzle")
        meaning = models.outline(head.puzzle).describe_none_within(head.refutes)
        raise GaveUp(f"{claim}. It would mean {meaning}; export with a larger --bound to go further")
    if reply.verdict is Outcome.UNKNOWN:
        raise GaveUp(f"the outside solver did not decide {head.question}")
    if reply.assignment is None:
        raise InputError(
            "the result says satisfiable, but has no model; MiniSat writes it to a second file, and rc2.py needs -vv"
        )
    return set(reply.assignment.chosen(variables))


@contextmanager
def _prefixed(what: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
