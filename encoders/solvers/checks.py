"""Checks on the arguments that a user's encoding gives, so that no call means something else in silence."""

import warnings
from collections.abc import Callable, ItemsView, Iterable, KeysView, Mapping, Sequence, Set, Sized
from contextlib import suppress
from itertools import islice
from operator import index
from typing import Any, cast
from weakref import proxy

from ...models.messages import Notify
from .arguments import Trusting, Values
from .constraints import Clause, Terms
from .hints import Hints
from .rules import RuleKind
from .tags import Tagged, Traced, name_of, new_tag, refusal, users_place
from .variables import Assignment, Domain, Key, Variables, domain_of

MOST_VARIABLES = 10_000_000
MOST_VALUES = 1_000_000  # of a domain that is no plain range
LARGEST_NUMBER = 2**60  # CP-SAT adds in 64 bits

_ARITHMETIC = "a variable is only a number, and arithmetic on it makes no expression"
_INSTEAD = "Write -x to negate a Boolean, and a sum as terms (coefficient, variable)"
_SEQUENCES = (tuple, list)


class Checking(Trusting):
    def __init__(self, formula: Variables, notify: Notify | None) -> None:
        self._formula: Variables = proxy(formula)
        self.boolean, self._integer = self._tags = new_tag(formula), new_tag(formula)
        self._notify = notify or (lambda note: warnings.warn(note, stacklevel=2))
        self._noted: set[str] = set()

    def made(self, variables: range) -> Iterable[int]:
        return map(self._integer if variables.start in self._formula.domains else self.boolean, variables)

    def given(self, literal: int) -> int:
        return self.boolean(literal)

    def domain(self, values: Values) -> Domain:
        if not isinstance(values, Iterable) or getattr(values, "ndim", None) == 0:
            return range(self.size(cast(int, values), "an integer's largest value") + 1)
        is_interval = isinstance(values, range) and abs(values.step) == 1
        if isinstance(values, range) and is_interval:
            listed = [*values[:1], *values[-1:]]
        else:
            listed = list(islice(items(values, "values"), MOST_VALUES + 1))
        if not listed:
            raise refusal(f"an integer needs at least one value, and {shown(values)} has none")
        if len(listed) > MOST_VALUES:
            raise refusal(f"an integer's list of values is past the limit of {MOST_VALUES:,}; a range may be longer")
        numbers = [self.number(value, "an integer's value") for value in listed]
        return domain_of(values if is_interval else numbers)

    def keys(self, name: str, keys: Iterable[Key]) -> list[Key]:
        if isinstance(name, Iterable) and not isinstance(name, str | tuple):
            raise refusal(f"a family of variables needs a name first, not {shown(name)}")
        if not isinstance(keys, Iterable):
            raise refusal(f"the keys of {name} must be a collection, such as range(9), not {shown(keys)}")
        room = MOST_VARIABLES - self._formula.variables
        too_many = keys[room:] if isinstance(keys, range) else isinstance(keys, Sized) and len(keys) > room
        if too_many or len(listed := list(islice(keys, room + 1))) > room:
            raise refusal(f"{name} takes the formula past the limit of {MOST_VARIABLES:,} variables")
        return list(dict.fromkeys(listed))

    def rule(self, id: str | None, kind: str) -> None:
        if id is not None and not (isinstance(id, str) and id.split() == [id] and set(id).isdisjoint("+,")):
            raise refusal(f"a rule's id is one word with no + or comma in it, not {shown(id)}")
        if kind not in list(RuleKind):
            raise refusal(f"a rule's kind is one of {', '.join(RuleKind)}, not {shown(kind)}")

    def number(self, number: int, meaning: str) -> int:
        if isinstance(number, Tagged):
            raise refusal(f"{meaning} must be a number, but {name_of(number)} is a variable")
        if type(number) is Traced:
            self._note(f"{_ARITHMETIC}, so {meaning} is just {number}")
        return whole(number, meaning)

    def size(self, number: int, meaning: str) -> int:
        if (size := self.number(number, meaning)) < 0:
            raise refusal(f"{meaning} must be 0 or more, not {size}")
        return size

    def literal(self, literal: int) -> int:
        if type(literal) is self.boolean:
            return int(literal)
        number = self._reference(literal)
        if self._formula.domain(abs(number)) not in (range(1), range(2)):
            raise refusal(f"{self._named(number)} is an integer, where a Boolean is wanted")
        return number

    def literals(self, literals: Iterable[int]) -> Sequence[int]:
        return tuple(map(self.literal, items(literals, "literals")))

    def clause(self, literals: tuple[int, ...]) -> Clause:
        for literal in literals:
            if type(literal) is not self.boolean:
                return self.literals(literals)
        return tuple(map(int, literals))

    def addends(self, addends: Iterable[int]) -> Sequence[int]:
        return tuple(map(self._addend, items(addends, "literals")))

    def variables(self, variables: Iterable[int], method: str, ordered: bool = True) -> Sequence[int]:
        listed = list(items(variables, "variables", ordered))
        numbers = tuple(map(self._reference, listed))
        if negated := [number for number in numbers if number < 0]:
            raise refusal(f"{method} takes variables, not the negation of {self._named(negated[0])}")
        if constants := [one for one in listed if not isinstance(one, Tagged)]:
            self._note(f"{method} takes variables only, so {constants[0]} stands for {self._named(constants[0])}")
        return numbers

    def row(self, numbers: Iterable[int], length: int, meaning: str) -> tuple[int, ...]:
        listed = list(islice(items(numbers, meaning, ordered=True), length + 1))
        if len(listed) != length:
            raise refusal(f"the {meaning} must be one for each of the {length:,} variables, not {shown(numbers)}")
        return tuple(self.number(number, f"each of the {meaning}") for number in listed)

    def rows(self, rows: Iterable[Iterable[int]], length: int) -> Iterable[tuple[int, ...]]:
        listed = rows if isinstance(rows, Mapping | KeysView | ItemsView) else items(rows, "rows")
        return [self.row(row, length, "values in a row") for row in listed]

    def clauses(self, clauses: Iterable[Clause]) -> Iterable[Clause]:
        return [self.clause(tuple(items(clause, "literals"))) for clause in items(clauses, "clauses")]

    def terms(self, terms: Terms) -> Terms:
        pairs = [_pair(term, "a term is a pair (coefficient, variable)") for term in items(terms, "terms")]
        read = [(self.number(factor, "a term's coefficient"), self._addend(addend)) for factor, addend in pairs]
        plain = [addend for _, addend in pairs if type(addend) is int]
        if 0 < len(plain) < len(pairs):
            self._note(f"a term holds no constant, so {plain[0]} stands for {self._named(plain[0])}")
        return read

    def arcs(self, arcs: Mapping[Any, int]) -> Mapping[Any, int]:
        if not isinstance(arcs, Mapping):
            raise refusal(f"a circuit takes a dictionary {{(tail, head): literal}}, not {shown(arcs)}")
        return {_pair(arc, "an arc is a pair (tail, head)"): self.literal(used) for arc, used in arcs.items()}

    def hints(self, branch_on: Sequence[int], cubes: Sequence[Sequence[int]], tripwires: Mapping[int, int]) -> Hints:
        if not isinstance(tripwires, Mapping):
            raise refusal(f"tripwires is a dictionary {{variable: literal}}, not {shown(tripwires)}")
        return Hints(_or_none(branch_on), [*items(_or_none(cubes), "cubes")], tripwires).renumbered(self.literals)

    def assignment(self, assignment: Assignment) -> Assignment:
        return _CheckedAssignment(assignment, self._known, self._formula)

    def _addend(self, addend: int) -> int:
        if type(addend) is self.boolean:
            return int(addend)
        number = self._reference(addend)
        if -number in self._formula.domains:
            raise refusal(f"{self._named(number)} is an integer, which has no negation; give it a coefficient of -1")
        return number

    def _reference(self, literal: Any) -> int:
        """A variable of this formula, or the negation of one."""
        if type(literal) in self._tags:
            return int(literal)
        number = self._known(literal)
        if abs(number) > self._formula.variables:
            self._borrow(abs(number))
        return number

    def _known(self, literal: Any) -> int:
        """Another formula's variable passes if this one has the same under that number, as a copy does."""
        if type(literal) in self._tags:
            return int(literal)
        number = _literal_number(literal)
        if isinstance(literal, Tagged) and name_of(literal) != self._named(number):
            raise refusal(f"{name_of(literal)} is a variable of another formula")
        if type(literal) is Traced:
            meant = f"{'the negation of ' if number < 0 else ''}the variable {self._named(number)}"
            self._note(f"{_ARITHMETIC}, so this is {meant}. {_INSTEAD}")
        return number

    def _borrow(self, variable: int) -> None:
        """People add the clauses of PySAT's CardEnc, which numbers its own variables."""
        if variable > MOST_VARIABLES:
            raise refusal(f"variable {variable:,} is past the limit of {MOST_VARIABLES:,} variables")
        formula = self._formula
        self._note(
            f"{variable} is no variable of this formula, which has {formula.variables}; it is taken as a new one"
        )
        formula.declare("unnamed", range(formula.variables + 1, variable + 1), legend="its number")

    def _named(self, literal: int) -> str:
        return name_of(self._tags[0](literal))

    def _note(self, remark: str) -> None:
        if (place := users_place()) not in self._noted:
            self._noted.add(place)
            self._notify(f"{place}: {remark}")


