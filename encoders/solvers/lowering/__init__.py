"""From a formula's constraints to clauses, a step at a time as the formula grows.

Counters and adders need variables of their own while the formula still grows, so the clauses have their own
numbering. A formula of Booleans and plain clauses keeps its numbers, and its clauses pass straight through.
"""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

from ..constraints import Bulk, Circuit, Clauses, Count, Element, Linear, Relation, in_kinds, negated
from ..formula import Formula, Mark
from ..methods import Methods
from ..question import Question, Reply
from ..rules import Rule
from ..variables import Assignment, Variables
from . import integers, sums
from .cnf import Cnf, Query

DOMAINS = Rule("an integer stays within its domain", "integer-domains")
BOUNDS = Rule("the objective is within a trial bound", "objective-bounds")

_LOWERED = (Count, Linear, Element, Circuit)  # the kinds with clauses of their own; any other is decomposed first
_PAST_ANY_FORMULA = 10**12  # where the variables of decompositions are numbered from


class Lowering:
    def __init__(self, methods: Methods) -> None:
        self.methods, self.cnf = methods, Cnf()
        self._done, self._numbered, self._last_auxiliary = Mark(), 0, _PAST_ANY_FORMULA
        self._without: Collection[Rule] = frozenset()
        self._taken: set[Rule] = set()
        self._moved: dict[int, int] = {}  # the literals whose numbers differ in the Cnf
        self._digits: dict[int, integers.Weighted] = {}  # of each integer

    def serves(self, question: Question) -> bool:
        """Whether what is lowered so far leaves out just what this question does."""
        without = question.without
        return without is self._without or (self._taken.isdisjoint(without) and {*self._without} <= {*without})

    def updated(self, question: Question) -> Self:
        formula, self._without = question.formula, question.without
        if (mark := formula.mark) != self._done:
            for rule, content, then in formula.statements(self._done, question.without):
                self._number(formula, then)
                self._taken.add(rule)
                self.cnf.rule = rule
                if isinstance(content, Relation) and type(content) not in _LOWERED:
                    self._lower_in_parts(content, formula)
                else:
                    self._lower(content)
            self._number(formula, mark)
            self._done = mark
        return self

    def query(self, question: Question) -> Query:
        if self._moved:
            hints = question.hints.renumbered(self.literals)
            return Query(self.cnf, self.literals(question.assume), question.budget, hints)
        return Query(self.cnf, question.assume, question.budget, question.hints)

    @contextmanager
    def trial_bound(self, terms: integers.Weighted, most: int) -> Iterator[int]:
        """A literal that holds the sum to `most` if it is assumed. It is made false afterwards."""
        self.cnf.rule = BOUNDS
        (within,) = self.cnf.fresh("within", [most])
        sums.between(self.cnf, terms, None, most, [-within], self.methods.sum)
        yield within
        self.cnf.add([[-within]])

    def decoded(self, reply: Reply) -> Reply:
        """With its assignment in the formula's own variables."""
        if not (model := reply.assignment) or not (self._moved or self._digits):
            return reply
        variables = range(1, self._numbered + 1)
        values = [sum(weight * model.value(digit) for weight, digit in self.digits(one)) for one in variables]
        return reply._replace(assignment=Assignment(values))

    def literal(self, literal: int) -> int:
        return self._moved.get(literal, literal)

    def literals(self, literals: Sequence[int]) -> tuple[int, ...]:
        return tuple(map(self._moved.get, literals, literals))

    def digits(self, variable: int) -> integers.Weighted:
        """The weighted Booleans that add up to a variable's value."""
        return self._digits.get(variable) or [(1, self.literal(variable))]

    def weighted(self, coefficients: Mapping[int, int]) -> tuple[integers.Weighted, int]:
        """A sum as literals with weights above 0, and a constant."""
        terms = [(factor * weight, digit) for one, factor in coefficients.items() for weight, digit in self.digits(one)]
        positive = [(weight, digit) if weight > 0 else (-weight, -digit) for weight, digit in terms]
        return positive, sum(weight for weight, _ in terms if weight < 0)

    def names(self, formula: Formula) -> list[str]:
        """Of the Cnf's variables. An auxiliary one gives way if the formula has a variable of its name."""
        names = [""] * self.cnf.variables
        for variable, name in enumerate(formula.names(), 1):
            parts = integers.named_digits(name, formula.domains.get(variable), self.methods.integer)
            for (_, digit), (_, part) in zip(self.digits(variable), parts, strict=True):
                names[digit - 1] = part
        taken = set(names)
        for _, family in self.cnf.auxiliaries:
            for variable, name in zip(family.variables, family.names(), strict=True):
                names[variable - 1] = f"{name}#{variable}" if name in taken else name
        return names

    def _number(self, formula: Formula, mark: Mark) -> None:
        """Gives the formula's variables, up to the mark, their places in the Cnf."""
        cnf, new = self.cnf, range(self._numbered + 1, mark.variables + 1)
        self._numbered, cnf.stated_families = mark.variables, mark.families
        if cnf.variables + 1 == new.start and not formula.domains:
            cnf.variables += len(new)
            return
        cnf.rule = DOMAINS
        for variable in new:
            self._place(variable, formula.domains.get(variable))

    def _place(self, variable: int, domain: range | None) -> None:
        cnf = self.cnf
        self._moved[variable], self._moved[-variable] = cnf.variables + 1, -cnf.variables - 1
        if domain is None:
            cnf.variables += 1
        else:
            self._digits[variable] = integers.declare(cnf, domain, self.methods.integer)

    def _lower_in_parts(self, relation: Relation, formula: Formula) -> None:
        new = Variables()
        new.variables, new.domains = self._last_auxiliary, ChainMap({}, formula.domains)
        parts = list(in_kinds(relation, _LOWERED, new))
        self._last_auxiliary = new.variables
        for family in new.families:
            first = self.cnf.variables + 1
            for variable in family.variables:
                self._place(variable, new.domains.get(variable))
            self.cnf.name(family.name, range(self.cnf.variables + 1 - first), first)
        self._lower([part for part in parts if not isinstance(part, Relation)])
        for part in parts:
            if isinstance(part, Relation):
                self._lower(part)

    def _lower(self, content: Relation | Clauses) -> None:
        cnf, methods = self.cnf, self.methods
        match content:
            case Count(literals=literals, number=number, exact=exact, when=when):
                sums.count(cnf, self.literals(literals), number, exact, self._unless(when), methods)
            case Linear(coefficients=coefficients, low=low, high=high, when=when):
                terms, constant = self.weighted(coefficients)
                low, high = (None if limit is None else limit - constant for limit in (low, high))
                sums.between(cnf, terms, low, high, self._unless(when), methods.sum)
            case Element(position=position, options=options, target=target):
                listed = [*map(self.digits, options)]
                integers.element(cnf, self.digits(position), listed, self.digits(target), methods.integer)
            case Circuit(arcs=arcs):
                from .circuits import circuit

                circuit(cnf, Circuit([(tail, head, self.literal(used)) for tail, head, used in arcs]), methods)
            case Bulk() if self._moved:
                cnf.add(Bulk(len(content), lambda: map(self.literals, content)))
            case Bulk() | list():
                cnf.add(map(self.literals, content) if self._moved else content)

    def _unless(self, when: Iterable[int]) -> tuple[int, ...]:
        return negated(map(self.literal, when))
