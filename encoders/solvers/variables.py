"""Variables: their families and names, and a solver's values for them."""

from collections.abc import Hashable, Iterator, Mapping, MutableMapping, Sequence
from typing import NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)

BOOLEAN = range(2)


class Family(NamedTuple):
    """Variables made together and numbered from `first`. The one for `key` is called name[at,key]."""

    name: str
    at: object
    keys: Sequence[object]
    first: int
    legend: str = ""  # what each index means

    @property
    def variables(self) -> range:
        return range(self.first, self.first + len(self.keys))

    def indices(self) -> Iterator[list[str]]:
        """Of each member, in words."""
        shared = [*map(_word, _parts(self.at))]
        return ([*shared, *map(_word, _parts(key))] for key in self.keys)

    def names(self) -> Iterator[str]:
        name = _word(self.name)
        return (f"{name}[{index}]" if index else name for index in map(",".join, self.indices()))


def _parts(key: object) -> tuple[object, ...]:
    return key if isinstance(key, tuple) else (key,)


def _word(part: object) -> str:
    """A tuple within a key, such as a cell, reads 3:4."""
    return ":".join(map(_word, part)) if isinstance(part, tuple) else "_".join(str(part).split())


class Variables:
    """Numbered in the order that they are declared."""

    def __init__(self) -> None:
        self.variables = 0
        self.families: list[Family] = []
        self.domains: MutableMapping[int, range] = {}  # of the variables that are not Boolean

    def declare(
        self, name: str, keys: Sequence[object], domain: range | None = None, at: object = (), legend: str = ""
    ) -> range:
        """A variable for each key: an integer in the domain, or else a Boolean."""
        family = Family(name, at, keys, self.variables + 1, legend)
        self.families.append(family)
        self.variables += len(keys)
        if domain is not None:
            self.domains.update(dict.fromkeys(family.variables, domain))
        return family.variables

    def domain(self, variable: int) -> range:
        return self.domains.get(variable, BOOLEAN)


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