class _CheckedAssignment(Assignment):
    def __init__(self, assignment: Assignment, own: Callable[[int], int], formula: Variables) -> None:
        super().__init__(assignment.values)
        self._assignment, self._own, self.optimal = assignment, own, assignment.optimal
        self._formula, self._variables = formula, formula.variables

    def value(self, variable: int) -> int:
        if (number := self._own(variable)) < 0:
            raise refusal("value takes a variable, not a negation; holds takes either")
        return self._value(number)

    def holds(self, literal: int) -> bool:
        number = self._own(literal)
        return (self._value(abs(number)) > 0) == (number > 0)

    def chosen(self, family: Mapping[Key, int]) -> list[Key]:
        if not isinstance(family, Mapping):
            raise refusal(f"chosen takes a dictionary of variables, not {shown(family)}")
        return super().chosen(family)

    def _value(self, variable: int) -> int:
        if variable <= self._variables:
            return self._assignment.value(variable)
        with suppress(ReferenceError):  # the formula is gone
            return self._formula.value_by_definition(variable, self._value)
        return 0


def whole(number: Any, meaning: str) -> int:
    """A whole number of any type, NumPy's included, as an int."""
    try:
        value = int(number) if isinstance(number, float) and number.is_integer() else index(number)
    except TypeError:
        raise refusal(f"{meaning} must be a whole number, not {shown(number)}") from None
    if abs(value) > LARGEST_NUMBER:
        raise refusal(f"{meaning} is past the limit of 2**60")
    return int(value)


