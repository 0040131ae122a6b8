"""The kinds of constraint that a formula holds, as the back ends and export formats read them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Clause = Sequence[int]


class Linear(NamedTuple):
    """low <= the sum of coefficient * variable <= high, if all of `when` hold."""

    coefficients: Mapping[int, int]  # by variable
    low: int | None
    high: int | None
    when: Sequence[int]

    def comparisons(self) -> list[str]:
        """What the sum must satisfy, such as ">= 2"."""
        limits = [("=", self.low)] if self.low == self.high else [(">=", self.low), ("<=", self.high)]
        return [f"{sign} {limit}" for sign, limit in limits if limit is not None]


class Circuit(NamedTuple):
    """The arcs whose literals hold form one cycle. A node is left out of it by an arc to itself."""

    arcs: Sequence[tuple[int, int, int]]  # tail, head, literal; nodes count from 0


class Element(NamedTuple):
    """target = options[position], with options counted from 0."""

    position: int
    options: Sequence[int]
    target: int


Relation = Linear | Circuit | Element
Constraint = Clause | Relation
