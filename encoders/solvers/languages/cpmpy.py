"""A model of CPMpy, which its own interface to OR-Tools turns into a CpModel."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from numbers import Integral
from operator import is_
from typing import Any

from cpmpy import SolverLookup
from cpmpy.exceptions import CPMpyException
from cpmpy.expressions.core import Comparison
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.normalize import toplevel_list

from ..checks import shown
from ..tags import refusal
from .translation import Condition, Sum, Translation

# The limits that each comparison sets on its left side less its right, and whether it says the opposite.
_COMPARISONS = {
    "==": (0, 0, False),
    "!=": (0, 0, True),
    "<=": (None, 0, False),
    ">": (None, 0, True),
    ">=": (0, None, False),
    "<": (0, None, True),
}


class FromCpmpy(Translation):
    def __init__(self, model: Any) -> None:
        self._interface = SolverLookup.get("ortools")
        self._posted: list[Any] = []
        self._objective = model.objective_, model.objective_is_min
        self._own: dict[int, None] = {}
        super().__init__(model, self._interface.native_model)
        self._post(self._constraints())
        if model.objective_ is not None:
            with _refusing():
                self._interface.objective(model.objective_, model.objective_is_min)
            self._make_own(model.objective_)

    def can_catch_up(self) -> bool:
        now = [self.model.objective_, self.model.objective_is_min, *self._constraints()]
        then = [*self._objective, *self._posted]
        return len(then) <= len(now) and all(map(is_, then, now)) and super().can_catch_up()

    def catch_up(self) -> None:
        self._post(self._constraints()[len(self._posted) :])
        super().catch_up()

    def sum(self, expression: Any) -> Sum:
        if isinstance(expression, NegBoolView):
            return Sum([(-1, self._interface.solver_var(~expression).index)], 1)
        if isinstance(expression, _NumVarImpl):
            return Sum([(1, self._interface.solver_var(expression).index)])
        if isinstance(expression, Integral):
            return Sum([], int(expression))
        raise refusal(f"{shown(expression)} is no single variable of CPMpy")

    def comparison(self, expression: Any) -> Condition | None:
        if isinstance(expression, bool):
            return Condition(Sum([], int(expression)), 1, 1)
        if not isinstance(expression, Comparison):
            return None
        left, right = map(self.sum, expression.args)
        terms = [*left.terms, *((-factor, index) for factor, index in right.terms)]
        return Condition(Sum(terms, left.constant - right.constant), *_COMPARISONS[expression.name])

    def own_indices(self) -> Iterable[int]:
        return list(self._own)

    def _constraints(self) -> list[Any]:
        return list(toplevel_list(self.model.constraints, merge_and=False))

    def _post(self, constraints: list[Any]) -> None:
        """A constraint's description names all that it becomes."""
        posted = self.proto.constraints
        for description, group in groupby(constraints, _description):
            listed, first = list(group), len(posted)
            with _refusing():
                self._interface.add(listed)
            self._posted += listed
            self._make_own(listed)
            if description:
                for place in range(first, len(posted)):
                    posted[place].name = description

    def _make_own(self, expressions: Any) -> None:
        self._own |= dict.fromkeys(self._interface.solver_var(one).index for one in get_variables(expressions))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (CPMpyException, NotImplementedError, TypeError, ValueError) as error:
        raise refusal(f"CPMpy could not state this model for OR-Tools: {error}") from None


def _description(constraint: Any) -> str:
    described = getattr(constraint, "_description", None)
    return described.text if described else ""
