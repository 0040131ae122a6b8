"""The translation of a CpModel of OR-Tools."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

from ortools.sat.python import cp_model

from puzzlesat.encoders.formula.tags import invalid_call, is_variable
from puzzlesat.encoders.formula.value_checks import shown

from .proto_expressions import listed
from .proto_translation import Condition, ProtoTranslation, Sum


class FromCpModel(ProtoTranslation):
    """A CpModel's translation, which reads the model's own proto."""

    def __init__(self, model: cp_model.CpModel) -> None:
        super().__init__(model, model)

    def sum(self, expression: Any) -> Sum:
        if isinstance(expression, cp_model.IntVar):
            return Sum([(1, self._index_of(expression))])
        if isinstance(expression, Integral) and not is_variable(expression):
            return Sum([], int(expression))  # Models often have a given clue in place of a variable.
        if not isinstance(expression, cp_model.LinearExpr) or not expression.is_integer():
            raise invalid_call(f"{shown(expression)} is not a variable of a CpModel, or a sum of such variables")
        return self._flat(cp_model.FlatIntExpr(expression))

    def comparison(self, expression: Any) -> Condition | None:
        if isinstance(expression, bool):
            return Condition(Sum([], int(expression)), 1, 1)
        if not isinstance(expression, cp_model.BoundedLinearExpression):
            return None
        match expression.bounds.flattened_intervals():
            case [low, high]:
                low, high = (None if end in (cp_model.INT_MIN, cp_model.INT_MAX) else end for end in (low, high))
                return Condition(self._flat(expression), low, high)
            case [cp_model.INT_MIN, below, above, cp_model.INT_MAX]:
                return Condition(self._flat(expression), below + 1, above - 1, is_negated=True)
        return None

    def all_variables(self) -> Iterable[Any]:
        return [self.model.get_int_var_from_proto_index(index) for index in range(len(self.proto.variables))]

    def value_if_new(self, index: int) -> int:
        variable = self.proto.variables[index]
        if len(values := {*listed(variable.domain)}) > 1:
            name = variable.name or f"var[{index}]"
            raise invalid_call(f"{name} was made after this question was asked, so it has no value here; ask again")
        return int(values.pop())

    def _flat(self, expression: Any) -> Sum:
        """Return a flattened expression or a comparison's left side as a Sum."""
        indices = map(self._index_of, expression.vars)
        return Sum(list(zip(expression.coeffs, indices, strict=True)), expression.offset)

    def _index_of(self, variable: cp_model.IntVar) -> int:
        """Return a variable's index. One from a clone is accepted, if this model has the same name at that index."""
        proto, index = self.proto, variable.index
        if variable.model_proto is proto:
            return index
        if index >= len(proto.variables) or proto.variables[index].name != variable.name:
            raise invalid_call(f"{variable} is a variable of another model")
        return index
