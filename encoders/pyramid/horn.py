"""Planning in Horn clauses, with hashed pattern databases for the last moves.

Only the moves are chosen. Every other variable is derived true by unit propagation, so trying an opening touches
few clauses. With k moves left, the colouring must look like one in a pattern database of those that k moves solve,
or else `fail` is derived. This is meet-in-the-middle by unit propagation: the databases are the backward half of
the search, and the solver goes through the openings, by cube-and-conquer, with about one conflict for each.
The databases hold no moves and never see the start, so it is the solver that finds the whole plan.

Variables: has[r,p,c] says that position p has colour c with r moves left. For the database of radius k:
same and differ[k,g,i,j] compare two stickers of group g; look and bucket follow from the key groups;
ruled_out[k,g,l] says that a filter group does not have the look l.
Growth: about 30,000 clauses at depth 9; databases and search each grow sevenfold every second move.
Complete up to the bound, and the plan is a shortest one.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, compress, count, product, repeat
from math import prod
from operator import add, neg
from typing import Annotated, NamedTuple

from ...models.pyramid.net import POSITIONS
from ...models.pyramid.rules import COLOURS, Plan, Pyramid
from ..ask import Ask
from ..solvers.constraints import Bulk, Clause
from ..solvers.formula import Formula
from .buckets import Group, Perimeter, looks
from .planning import SAME_FACE, STILL, WAIT, Planner

SOLVER = "minisat22"  # it follows the hints, and starts quickly

# Each mixes edges, tips and centres, or a repaint that moves only one kind would stall the search.
GROUPS = (
    (34, 2, 14, 30, 5),
    (12, 17, 23, 11, 6),
    (13, 32, 21, 24, 35),
    (16, 1, 20, 3, 25),
    (7, 26, 19, 9, 22),
    (13, 31, 29, 4, 10),
    (8, 33, 16, 18, 27),
    (19, 0, 32, 15, 28),
)


class Shape(NamedTuple):
    radius: int
    first_group: int
    key_sizes: Sequence[int]  # in stickers
    filters: int


# By the depth at which each database starts to pay. Radius 8 has ten million rows; stopping there keeps to 1 GB.
DATABASES = {
    3: Shape(2, 0, (5,), 2),
    4: Shape(3, 2, (5,), 3),
    5: Shape(4, 5, (5, 4), 3),
    6: Shape(5, 0, (5, 5), 3),
    10: Shape(6, 4, (5, 5, 3), 4),
    12: Shape(7, 0, (5, 5, 5), 4),
    14: Shape(8, 0, (5, 5, 4, 4), 4),
}
LARGEST_RADIUS = 8
FREE_MOVES = 3  # just before the widest database; the earlier moves make the cubes

Sticker = Sequence[int]  # its variable for each colour
Facts = list[tuple[int, int]]  # those that make a look: for each, the variable that says it and the contrary one


class HornPlanner(Planner):
    default_depth = 13

    def __init__(self, pyramid: Pyramid, radius: int = LARGEST_RADIUS, free_moves: int = FREE_MOVES) -> None:
        super().__init__(pyramid, Formula())
        self.databases = {depth: shape for depth, shape in DATABASES.items() if shape.radius <= radius}
        self.radius, self.free_moves = 0, free_moves
        self.has: list[list[Sticker]] = []

    def add_goal(self) -> None:
        self.perimeter = Perimeter(self.moves, set(self.wasteful))
        has = self._new_layer()
        with self.formula.rule("at the end, no face has two colours", id="solved-faces"):
            for first, other in SAME_FACE:
                pairs = product(enumerate(has[first]), enumerate(has[other]))
                self.formula.extend((-one, -two) for (a, one), (b, two) in pairs if a != b)

    def add_layer(self, depth: int) -> None:
        arrived = list(chain.from_iterable(self.has[-1]))
        lacks = [[-colour for colour in sticker] for sticker in self._new_layer()]
        with self.formula.rule("a move carries each colour along its permutation", id="move-effects"):
            for name, sources in {**self.moves, WAIT: STILL}.items():
                at_source = chain.from_iterable(map(lacks.__getitem__, sources))
                self.formula.extend(zip(arrived, repeat(-self.move[depth][name]), at_source))
        if depth in self.databases:
            self._add_database(self.databases[depth])

    def start(self, depth: int) -> list[int]:
        starts_here = self.formula.boolean("start", at=depth, legend="moves left")
        with self.formula.rule("the first layer is the given pyramid", id="given-start"):
            painted = zip(self.has[depth], map(COLOURS.index, self.pyramid.colours), strict=True)
            self.formula.extend((-starts_here, sticker[colour]) for sticker, colour in painted)
        return [starts_here]

    def cases(self, depth: int) -> list[list[int]]:
        return self.openings(depth, depth - self.radius - self.free_moves)

    def _new_layer(self) -> list[Sticker]:
        keys, legend = product(POSITIONS, COLOURS), "moves left, position, colour"
        has = list(self.formula.booleans("has", keys, at=len(self.has), legend=legend).values())
        self.has.append([has[start : start + len(COLOURS)] for start in range(0, len(has), len(COLOURS))])
        return self.has[-1]

    def _add_database(self, shape: Shape) -> None:
        formula, radius = self.formula, shape.radius
        groups = GROUPS[shape.first_group :] + GROUPS[: shape.first_group]
        keys = [group[:size] for group, size in zip(groups, shape.key_sizes, strict=False)]
        filters = groups[len(keys) :][: shape.filters]
        tables = self.perimeter.tables(radius, keys, filters)
        self.radius, fail = radius, formula.boolean("fail", at=radius, legend="radius")
        self.tripwires[fail] = [self.move[radius + 1][name] for name in self.moves]
        buckets = self._derive_bucket(keys)
        for table, ruled_out in zip(tables, self._rule_out_looks(filters, len(keys)), strict=True):
            sentence = f"with {radius} moves left, it fails if a filter rules out every look in the database's bucket"
            with formula.rule(sentence, id="pattern-table", kind="implied"):
                formula.extend(_failures(fail, buckets, ruled_out, table))

    def _derive_bucket(self, keys: Sequence[Group]) -> Sequence[int]:
        """A trie, whose level n has a node for each combination of the first n keys' looks. Returns its leaves."""
        formula, radius = self.formula, self.radius
        widths = [len(looks(len(group))) for group in keys]
        # The variables that are seldom true come first, since a solver first watches a clause's lowest ones.
        legend = "radius, keys read, their looks as one number"
        nodes = {
            level: [*formula.booleans("bucket", range(prod(widths[:level])), (radius, level), legend=legend).values()]
            for level in range(len(keys), 1, -1)
        }
        waiting = self.move[radius][WAIT]  # a plan that has not begun is bound by no database
        for level, group in enumerate(keys, 1):
            at = radius, level - 1
            look = [*formula.booleans("look", range(widths[level - 1]), at, legend="radius, group, look").values()]
            facts = self._compare([self.has[radius][position] for position in group], at)
            with formula.rule("the looks of the key groups pick a bucket", id="pick-bucket", kind="implied"):
                unless = (waiting,) if level == 1 else ()
                formula.extend(
                    (seen, *unless, *(-fact for fact, _ in own)) for seen, own in zip(look, facts, strict=True)
                )
                if level == 1:
                    nodes[level] = look
                else:
                    formula.extend(_branches(nodes[level - 1], look, nodes[level]))
        return nodes[len(keys)]

    def _rule_out_looks(self, filters: Sequence[Group], first_number: int) -> Iterator[Sequence[int]]:
        """Each filter reads its stickers only after the one before it, whose conflict thus saves its work."""
        formula, turn = self.formula, None
        for number, group in enumerate(filters, first_number):
            at, stickers = (self.radius, number), [self.has[self.radius][position] for position in group]
            with formula.rule("a filter reads its stickers in its turn", id="filter-turns", kind="implied"):
                stickers = self._copies(stickers, turn, at) if turn else stickers
                facts = self._compare(stickers, at)
                ruled_out = [
                    *formula.booleans("ruled_out", range(len(facts)), at, legend="radius, group, look").values()
                ]
                read, turn = formula.booleans("stage", ("read", "passed"), at, legend="radius, group, stage").values()
                formula.extend([*((read, -fact) for fact in facts[0][-1]), (turn, -read)])
            with formula.rule("a contrary fact rules a filter's look out", id="rule-out-looks", kind="implied"):
                formula.extend(
                    (out, -contrary) for out, own in zip(ruled_out, facts, strict=True) for _, contrary in own
                )
            yield ruled_out

    def _copies(self, stickers: Sequence[Sticker], turn: int, at: tuple[int, int]) -> list[Sticker]:
        legend = "radius, group, sticker, colour"
        copies = [
            [*self.formula.booleans("seen", COLOURS, (*at, i), legend=legend).values()] for i in range(len(stickers))
        ]
        self.formula.extend(zip(chain(*copies), repeat(-turn), (-colour for colour in chain(*stickers))))
        return list(copies)

    def _compare(self, stickers: Sequence[Sticker], at: tuple[int, int]) -> list[Facts]:
        """Derives which stickers of a group have the same colour, and returns the facts of each look."""
        pairs, legend = list(combinations(range(len(stickers)), 2)), "radius, group, sticker, other sticker"
        differ, same = (self.formula.booleans(name, pairs, at, legend=legend) for name in ("differ", "same"))
        with self.formula.rule("two stickers are the same colour, or differ", id="same-colour", kind="implied"):
            self.formula.extend(
                (same[i, j] if a == b else differ[i, j], -one, -two)
                for i, j in pairs
                for a, one in enumerate(stickers[i])
                for b, two in enumerate(stickers[j])
            )
        return [
            [
                (same[i, j], differ[i, j]) if first[j] == i else (differ[i, j], same[i, j])
                for i, j in pairs
                if first[i] == i and first[j] in (i, j)
            ]
            for first in looks(len(stickers))
        ]


