"""The translation of a CPMpy model, which CPMpy's own interface to OR-Tools first turns into a CpModel."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy
from cpmpy import SolverLookup
from cpmpy.exceptions import CPMpyException
from cpmpy.expressions.core import Comparison, Expression
from cpmpy.expressions.utils import argval
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl
from cpmpy.solvers.solver_interface import ExitStatus, SolverStatus
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.normalize import toplevel_list

from puzzlesat.encoders.formula.tags import invalid_call, is_variable
from puzzlesat.encoders.formula.value_checks import shown
from puzzlesat.encoders.formula.variables import Assignment

from .proto_translation import Condition, ProtoTranslation, Sum, ValueAt

# For each operator: the lower and upper limits on left minus right, and whether the condition is negated.
_COMPARISONS = {
    "==": (0, 0, False),
    "!=": (0, 0, True),
    "<=": (None, 0, False),
    ">": (None, 0, True),
    ">=": (0, None, False),
    "<": (0, None, True),
}


class FromCpmpy(ProtoTranslation):
    """A CPMpy model's translation. It remembers what it has read, since CPMpy lets users edit a model in place."""

    def __init__(self, model: Any) -> None:
        self._interface = SolverLookup.get("ortools")
        self._posted: list[object] = []  # the structure of each constraint, as it was read
        self._objective: object = None  # the structure and the direction of the objective, once it has been read
        self._users_variables: dict[str, Any] = {}  # the variables of the constraints and the objective, by name
        self._bounds: dict[str, tuple[Any, int, int]] = {}  # each variable that was read, with its bounds then
        super().__init__(model, self._interface.native_model)

    def catch_up(self, as_written: bool) -> bool:
        model, posted = self.model, len(self._posted)
        constraints = toplevel_list(model.constraints, merge_and=False)
        named: dict[str, Any] = {}
        structures = [_structure(constraint, named) for constraint in constraints]
        objective = _structure(model.objective_, named), model.objective_is_min
        keeps_bounds = all((variable.lb, variable.ub) == (low, high) for variable, low, high in self._bounds.values())
        if not (keeps_bounds and structures[:posted] == self._posted and self._objective in (None, objective)):
            return False
        self._post(constraints[posted:])
        if self._objective is None and model.objective_ is not None:
            with _reporting_cpmpy_errors():
                self._interface.objective(model.objective_, model.objective_is_min)
            self._record_users_variables(model.objective_)
        self._posted, self._objective = structures, objective
        return super().catch_up(as_written)

    def sum(self, expression: Any) -> Sum:
        if isinstance(expression, NegBoolView):
            return Sum([(-1, self._index_of(~expression))], 1)
        if isinstance(expression, _NumVarImpl):
            return Sum([(1, self._index_of(expression))])
        if isinstance(expression, Integral) and not is_variable(expression):
            return Sum([], int(expression))
        if addends := _addends(expression):
            return self._weighted_sum(addends)
        raise invalid_call(f"{shown(expression)} is not a variable of CPMpy, or a weighted sum of such variables")

    def comparison(self, expression: Any) -> Condition | None:
        if isinstance(expression, bool):
            return Condition(Sum([], int(expression)), 1, 1)
        if not isinstance(expression, Comparison):
            return None
        return Condition(self._weighted_sum(zip((1, -1), expression.args, strict=True)), *_COMPARISONS[expression.name])

    def all_variables(self) -> Iterable[Any]:
        return list(self._users_variables.values())

    def value_if_new(self, index: int) -> int:
        """Return the variable's least value. CPMpy's variables belong to no model, so an unused one is free."""
        return int(self.proto.variables[index].domain[0])

    def assignment(self, assignment: Assignment) -> Assignment:
        """Return the assignment, and store it where CPMpy's own `x.value()` and `model.status()` find it."""
        translated = super().assignment(assignment)
        for variable, _, _ in self._bounds.values():
            _store(variable, translated.value(variable))
        is_optimum = self.formula.has_objective and assignment.optimal
        self.model.cpm_status.exitstatus = ExitStatus.OPTIMAL if is_optimum else ExitStatus.FEASIBLE
        return translated

    def clear_values(self) -> None:
        self.model.cpm_status = SolverStatus("puzzlesat")
        for variable, _, _ in self._bounds.values():
            variable.clear()

    def value_of(self, expression: Any, value_at: ValueAt) -> int:
        """Let CPMpy evaluate an expression on this solution, and then put back the values that its variables had."""
        if isinstance(expression, _NumVarImpl | Integral):
            return super().value_of(expression, value_at)
        if not isinstance(expression, Expression | numpy.bool_):
            raise invalid_call(f"{shown(expression)} is not a variable, an expression or an array of CPMpy")
        stored = [(variable, variable.value()) for variable in get_variables(expression)]
        try:
            for variable, _ in stored:
                _store(variable, value_at(self._index_of(variable)))
            return int(argval(expression))
        except CPMpyException as error:
            raise invalid_call(f"{shown(expression)} has no value in this solution: {error}") from None
        finally:
            for variable, value in stored:
                variable._value = value

    def truth_of(self, literal: Any, value_at: ValueAt) -> bool:
        if isinstance(literal, Expression) and literal.is_bool():
            return bool(self.value_of(literal, value_at))
        return super().truth_of(literal, value_at)

    def _weighted_sum(self, addends: Iterable[tuple[int, Any]]) -> Sum:
        parts = [(self.number(weight, "a coefficient"), self.sum(addend)) for weight, addend in addends]
        terms = [(weight * factor, index) for weight, part in parts for factor, index in part.terms]
        return Sum(terms, sum(weight * part.constant for weight, part in parts))

    def _index_of(self, variable: Any) -> int:
        first, _, _ = self._bounds.setdefault(variable.name, (variable, variable.lb, variable.ub))
        _require_same_bounds(first, variable)
        return int(self._interface.solver_var(variable).index)

    def _post(self, constraints: list[Any]) -> None:
        """Add constraints to the proto. Every constraint that one turns into is named after its description."""
        posted = self.proto.constraints
        for description, group in groupby(constraints, _description):
            listed, first = list(group), len(posted)
            with _reporting_cpmpy_errors():
                self._interface.add(listed)
            self._record_users_variables(listed)
            if description:
                for place in range(first, len(posted)):
                    posted[place].name = description

    def _record_users_variables(self, expressions: Any) -> None:
        """Record the variables of these expressions as the user's, as opposed to CPMpy's auxiliary ones."""
        for variable in get_variables(expressions):
            self._users_variables[variable.name] = variable
            self._index_of(variable)


