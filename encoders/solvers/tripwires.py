"""MiniSat on a formula whose variables are all derived from a few choices, and that ends at a tripwire.

A tripwire is assumed false, but MiniSat must not know that: once it is false, each of its many clauses watches
some other literal, and every choice visits them all. So it is left free, and forbidden by clauses that give a
conflict only after it has been derived. Those hang on fresh assumptions for each cube, where the clauses learnt
from them then park their watches for good.

All of these clauses hold whenever the tripwires are false. So their fresh variables need no place in the formula,
and it may use the same numbers later.
"""

from collections.abc import Iterable, Sequence

from .lowering.cnf import Query, negated
from .minisat import MiniSat
from .question import Outcome, Reply
from .sat import conflicts
from .variables import Model

_TAGS = 3  # fresh assumptions for each cube: two to be watched, and one to block
_STEERING_LASTS = 2_500  # conflicts, before the activities that they raise catch up with the choices'
_STEERING_SLACK = 1_200
_PROPAGATIONS_A_VARIABLE = 6  # in one slice of the search


def conquer_lazily(solver: MiniSat, query: Query, cubes: Iterable[Sequence[int]]) -> Reply:
    """Takes the cubes in turn. A model may leave a tripwire true, if its witness is false."""
    assumed = [literal for literal in query.assume if -literal not in query.tripwires]
    search, before = _Slices(solver, query.branch_on), conflicts(solver)
    clash = top = query.cnf.variables + 1
    for cube in cubes:
        tags, top = range(top + 1, top + 1 + _TAGS), top + _TAGS
        # The witness keeps the tripwire from being the unique implication point, which would be learnt false.
        solver.append_formula(
            (either, -wire, -witness, *negated(tags))
            for wire, witness in query.tripwires.items()
            for either in (clash, -clash)
        )
        if search.is_satisfiable([*tags, *assumed, *cube], top):
            return Reply(Outcome.SAT, Model(solver.get_model()), conflicts(solver) - before)
    return Reply(Outcome.UNSAT, None, conflicts(solver) - before)


class _Slices:
    """Solves a little at a time, and between times puts the choices first again and wipes the saved phases."""

    def __init__(self, solver: MiniSat, choices: Sequence[int]) -> None:
        self._solver, self._choices = solver, choices
        self._activities = {abs(choice): 1e99 * 0.8**rank for rank, choice in enumerate(choices)}
        self._renew_at = 0

    def is_satisfiable(self, assume: Sequence[int], variables: int) -> bool:
        solver, quota = self._solver, _PROPAGATIONS_A_VARIABLE * variables + 5_000
        while True:
            if (so_far := conflicts(solver)) >= self._renew_at:
                solver.set_activities(self._activities)
                self._renew_at = so_far + _STEERING_LASTS
            solver.set_phases(self._choices)
            solver.prop_budget(quota)
            solver.conf_budget(self._renew_at + _STEERING_SLACK - so_far)
            if (satisfiable := solver.solve_limited(assume)) is not None:
                solver.prop_budget(-1)
                return bool(satisfiable)
            solver.set_phases(range(-variables, 0))  # a derived variable that is guessed true only derives junk
            quota = min(quota + quota // 8, 2**40)
