"""The PySAT back end."""

from collections.abc import Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from pysat.solvers import Solver

from . import shuffled
from .constraints import Clause
from .formula import Assignment, Formula
from .question import Question, Reply

_ONE_SHOT = {"kissat404"}  # it ignores assumptions, and aborts if given a clause after a solve
_WITHOUT_BUDGETS = {"lingeling"}
_STEERABLE = {"glucose3", "glucose4", "glucose42", "minisat22"}

_MANY_CUBES = 100
_CONFLICTS_REMEMBERED = 2_000


class SatSolver:
    """Keeps one solver for each live formula, and feeds it only the clauses that are new."""

    def __init__(self, name: str, seed: int) -> None:
        self._name, self._seed = name, seed
        self._kept: WeakKeyDictionary[Formula, tuple[Any, int]] = WeakKeyDictionary()

    def __call__(self, question: Question) -> Reply:
        formula = question.formula
        if self._name in _ONE_SHOT:
            return self._solve(self._new(question.standalone_clauses()), question, [])
        if self._name in _STEERABLE and len(question.cubes) > _MANY_CUBES:
            self._kept.pop(formula, None)
            solver = self._new([])
            cubes = _forgetful_cubes(solver, question, shuffled(formula.clauses, self._seed))
        else:
            solver, loaded = self._kept.get(formula) or (self._new([]), 0)
            solver.append_formula(shuffled(formula.clauses[loaded:], self._seed))
            self._kept[formula] = solver, len(formula.clauses)
            cubes = iter(question.cubes or [()])
        before = _conflicts(solver)
        for cube in cubes:
            reply = self._solve(solver, question, [*question.assume, *cube])
            if reply.verdict != "unsat":
                break
        return reply._replace(conflicts=_conflicts(solver) - before)

    def _new(self, clauses: Sequence[Clause]) -> Any:
        return Solver(self._name, bootstrap_with=shuffled(clauses, self._seed))

    def _solve(self, solver: Any, question: Question, assume: Sequence[int]) -> Reply:
        if question.branch_on and self._name in _STEERABLE:
            steer(solver, question.branch_on)
        if question.budget is None or self._name in _WITHOUT_BUDGETS:
            satisfiable = solver.solve(assume)
        else:
            solver.conf_budget(question.budget)
            satisfiable = solver.solve_limited(assume)
        if satisfiable:
            return Reply("sat", Assignment(solver.get_model()))
        return Reply("unknown" if satisfiable is None else "unsat")


def steer(solver: Any, literals: Sequence[int]) -> None:
    """Activities so high that conflicts take long to overturn them, yet under the 1e100 that rescales."""
    solver.set_activities({abs(literal): 1e90 * 0.5**rank for rank, literal in enumerate(literals)})
    solver.set_phases(literals)


def _conflicts(solver: Any) -> int:
    return int(solver.accum_stats()["conflicts"])


def _forgetful_cubes(solver: Any, question: Question, clauses: Sequence[Clause]) -> Iterator[Sequence[int]]:
    """Loads the clauses and yields the cubes, making the solver forget what it learnt every so often.

    What one cube teaches only slows the next ones, and PySAT cannot drop learnt clauses. But nearly all
    of them follow from the clauses that a branching literal sets off. Those hang on a switch here, so
    turning it off for good deletes the lot.
    """
    triggers = {-literal for literal in question.branch_on}
    switched = [clause for clause in clauses if not triggers.isdisjoint(clause)]
    solver.append_formula(clause for clause in clauses if triggers.isdisjoint(clause))
    switch, renew_at = question.formula.variables + 1, 0
    for cube in question.cubes:
        if _conflicts(solver) >= renew_at:
            solver.add_clause([-switch])
            switch, renew_at = switch + 1, _conflicts(solver) + _CONFLICTS_REMEMBERED
            solver.append_formula([*clause, -switch] for clause in switched)
        yield [switch, *cube]
