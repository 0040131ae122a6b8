"""The kinds of constraint that a formula holds, just as they were stated."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

Clause = Sequence[int]
Terms = Iterable[tuple[int, int]]  # coefficient, variable


class Linear(NamedTuple):
    """low <= the sum of coefficient * variable <= high, if all of `when` hold."""

    coefficients: Mapping[int, int]  # by variable
    low: int | None
    high: int | None
    when: Sequence[int]

    @classmethod
    def of(cls, terms: Terms, low: int | None, high: int | None, when: Sequence[int]) -> "Linear":
        coefficients, constant = collected(terms)
        low, high = (None if limit is None else limit - constant for limit in (low, high))
        return cls(coefficients, low, high, when)

    def comparisons(self) -> list[str]:
        """What the sum must satisfy, such as ">= 2"."""
        limits = [("=", self.low)] if self.low == self.high else [(">=", self.low), ("<=", self.high)]
        return [f"{sign} {limit}" for sign, limit in limits if limit is not None]


class Count(NamedTuple):
    """At most `number` of the literals hold, or exactly that many, if all of `when` hold."""

    literals: Sequence[int]
    number: int
    exact: bool
    when: Sequence[int]

    def as_linear(self) -> Linear:
        return Linear.of(ones(self.literals), self.number if self.exact else None, self.number, self.when)


class Circuit(NamedTuple):
    """The arcs whose literals hold form one cycle. A node is left out of it by an arc to itself."""

    arcs: Sequence[tuple[int, int, int]]  # tail, head, literal; nodes count from 0


class Element(NamedTuple):
    """target = options[position], with options counted from 0."""

    position: int
    options: Sequence[int]
    target: int


class Bulk:
    """So many clauses that they are made afresh for each reader, and never kept."""

    def __init__(self, number: int, make: Callable[[], Iterable[Clause]]) -> None:
        self._number, self._make = number, make

    def __len__(self) -> int:
        return self._number

    def __iter__(self) -> Iterator[Clause]:
        return iter(self._make())


Clauses = list[Clause] | Bulk
Relation = Count | Linear | Circuit | Element
Constraint = Clause | Relation


def ones(literals: Iterable[int], coefficient: int = 1) -> list[tuple[int, int]]:
    """The terms of a plain sum, or of a multiple of it."""
    return [(coefficient, literal) for literal in literals]


def collected(terms: Terms) -> tuple[dict[int, int], int]:
    """A sum as one coefficient for each variable, and a constant. A negated Boolean is 1 less that Boolean."""
    coefficients: dict[int, int] = {}
    constant = 0
    for coefficient, literal in terms:
        if literal < 0:
            constant, coefficient = constant + coefficient, -coefficient
        coefficients[abs(literal)] = coefficients.get(abs(literal), 0) + coefficient
    return {variable: factor for variable, factor in coefficients.items() if factor}, constant
