"""Formulas of clauses, with named variables and named rules. They run on every solver.

A variable is a number from 1, and `-variable` is its negation, as in DIMACS. A formula only grows,
so a solver can keep what it has learnt from one question to the next.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations, count, pairwise
from math import comb
from typing import NamedTuple, Self, TypeVar

from .constraints import Clause, Constraint, Relation

Key = TypeVar("Key", bound=Hashable)

UNNAMED_RULE = "constraints outside any rule"
_MOST_DIRECT_CLAUSES = 64


class Family(NamedTuple):
    """Variables made together. The one for `key` is called name[at,key]."""

    name: str
    at: object
    keys: Sequence[object]


class Formula:
    only_clauses = True

    def __init__(self) -> None:
        self.variables = 0
        self.families: list[Family] = []
        self.clauses: list[Clause] = []
        self.rule_starts: list[tuple[str, int]] = [(UNNAMED_RULE, 0)]  # where each rule's clauses begin
        # Only an IntegerFormula fills these.
        self.domains: dict[int, range] = {}  # of the variables that are not Boolean
        self.relations: list[tuple[str, Relation]] = []  # each with its rule
        self.objective: dict[int, int] = {}  # coefficients by variable

    def booleans(self, name: str, keys: Iterable[Key], at: object = ()) -> dict[Key, int]:
        """One new variable for each key. `at` goes before the key in its name: a step, say."""
        family = dict(zip(dict.fromkeys(keys), count(self.variables + 1)))
        self.families.append(Family(name, at, list(family)))
        self.variables += len(family)
        return family

    def boolean(self, name: str, at: object = ()) -> int:
        return self.booleans(name, [()], at)[()]

    @contextmanager
    def rule(self, name: str) -> Iterator[None]:
        """Names the constraints added inside it."""
        outer = self.current_rule
        self.rule_starts.append((name, len(self.clauses)))
        yield
        self.rule_starts.append((outer, len(self.clauses)))

    @property
    def current_rule(self) -> str:
        return self.rule_starts[-1][0]

    @property
    def constraints(self) -> int:
        return len(self.clauses) + len(self.relations)

    def clause(self, *literals: int) -> None:
        """At least one of the literals holds."""
        self.clauses.append(literals)

    def extend(self, clauses: Iterable[Clause]) -> None:
        self.clauses.extend(clauses)

    def equal(self, first: int, second: int, when: int | None = None) -> None:
        unless = () if when is None else (-when,)
        self.clauses += (*unless, -first, second), (*unless, first, -second)

    def at_most(self, most: int, literals: Iterable[int], when: int | None = None) -> None:
        """Few literals are limited subset by subset; many by a sequential counter."""
        unless = () if when is None else (-when,)
        negated = [-literal for literal in literals]
        if most < 0:
            self.clause(*unless)
        elif most == 0 or comb(len(negated), most + 1) <= max(_MOST_DIRECT_CLAUSES, len(negated)):
            self.extend(unless + subset for subset in combinations(negated, most + 1))
        else:
            from pysat.card import CardEnc

            counter = CardEnc.atmost([-literal for literal in negated], most, top_id=self.variables)
            self.booleans("counter", range(counter.nv - self.variables), at=len(self.families))
            self.extend((*unless, *clause) for clause in counter.clauses)

    def exactly(self, number: int, literals: Iterable[int], when: int | None = None) -> None:
        chosen = list(literals)
        self.at_most(number, chosen, when)
        self.at_most(len(chosen) - number, [-literal for literal in chosen], when)

    def names(self) -> list[str]:
        """Each variable's name, in order. A name given twice gets the variable's number too."""
        names: dict[str, None] = {}
        for family in self.families:
            for key in family.keys:
                index = ",".join(map(_word, (*_parts(family.at), *_parts(key))))
                name = f"{_word(family.name)}[{index}]" if index else _word(family.name)
                names[f"{name}#{len(names) + 1}" if name in names else name] = None
        return list(names)

    def by_rule(self) -> dict[str, list[Constraint]]:
        rules: dict[str, list[Constraint]] = {}
        for (rule, start), (_, stop) in pairwise([*self.rule_starts, ("", len(self.clauses))]):
            rules.setdefault(rule, []).extend(self.clauses[start:stop])
        for rule, relation in self.relations:
            rules[rule].append(relation)
        return {rule: constraints for rule, constraints in rules.items() if constraints}

    def snapshot(self) -> Self:
        """A copy that stays as it is while this formula grows."""
        twin = object.__new__(type(self))
        vars(twin).update({k: v.copy() if isinstance(v, list | dict) else v for k, v in vars(self).items()})
        return twin


def _parts(key: object) -> tuple[object, ...]:
    return key if isinstance(key, tuple) else (key,)


def _word(part: object) -> str:
    """A tuple within a key, such as a cell, reads 3:4."""
    return ":".join(map(_word, part)) if isinstance(part, tuple) else "_".join(str(part).split())


class Assignment:
    """A solver's values for the variables."""

    def __init__(self, values: Sequence[int]) -> None:
        self.values = values  # of variables 1, 2, ...; a Boolean is true if positive, false if left out

    def value(self, variable: int) -> int:
        return self.values[variable - 1] if variable <= len(self.values) else 0

    def holds(self, literal: int) -> bool:
        return (self.value(abs(literal)) > 0) == (literal > 0)

    def chosen(self, family: Mapping[Key, int]) -> list[Key]:
        """The keys whose variables are true."""
        return [key for key, variable in family.items() if self.value(variable) > 0]