def _branches(parents: Sequence[int], look: Sequence[int], children: Sequence[int]) -> Bulk:
    """A node and the next key's look imply the child."""
    unseen = [-seen for seen in look]

    def clauses() -> Iterator[Clause]:
        each_parent = chain.from_iterable(repeat(-parent, len(look)) for parent in parents)
        return zip(children, each_parent, chain.from_iterable(repeat(unseen)), strict=False)

    return Bulk(len(children), clauses)


def _failures(fail: int, buckets: Sequence[int], ruled_out: Sequence[int], table: bytearray) -> Bulk:
    """A bucket, with each of its looks ruled out, implies `fail`."""
    remains, width = [-out for out in ruled_out], len(ruled_out)

    def clauses() -> Iterator[Clause]:
        flags = map(table.__getitem__, map(slice, count(0, width), count(width, width)))
        tails = map(tuple, map(compress, repeat(remains), flags))  # with no Python loop, for there are millions
        return map(add, zip(repeat(fail), map(neg, buckets)), tails)

    return Bulk(len(buckets), clauses)


def solve(
    pyramid: Pyramid,
    ask: Ask,
    *,
    radius: Annotated[int, range(LARGEST_RADIUS + 1)] = LARGEST_RADIUS,
    free_moves: Annotated[int, range(100)] = FREE_MOVES,
) -> Plan:
    return HornPlanner(pyramid, radius, free_moves).shortest_plan(ask)


def all_plans(pyramid: Pyramid, ask: Ask, **parameters: int) -> Iterator[Plan]:
    return HornPlanner(pyramid, **parameters).all_shortest_plans(ask)
