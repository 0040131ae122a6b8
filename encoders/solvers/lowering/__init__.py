"""From a formula's constraints to clauses, a step at a time as the formula grows.

Each kind of constraint has a file, imported when a formula first needs it. Until some constraint needs a
variable of its own, the formula's variables keep their numbers and its clauses pass straight through.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

from ..constraints import Bulk, Circuit, Clauses, Count, Element, Linear, Relation
from ..formula import Formula, Mark
from ..methods import Methods
from ..question import Question, Reply
from ..rules import Rule
from ..variables import Assignment
from . import integers, sums
from .cnf import Cnf, Query, negated

DOMAINS = Rule("an integer stays within its domain", "integer-domains")


class Lowering:
    def __init__(self, methods: Methods) -> None:
        self.methods, self.cnf = methods, Cnf()
        self._done, self._numbered = Mark(), 0
        self._without: Collection[Rule] = frozenset()
        self._taken: set[Rule] = set()
        self._moved: dict[int, int] = {}  # the literals whose numbers differ in the Cnf
        self._digits: dict[int, integers.Weighted] = {}  # of each integer

    def serves(self, question: Question) -> bool:
        """Whether what is lowered so far leaves out just what this question does."""
        same = question.without is self._without
        return same or (self._taken.isdisjoint(question.without) and all(r in question.without for r in self._without))

    def updated(self, question: Question) -> Self:
        formula, self._without = question.formula, question.without
        if (mark := formula.mark) != self._done:
            for rule, content, then in formula.statements(self._done, question.without):
                self._number(formula, then)
                self._taken.add(rule)
                self.cnf.rule = rule
                self._lower(content)
            self._number(formula, mark)
            self._done = mark
        return self

    def query(self, question: Question) -> Query:
        _, assume, _, _, budget, branch_on, cubes, tripwires, *_ = question
        if self._moved:
            assume, branch_on, cubes = self.literals(assume), self.literals(branch_on), [*map(self.literals, cubes)]
            tripwires = {self.literal(wire): self.literal(witness) for wire, witness in tripwires.items()}
        return Query(self.cnf, assume, budget, branch_on, cubes, tripwires)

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
            self._moved[variable], self._moved[-variable] = cnf.variables + 1, -cnf.variables - 1
            if variable in formula.domains:
                self._digits[variable] = integers.declare(cnf, formula.domains[variable], self.methods.integer)
            else:
                cnf.variables += 1

    def _lower(self, content: Relation | Clauses) -> None:
        cnf, methods = self.cnf, self.methods
        match content:
            case Count(literals, number, exact, when):
                sums.count(cnf, self.literals(literals), number, exact, self._unless(when), methods)
            case Linear(coefficients, low, high, when):
                from .sums import between

                terms, constant = self.weighted(coefficients)
                low, high = (None if limit is None else limit - constant for limit in (low, high))
                between(cnf, terms, low, high, self._unless(when), methods.sum)
            case Element(position, options, target):
                from .integers import element

                element(cnf, self.digits(position), [*map(self.digits, options)], self.digits(target), methods.integer)
            case Circuit(arcs):
                from .circuits import circuit

                circuit(cnf, {(tail, head): self.literal(used) for tail, head, used in arcs}, methods)
            case Bulk() if self._moved:
                cnf.add(Bulk(len(content), lambda: map(self.literals, content)))
            case _:
                cnf.add(map(self.literals, content) if self._moved else content)

    def _unless(self, when: Iterable[int]) -> tuple[int, ...]:
        return negated(map(self.literal, when))
