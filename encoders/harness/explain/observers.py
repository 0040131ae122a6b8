"""The observers behind `explain`. Both may know the size of a right answer, which shows a refutation to be false."""

from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import Any, NamedTuple

from ... import solvers
from ...solvers.formats.shares import shares
from ...solvers.lowering import Lowering
from ...solvers.question import Oracle, Outcome, Question, Reply
from ...solvers.rules import Rule
from ..running.events import Ended
from ..running.observer import Observer, StopRun
from ..running.omissions import Omissions
from ..running.result import Status

_CONFLICTS_AFTER_A_FALSE_REFUTATION = 1_000


class Ending(NamedTuple):
    """Of the encoding's own run, before the search for a conflict."""

    status: Status
    message: str
    sentences: Sequence[str] = ()  # of all its rules
    seconds: float = 0.0


class Sizes(NamedTuple):
    """Fields of an Explanation, like those of a Conflict."""

    question: str
    variables: int
    constraints: int
    rules: Sequence[dict[str, Any]]


class Conflict(NamedTuple):
    conflict: Sequence[str]
    minimal: bool


class _Informed(Observer[Ending | Sizes | Conflict]):
    def __init__(self, known_size: int | None) -> None:
        self._known_size = known_size

    def is_false(self, question: Question, reply: Reply) -> bool:
        known, bound = self._known_size, question.bound
        return reply.verdict is Outcome.UNSAT and known is not None and bound is not None and known <= bound


class Examiner(_Informed):
    """Finds the conflict in the first false refutation, or else in the last question if that is refuted."""

    def __init__(self, known_size: int | None) -> None:
        super().__init__(known_size)
        self.found: dict[str, Any] = {}  # fields of an Explanation
        self.has_conflict = False
        self.ending: Ending | None = None
        self._sentences: dict[str, None] = {}
        self._largest: Callable[[], Question] | None = None
        self._largest_size, self._started = 0, perf_counter()
        self._refuted: Callable[[], Question] | None = None
        self._caught_out = False

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        self._solver, as_asked = solver, question.frozen()
        rules = question.formula.rules_used()
        self._sentences |= dict.fromkeys(rule.sentence for rule in rules if rule not in question.without)
        if (size := question.formula.constraints) >= self._largest_size:
            self._largest, self._largest_size = as_asked, size
        if self._caught_out:  # it goes on only while that is cheap, in case a wrong answer is near
            reply = solver(question._replace(budget=_CONFLICTS_AFTER_A_FALSE_REFUTATION))
            if reply.verdict is Outcome.UNKNOWN:
                raise StopRun
            return reply
        reply = solver(question)
        self._refuted = as_asked if reply.verdict is Outcome.UNSAT else None
        self._caught_out = self.is_false(question, reply)
        return reply

    def finish(self, ending: Ended) -> None:
        has_answered = ending.status in (Status.SOLVED, Status.WRONG)
        refuted = self._refuted if self._caught_out or not has_answered else None
        self.send(Ending(ending.status, ending.message, list(self._sentences), perf_counter() - self._started))
        if not (subject := refuted or self._largest):
            return
        question = subject()
        lowering = (
            None if solvers.find(self.run.solver).takes else Lowering(self.run.settings.methods).updated(question)
        )
        unknown: dict[str, None] = {} if lowering else {"auxiliaries": None, "clauses": None}
        sizes = shares(question, lowering)
        rules = [share.as_dict() | unknown for share in sizes]
        self.send(Sizes(question.about, question.formula.variables, sum(share.constraints for share in sizes), rules))
        for conflict, minimal in ever_smaller(question, self._solver) if refuted else ():
            self.send(Conflict([rule.sentence for rule in conflict], minimal))

    def receive(self, finding: Ending | Sizes | Conflict) -> None:
        if isinstance(finding, Ending):
            self.ending = finding
        else:
            self.found |= finding._asdict()
            self.has_conflict |= isinstance(finding, Conflict)


class WithoutOneRule(_Informed):
    def __init__(self, known_size: int | None, sentence: str) -> None:
        super().__init__(known_size)
        self._omissions = Omissions([sentence])

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        reply = solver(self._omissions.applied(question))
        if self.is_false(question, reply):
            raise StopRun
        return reply


_BUDGETS = (2_000, 50_000, 1_000_000)  # conflicts; a rule that is hard to decide on waits until the set is smaller


def ever_smaller(question: Question, solver: Oracle) -> Iterator[tuple[Sequence[Rule], bool]]:
    """Sets of rules that make the question unsatisfiable, each with whether it is proved minimal."""
    question.formula.objective = {}
    every = question.formula.rules_used()
    kept, needed = [rule for rule in every if rule not in question.without], set[Rule]()
    yield kept, False
    for budget in _BUDGETS:
        batches = [[rule for rule in kept if rule not in needed]]
        while batches and (batch := batches.pop()):
            without = frozenset(every).difference(kept).union(batch)
            verdict = solver(
                question._replace(without=without, budget=budget, hints=question.hints.for_a_relaxation())
            ).verdict
            if verdict is Outcome.UNSAT:
                kept = [rule for rule in kept if rule not in without]
                yield kept, False
            elif len(batch) > 1:
                batches += batch[len(batch) // 2 :], batch[: len(batch) // 2]
            elif verdict is Outcome.SAT:
                needed.update(batch)
        if needed.issuperset(kept):
            yield kept, True
            return
