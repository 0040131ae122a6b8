"""The translation of PySAT's CNF and WCNF, and of CNFPlus and WCNFPlus, which add cardinality constraints."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import lcm
from numbers import Integral
from typing import Any, NamedTuple

from pysat.formula import WCNF

from puzzlesat.encoders.formula.argument_checks import MAX_VARIABLES
from puzzlesat.encoders.formula.checked_assignment import UsersAssignment
from puzzlesat.encoders.formula.constraints import Count, Linear
from puzzlesat.encoders.formula.named_rules import DEFINITIONS
from puzzlesat.encoders.formula.tags import invalid_call
from puzzlesat.encoders.formula.value_checks import LARGEST_NUMBER, items, shown
from puzzlesat.encoders.formula.variables import Assignment

from .translation import Translation


class _Parts(NamedTuple):
    """A copy of a model's lists. Comparing two copies reveals an edit."""

    hard: list[list[int]]
    soft: list[list[int]]
    weights: list[Any]
    at_most: list[tuple[list[int], int, list[int] | None]]  # the literals, the limit, and any coefficients

    @classmethod
    def of(cls, model: Any) -> "_Parts":
        if isinstance(model, WCNF):
            hard, soft, weights, at_most = model.hard, model.soft, model.wght, getattr(model, "atms", ())
        else:
            hard, soft, weights, at_most = model.clauses, (), (), getattr(model, "atmosts", ())
        if len(soft) != len(weights):
            raise invalid_call(f"this WCNF has {len(soft):,} soft clauses, but {len(weights):,} weights")
        try:
            limits = [
                ([*literals], most, [*rest[0]] if rest and rest[0] else None) for literals, most, *rest in at_most
            ]
            return cls([*map(list, hard)], [*map(list, soft)], [*weights], limits)
        except (TypeError, ValueError):
            raise invalid_call("a clause is a list of literals, and an at-most is a pair [literals, limit]") from None


