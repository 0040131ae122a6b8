"""The part of translating a model that cp_model and CPMpy share.

Both end up as CP-SAT's proto, which is restated on a Formula.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy

from puzzlesat.encoders.formula.checked_assignment import UsersAssignment
from puzzlesat.encoders.formula.constraints import Linear, collect_terms
from puzzlesat.encoders.formula.hints import Hints, Strategy
from puzzlesat.encoders.formula.question import INEXACT_MAGNITUDE, OwnProto
from puzzlesat.encoders.formula.tags import invalid_call
from puzzlesat.encoders.formula.value_checks import items, shown
from puzzlesat.encoders.formula.variables import Assignment

from .proto_constraints import ProtoConstraints
from .proto_expressions import listed
from .proto_text import ProtoText
from .translation import Translation

ValueAt = Callable[[int], int]  # Maps a variable's index in the proto to its value in a solution.


class Sum(NamedTuple):
    """A linear expression over the proto's variables."""

    terms: Sequence[tuple[int, int]]  # pairs (coefficient, index of the variable in the proto)
    constant: int = 0

    def value(self, value_at: ValueAt) -> int:
        return self.constant + sum(factor * value_at(index) for factor, index in self.terms)


class Condition(NamedTuple):
    """The condition low <= sum <= high, or its negation."""

    sum: Sum
    low: int | None
    high: int | None
    is_negated: bool = False


class ProtoTranslation(Translation):
    """The translation of a model by way of its proto. `cp_model` is the model as a CpModel, which is what gets read."""

    def __init__(self, model: Any, cp_model: Any) -> None:
        super().__init__(model)
        self.proto, self._validate = cp_model.proto, cp_model.validate
        self._translator = ProtoConstraints(self.formula)
        self._text = ProtoText()  # the variables and the constraints, as they were last read
        self._objective_domain = ""  # the objective's text, if its domain has been added as a constraint

    @abstractmethod
    def sum(self, expression: Any) -> Sum:
        """Return a variable, a negation or another linear expression of the model as a Sum."""

    @abstractmethod
    def comparison(self, expression: Any) -> Condition | None:
        """Return a comparison such as x == 3 as a Condition, or None if the expression is not a comparison."""

    @abstractmethod
    def value_if_new(self, index: int) -> int:
        """Return the value of a variable that was added after the question, or raise InvalidCall."""

    # Keeping up with the model

    def catch_up(self, as_written: bool) -> bool:
        text = ProtoText.of(self.proto)
        if not (text.extends(self._text) and self._keeps_objective_domain()):
            return False
        if text != self._text:
            self._read(text)
        self._take_objective()
        if not (as_written and self.own_proto() and self._has_only_small_numbers()):
            self._translator.restate(self.proto.constraints)
        return True

    def own_proto(self) -> OwnProto | None:
        variables = self._translator.variables
        # Once a model has grown, auxiliary variables may lie among its own.
        if not variables or variables[-1] != len(variables):
            return None
        if self._objective_domain or self._text.has_unsafe_constraints():
            return None
        return OwnProto("".join(self._text), len(variables), self.formula.mark)

    def _read(self, text: ProtoText) -> None:
        """Check a proto that has grown, declare its new variables, and keep its text."""
        self._require_valid()
        for variable in listed(self.proto.variables, len(self._translator.variables)):
            self._translator.declare(variable.name, listed(variable.domain))
        self._text = text

    def _complete(self) -> None:
        """Restate every constraint before an argument is read, and declare any variable that only the argument uses."""
        proto, translator = self.proto, self._translator
        if len(proto.variables) > len(translator.variables) or len(proto.constraints) > len(translator.stated):
            self._read(ProtoText.of(proto))
            translator.restate(proto.constraints)

    def _has_only_small_numbers(self) -> bool:
        """Return whether a rough bound shows that every value and every sum is small enough for CP-SAT to be exact.

        Otherwise the back end must measure each sum, for which it needs the constraints in the formula.
        """
        formula = self.formula
        factors = 1 + self._text.sum_of_factors() + sum(map(abs, [*formula.objective.values(), formula.offset]))
        largest = max((formula.max_magnitude({variable: 1}) for variable in formula.domains), default=1)
        return factors * largest < INEXACT_MAGNITUDE and not self._text.has_products()

    def _keeps_objective_domain(self) -> bool:
        """Return False if the formula has a constraint for the domain of an objective that has since changed."""
        proto = self.proto
        return not self._objective_domain or (proto.has_objective() and str(proto.objective) == self._objective_domain)

    def _take_objective(self) -> None:
        formula, proto = self.formula, self.proto
        formula.has_objective, formula.objective, formula.offset, formula.sense = False, {}, 0, 1
        if proto.has_floating_point_objective():
            objective = proto.floating_point_objective
            sense = scale = -1 if objective.maximize else 1
        elif proto.has_objective():
            objective = proto.objective  # This sum is minimised, and reported times the scaling factor.
            sense, scale = -1 if objective.scaling_factor < 0 else 1, abs(objective.scaling_factor) or 1
        else:
            return
        terms = self._translator.terms(objective)
        formula.minimise([(_scaled(factor, scale), variable) for factor, variable in terms])
        formula.has_objective, formula.offset, formula.sense = True, _scaled(objective.offset, scale), sense
        if (ends := list(getattr(objective, "domain", ()))) and not self._objective_domain:
            self._objective_domain = str(objective)
            with formula.rule("the objective's domain"):
                self._translator.require(self._translator.within(terms, ends, ()))

    # Reading arguments

    def condition_of(self, literal: Any) -> Condition:
        """Return the condition that a Boolean, its negation or a comparison stands for."""
        if comparison := self.comparison(literal):
            return comparison
        total = self.sum(literal)
        if not self._is_boolean(total):
            raise invalid_call(
                f"{shown(literal)} is not a literal; give a Boolean, its ~, or a comparison such as x == 3"
            )
        return Condition(total, 1, 1)

    def literals(self, literals: Iterable[Any]) -> Sequence[int]:
        conditions = [*map(self.condition_of, _flattened(literals, "literals"))]
        if conditions:
            self._complete()
        return tuple(map(self._literal_for, conditions))

    def assumptions(self, assume: Iterable[Any]) -> Sequence[int]:
        return (*self.literals(assume), *self._translator.literals(self.proto.assumptions))

    def distinguishing(self, over: Iterable[Any]) -> Iterable[int]:
        indices = [*map(self._index, _flattened(over, "variables"))]
        self._complete()
        return [self._translator.variables[index] for index in indices]

    def hints(self, branch_on: Sequence[int], cubes: Sequence[Sequence[int]], tripwires: Mapping[int, int]) -> Hints:
        """Return the hints of a question, together with the model's own solution hint and decision strategies."""
        hints = self._as_hints(branch_on, cubes, tripwires).renumbered(self.literals)
        hints = hints._replace(conditional_auxiliaries=tuple(self._translator.conditional_auxiliaries))
        strategies = listed(self.proto.search_strategy)
        if not (strategies or self.proto.has_solution_hint()):
            return hints
        self._require_valid()
        hinted = self.proto.solution_hint
        solution = dict(zip(self._translator.literals(hinted.vars), listed(hinted.values), strict=True))
        return hints._replace(solution=solution, strategies=[*map(self._strategy, strategies)])

    def assignment(self, assignment: Assignment) -> Assignment:
        return _TranslatedAssignment(assignment, self, self._translator.variables)

    def value_of(self, expression: Any, value_at: ValueAt) -> int:
        """Return an expression's value in a solution."""
        return self.sum(expression).value(value_at)

    def truth_of(self, literal: Any, value_at: ValueAt) -> bool:
        """Return whether a literal holds in a solution."""
        total, low, high, is_negated = self.condition_of(literal)
        return Linear([], low, high).admits(total.value(value_at)) != is_negated

    def _require_valid(self) -> None:
        if complaint := self._validate():
            raise invalid_call(f"OR-Tools finds this model invalid: {' '.join(complaint.split())[:200]}")

    def _strategy(self, stated: Any) -> Strategy:
        """Return a decision strategy. Older protos list what it branches on in `variables`, newer ones in `exprs`."""
        translator = self._translator
        sums = [({abs(one): 1 if one > 0 else -1}, 0) for one in translator.literals(stated.variables)]
        sums += [(collect_terms(translator.terms(one))[0], one.offset) for one in listed(stated.exprs)]
        return Strategy(sums, stated.variable_selection_strategy.name, stated.domain_reduction_strategy.name)

    def _index(self, variable: Any) -> int:
        """Return the index in the proto of a single variable."""
        terms = self.sum(variable).terms
        if len(terms) != 1:
            raise invalid_call(f"over takes variables, not {shown(variable)}")
        return terms[0][1]

    def _is_boolean(self, total: Sum) -> bool:
        """Return whether the sum is b or 1 - b, for a Boolean b."""
        match total:
            case Sum([(1, index)], 0) | Sum([(-1, index)], 1):
                return {*listed(self.proto.variables[index].domain)} <= {0, 1}
        return False

    def _literal_for(self, condition: Condition) -> int:
        """Return a literal of the formula that holds exactly when the condition does."""
        total, low, high, is_negated = condition
        low, high = (None if limit is None else limit - total.constant for limit in (low, high))
        match [(factor, self._translator.variables[index]) for factor, index in total.terms]:
            case [(1 | -1 as sign, variable)] if low is not None and low == high:
                literal = self.formula.has_value(variable, sign * low)
            case terms:
                literal = self.formula.is_between(terms, low, high)
        return -literal if is_negated else literal


