"""The kinds of constraint that a formula holds, just as they were stated.

A clause is a plain sequence of literals. Every other kind is a subclass of Relation, and KINDS lists them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from ...models.errors import SolverFailed
from .variables import Variables
from .wording import Wording

Clause = Sequence[int]
Terms = Iterable[tuple[int, int]]  # coefficient, variable


class Bulk:
    """So many clauses that they are made afresh for each reader, and never kept."""

    def __init__(self, number: int, make: Callable[[], Iterable[Clause]]) -> None:
        self._number, self._make = number, make

    def __len__(self) -> int:
        return self._number

    def __iter__(self) -> Iterator[Clause]:
        return iter(self._make())


class Relation(ABC):
    @abstractmethod
    def mentioned(self) -> Iterable[int]:
        """Its literals and variables."""

    @abstractmethod
    def in_words(self, wording: Wording) -> str: ...

    def decomposed(self, new: Variables) -> Iterable["Constraint"]:
        """The same in simpler kinds, for whoever does not take this one. `new` declares auxiliary variables."""
        raise unhandled(self)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)


Constraint = Clause | Relation
Clauses = list[Clause] | Bulk
Kinds = Collection[type[Relation]]


class Linear(Relation):
    """low <= the sum of coefficient * variable <= high, if all of `when` hold. Every solver and format takes it."""

    def __init__(self, terms: Terms, low: int | None, high: int | None, when: Sequence[int] = ()) -> None:
        self.coefficients, constant = collected(terms)
        self.low = None if low is None else low - constant
        self.high = None if high is None else high - constant
        self.when = when

    def mentioned(self) -> Iterable[int]:
        return [*self.coefficients, *self.when]

    def in_words(self, wording: Wording) -> str:
        limits = " and ".join(self.comparisons()) or "is free"
        return f"{wording.condition(self.when)}{wording.sum(self.coefficients)} {limits}"

    def comparisons(self) -> list[str]:
        """What the sum must satisfy, such as ">= 2"."""
        limits = [("=", self.low)] if self.low == self.high else [(">=", self.low), ("<=", self.high)]
        return [f"{sign} {limit}" for sign, limit in limits if limit is not None]


class Count(Relation):
    """At most `number` of the literals hold, or exactly that many, if all of `when` hold."""

    def __init__(self, literals: Sequence[int], number: int, exact: bool, when: Sequence[int] = ()) -> None:
        self.literals, self.number, self.exact, self.when = literals, number, exact, when

    def mentioned(self) -> Iterable[int]:
        return [*self.literals, *self.when]

    def in_words(self, wording: Wording) -> str:
        amount = f"{'exactly' if self.exact else 'at most'} {self.number}"
        return f"{wording.condition(self.when)}{amount} of ({wording.literals(self.literals)})"

    def decomposed(self, new: Variables) -> Iterator[Constraint]:
        yield Linear(ones(self.literals), self.number if self.exact else None, self.number, self.when)


class Circuit(Relation):
    """The arcs whose literals hold form one cycle. A node is left out of it by an arc to itself."""

    def __init__(self, arcs: Sequence[tuple[int, int, int]]) -> None:
        self.arcs = arcs  # tail, head, literal
        self.nodes = range(1 + max(max(tail, head) for tail, head, _ in arcs))

    def mentioned(self) -> Iterable[int]:
        return [used for _, _, used in self.arcs]

    def in_words(self, wording: Wording) -> str:
        return f"circuit({wording.literals([*self.mentioned()])})"

    def decomposed(self, new: Variables) -> Iterator[Constraint]:
        """Positions grow along each arc, unless it enters the one root. So every cycle passes through the root."""
        yield from self.degrees()
        root, position = new.declare("root", self.nodes), new.declare("position", self.nodes, self.nodes)
        yield Count(root, 1, exact=False)
        for tail, head, used in self.arcs:
            if tail != head:
                yield Linear([(1, position[head]), (-1, position[tail])], 1, None, when=[used, -root[head]])

    def degrees(self) -> Iterator[Count]:
        """Each node has one arc out, and one in."""
        for end in (0, 1):
            touching: list[list[int]] = [[] for _ in self.nodes]
            for arc in self.arcs:
                touching[arc[end]].append(arc[2])
            yield from (Count(literals, 1, exact=True) for literals in touching)


class Element(Relation):
    """target = options[position], with options counted from 0."""

    def __init__(self, position: int, options: Sequence[int], target: int) -> None:
        self.position, self.options, self.target = position, options, target

    def mentioned(self) -> Iterable[int]:
        return [self.position, *self.options, self.target]

    def in_words(self, wording: Wording) -> str:
        return f"{wording.name(self.target)} = ({wording.literals(self.options)})[{wording.name(self.position)}]"

    def decomposed(self, new: Variables) -> Iterator[Constraint]:
        chosen = new.declare("option", range(len(self.options)))
        yield Count(chosen, 1, exact=True)
        yield Linear([*enumerate(chosen), (-1, self.position)], 0, 0)
        for option, is_chosen in zip(self.options, chosen, strict=True):
            yield Linear([(1, option), (-1, self.target)], 0, 0, when=[is_chosen])


KINDS = (Linear, Count, Circuit, Element)


def in_kinds(constraint: Constraint, kinds: Kinds, new: Variables) -> Iterator[Constraint]:
    """The constraint as clauses and relations of these kinds, decomposed as far as that takes."""
    if not isinstance(constraint, Relation) or type(constraint) in kinds:
        yield constraint
    else:
        for part in constraint.decomposed(new):
            yield from in_kinds(part, kinds, new)


def unhandled(relation: Relation) -> SolverFailed:
    return SolverFailed(f"{type(relation).__name__} is a kind of constraint that is neither taken nor decomposed")


def mentioned(constraint: Constraint) -> Iterable[int]:
    return constraint.mentioned() if isinstance(constraint, Relation) else constraint


def in_words(constraint: Constraint, wording: Wording) -> str:
    return constraint.in_words(wording) if isinstance(constraint, Relation) else wording.clause(constraint)


def ones(literals: Iterable[int], coefficient: int = 1) -> list[tuple[int, int]]:
    """The terms of a plain sum, or of a multiple of it."""
    return [(coefficient, literal) for literal in literals]


def negated(literals: Iterable[int]) -> tuple[int, ...]:
    return tuple(-literal for literal in literals)


def collected(terms: Terms) -> tuple[dict[int, int], int]:
    """A sum as one coefficient for each variable, and a constant. A negated Boolean is 1 less that Boolean."""
    coefficients: dict[int, int] = {}
    constant = 0
    for coefficient, literal in terms:
        if literal < 0:
            constant, coefficient = constant + coefficient, -coefficient
        coefficients[abs(literal)] = coefficients.get(abs(literal), 0) + coefficient
    return {variable: factor for variable, factor in coefficients.items() if factor}, constant