class FromPySat(Translation):
    """A CNF's or a WCNF's translation. Its literals are always the user's own numbers.

    Variable n is named x[n]. It is also the formula's variable n, unless the model grew after a soft clause had been
    given an auxiliary variable.
    """

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self._read = _Parts([], [], [], [])
        self._numbers: list[int] = []  # the formula's variable for each of the user's, from 1
        self._last_variable = 0  # the greatest variable in the model itself; an assumption may name a greater one
        self._costs: list[tuple[Fraction, int]] = []  # each soft clause's weight, and the literal that it is false

    def catch_up(self, as_written: bool) -> bool:
        parts = _Parts.of(self.model)
        pairs: list[tuple[Any, Any]] = list(zip(parts, self._read, strict=True))
        if any(now[: len(read)] != read for now, read in pairs):
            return False
        if parts != self._read or self.model.nv > self._last_variable:
            self._add(_Parts._make(now[len(read) :] for now, read in pairs))
            self._take_objective()
            self._read = parts
        return True

    def _add(self, new: _Parts) -> None:
        # PySAT's own count misses the clauses that were put straight into its lists.
        literals = chain(*new.hard, *new.soft, *(literals for literals, _, _ in new.at_most))
        self._last_variable = max(self._last_variable, self.model.nv, _last_variable(literals))
        self._declare_through(self._last_variable)
        with self.formula.rule("the clauses", id="clauses"):
            self.formula.extend(map(self._renumbered, new.hard))
        with self.formula.rule("the at-most constraints", id="at-most"):
            for limit in new.at_most:
                self.formula.require(self._at_most(*limit))
        self._costs += zip(map(_exact, new.weights), self._violations(new.soft), strict=True)

    def _take_objective(self) -> None:
        """Minimise the weight of the false soft clauses. Fractions are multiplied by their common denominator."""
        scale = self.objective_scale = lcm(*(weight.denominator for weight, _ in self._costs))
        if any(abs(weight) * scale > LARGEST_NUMBER for weight, _ in self._costs):
            raise invalid_call("as whole numbers, this WCNF's weights pass the limit of 2**60; give them fewer digits")
        self.formula.minimise([(int(weight * scale), is_false) for weight, is_false in self._costs])

    def literals(self, literals: Iterable[Any]) -> Sequence[int]:
        listed = list(items(literals, "literals"))
        self._declare_through(_last_variable(listed))  # An IDPool's variable may be in no clause.
        return self._renumbered(listed)

    def assumptions(self, assume: Iterable[Any]) -> Sequence[int]:
        return self.literals(assume)

    def all_variables(self) -> Iterable[int]:
        return range(1, self._last_variable + 1)

    def distinguishing(self, over: Iterable[Any]) -> Iterable[int]:
        return map(abs, self.literals(over))

    def assignment(self, assignment: Assignment) -> Assignment:
        return _PySatAssignment(assignment, self._numbers)

    def _declare_through(self, variable: int) -> None:
        if variable > MAX_VARIABLES:
            raise invalid_call(f"variable {variable:,} is past the limit of {MAX_VARIABLES:,} variables")
        if new := range(len(self._numbers) + 1, variable + 1):
            meaning = "the variable with this number in the PySAT formula is true"
            self._numbers += self.formula.booleans("x", new, legend="number", meaning=meaning).values()

    def _renumbered(self, literals: Iterable[int]) -> tuple[int, ...]:
        numbers = self._numbers
        return tuple([numbers[one - 1] if one > 0 else -numbers[-one - 1] for one in map(int, literals)])

    def _violations(self, soft: Sequence[Sequence[int]]) -> list[int]:
        """Return a literal for each new soft clause that holds exactly when the clause is false.

        One direction would do for an optimum. With both, every solution's objective is its true cost.
        """
        formula = self.formula
        clauses = dict(enumerate(map(self._renumbered, soft), len(self._costs) + 1))
        if not_units := [number for number, clause in clauses.items() if len(clause) != 1]:
            meaning = "the soft clause is false"
            violated = formula.booleans("violated", not_units, legend="soft clause", meaning=meaning, auxiliary=True)
            outer = formula._enter(DEFINITIONS)
            for number, is_false in violated.items():
                formula.clause(is_false, *clauses[number])
                formula.extend((-is_false, -literal) for literal in clauses[number])
                clauses[number] = (-is_false,)
            formula._enter(outer)
        return [-literal for (literal,) in clauses.values()]

    def _at_most(self, counted: Sequence[int], most: int, coefficients: Sequence[int] | None) -> Count | Linear:
        literals, most = self._renumbered(counted), self.number(most, "an at-most's limit")
        if coefficients is None:
            return Count(literals, most, False, ())
        factors = self.row(coefficients, len(literals), "weights of an at-most")
        return Linear([*zip(factors, literals, strict=True)], None, most)


class _PySatAssignment(UsersAssignment):
    """An assignment that takes the user's numbers. A variable that the question lacked is free, and reads as false."""

    def __init__(self, assignment: Assignment, numbers: Sequence[int]) -> None:
        super().__init__([*map(assignment.value, numbers)])
        self.optimal = assignment.optimal

    def value(self, variable: Any) -> int:
        if (number := _literal(variable)) < 0:
            raise invalid_call("value takes a variable, not a negation; holds takes either")
        return super().value(number)

    def holds(self, literal: Any) -> bool:
        return super().holds(_literal(literal))


def _literal(literal: Any) -> int:
    if isinstance(literal, bool) or not isinstance(literal, Integral) or literal == 0:
        raise invalid_call(f"{shown(literal)} is not a literal; PySAT's are whole numbers other than 0")
    return int(literal)


def _last_variable(literals: Iterable[Any]) -> int:
    """Check the literals, and return the greatest variable among them, or 0 if there is none."""
    return max((abs(one if type(one) is int and one else _literal(one)) for one in literals), default=0)


def _exact(weight: Any) -> Fraction:
    """Return a weight as it is written, so that the float 0.1 is one tenth."""
    try:
        return Fraction(str(weight))
    except ValueError:
        raise invalid_call(f"a soft clause's weight must be a finite number, not {shown(weight)}") from None
