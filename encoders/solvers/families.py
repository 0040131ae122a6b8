"""Families of variables, and the names of their members."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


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
