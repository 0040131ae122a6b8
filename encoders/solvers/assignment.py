"""A solver's values for the variables of a formula."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


class Assignment:
    optimal = True  # false if nobody proved that it minimises the formula's objective

    def __init__(self, values: Sequence[int]) -> None:
        self.values = values  # of variables 1, 2, ...; a Boolean is true if positive, false if left out

    def __repr__(self) -> str:
        return f"<Assignment of {len(self.values):,} variables>"

    def value(self, variable: int) -> int:
        return self.values[variable - 1] if variable <= len(self.values) else 0

    def holds(self, literal: int) -> bool:
        return (self.value(abs(literal)) > 0) == (literal > 0)

    def chosen(self, family: Mapping[Key, int]) -> list[Key]:
        """The keys whose literals hold."""
        return [key for key, literal in family.items() if self.holds(literal)]


class Model(Assignment):
    """A SAT solver's own list, which has each variable or its negation."""

    def value(self, variable: int) -> int:
        return int(variable <= len(self.values) and self.values[variable - 1] > 0)
