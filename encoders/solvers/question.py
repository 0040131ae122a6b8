"""What is put to a solver, and what comes back."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from .constraints import Clause
from .formula import Assignment, Formula


class Question(NamedTuple):
    """Is the formula satisfiable, with the assumed literals true?"""

    formula: Formula
    assume: Sequence[int] = ()
    about: str = ""
    bound: int | None = None  # if unsatisfiable, no answer has this size or less
    # Hints, which a solver may ignore:
    budget: int | None = None  # conflicts, after which the reply may be "unknown"
    branch_on: Sequence[int] = ()  # literals to try first, in order
    cubes: Sequence[Sequence[int]] = ()  # cases that cover every solution, to be taken one by one

    def standalone_clauses(self) -> list[Clause]:
        """The formula's clauses, and a unit clause for each assumption."""
        return [*self.formula.clauses, *([literal] for literal in self.assume)]


class Reply(NamedTuple):
    verdict: Literal["sat", "unsat", "unknown", "skipped"]
    assignment: Assignment | None = None
    conflicts: int | None = None  # None if the solver does not tell


# A back end is an oracle, and so is every wrapper that watches, writes down or replays questions.
Oracle = Callable[[Question], Reply]
