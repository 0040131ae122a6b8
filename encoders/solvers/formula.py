"""A formula: named variables, and the constraints stated over them, each under its rule.

A variable is a number from 1, and `-variable` is its negation, as in DIMACS. This file has what an encoding
calls, and log.py how that is kept.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from .arguments import Values, When
from .constraints import Between, Bulk, Clause, Count, Linear, Relation, Terms, collected, negated, ones
from .global_constraints import AllDifferent, Circuit, Element, Extremum, Product, Table
from .log import Log, sizes
from .rules import DEFINITIONS, Rule, RuleKind, id_from
from .variables import Assignment, Domain, Key, name_among

__all__ = ["Assignment", "Formula", "Key"]


class Formula(Log):
    def __repr__(self) -> str:
        rules = len(self.rules_used())
        return f"<Formula: {self.variables:,} variables, {self.constraints:,} constraints, {rules:,} rules>"

    def _repr_html_(self) -> str:
        from ...models.drawing.notebook import table
        from .legends import groups

        families = [(group.name, len(group.variables), group.domains, group.legend) for group in groups(self)]
        rules = [(*rule, size) for rule, size in sizes(self.statements()).items()]
        return table(("family", "variables", "values", "indices"), families) + table(
            ("rule", "id", "kind", "constraints"), rules
        )

    # Variables

    def booleans(self, name: str, keys: Iterable[Key], at: object = (), *, legend: str = "") -> dict[Key, int]:
        """One new variable for each key. `at` goes before the key in its name, and `legend` says what both mean."""
        return self._family(name, keys, None, at, legend)

    def boolean(self, name: str, at: object = (), *, legend: str = "") -> int:
        return self.booleans(name, [()], at, legend=legend)[()]

    def integers(
        self, name: str, keys: Iterable[Key], most: Values, at: object = (), *, legend: str = ""
    ) -> dict[Key, int]:
        """One new variable for each key, from 0 to `most`. A range or a collection of values may stand for `most`."""
        domain = self._read.domain(most)
        self.only_clauses = False
        return self._family(name, keys, domain, at, legend)

    def integer(self, name: str, most: Values, at: object = (), *, legend: str = "") -> int:
        return self.integers(name, [()], most, at, legend=legend)[()]

    def has_value(self, variable: int, value: int) -> int:
        """A literal that holds exactly when the variable has this value. Asked twice, it is the same literal."""
        (variable,), value = self._read.addends([variable]), self._read.number(value, "a variable's value")
        if variable not in self.domains and value in (0, 1):
            return self._read.given(variable if value else -variable)
        sign = "-" if variable < 0 else ""
        key = sign + name_among(self.families, abs(variable)), value
        return self._literal_for(Linear([(1, variable)], value, value), "has_value", key, "variable, value")

    def is_between(self, terms: Terms, low: int | None = None, high: int | None = None) -> int:
        """A literal that holds exactly when low <= the sum of the terms <= high."""
        inside = self._sum(terms, low, high)
        ends = ["" if end is None else end for end in (inside.low, inside.high)]
        return self._literal_for(inside, "is_between", (self.in_brief(inside.coefficients), *ends), "sum, low, high")

    # Constraints

    @contextmanager
    def rule(self, name: str, *, id: str | None = None, kind: str = RuleKind.PUZZLE) -> Iterator[None]:
        """Names the constraints stated inside it. `kind` is "puzzle", "implied" or "symmetry"."""
        self._read.rule(id, kind)
        if (sentence := str(name)) not in self.rules:
            self.rules[sentence] = Rule(sentence, id or self._unused_id(id_from(sentence)), RuleKind(kind))
            self._ids.add(self.rules[sentence].id)
        outer = self._enter(self.rules[sentence])
        try:
            yield
        finally:
            self._enter(outer)

    def clause(self, *literals: int) -> None:
        """At least one of the literals holds."""
        if len(literals) == 2:  # as most are, so these skip the reader
            first, second = literals
            if type(first) is type(second) is self._read.boolean:
                self.clauses.append((+first, +second))  # as plain numbers
                return
        self.clauses.append(self._read.clause(literals))

    def extend(self, clauses: Iterable[Clause]) -> None:
        if isinstance(clauses, Bulk):
            self._state(clauses)
        else:
            self.clauses.extend(self._read.clauses(clauses))

    def equal(self, first: int, second: int, when: When = None) -> None:
        unless = negated(self._read.condition(when))
        first, second = self._read.literals((first, second))
        self.clauses += (*unless, -first, second), (*unless, first, -second)

    def at_most(self, most: int, literals: Iterable[int], when: When = None) -> None:
        self._count(most, literals, when, exact=False)

    def at_least(self, least: int, literals: Iterable[int], when: When = None) -> None:
        least, counted = self._read.number(least, "a count's limit"), self._read.addends(literals)
        if self.domains.keys().isdisjoint(counted):
            self._state(Count(negated(counted), len(counted) - least, False, self._read.condition(when)))
        else:
            self._relate(Linear(ones(counted), least, None, self._read.condition(when)))

    def exactly(self, number: int, literals: Iterable[int], when: When = None) -> None:
        self._count(number, literals, when, exact=True)

    def linear(self, terms: Terms, low: int | None = None, high: int | None = None, when: When = None) -> None:
        """low <= the sum of the terms <= high. A Boolean counts as 0 or 1, and so does its negation."""
        self._relate(self._sum(terms, low, high, when))

    def equation(self, terms: Terms, total: int, when: When = None) -> None:
        total = self._read.number(total, "an equation's total")
        self.linear(terms, total, total, when)

    def circuit(self, arcs: Mapping[tuple[Key, Key], int], when: When = None) -> None:
        """The arcs whose literals hold form one cycle, through each node that does not take an arc to itself."""
        nodes: dict[Key, int] = {}
        numbered = [
            (nodes.setdefault(tail, len(nodes)), nodes.setdefault(head, len(nodes)), used)
            for (tail, head), used in self._read.arcs(arcs).items()
        ]
        if numbered:
            self._provided(Circuit(numbered), when)

    def element(self, index: int, options: Iterable[int], target: int, when: When = None) -> None:
        """target = options[index], where all three are variables."""
        index, target = self._read.variables((index, target), "element")
        listed = self._read.variables(options, "element")
        self._provided(Element(index, listed, target) if listed else None, when)

    def all_different(self, variables: Iterable[int], offsets: Iterable[int] | None = None, when: When = None) -> None:
        """Each variable, plus its offset, differs from the others."""
        listed = self._read.variables(variables, "all_different", ordered=offsets is not None)
        shifts = [0] * len(listed) if offsets is None else self._read.row(offsets, len(listed), "offsets")
        self._provided(AllDifferent(listed, shifts), when)

    def table(self, variables: Iterable[int], rows: Iterable[Iterable[int]], when: When = None) -> None:
        """The variables' values are one of the rows."""
        listed = self._read.variables(variables, "table")
        distinct = list(dict.fromkeys(self._read.rows(rows, len(listed))))
        if listed or not distinct:
            self._provided(Table(listed, distinct) if distinct else None, when)

    def maximum(self, variables: Iterable[int], target: int, when: When = None) -> None:
        """The target, a variable, equals the greatest of the variables."""
        self._extremum("maximum", variables, target, 1, when)

    def minimum(self, variables: Iterable[int], target: int, when: When = None) -> None:
        self._extremum("minimum", variables, target, -1, when)

    def product(self, first: int, second: int, target: int, when: When = None) -> None:
        """target = first * second, where all three are variables."""
        self._provided(Product(*self._read.variables((first, second, target), "product")), when)

    def require(self, relation: Relation) -> None:
        """A constraint of any kind, your own included."""
        self._read.addends(relation.mentioned())
        self._relate(relation)

    def define(self, relation: Relation) -> None:
        """A constraint that only gives a new variable its meaning. It belongs to no rule, so it is never left out."""
        outer = self._enter(DEFINITIONS)
        self._relate(relation)
        self._enter(outer)

    def minimise(self, terms: Terms) -> None:
        """The solver's assignment is then a proved optimum. It replaces any earlier objective."""
        self._aim(terms, 1)

    def maximise(self, terms: Terms) -> None:
        self._aim(terms, -1)

    def _family(self, name: str, keys: Iterable[Key], domain: Domain | None, at: object, legend: str) -> dict[Key, int]:
        distinct = self._read.keys(name, keys)
        variables = self.declare(name, distinct, domain, at, legend)
        return dict(zip(distinct, self._read.made(variables), strict=True))

    def _count(self, number: int, literals: Iterable[int], when: When, exact: bool) -> None:
        number, counted = self._read.number(number, "a count's limit"), self._read.addends(literals)
        if self.domains.keys().isdisjoint(counted):
            self._state(Count(counted, number, exact, self._read.condition(when)))
        else:
            self._relate(Linear(ones(counted), number if exact else None, number, self._read.condition(when)))

    def _sum(self, terms: Terms, low: int | None, high: int | None, when: When = None) -> Linear:
        low, high = (None if limit is None else self._read.number(limit, "a sum's limit") for limit in (low, high))
        return Linear(self._read.terms(terms), low, high, self._read.condition(when))

    def _extremum(self, method: str, variables: Iterable[int], target: int, sign: int, when: When) -> None:
        listed = self._read.variables(variables, method, ordered=False)
        (target,) = self._read.variables([target], method)
        self._provided(Extremum(listed, target, sign) if listed else None, when)

    def _provided(self, relation: Relation | None, when: When) -> None:
        """None is a relation that cannot hold."""
        condition = self._read.condition(when)
        if relation is None:
            self.clauses.append(negated(condition))
        else:
            self._relate(relation.provided(condition))

    def _aim(self, terms: Terms, sense: int) -> None:
        signed = [(sense * factor, addend) for factor, addend in self._read.terms(terms)]
        self.objective, self.offset = collected(signed)
        self.has_objective, self.sense, self.only_clauses = bool(signed), sense, False

    def _literal_for(self, inside: Linear, name: str, key: object, legend: str) -> int:
        meaning = frozenset(inside.coefficients.items()), inside.low, inside.high
        if meaning not in self._defined:
            (self._defined[meaning],) = self.declare(name, [key], legend=legend)
            self.define(Between(self._defined[meaning], inside))
        return self._read.given(self._defined[meaning])

    def _relate(self, relation: Relation) -> None:
        self._state(relation)
        self.only_clauses = False

    def _unused_id(self, wanted: str) -> str:
        return f"{wanted}-{len(self.rules)}" if wanted in self._ids else wanted
