"""How a formula reads its methods' arguments: on trust from a built-in encoding, and with checks from any other."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast

from .constraints import Clause, Terms
from .hints import Hints
from .variables import Assignment, Key

Notify = Callable[[str], None]

checking = ContextVar[tuple[bool, Notify | None]]("checking", default=(True, None))


class Trusting:
    """Takes each argument as it is. checks.py has the subclass that looks first."""

    def made(self, variables: range) -> Iterable[int]:
        return variables

    def keys(self, name: str, keys: Iterable[Key]) -> Sequence[Key]:
        return cast(Sequence[Key], keys) if isinstance(keys, range) else list(dict.fromkeys(keys))

    def rule(self, id: str | None, kind: str) -> None:
        pass

    def number(self, number: int, meaning: str) -> int:
        return number

    def size(self, number: int, meaning: str) -> int:
        """A number that may not be negative."""
        return number

    def literal(self, literal: int) -> int:
        return literal

    def literals(self, literals: Iterable[int]) -> Sequence[int]:
        return tuple(literals)

    def addends(self, addends: Iterable[int]) -> Sequence[int]:
        """Literals or integer variables."""
        return tuple(addends)

    def variables(self, variables: Iterable[int]) -> Sequence[int]:
        return tuple(variables)

    def clauses(self, clauses: Iterable[Clause]) -> Iterable[Clause]:
        return clauses

    def terms(self, terms: Terms) -> Terms:
        return terms

    def arcs(self, arcs: Mapping[Any, int]) -> Mapping[Any, int]:
        return arcs

    def hints(self, branch_on: Sequence[int], cubes: Sequence[Sequence[int]], tripwires: Mapping[int, int]) -> Hints:
        return Hints(branch_on, cubes, tripwires)

    def assignment(self, assignment: Assignment) -> Assignment:
        return assignment


@contextmanager
def reading(checked: bool, notify: Notify) -> Iterator[None]:
    """Decides for the formulas made inside it. `notify` hears of arguments that are odd, but allowed."""
    token = checking.set((checked, notify))
    try:
        yield
    finally:
        checking.reset(token)
