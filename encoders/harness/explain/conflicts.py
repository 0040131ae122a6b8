"""A minimal unsatisfiable set of rules, by deletion: drop some, and keep them out if the rest still conflict."""

from collections.abc import Iterator, Sequence

from ...solvers.question import Oracle, Outcome, Question
from ...solvers.rules import Rule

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
            # The cubes are left out, since they cover the solutions of the whole formula only.
            verdict = solver(question._replace(without=without, budget=budget, cubes=())).verdict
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
