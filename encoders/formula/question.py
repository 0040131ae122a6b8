"""The question that is put to a solver, and the solver's reply."""

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from .constraint_store import Mark, Statement, group_by_rule
from .constraints import AnyConstraint
from .formula import Formula
from .hints import Hints
from .named_rules import Rule
from .variables import Assignment

INEXACT_MAGNITUDE = 2**30  # From this magnitude on, CP-SAT's gap test and parts of its presolve are inexact.
UNNAMED_QUESTION = "the formula"

Values = tuple[int, ...]  # The values of some variables in one solution.
# It maps a question's assignment, the instance and the run's answer to a caption and a picture.
Draw = Callable[[Assignment | None, Any, Any], Any]


class Enumeration:
    """The state that the questions of one `ask.solutions` share, so that a solver can answer all in one search."""

    def __init__(
        self, formula: Formula, over: Sequence[int], found: dict[Values, None], has_yielded: bool = False
    ) -> None:
        self.formula, self.objective = formula, formula.objective  # as stated, with no blocking clauses
        self.over = [*self.objective] if formula.has_objective else over
        self.found = found  # the values of `over` in each solution so far
        self.has_yielded = has_yielded  # whether the caller has had an assignment, even one that it then cut off
        self.search: Generator[Reply, None, None] | None = None  # a back end's running search, if it has one
        self._searched = formula.mark

    def values(self, assignment: Assignment) -> Values:
        """Return the assignment's values for the variables `over`."""
        return tuple(map(assignment.value, self.over))

    def cost(self, values: Sequence[int]) -> int:
        """Return the objective's value, without its constant, for these values of its variables."""
        return sum(factor * value for factor, value in zip(self.objective.values(), values, strict=True))

    def is_new(self, assignment: Assignment) -> bool:
        """Return whether the assignment differs from all so far or, under an objective, improves on the last."""
        values = self.values(assignment)
        if self.objective and self.found:
            return self.cost(values) < self.cost(next(reversed(self.found)))
        return values not in self.found

    def close_if_outdated(self) -> None:
        """End the back end's search if the formula has grown since the last call."""
        if self._searched != self.formula.mark:
            self._searched = self.formula.mark
            self.close()

    def close(self) -> None:
        """End the back end's search."""
        if self.search:
            self.search.close()
        self.search = None


class OwnProto(NamedTuple):
    """The variables and constraints of the CpModel from which a formula was translated, for CP-SAT to solve as is."""

    text: str
    variables: int  # They are the formula's first variables. The rest are auxiliary, and CP-SAT gives them no value.
    mark: Mark  # The formula has the same meaning only while it has this size.


class Question(NamedTuple):
    """A request to decide whether a formula is satisfiable with the assumed literals true."""

    formula: Formula
    assume: Sequence[int] = ()
    about: str = ""  # a few words that name the question
    bound: float | None = None  # If it is unsatisfiable, no answer has this size or a better one.
    budget: int | None = None  # the number of conflicts after which it may be left undecided
    hints: Hints = Hints()
    solver: str | None = None  # the solver that the encoding prefers for it
    enumeration: Enumeration | None = None  # set if the question comes from `ask.solutions`
    own_proto: OwnProto | None = None
    full_presolve: bool = True  # whether CP-SAT presolves even a small formula, or one of clauses alone
    objective_is_size: bool = False  # the encoding's promise, as `SizePromise` defines it
    # A back end that minimises calls this with an UNKNOWN reply for each better solution, and for each higher bound.
    watch: Callable[["Reply"], None] | None = None
    # The rest are for exports, settings and `explain`.
    relaxes: str = ""  # a rule of the puzzle that the formula lacks so far
    without: Collection[Rule] = frozenset()  # the rules that the user left out
    pin: Callable[[Any], Sequence[int]] | None = None  # maps an answer to the literals that hold for it
    draw: Draw | None = None  # draws the part of the answer that the question decides

    @property
    def own_formula(self) -> Formula:
        """The formula that the encoding built. Under `ask.solutions`, `formula` is a copy with blocking clauses."""
        return self.enumeration.formula if self.enumeration else self.formula

    def statements(self) -> Iterator[Statement]:
        """Yield the formula's statements, except those of the rules that were left out."""
        return self.formula.statements(without=self.without)

    def by_rule(self) -> dict[Rule, list[AnyConstraint]]:
        """Return the constraints under each rule that was not left out."""
        return group_by_rule(self.statements())

    def frozen(self) -> Callable[[], "Question"]:
        """Return a function that gives the question as it is now, even after its formula has grown."""
        formula = self.formula.frozen()
        return lambda: self._replace(formula=formula(), enumeration=None)


class Satisfiability(StrEnum):
    """A solver's verdict on one question."""

    SAT = "sat"
    UNSAT = "unsat"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"  # The question was not sent to a solver.


class Reply(NamedTuple):
    """A solver's response to one question. It has an assignment if the verdict is SAT."""

    verdict: Satisfiability
    assignment: Assignment | None = None
    conflicts: int | None = None  # None if the solver does not report them
    least: int | None = None  # a proved lower bound on the minimised objective, unless it is solved to the end
    cnf_size: tuple[int, int] = (0, 0)  # the CNF's variables and clauses, if bounds on the objective made it grow


# A back end is an oracle, and so is every wrapper that measures, records or replays questions.
Oracle = Callable[[Question], Reply]