def _literal_number(literal: Any) -> int:
    if type(literal).__name__ in ("bool", "bool_"):
        raise refusal(f"{literal} is no literal; leave out a clause that is true, or a literal that is false")
    if isinstance(literal, Iterable):
        raise refusal(f"{shown(literal)} is no literal; unpack a collection of literals with *")
    if isinstance(literal, float) or not hasattr(literal, "__index__"):
        raise refusal(f"{shown(literal)} is no literal")
    if type(literal) is Traced and not literal:
        raise refusal(f"{_ARITHMETIC}, so this is 0, which is no literal. {_INSTEAD}")
    if not literal:
        raise refusal("0 is no literal: variables count from 1, and a clause needs no 0 at its end")
    return int(index(literal))


def items(collection: Any, wanted: str, ordered: bool = False) -> Iterable[Any]:
    """Refuses what would yield numbers that only look like the things wanted."""
    if isinstance(collection, _SEQUENCES):
        return collection
    if isinstance(collection, str | bytes | bytearray) or not isinstance(collection, Iterable):
        raise refusal(f"a collection of {wanted} is wanted, not {shown(collection)}")
    if isinstance(collection, ItemsView) and wanted != "terms":
        raise refusal(f"{wanted} are wanted, but these are a dictionary's items; give its .values()")
    if isinstance(collection, Mapping | KeysView):
        if not all(map(_made_by_a_formula, collection)):
            raise refusal(f"{wanted} are wanted, but these are a dictionary's keys; give its .values()")
    elif ordered and isinstance(collection, Set):
        raise refusal(f"{wanted} are wanted in order, which a set lacks")
    return collection


def _or_none(collection: Any) -> Any:
    return () if collection is None else collection


def _made_by_a_formula(item: object) -> bool:
    return isinstance(item, Tagged) or (isinstance(item, tuple) and any(map(_made_by_a_formula, item)))


def _pair(pair: Any, wanted: str) -> tuple[Any, Any]:
    fits = isinstance(pair, Iterable) and not isinstance(pair, Mapping | Set)
    if not fits or len(parts := tuple(pair)) != 2:
        raise refusal(f"{wanted}, not {shown(pair)}")
    return parts[0], parts[1]


def shown(value: object) -> str:
    from reprlib import repr

    return repr(value)