def _addends(expression: Any) -> list[tuple[int, Any]]:
    """Return the pairs (weight, expression) that a linear operator adds up, and none for anything else."""
    match (expression.name, *expression.args) if isinstance(expression, Expression) else ():
        case ("sum", *addends):
            return [(1, addend) for addend in addends]
        case ("wsum", weights, addends):
            return list(zip(weights, addends, strict=True))
        case ("sub", first, second):
            return [(1, first), (-1, second)]
        case ("-", addend):
            return [(-1, addend)]
        case ("mul", Integral() as weight, addend) | ("mul", addend, Integral() as weight):
            return [(int(weight), addend)]
    return []


def _store(variable: Any, value: int) -> None:
    """Set a variable's value as CPMpy's own solvers do."""
    variable._value = bool(value) if variable.is_bool() else value


@contextmanager
def _reporting_cpmpy_errors() -> Iterator[None]:
    """Turn an error inside CPMpy into an InvalidCall at the user's line."""
    try:
        yield
    except (CPMpyException, NotImplementedError, TypeError, ValueError) as error:
        raise invalid_call(f"CPMpy could not state this model for OR-Tools: {error}") from None


def _require_same_bounds(first: Any, namesake: Any) -> None:
    """Refuse two variables of one name but different bounds. CPMpy takes them for one, and drops the later bounds."""
    if (first.lb, first.ub) != (namesake.lb, namesake.ub):
        raise invalid_call(
            f"two CPMpy variables are named {first.name}, one from {first.lb} to {first.ub} and one from {namesake.lb}"
            f" to {namesake.ub}; give each its own name"
        )


def _structure(part: Any, named: dict[str, Any]) -> object:
    """Return an expression as plain data, which stays as it is if the expression is later edited in place.

    `named` collects the first variable of each name.
    """
    if isinstance(part, _NumVarImpl):
        _require_same_bounds(named.setdefault(part.name, part), part)
        return part.name, part.lb, part.ub
    if isinstance(part, Expression):
        return part.name, _description(part), *[_structure(argument, named) for argument in part.args]
    if isinstance(part, numpy.ndarray):
        return _structure(list(part.flat), named) if part.dtype == object else part.tolist()
    return [_structure(item, named) for item in part] if isinstance(part, list | tuple) else part


def _description(constraint: Any) -> str:
    """Return the text that the user gave with set_description, or "" if there is none."""
    described = getattr(constraint, "_description", None)
    return described.text if described else ""
