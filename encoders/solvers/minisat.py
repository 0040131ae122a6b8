"""MiniSat, through the extension module that PySAT wraps.

Importing pysat.solvers, and its wrapper's check on each clause, would cost the pyramid a quarter of its time.
This class has the few methods of pysat.solvers.Solver that the back end calls. No other file touches the module.
"""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

import pysolvers

from .constraints import Clause


class MiniSat:
    def __init__(self) -> None:
        self._solver, self._delete = pysolvers.minisat22_new(), pysolvers.minisat22_del

    def __del__(self) -> None:
        self._delete(self._solver)

    def append_formula(self, clauses: Iterable[Clause]) -> None:
        deque(map(pysolvers.minisat22_add_cl, repeat(self._solver), clauses), maxlen=0)

    def solve(self, assumptions: Sequence[int]) -> Any:
        return pysolvers.minisat22_solve(self._solver, assumptions, 0)

    def solve_limited(self, assumptions: Sequence[int]) -> Any:
        return pysolvers.minisat22_solve_lim(self._solver, assumptions, 0, 0)

    def conf_budget(self, conflicts: int) -> None:
        pysolvers.minisat22_cbudget(self._solver, conflicts)

    def prop_budget(self, propagations: int) -> None:
        pysolvers.minisat22_pbudget(self._solver, propagations)

    def set_activities(self, activities: Mapping[int, float]) -> None:
        pysolvers.minisat22_setacts(self._solver, activities)

    def set_phases(self, literals: Iterable[int]) -> None:
        pysolvers.minisat22_setphases(self._solver, literals)

    def get_model(self) -> Any:
        return pysolvers.minisat22_model(self._solver) or []

    def accum_stats(self) -> Any:
        return pysolvers.minisat22_acc_stats(self._solver)
