"""All that an encoding sees of the outside: it builds formulas, and asks."""

from collections.abc import Callable, Sequence

from ..models.errors import GaveUp, SolverFailed
from .solvers.formula import Assignment, Formula
from .solvers.question import Oracle, Question


class OutOfBudget(GaveUp):
    """A question asked on a conflict budget was left undecided."""


class Ask:
    """Puts an encoding's questions to whoever answers them: a solver, an exporter or a result file."""

    def __init__(
        self,
        oracle: Oracle,
        bound: int | None = None,
        on_proved: Callable[[int], None] = lambda _: None,
        takes_integers: bool = True,
    ) -> None:
        self.bound = bound  # the largest answer wanted, if the user said
        self.lower_bound = 0  # no answer is smaller, as proved so far
        self.takes_integers = takes_integers  # or only formulas of clauses
        self._oracle, self._on_proved = oracle, on_proved

    def __call__(
        self,
        formula: Formula,
        *,
        assume: Sequence[int] = (),
        about: str = "",
        bound: int | None = None,
        budget: int | None = None,
        branch_on: Sequence[int] = (),
        cubes: Sequence[Sequence[int]] = (),
    ) -> Assignment | None:
        """An assignment that satisfies the formula and the assumed literals, or None if there is none.

        `about` names the question for people. Give `bound` only if None would prove that no answer
        has that size or less. With a `budget` of conflicts, this may raise OutOfBudget. `branch_on`
        (literals to try first) and `cubes` (cases that cover all solutions) are hints.
        """
        about = about or ("the formula" if bound is None else f"bound {bound}")
        reply = self._oracle(Question(formula, assume, about, bound, budget, branch_on, cubes))
        if reply.verdict == "unknown":
            if budget is None:
                raise SolverFailed(f"the solver stopped without deciding {about}")
            raise OutOfBudget(f"{about} was not decided in {budget:,} conflicts")
        if reply.verdict == "unsat" and bound is not None:
            self.rule_out(bound)
        return reply.assignment

    def rule_out(self, size: int) -> None:
        """Records that no answer has this size or less, where that follows from several questions."""
        if size >= self.lower_bound:
            self.lower_bound = size + 1
            self._on_proved(self.lower_bound)
