"""Formulas with integers, circuits or an objective. They run on CP-SAT alone."""

from collections.abc import Iterable, Mapping

from .constraints import Circuit, Element, Linear, Relation
from .formula import Formula, Key

Terms = Iterable[tuple[int, int]]  # coefficient, variable


class IntegerFormula(Formula):
    """Integers are numbered along with the Booleans, and a Boolean may stand in a sum as 0 or 1."""

    only_clauses = False

    def integers(self, name: str, keys: Iterable[Key], most: int, at: object = ()) -> dict[Key, int]:
        """One new variable for each key, from 0 to `most`."""
        family = self.booleans(name, keys, at)
        self.domains |= dict.fromkeys(family.values(), range(most + 1))
        return family

    def integer(self, name: str, most: int, at: object = ()) -> int:
        return self.integers(name, [()], most, at)[()]

    def linear(self, terms: Terms, low: int | None = None, high: int | None = None, when: int | None = None) -> None:
        """low <= the sum of the terms <= high. A negated Boolean counts as 1 when it is false."""
        coefficients: dict[int, int] = {}
        constant = 0
        for coefficient, literal in terms:
            if literal < 0:
                constant, coefficient = constant + coefficient, -coefficient
            coefficients[abs(literal)] = coefficients.get(abs(literal), 0) + coefficient
        low, high = (None if limit is None else limit - constant for limit in (low, high))
        nonzero = {variable: factor for variable, factor in coefficients.items() if factor}
        self._relate(Linear(nonzero, low, high, () if when is None else (when,)))

    def equation(self, terms: Terms, total: int, when: int | None = None) -> None:
        self.linear(terms, total, total, when)

    def at_most(self, most: int, literals: Iterable[int], when: int | None = None) -> None:
        self.linear(ones(literals), high=most, when=when)

    def exactly(self, number: int, literals: Iterable[int], when: int | None = None) -> None:
        self.equation(ones(literals), number, when)

    def circuit(self, arcs: Mapping[tuple[Key, Key], int]) -> None:
        nodes: dict[Key, int] = {}
        for arc in arcs:
            for node in arc:
                nodes.setdefault(node, len(nodes))
        if arcs:
            self._relate(Circuit([(nodes[tail], nodes[head], used) for (tail, head), used in arcs.items()]))

    def element(self, index: int, options: Iterable[int], target: int) -> None:
        self._relate(Element(index, list(options), target))

    def minimise(self, terms: Terms) -> None:
        """The solver's assignment is then a proved optimum. Each variable may appear once."""
        self.objective = {variable: coefficient for coefficient, variable in terms}

    def _relate(self, relation: Relation) -> None:
        self.relations.append((self.current_rule, relation))


def ones(literals: Iterable[int], coefficient: int = 1) -> list[tuple[int, int]]:
    """The terms of a plain sum, or of a multiple of it."""
    return [(coefficient, literal) for literal in literals]
