"""The PySAT back end."""

from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from .assignment import Model
from .backend import Setup
from .clausal import ClauseSolver
from .lowering.cnf import Cnf, Query
from .question import Outcome, Reply
from .steering import STEERABLE, conflicts, forgetful_cubes, steer

_MINISAT = "minisat22"
_ONE_SHOT = {"kissat404"}  # it ignores assumptions, and aborts if given a clause after a solve
_WITHOUT_BUDGETS = {"lingeling"}

_MANY_CUBES = 100
_LARGEST_BUDGET = 2**31 - 1

Cubes = Iterable[Sequence[int]]


class SatSolver(ClauseSolver):
    """Keeps one solver for each live formula, and feeds it only the clauses that are new."""

    def __init__(self, name: str, setup: Setup) -> None:
        super().__init__(name, setup)
        self._kept: WeakKeyDictionary[Cnf, tuple[Any, int]] = WeakKeyDictionary()  # with the blocks that it has
        if name == _MINISAT:
            from .minisat import MiniSat

            self._new: Any = MiniSat
        else:
            from pysat.solvers import Solver

            self._new = lambda: Solver(name, bootstrap_with=[[1, -1]])  # MapleSat crashes if it has no variable

    def decide(self, query: Query) -> Reply:
        if self.name in _WITHOUT_BUDGETS:
            self.note_unkept_budget(query)
            query = query._replace(budget=None)
        if self.name in _ONE_SHOT:
            solver = self._new()
            solver.append_formula(self.shuffled(query.standalone_blocks()))
            return self._solve(solver, query, [], query.budget)
        if self.name in STEERABLE and len(query.cubes) > _MANY_CUBES:
            self._kept.pop(query.cnf, None)
            solver, clauses = self._new(), self.shuffled(query.cnf.blocks)
            return self._conquer(solver, query, forgetful_cubes(solver, query, clauses, query.cubes))
        return self._conquer(self._loaded(query.cnf), query, query.cubes or [()])

    def _loaded(self, cnf: Cnf) -> Any:
        solver, blocks = self._kept.get(cnf) or (self._new(), 0)
        if blocks < len(cnf.blocks):
            solver.append_formula(self.shuffled(cnf.blocks[blocks:]))
            self._kept[cnf] = solver, len(cnf.blocks)
        return solver

    def _conquer(self, solver: Any, query: Query, cubes: Cubes) -> Reply:
        """Takes the cubes in turn, on one budget."""
        before, spent, reply = conflicts(solver), 0, Reply(Outcome.UNSAT)
        for cube in cubes:
            if query.budget is not None and spent > query.budget:
                return Reply(Outcome.UNKNOWN, None, spent)
            left = None if query.budget is None else query.budget - spent
            reply = self._solve(solver, query, [*query.assume, *cube], left)
            spent = conflicts(solver) - before
            if reply.verdict is not Outcome.UNSAT:
                break
        return Reply(reply.verdict, reply.assignment, spent)

    def _solve(self, solver: Any, query: Query, assume: Sequence[int], budget: int | None) -> Reply:
        if query.branch_on and self.name in STEERABLE:
            steer(solver, query.branch_on)
        if budget is None:
            satisfiable = solver.solve(assume)
        else:
            solver.conf_budget(min(max(budget, 1), _LARGEST_BUDGET))  # 0 would mean no limit
            satisfiable = solver.solve_limited(assume)
        if satisfiable:
            return Reply(Outcome.SAT, Model(solver.get_model()))
        return Reply(Outcome.UNKNOWN if satisfiable is None else Outcome.UNSAT)
