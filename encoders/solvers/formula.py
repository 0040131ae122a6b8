"""A formula: named variables, and the constraints stated over them, each under its rule.

A variable is a number from 1, and `-variable` is its negation, as in DIMACS. A formula only grows,
so a solver can keep what it has learnt from one question to the next.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import comb
from typing import Any, NamedTuple, Self, cast

from .arguments import Trusting, Values, When, checking
from .constraints import (
    Between,
    Bulk,
    Clause,
    Clauses,
    Constraint,
    Count,
    Kinds,
    Linear,
    Relation,
    Terms,
    collected,
    in_kinds,
    is_taken,
    negated,
    ones,
)
from .global_constraints import AllDifferent, Circuit, Element, Extremum, Product, Table
from .rules import DEFINITIONS, UNNAMED_RULE, Rule, RuleKind, id_from
from .variables import Assignment, Domain, Key, Variables, name_among
from .wording import Wording

__all__ = ["Assignment", "Formula", "Key"]


class Mark(NamedTuple):
    """How far a formula had grown at some moment."""

    statements: int = 0
    clauses: int = 0
    families: int = 0
    variables: int = 0


class Statement(NamedTuple):
    rule: Rule
    content: Relation | Clauses
    mark: Mark  # with this content stated


class Aim(NamedTuple):
    """An objective as it was stated."""

    verb: str  # Minimise or Maximise
    coefficients: Mapping[int, int]
    constant: int


class Formula(Variables):
    only_clauses = True  # and counts, which became clauses at once in release 1.0.0
    _numbers_counters = True  # see _number_in_release_1

    def __init__(self) -> None:
        super().__init__()
        self.rules = {UNNAMED_RULE.sentence: UNNAMED_RULE}  # by sentence
        self.objective: dict[int, int] = {}  # coefficients by variable, of the sum to minimise
        self.offset = 0  # the objective's constant
        self.has_objective = False  # if so, it may still be a constant
        self.sense = 1  # or -1, if the objective is the negation of a sum to maximise
        self.clauses: list[Clause] = []  # the plain ones, which are most; `statements` places them among the rest
        self._log: list[Statement] = []
        self._logged = 0  # constraints
        self._rule, self._ids = UNNAMED_RULE, {UNNAMED_RULE.id, DEFINITIONS.id}
        self._defined: dict[object, int] = {}  # the literals of has_value and is_between, by their meaning
        self._read = _reader(self)

    def __repr__(self) -> str:
        rules = len(self.rules_used())
        return f"<Formula: {self.variables:,} variables, {self.constraints:,} constraints, {rules:,} rules>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_read"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._read = _reader(self)  # each copy has its own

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
        key = f"{'-' * (variable < 0)}{name_among(self.families, abs(variable))}", value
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

    # What was stated

    @property
    def mark(self) -> Mark:
        return Mark(len(self._log), len(self.clauses), len(self.families), self.variables)

    @property
    def current_rule(self) -> str:
        return self._rule.sentence

    @property
    def aim(self) -> Aim:
        coefficients = {variable: self.sense * factor for variable, factor in self.objective.items()}
        return Aim("Minimise" if self.sense > 0 else "Maximise", coefficients, self.sense * self.offset)

    @property
    def constraints(self) -> int:
        return len(self.clauses) + self._logged

    def statements(self, since: Mark | None = None, without: Collection[Rule] = ()) -> Iterator[Statement]:
        """In the order stated, with the plain clauses in runs."""
        since = since or Mark()
        start = since.clauses
        for rule, content, mark in [*self._log[since.statements :], Statement(self._rule, [], self.mark)]:
            if rule not in without or rule == DEFINITIONS:
                if start < mark.clauses:
                    yield Statement(rule, self.clauses[start : mark.clauses], mark)
                if size_of(content):
                    yield Statement(rule, content, mark)
            start = mark.clauses

    def rules_used(self) -> list[Rule]:
        """Those that can be left out."""
        return [rule for rule in dict.fromkeys(one.rule for one in self.statements()) if rule != DEFINITIONS]

    def by_rule(self) -> dict[str, list[Constraint]]:
        return {rule.sentence: constraints for rule, constraints in grouped(self.statements()).items()}

    def value_by_definition(self, variable: int, value: Callable[[int], int]) -> int:
        for _, content, _ in reversed(self._log):
            if isinstance(content, Between) and content.literal == variable:
                return int(content.inside.admits(sum(factor * value(one) for factor, one in content.inside.terms)))
        return 0

    def in_brief(self, coefficients: Mapping[int, int], constant: int = 0) -> str:
        """A sum as a part of a variable's name."""
        wording = Wording(lambda variable: name_among(self.families, variable), most_terms=3)
        return wording.sum(coefficients, constant).replace(" ", "")

    def names(self) -> list[str]:
        """Each variable's name, in order. A name given twice gets a number too."""
        given = [f"unnamed[{variable}]" for variable in range(1, self.variables + 1)]
        for family in self.families:
            given[family.first - 1 : family.first - 1 + len(family.keys)] = family.names()
        if len(set(given)) == len(given):
            return given
        names: dict[str, None] = {}
        for name, number in zip(given, self._number_in_release_1(), strict=True):
            names[f"{name}#{number}" if name in names else name] = None
        return list(names)

    def snapshot(self) -> Self:
        """A copy that stays as it is while this formula grows."""
        return cast(Self, self.frozen()())

    def with_no_constraints(self) -> Self:
        """A formula over the same variables."""
        blank = self.snapshot()
        blank.clauses, blank._log, blank._logged = [], [], 0
        return blank

    def frozen(self) -> Callable[[], "Formula"]:
        """The same, but the copying waits until the result is called, which it seldom is."""
        mark, state = self.mark, self.__getstate__()

        def copy() -> Formula:
            twin = object.__new__(type(self))
            domains = {variable: domain for variable, domain in self.domains.items() if variable <= mark.variables}
            defined = {meaning: literal for meaning, literal in self._defined.items() if literal <= mark.variables}
            lists = {"clauses": mark.clauses, "families": mark.families, "_log": mark.statements}
            prefixes = {name: state[name][:length] for name, length in lists.items()}
            copies = {"rules": dict(self.rules), "_ids": set(self._ids), "domains": domains, "_defined": defined}
            twin.__setstate__(state | prefixes | copies)
            return twin

        return copy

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

    def _state(self, content: Relation | Clauses) -> None:
        self._log.append(Statement(self._rule, content, self.mark))
        self._logged += size_of(content)

    def _enter(self, rule: Rule) -> Rule:
        """Returns the rule that was in force."""
        self._state([])  # ends its run of plain clauses
        outer, self._rule = self._rule, rule
        return outer

    def _unused_id(self, wanted: str) -> str:
        return f"{wanted}-{len(self.rules)}" if wanted in self._ids else wanted

    def _number_in_release_1(self) -> Iterator[int]:
        """Each variable's number in release 1.0.0, which numbered the variables of its sequential counters too.

        A name that is given twice carries this number, and stored exports find their variables by name.
        """
        counters = numbered = 0
        for _, count, mark in self._log if self._numbers_counters else ():
            if isinstance(count, Count):
                yield from range(counters + numbered + 1, counters + mark.variables + 1)
                numbered, size = mark.variables, len(count.literals)
                for most in [count.number, size - count.number] if count.exact else [count.number]:
                    if 0 < most < size - 1 and comb(size, most + 1) > max(64, size):
                        counters += most * (size - most)
        yield from range(counters + numbered + 1, counters + self.variables + 1)


