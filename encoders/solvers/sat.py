"""The PySAT back end."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from ...models.errors import SolverFailed
from .backend import Setup
from .clausal import ClauseSolver
from .constraints import Clause
from .lowering.cnf import Cnf, Query
from .question import Outcome, Reply
from .variables import Model

_MINISAT, _LINGELING = "minisat22", "lingeling"
_ONE_SHOT = {"kissat404"}  # it ignores assumptions, and aborts if given a clause after a solve
_CAN_FORK = sys.platform == "linux"

_MANY_CUBES = 100
_CUBES_WORTH_A_FORK = 20
_LARGEST_BUDGET = 2**31 - 1

Cubes = Iterable[Sequence[int]]


class _Kept(NamedTuple):
    solver: Any
    blocks: int  # that it has been given
    wires: frozenset[int]  # it is right only while these are assumed false


class SatSolver(ClauseSolver):
    """Keeps one solver for each live formula, and feeds it only the clauses that are new."""

    def __init__(self, name: str, setup: Setup) -> None:
        super().__init__(name, setup, keeps_budgets=name != _LINGELING)
        self._kept: WeakKeyDictionary[Cnf, _Kept] = WeakKeyDictionary()
        if name == _MINISAT:
            from .minisat import MiniSat

            self._new: Any = MiniSat
        else:
            from pysat.solvers import Solver

            self._new = lambda: Solver(name, bootstrap_with=[[1, -1]])  # MapleSat crashes if it has no variable

    def decide(self, query: Query) -> Reply:
        if self.name in _ONE_SHOT:
            solver = self._new()
            solver.append_formula(self.shuffled(query.standalone_blocks()))
            return self._solve(solver, query, [], query.budget)
        conquer, cubes = self._method(query), query.cubes or [()]
        if self.setup.workers > 1 and len(cubes) > _CUBES_WORTH_A_FORK and query.budget is None and _CAN_FORK:
            reply = conquer_together(conquer, cubes, self.setup.workers)
        else:
            reply = conquer(cubes)
        if reply.assignment and any(map(reply.assignment.holds, _tripwires(query))):
            return self.decide(query._replace(tripwires={}))  # the hint was no help
        return reply

    def _method(self, query: Query) -> Callable[[Cubes], Reply]:
        """A way to go through cubes, with its solver loaded."""
        if self.name == _MINISAT and query.budget is None and (wires := _tripwires(query)):
            from .tripwires import conquer_lazily

            return partial(conquer_lazily, self._loaded(query, wires), query._replace(tripwires=wires))
        if self.name in STEERABLE and len(query.cubes) > _MANY_CUBES:
            self._kept.pop(query.cnf, None)
            solver, clauses = self._new(), self.shuffled(query.cnf.blocks)
            return lambda cubes: self._conquer(solver, query, forgetful_cubes(solver, query, clauses, cubes))
        return partial(self._conquer, self._loaded(query), query)

    def _loaded(self, query: Query, wires: Collection[int] = ()) -> Any:
        """`wires` are the tripwires that the solver is about to get clauses against."""
        cnf, kept = query.cnf, self._kept.get(query.cnf)
        if kept is None or not all(-wire in query.assume for wire in kept.wires):
            kept = _Kept(self._new(), 0, frozenset())
        if kept.blocks < len(cnf.blocks):
            kept.solver.append_formula(self.shuffled(cnf.blocks[kept.blocks :]))
        if self.name == _LINGELING:  # it aborts at a clause over a variable that it first met as an assumption
            kept.solver.append_formula((literal, -literal) for literal in chain(query.assume, *query.cubes))
        self._kept[cnf] = _Kept(kept.solver, len(cnf.blocks), kept.wires.union(wires))
        return kept.solver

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


def _tripwires(query: Query) -> dict[int, int]:
    """Those that really are assumed false; a hint may not change the question."""
    return {wire: witness for wire, witness in query.tripwires.items() if -wire in query.assume}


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


def conquer_together(
    conquer: Callable[[Sequence[Sequence[int]]], Reply], cubes: Sequence[Sequence[int]], workers: int
) -> Reply:
    """The first model ends them all. They stay in the caller's process group, so its limits end them too."""
    context, processes, waiting, spent = get_context("fork"), [], [], 0
    try:
        for first in range(workers):
            receiving, sending = context.Pipe(duplex=False)
            processes.append(context.Process(target=_work, args=[conquer, cubes[first::workers], sending]))
            processes[-1].start()
            sending.close()
            waiting.append(receiving)
        while waiting:
            waiting.remove(ready := cast(Connection, wait(waiting)[0]))
            reply: Reply = ready.recv()
            spent += reply.conflicts or 0
            if reply.verdict is not Outcome.UNSAT:
                break
        return reply._replace(conflicts=spent)
    except EOFError:
        raise SolverFailed("a worker ended without a verdict on its cubes") from None
    finally:
        for process in processes:
            process.kill()
            process.join()


def _work(
    conquer: Callable[[Sequence[Sequence[int]]], Reply], cubes: Sequence[Sequence[int]], pipe: Connection
) -> None:
    pipe.send(conquer(cubes))
