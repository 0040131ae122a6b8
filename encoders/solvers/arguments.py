"""How a formula reads its methods' arguments: on trust from a built-in encoding, and with checks from any other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast

from ...models.messages import Notify
from .constraints import Clause, Terms
from .hints import Hints
from .variables import Assignment, Domain, Key, domain_of

Values = int | Iterable[int]  # of an integer: the largest, from 0, or all of them
When = int | Iterable[int] | None  # a literal, or several that must all hold

checking = ContextVar[tuple[bool, Notify | None]]("checking", default=(True, None))


class Trusting:
    """Takes each argument as it is. checks.py has the subclass that looks first."""

    boolean: type[int] = int  # a literal of just this type needs no further look

    def made(self, variables: range) -> Iterable[int]:
        return variables

    def given(self, literal: int) -> int:
        """A literal on its way back to the encoding."""
        return literal

    def domain(self, values: Values) -> Domain:
        return range(values + 1) if isinstance(values, int) else domain_of(values)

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

    def clause(self, literals: tuple[int, ...]) -> Clause:
        return literals

    def condition(self, when: When) -> Sequence[int]:
        if when is None:
            return ()
        if isinstance(when, int):  # as most are, and the test below is slow
            return (self.literal(when),)
        return self.literals(when) if isinstance(when, Iterable) else (self.literal(when),)

    def addends(self, addends: Iterable[int]) -> Sequence[int]:
        """Literals or integer variables."""
        return tuple(addends)

    def variables(self, variables: Iterable[int], method: str, ordered: bool = True) -> Sequence[int]:
        return tuple(variables)

    def row(self, numbers: Iterable[int], length: int, meaning: str) -> tuple[int, ...]:
        """One number for each of so many variables."""
        return tuple(numbers)

    def rows(self, rows: Iterable[Iterable[int]], length: int) -> Iterable[tuple[int, ...]]:
        return map(tuple, rows)

    def clauses(self, clauses: Iterable[Clause]) -> Iterable[Clause]:
        return clauses

    def terms(self, terms: Terms) -> Terms:
        return terms

    def arcs(self, arcs: Mapping[Any, int]) -> Mapping[Any, int]:
        return arcs

    def assumptions(self, assume: Iterable[int]) -> Sequence[int]:
        return self.literals(assume)

    def distinguishing(self, over: Iterable[int] | None, variables: int) -> Iterable[int]:
        """The variables on which solutions are to differ, in a formula of so many."""
        return range(1, variables + 1) if over is None else map(abs, self.addends(over))

    def catch_up(self) -> None:
        """For a formula that is the translation of a model: states what the model has gained."""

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