class _TranslatedAssignment(UsersAssignment):
    """An assignment that takes the model's own variables. Its values are in the order of the proto's."""

    def __init__(self, assignment: Assignment, translation: ProtoTranslation, variables: Sequence[int]) -> None:
        super().__init__([*map(assignment.value, variables)])
        self._translation, self.optimal = translation, assignment.optimal

    def value(self, variable: Any) -> Any:
        """Return an expression's value or, for a list or an array of expressions, their values in the same shape."""
        if isinstance(variable, list | tuple):
            return [*map(self.value, variable)]
        if isinstance(variable, numpy.ndarray):
            return numpy.array([*map(self.value, variable.flat)]).reshape(variable.shape)
        return self._translation.value_of(variable, self._value_at)

    def holds(self, literal: Any) -> bool:
        return self._translation.truth_of(literal, self._value_at)

    def _value_at(self, index: int) -> int:
        return self.values[index] if index < len(self.values) else self._translation.value_if_new(index)


def _scaled(number: float, scale: float) -> int:
    """Return a coefficient times the objective's scaling factor, which must give a whole number."""
    scaled = number * (int(scale) if scale % 1 == 0 else scale)  # A float would round a large coefficient.
    if scaled % 1 != 0:
        raise invalid_call(
            "this model's objective has fractions, or a scaling_factor that makes some;"
            " use whole numbers, such as round(1000 * distance)"
        )
    return int(scaled)


def _flattened(collection: Any, wanted: str) -> Iterator[Any]:
    """Yield the items of nested lists and arrays, since CPMpy keeps variables in arrays of any shape."""
    for item in items(collection, wanted):
        if isinstance(item, list | tuple) or getattr(item, "shape", None):
            yield from _flattened(item, wanted)
        else:
            yield item
