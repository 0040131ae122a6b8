"""The translation of the constraints of CP-SAT's proto. OR-Tools' cp_model.proto defines what each kind means."""

from collections import defaultdict
from itertools import groupby, pairwise, product
from typing import Any

from puzzlesat.encoders.formula.constraints import negated, ones
from puzzlesat.encoders.formula.tags import invalid_call

from .proto_expressions import When, listed
from .proto_scheduling import SCHEDULING_KINDS, ProtoScheduling

KINDS = (
    *("linear", "bool_or", "bool_and", "bool_xor", "at_most_one", "exactly_one", "all_diff", "element", "table"),
    *("circuit", "inverse", "automaton", "lin_max", "int_prod", "int_div", "int_mod"),
    *SCHEDULING_KINDS,
)
_TERMS_IN_A_COUNT = range(2, 1_001)  # With more terms than this, a counter is far larger than an adder.


class ProtoConstraints(ProtoScheduling):
    """The translator of constraints. Each of KINDS has a method of that name, whose `when` is the enforcement."""

    def restate(self, repeated_field: Any) -> None:
        """Add the proto's new constraints to the formula. Each goes under a rule with its name, or else its kind."""
        constraints = listed(repeated_field, len(self.stated))
        self.stated += constraints
        stated = [(constraint, kind) for constraint in constraints if (kind := _kind(constraint))]
        if others := sorted({kind for _, kind in stated if kind not in KINDS}):
            raise invalid_call(
                f"this model has {' and '.join(others)} constraints. The supported kinds are: {', '.join(KINDS)}"
            )
        for rule, group in groupby(stated, lambda pair: pair[0].name.strip() or pair[1]):
            with self.formula.rule(rule):
                for constraint, kind in group:
                    getattr(self, kind)(getattr(constraint, kind), self.literals(constraint.enforcement_literal))

    def bool_or(self, constraint: Any, when: When) -> None:
        self.formula.clause(*negated(when), *self.literals(constraint.literals))

    def bool_and(self, constraint: Any, when: When) -> None:
        self.formula.extend((*negated(when), literal) for literal in self.literals(constraint.literals))

    def bool_xor(self, constraint: Any, when: When) -> None:
        """Require an odd number of the literals to hold, with a chain of Booleans for the parity of each prefix."""
        formula, literals = self.formula, self.literals(constraint.literals)
        is_odd = literals[:1]
        for literal in literals[1:]:
            is_odd.append(formula.boolean("is_odd", at=formula.variables + 1, auxiliary=True))
            formula.equal(is_odd[-1], is_odd[-2], when=-literal)
            formula.equal(is_odd[-1], -is_odd[-2], when=literal)
        formula.clause(*negated(when), *is_odd[-1:])

    def at_most_one(self, constraint: Any, when: When) -> None:
        self.formula.at_most(1, self.literals(constraint.literals), when)

    def exactly_one(self, constraint: Any, when: When) -> None:
        self.formula.exactly(1, self.literals(constraint.literals), when)

    def linear(self, constraint: Any, when: When) -> None:
        """State a linear constraint. An unweighted sum of Booleans becomes a count, which has its own lowerings."""
        formula, terms, ends = self.formula, self.terms(constraint), listed(constraint.domain)
        counted = [variable for factor, variable in terms if factor == 1 and variable not in formula.domains]
        if len(ends) != 2 or len(counted) < len(terms) or len(counted) not in _TERMS_IN_A_COUNT:
            self.require(self.within(terms, ends, when))
        elif ends[0] == ends[1]:
            formula.exactly(ends[0], counted, when)
        else:
            if ends[0] > 0:
                formula.at_least(ends[0], counted, when)
            if ends[1] < len(counted):
                formula.at_most(ends[1], counted, when)

    def all_diff(self, constraint: Any, when: When) -> None:
        expressions = listed(constraint.exprs)
        variables = [self.variable_for_sum(self.terms(expression), 0) for expression in expressions]
        self.formula.all_different(variables, [expression.offset for expression in expressions], when)

    def element(self, constraint: Any, when: When) -> None:
        if len(constraint.vars):
            index, target = self.integers([constraint.index, constraint.target])
        else:
            index, target = self.variable(constraint.linear_index), self.variable(constraint.linear_target)
        self.formula.element(index, self.arguments(constraint), target, when)

    def table(self, constraint: Any, when: When) -> None:
        formula, variables, values = self.formula, self.arguments(constraint), listed(constraint.values)
        if not variables:
            return
        rows = [values[start : start + len(variables)] for start in range(0, len(values), len(variables))]
        if constraint.negated:
            formula.extend([negated([*when, *map(formula.has_value, variables, row)]) for row in rows])
        else:
            formula.table(variables, rows, when)

    def circuit(self, constraint: Any, when: When) -> None:
        """State a circuit. Parallel arcs are merged, since a formula has one literal for each pair of nodes."""
        parallel = defaultdict[tuple[int, int], list[int]](list)
        literals = self.literals(constraint.literals)
        for tail, head, used in zip(constraint.tails, constraint.heads, literals, strict=True):
            parallel[tail, head].append(used)
        arcs = {arc: literals[0] for arc, literals in parallel.items()}
        for arc, literals in parallel.items():
            if len(literals) > 1:
                self.formula.at_most(1, literals, when)
                arcs[arc] = self.formula.is_between(ones(literals), 1)
        self.formula.circuit(arcs, when)

    def inverse(self, constraint: Any, when: When) -> None:
        """Require that forward[i] == j exactly when backward[j] == i."""
        formula = self.formula
        forward, backward = self.integers(constraint.f_direct), self.integers(constraint.f_inverse)
        for variable in [*forward, *backward]:
            self.require(self.within([(1, variable)], [0, len(forward) - 1], when))
        for (here, image), (there, source) in product(enumerate(forward), enumerate(backward)):
            formula.equal(formula.has_value(image, there), formula.has_value(source, here), when)

    def automaton(self, constraint: Any, when: When) -> None:
        """State an automaton, with a variable for the state after each label and a table for each transition."""
        formula, labels = self.formula, self.arguments(constraint)
        columns = constraint.transition_tail, constraint.transition_label, constraint.transition_head
        moves = list(zip(*columns, strict=True))
        heads = {constraint.starting_state, *constraint.transition_head}
        later = formula.integers("state", range(len(labels)), heads, at=formula.variables + 1, auxiliary=True)
        states = [self.variable_for_sum([], constraint.starting_state), *(state.number for state in later.values())]
        for (before, after), label in zip(pairwise(states), labels, strict=True):
            formula.table([before, label, after], moves, when)
        formula.table(states[-1:], zip(constraint.final_states), when)
        self.conditional_auxiliaries.append((when, states[1:]))

    def lin_max(self, constraint: Any, when: When) -> None:
        """State a maximum or a minimum. The proto stores a minimum as the maximum of the negated expressions."""
        sign = -1 if any(factor < 0 for factor in constraint.target.coeffs) else 1
        variables = [self.variable(expression, sign) for expression in constraint.exprs]
        extremum = self.formula.maximum if sign > 0 else self.formula.minimum
        extremum(variables, self.variable(constraint.target, sign), when)

    def int_prod(self, constraint: Any, when: When) -> None:
        """State a product of any number of factors, as a chain of products of two."""
        factors = [*map(self.variable, constraint.exprs)]
        while len(factors) < 2:
            factors.append(self.variable_for_sum([], 1))
        while len(factors) > 2:
            first, second = factors.pop(), factors.pop()
            corners = [one * other for one, other in product(self.bounds(first), self.bounds(second))]
            factors.append(self.new_integer("product", corners))
            self.formula.product(first, second, factors[-1])
        self.formula.product(factors[0], factors[1], self.variable(constraint.target), when)

    def int_div(self, constraint: Any, when: When) -> None:
        dividend, divisor = map(self.variable, constraint.exprs)
        most = max(map(abs, self.bounds(divisor)))
        remainder = self.new_integer("remainder", [0, *(max(-most, min(end, most)) for end in self.bounds(dividend))])
        self._divide(dividend, divisor, self.variable(constraint.target), remainder, when)
        self.conditional_auxiliaries.append((when, [remainder]))

    def int_mod(self, constraint: Any, when: When) -> None:
        dividend, divisor = map(self.variable, constraint.exprs)
        least = max(self.bounds(divisor)[0], 1)
        quotient = self.new_integer("quotient", [0, *(end // least for end in self.bounds(dividend))])
        self._divide(dividend, divisor, quotient, self.variable(constraint.target), when)
        self.conditional_auxiliaries.append((when, [quotient]))

    def _divide(self, dividend: int, divisor: int, quotient: int, remainder: int, when: When) -> None:
        """Require that dividend = divisor * quotient + remainder, rounding toward 0 (unlike Python).

        The remainder has the dividend's sign, and is smaller in magnitude than the divisor.
        """
        formula, (least, greatest) = self.formula, self.bounds(divisor)
        if least == greatest:
            multiple = least, quotient
        else:
            multiple = 1, self.new_integer("multiple", [0, *self.bounds(dividend)])
            formula.product(divisor, quotient, multiple[1], when)
            self.conditional_auxiliaries.append((when, [multiple[1]]))
        formula.equation([multiple, (1, remainder), (-1, dividend)], 0, when)
        for sign, has_sign in self._signs(dividend):
            formula.linear([(sign, remainder)], low=0, when=[*when, *has_sign])
            for direction, has_direction in self._signs(divisor):
                formula.linear([(direction, divisor), (-sign, remainder)], 1, None, [*when, *has_sign, *has_direction])

    def _signs(self, variable: int) -> list[tuple[int, When]]:
        """Return each sign that the variable can have, with the condition for it. Zero may count as either sign."""
        least, greatest = self.bounds(variable)
        if least >= 0 or greatest <= 0:
            return [(1 if least >= 0 else -1, ())]
        is_non_negative = self.formula.is_between([(1, variable)], low=0)
        return [(1, [is_non_negative]), (-1, [-is_non_negative])]


def _kind(constraint: Any) -> str | None:
    """Return the name of a constraint's kind, or None if the constraint is empty.

    This uses the has_ methods, since reading the field of another kind would change the constraint to that kind.
    """
    for kind in KINDS:
        if getattr(constraint, f"has_{kind}")():
            return kind
    tests = (name for name in dir(constraint) if name.startswith("has_"))
    return next((name.removeprefix("has_") for name in tests if getattr(constraint, name)()), None)
