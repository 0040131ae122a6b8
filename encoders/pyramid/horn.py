"""Planning in Horn clauses, with hashed pattern databases for the last moves.

The formula has a copy of the pyramid for each number of moves left, and the solver is asked for a plan of 0, 1, 2...
moves. It decides only the moves; unit propagation derives every colour from them. With k moves left, the colouring
must match an entry in a pattern database of the colourings that k moves solve, or else `fail` is derived. The
databases are keyed by patterns, which the variables and rules call looks: a pattern says which stickers of a small
group share a colour. This is meet-in-the-middle search. The databases are the backward half, and the solver goes
through the plans' first moves by cube-and-conquer, with about one conflict for each. The databases store no moves and
do not depend on the start, so the solver finds the whole plan.

Variables: has[r,p,c] says that position p has colour c with r moves left; lookup.py has the databases' own.
Growth: about 30,000 clauses at depth 9; databases and search each grow sevenfold every second move.
Complete up to the bound, and the plan is a shortest one.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, product, repeat
from typing import Annotated, NamedTuple

from puzzlesat import Ask
from puzzlesat.encoders.pyramid.pattern_db.buckets import hash_tables
from puzzlesat.encoders.pyramid.pattern_db.colourings import Perimeter
from puzzlesat.encoders.pyramid.pattern_db.lookup import Lookup, Sticker, by_sticker
from puzzlesat.encoders.pyramid.planning import IDENTITY, SAME_FACE, WAIT, Planner
from puzzlesat.models.pyramid.net import POSITIONS
from puzzlesat.models.pyramid.rules import COLOURS, Plan, Pyramid

SOLVER = "minisat22"  # This back end follows the search hints, and starts quickly.
SETTINGS = {"full_presolve": "off"}  # CP-SAT, if it is chosen, is quicker on clauses without presolve.

# Each group mixes edges, tips and centres. Otherwise a repaint that moves only one kind would stall the search.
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


class DatabaseLayout(NamedTuple):
    """The radius of one pattern database, and which of GROUPS serve as its keys and its filters."""

    radius: int
    first_group: int
    key_sizes: Sequence[int]  # Each key uses this many stickers of its group.
    filters: int  # This many groups after the keys are filters.


# Each database is added at the depth where it starts to save time. Radius 8 has millions of rows, and stopping there
# keeps memory within 1 GB.
DATABASES = {
    3: DatabaseLayout(2, 0, (5,), 2),
    4: DatabaseLayout(3, 2, (5,), 3),
    5: DatabaseLayout(4, 5, (5, 4), 3),
    6: DatabaseLayout(5, 0, (5, 5), 3),
    10: DatabaseLayout(6, 4, (5, 5, 4), 2),
    12: DatabaseLayout(7, 0, (5, 5, 5), 3),
    14: DatabaseLayout(8, 0, (5, 5, 4, 4), 4),
}
LARGEST_RADIUS = 8
FREE_MOVES = 3  # The cubes fix every move before the widest database, except for this many.


class HornPlanner(Planner[list[Sticker]]):
    """A planner whose layers are derived by Horn clauses, and looked up in pattern databases."""

    default_depth = 13

    def __init__(self, pyramid: Pyramid, radius: int = LARGEST_RADIUS, free_moves: int = FREE_MOVES) -> None:
        super().__init__(pyramid)
        self.databases = {depth: layout for depth, layout in DATABASES.items() if layout.radius <= radius}
        self.free_moves = free_moves
        self.radius = 0  # This is the radius of the widest database added so far.

    def add_goal(self) -> None:
        self.perimeter = Perimeter(self.moves, set(self.wasteful))  # Only now is the set of moves final.
        has = self._new_layer()
        with self.formula.rule("at the end, no face has two colours", id="solved-faces"):
            for first, other in SAME_FACE:
                pairs = product(enumerate(has[first]), enumerate(has[other]))
                self.formula.extend((-one, -two) for (a, one), (b, two) in pairs if a != b)

    def add_layer(self, depth: int) -> None:
        arrived = list(chain.from_iterable(self.layers[-1]))
        lacks = [[-colour for colour in sticker] for sticker in self._new_layer()]
        with self.formula.rule("a move carries each colour along its permutation", id="move-effects"):
            for name, sources in {**self.moves, WAIT: IDENTITY}.items():
                # For each colour and position: it arrives, or the move is not played, or its source lacks it.
                not_played = repeat(-self.move[depth][name])
                source_lacks = chain.from_iterable(lacks[source] for source in sources)
                self.formula.extend(zip(arrived, not_played, source_lacks, strict=False))
        if depth in self.databases:
            self._add_database(self.databases[depth])

    def start(self, depth: int) -> list[int]:
        starts_here = self.start_switch(depth)
        with self.formula.rule("the first layer is the given pyramid", id="given-start"):
            for sticker, colour in zip(self.layers[depth], self.pyramid.colours, strict=True):
                self.formula.clause(-starts_here, sticker[COLOURS.index(colour)])
        return [starts_here]

    def cubes(self, depth: int) -> list[list[int]]:
        return self.openings(depth, depth - self.radius - self.free_moves)

    def _new_layer(self) -> list[Sticker]:
        has = self.formula.booleans(
            "has",
            product(POSITIONS, COLOURS),
            at=len(self.layers),
            legend="moves left, position from 0, colour",
            place="position from 0",
            meaning="the sticker has this colour",
        )
        self.layers.append(by_sticker(list(has.values())))
        return self.layers[-1]

    def _add_database(self, layout: DatabaseLayout) -> None:
        """Require the layer at the database's radius to match one of its entries."""
        radius = self.radius = layout.radius
        groups = GROUPS[layout.first_group :] + GROUPS[: layout.first_group]
        keys = [group[:size] for group, size in zip(groups, layout.key_sizes, strict=False)]
        filters = groups[len(keys) :][: layout.filters]
        lookup = Lookup(self.formula, self.layers[radius], radius)
        waiting = self.move[radius][WAIT]  # The database does not apply to a plan that has not begun.
        lookup.add_tables(keys, filters, hash_tables(self.perimeter, radius, keys, filters), unless=waiting)
        self.tripwires[lookup.fail] = lookup.read[0]


def solve(
    pyramid: Pyramid,
    ask: Ask,
    *,
    radius: Annotated[int, range(LARGEST_RADIUS + 1)] = LARGEST_RADIUS,
    free_moves: Annotated[int, range(100)] = FREE_MOVES,
) -> Plan:
    """Return a shortest plan, using pattern databases up to the given radius."""
    return HornPlanner(pyramid, radius, free_moves).shortest_plan(ask)


def all_plans(pyramid: Pyramid, ask: Ask, **parameters: int) -> Iterator[Plan]:
    """Yield every shortest plan. The parameters are those of `solve`."""
    return HornPlanner(pyramid, **parameters).all_shortest_plans(ask)
