"""Bringing an outside solver's result back as a checked answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from .... import models
from ....models.errors import GaveUp, InputError, counted, quoted
from ....models.io.files import to_text
from ....models.io.reading import Notify, ignore
from ...solvers.formats import dimacs
from ...solvers.formula import Assignment
from ...solvers.question import Oracle, Question, Reply
from ..catalog import Choice
from ..running.job import Job, Result, Tap
from ..running.supervisor import Progress, run
from . import header
from .header import Earlier, Header

_MISMATCH = "the formula's header does not match its clauses or its encoding"


class _Replay(Tap):
    """Answers from the recorded replies, the outside model last. Any later question goes to the solver."""

    def __init__(self, replies: Sequence[Earlier]) -> None:
        self._replies = list(reversed(replies))

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        if not self._replies:
            return solver(question)
        verdict, values = self._replies.pop()
        if verdict != "sat":
            return Reply(verdict)
        return Reply(verdict, Assignment([values.get(name, 0) for name in question.formula.names()]))

    def finish(self, status: str) -> None:
        if self._replies:
            raise InputError(f"{_MISMATCH}: the encoding ended before it came to this question")


def decode(
    formula: str | bytes,
    result: str | bytes,
    *,
    encoding: Choice = None,
    time_limit: float | None = None,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> Result:
    """The answer behind a solver's `result` for an exported DIMACS `formula`; both are given as text.

    A formula from a user's encoding needs that file again as `encoding`: no code is run on a header's word.
    """
    with _prefixed("the formula cannot be read"):
        cnf, comments = dimacs.read(to_text(formula))
        head, variables = header.read(comments)
    if encoding is None and head.encoding.endswith(".py"):
        raise InputError(f"the formula comes from the file {quoted(head.encoding)}; give its path with --encoding")
    with _prefixed("the formula's header cannot be used"):
        job = Job.read(head.puzzle, head.instance, encoding or head.encoding, seed=head.seed, bound=head.bound)
    model = Earlier("sat", _values(head, cnf, variables, to_text(result)))
    ended = run(job._replace(time_limit=time_limit).validated(), _Replay([*head.earlier, model]), progress=progress)
    if ended.status == "wrong" or (ended.status == "crashed" and not ended.solver_calls):
        raise InputError(f"{_MISMATCH}: {ended.message}")
    ended.raise_unless("solved")
    if ended.solver_calls:
        more = counted(ended.solver_calls, "more question")
        notify(f"the model settles {head.question}, but not the puzzle; {ended.solver} answered {more}")
    if head.refutes is not None and not ended.optimal:
        notify("the answer is valid, but smaller bounds were not refuted, so it may not be the smallest")
    return ended


def _values(head: Header, cnf: dimacs.Cnf, variables: Mapping[str, int], result: str) -> dict[str, int]:
    with _prefixed("the result does not belong to this formula"):
        reply = dimacs.read_result(result, cnf)
    if reply is None:
        raise InputError("the result holds no verdict: expected 's SATISFIABLE' and v lines, or SAT and literals")
    if reply.verdict == "unsat":
        claim = f"the outside solver claims that {head.question} is unsatisfiable, which was not verified"
        if head.refutes is None:
            raise GaveUp(f"{claim}; that is one question of the encoding's, and need not settle the puzzle")
        meaning = models.load(head.puzzle).describe_none_within(head.refutes)
        raise GaveUp(f"{claim}. It would mean {meaning}; export with a larger --bound to go further")
    if reply.verdict == "unknown":
        raise GaveUp(f"the outside solver did not decide {head.question}")
    if reply.assignment is None:
        raise InputError("the result says satisfiable, but has no model; MiniSat writes it to a second file")
    return dict.fromkeys(reply.assignment.chosen(variables), 1)


@contextmanager
def _prefixed(what: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
