"""The reader that turns the arguments of a formula's methods into plain variable numbers.

There are two readers with one interface. Users' code gets CheckedReader (argument_checks.py), which refuses mistaken
calls. The built-in encodings get UncheckedReader, because the checks would add 27 ms (`horn`) to 80 ms (`sweep`) to a
run of about 150 ms. A context variable makes the choice, so every encoding just calls `Formula()`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast
from weakref import proxy

from puzzlesat.models.support.messages import Notify

from .constraints import Clause, LazyClauses, Terms
from .hints import Hints
from .tags import IntegerVariable
from .variables import Assignment, Description, Domain, Key, Variables, domain_of

Values = int | Iterable[int]  # An integer's domain: its values, or the largest of them, counting from 0.
Variable = int | IntegerVariable  # A Boolean or an integer. In a global constraint, a plain int is a constant.
StatedTerms = Iterable[tuple[int, Variable]]  # Pairs (coefficient, variable).
When = int | Iterable[int] | None  # A literal, or several that must all hold.

# Whether new formulas check their arguments, and where they send notes.
checking = ContextVar[tuple[bool, Notify | None]]("checking", default=(True, None))


class UncheckedReader:
    """A reader that converts arguments without checking them. It has one method for each kind of argument.

    With this reader a Boolean is a plain number, so a plain number never means a constant. The parameters `name`,
    `meaning` and `method` are only for the messages of CheckedReader.
    """

    boolean: type[int] = int  # A literal of exactly this type needs no check.

    def __init__(self, formula: Variables) -> None:
        self._formula: Any = proxy(formula)  # A reference cycle would keep a finished formula's solver alive.

    def booleans(self, numbers: range) -> Iterable[int]:
        """Return new Booleans in the form that the encoding gets them."""
        return numbers

    def integers(self, numbers: range) -> list[IntegerVariable]:
        """Return the integers of the family that was declared last."""
        family, domains = self._formula.families[-1], self._formula.domains
        return [IntegerVariable(number, family, domains[number]) for number in numbers]

    def as_boolean(self, literal: int) -> int:
        """Return an existing literal in the form that the encoding gets it."""
        return literal

    def domain(self, values: Values) -> Domain:
        """Return the domain that an integer's `most` argument describes."""
        return range(values + 1) if isinstance(values, int) else domain_of(values)

    def keys(self, name: str, keys: Iterable[Key]) -> Sequence[Key]:
        """Return a family's keys in order, without repeats."""
        return cast(Sequence[Key], keys) if isinstance(keys, range) else list(dict.fromkeys(keys))

    def description(self, legend: str, meaning: str, place: str, auxiliary: bool) -> Description:
        """Return what exports say of a family."""
        return Description(legend, meaning, place, auxiliary)

    def rule(self, id: str | None, kind: str) -> None:
        """Check a rule's id and kind."""

    def number(self, number: int, meaning: str) -> int:
        """Read a whole number, such as a limit or a coefficient."""
        return number

    def size(self, number: int, meaning: str) -> int:
        """Read a whole number that must not be negative."""
        return number

    def literal(self, literal: int) -> int:
        return literal

    def literals(self, literals: Iterable[int]) -> Sequence[int]:
        return tuple(literals)

    def clause(self, literals: tuple[int, ...]) -> Clause:
        return literals

    def condition(self, when: When) -> Sequence[int]:
        """Return the literals of a `when` argument."""
        if when is None:
            return ()
        if isinstance(when, int):  # This is the common case, and the test for Iterable is slow.
            return (self.literal(when),)
        return self.literals(when) if isinstance(when, Iterable) else (self.literal(when),)

    def equated(self, first: int, second: int) -> Sequence[int]:
        """Read the two literals given to `equal`."""
        return first, second

    def subject(self, variable: Variable) -> int:
        """Read the literal or the integer given to `has_value`."""
        return _number_of(variable)

    def addends(self, addends: Iterable[Variable]) -> Sequence[int]:
        """Read the literals and integers of a count."""
        return tuple(map(_number_of, addends)) if self._formula.domains else tuple(cast(Iterable[int], addends))

    def members(self, members: Iterable[Variable], method: str, ordered: bool = True) -> Sequence[int]:
        """Read the variables and constants of a global constraint."""
        return tuple(map(_number_of, members))

    def tasks(
        self, method: str, columns: Mapping[str, Iterable[Variable]], present: Iterable[When] | None
    ) -> list[tuple[Sequence[int], Sequence[int]]]:
        """Read a scheduling constraint's lists, and return each task's variables and its literals of presence."""
        rows = list(zip(*(self.members(column, method) for column in columns.values()), strict=True))
        return list(zip(rows, [()] * len(rows) if present is None else map(self.condition, present), strict=True))

    def scope(self, numbers: Iterable[int]) -> None:
        """Check the variables of a constraint that was built outside the formula."""

    def row(self, numbers: Iterable[int], length: int, meaning: str) -> tuple[int, ...]:
        """Read a table's row or a list of offsets, which must have this length."""
        return tuple(numbers)

    def rows(self, rows: Iterable[Iterable[int]], length: int) -> Iterable[tuple[int, ...]]:
        return map(tuple, rows)

    def clauses(self, clauses: Iterable[Clause]) -> Iterable[Clause]:
        return clauses

    def lazy_clauses(self, clauses: LazyClauses) -> LazyClauses:
        return clauses

    def terms(self, terms: StatedTerms) -> Terms:
        return [(factor, _number_of(addend)) for factor, addend in terms]

    def arcs(self, arcs: Mapping[Any, int]) -> Mapping[Any, int]:
        return arcs

    def assumptions(self, assume: Iterable[int]) -> Sequence[int]:
        return self.literals(assume)

    def all_variables(self) -> Iterable[Any] | None:
        """Return the variables that the model's author made, or None if that is all of the formula's."""
        return None

    def distinguishing(self, over: Iterable[Variable]) -> Iterable[int]:
        """Read the variables on which solutions are to differ."""
        return map(abs, self.addends(over))

    def hints(self, branch_on: Sequence[int], cubes: Sequence[Sequence[int]], tripwires: Mapping[int, int]) -> Hints:
        return Hints(branch_on, cubes, tripwires)

    def assignment(self, assignment: Assignment) -> Assignment:
        """Return the assignment in a form that accepts the variables that the encoding has."""
        return _IntegerAssignment(assignment) if self._formula.domains else assignment


class _IntegerAssignment(Assignment):
    """An assignment that accepts IntegerVariable objects as well as numbers."""

    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment.values)
        self._assignment, self.optimal = assignment, assignment.optimal

    def value(self, variable: Variable) -> int:
        return self._assignment.value(_number_of(variable))


def _number_of(variable: Variable) -> int:
    return variable.number if isinstance(variable, IntegerVariable) else variable


@contextmanager
def argument_checking(checked: bool, notify: Notify) -> Iterator[None]:
    """Choose the reader for the formulas made inside this block. `notify` gets notes on odd but legal arguments."""
    token = checking.set((checked, notify))
    try:
        yield
    finally:
        checking.reset(token)
