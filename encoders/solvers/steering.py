"""Making a solver of the MiniSat family follow a question's hints."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .constraints import Clause
from .lowering.cnf import Query

STEERABLE = {"glucose3", "glucose4", "glucose42", "minisat22"}

_CONFLICTS_REMEMBERED = 2_000


def steer(solver: Any, literals: Sequence[int]) -> None:
    """Activities so high that conflicts take long to overturn them, yet under the 1e100 that rescales."""
    solver.set_activities({abs(literal): 1e90 * 0.5**rank for rank, literal in enumerate(literals)})
    solver.set_phases(literals)


def conflicts(solver: Any) -> int:
    return int(solver.accum_stats()["conflicts"])


def forgetful_cubes(
    solver: Any, query: Query, clauses: Iterable[Clause], cubes: Iterable[Sequence[int]]
) -> Iterator[Sequence[int]]:
    """Loads the clauses and yields the cubes, making the solver forget what it learnt every so often.

    What one cube teaches only slows the next ones, and PySAT cannot drop learnt clauses. But nearly all
    of them follow from the clauses that a branching literal sets off. Those hang on a switch here, so
    turning it off for good deletes the lot.
    """
    triggers, listed = {-literal for literal in query.branch_on}, list(clauses)
    switched = [clause for clause in listed if not triggers.isdisjoint(clause)]
    solver.append_formula(clause for clause in listed if triggers.isdisjoint(clause))
    switch, renew_at = query.cnf.variables + 1, 0
    for cube in cubes:
        if conflicts(solver) >= renew_at:
            solver.append_formula([[-switch]])
            switch, renew_at = switch + 1, conflicts(solver) + _CONFLICTS_REMEMBERED
            solver.append_formula([*clause, -switch] for clause in switched)
        yield [switch, *cube]