def _reader(formula: Formula) -> Trusting:
    is_checked, notify = checking.get()
    if not is_checked:
        return Trusting()
    from .checks import Checking

    return Checking(formula, notify)


def restated(formula: Formula, kinds: Kinds) -> Formula:
    """With clauses and these kinds of constraint alone. Auxiliary variables come after the formula's own."""
    if all(is_taken(content, kinds, formula) for _, content, _ in formula._log if isinstance(content, Relation)):
        return formula
    simpler = formula.with_no_constraints()
    for rule, content, _ in formula.statements():
        simpler._rule = rule
        if isinstance(content, Relation):
            for part in in_kinds(content, kinds, simpler):
                simpler._state(part if isinstance(part, Relation) else [part])
        else:
            simpler._state(content)
    return simpler


def size_of(content: Relation | Clauses) -> int:
    """In constraints."""
    return 1 if isinstance(content, Relation) else len(content)


def sizes(statements: Iterable[Statement]) -> Counter[Rule]:
    constraints = Counter[Rule]()
    for rule, content, _ in statements:
        constraints[rule] += size_of(content)
    return constraints


def grouped(statements: Iterable[Statement]) -> dict[Rule, list[Constraint]]:
    rules: dict[Rule, list[Constraint]] = {}
    for rule, content, _ in statements:
        rules.setdefault(rule, []).extend(constraints_in(content))
    return rules


def constraints_in(content: Relation | Clauses) -> Iterable[Constraint]:
    return [content] if isinstance(content, Relation) else content
