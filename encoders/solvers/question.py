"""What is put to a solver, and what comes back."""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from .constraints import Constraint, Kinds
from .formula import Formula, Statement, grouped, restated
from .hints import Hints
from .rules import Rule
from .variables import Assignment


class Question(NamedTuple):
    """Is the formula satisfiable, with the assumed literals true?"""

    formula: Formula
    assume: Sequence[int] = ()
    about: str = ""
    bound: int | None = None  # if unsatisfiable, no answer has this size or less
    budget: int | None = None  # conflicts, after which it may be left undecided
    hints: Hints = Hints()
    solver: str | None = None  # the one that suits it
    # For people:
    relaxes: str = ""  # a rule of the puzzle that the formula lacks so far
    without: Collection[Rule] = frozenset()  # the rules that the user left out

    def statements(self) -> Iterator[Statement]:
        return self.formula.statements(without=self.without)

    def by_rule(self) -> dict[Rule, list[Constraint]]:
        return grouped(self.statements())

    def in_kinds(self, kinds: Kinds) -> "Question":
        """For a solver or a format that takes only these, beside clauses."""
        return self._replace(formula=restated(self.formula, kinds))

    def frozen(self) -> Callable[[], "Question"]:
        """Gives the question as it is now, however its formula grows."""
        formula = self.formula.frozen()
        return lambda: self._replace(formula=formula())


class Outcome(StrEnum):
    SAT = "sat"
    UNSAT = "unsat"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"  # no solver saw it


class Reply(NamedTuple):
    verdict: Outcome
    assignment: Assignment | None = None
    conflicts: int | None = None  # None if the solver does not tell
    least: int | None = None  # if an objective is left undecided: it is proved to be this or more


# A back end is an oracle, and so is every wrapper that watches, writes down or replays questions.
Oracle = Callable[[Question], Reply]
