"""Planning as in `binary`, with pattern databases for the last moves: perimeter search.

The formula has a copy of the pyramid for each number of moves left, with two bits for each sticker's colour. Alone,
that teaches the solver nothing until a whole plan is chosen, so implied clauses are added: with k moves left, the
colouring must match one that k moves solve. The solver then searches only the moves before that perimeter, by
cube-and-conquer. The databases do much of the work; the solver still finds the plan, the last k moves included, and
refutes every shorter depth.

Variables, beside those of `binary`: same[k,p,q] says that two stickers match with k moves left, and
look[k,g,l] says that group g has pattern l, which tells which of its stickers share a colour.
Growth: about 36,000 clauses at depth 9; table and search each grow sevenfold every second move.
Complete up to the bound, and the plan is a shortest one.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Annotated

from puzzlesat import Ask
from puzzlesat.encoders.formula.constraints import Clause
from puzzlesat.encoders.pyramid.binary import BITS, BinaryPlanner
from puzzlesat.encoders.pyramid.pattern_db import table
from puzzlesat.encoders.pyramid.pattern_db.colourings import Columns, Perimeter
from puzzlesat.encoders.pyramid.pattern_db.patterns import comparisons
from puzzlesat.encoders.pyramid.planning import WAIT
from puzzlesat.models.pyramid.rules import Plan, Pyramid
from puzzlesat.models.support.messages import counted

SOLVER = "minisat22"  # This back end follows the branching hint, and starts quickly.
SETTINGS = {"full_presolve": "off"}  # CP-SAT, if it is chosen, is quicker on clauses without presolve.

# This maps the depth at which a database starts to save time to its radius and its number of groups. Radius 5 is
# tuned for the contest's depth: it is cheaper with six groups, and radius 4 catches what those miss. Radius 7 has
# over a million rows, and stopping there keeps memory under 1 GB at any depth.
PERIMETERS = {4: (3, 8), 5: (4, 8), 7: (5, 6), 10: (6, 8), 12: (7, 8)}
LARGEST_RADIUS = 7
LEAF_ROWS = 48  # A node of the trie with this many rows or fewer is not split.
FREE_MOVES = 3  # The cubes leave this many moves open before the perimeter. More would slow the solver down.

Radius = Annotated[int, range(LARGEST_RADIUS + 1)]
Rows = Annotated[int, range(1, 10**7)]
Moves = Annotated[int, range(100)]


class PerimeterPlanner(BinaryPlanner):
    """The binary planner, with a pattern database added at each depth in PERIMETERS."""

    def __init__(
        self, pyramid: Pyramid, radius: int = LARGEST_RADIUS, leaf_rows: int = LEAF_ROWS, free_moves: int = FREE_MOVES
    ) -> None:
        super().__init__(pyramid)
        self.leaf_rows, self.free_moves = leaf_rows, free_moves
        self.perimeters = {depth: perimeter for depth, perimeter in PERIMETERS.items() if perimeter[0] <= radius}
        if radius and not self.perimeters:  # The radius asked for is below all of PERIMETERS.
            self.perimeters = {radius + 1: (radius, len(table.GROUPS))}
        self.radius = 0  # This is the radius of the widest database added so far.

    def add_layer(self, depth: int) -> None:
        super().add_layer(depth)
        if depth in self.perimeters:
            self.radius, breadth = self.perimeters[depth]
            groups = table.GROUPS[:breadth]
            pattern = [self._define_patterns(number, group) for number, group in enumerate(groups)]
            rows = table.pattern_columns(Perimeter(self.moves, set(self.wasteful)).colourings(self.radius), groups)
            with self.formula.rule(
                f"with {counted(self.radius, 'move')} left, the looks are in the precomputed table",
                id="pattern-table",
                kind="implied",
            ):
                self._require_row(pattern, rows)

    def cubes(self, depth: int) -> list[list[int]]:
        return self.openings(depth, depth - self.radius - self.free_moves)

    def _define_patterns(self, number: int, group: Sequence[int]) -> list[int]:
        """Add and return a variable for each pattern of the group, true when the layer at the radius shows it."""
        formula, bit = self.formula, self.layers[self.radius]
        same = formula.booleans(
            "same",
            combinations(group, 2),
            at=(self.radius, number),
            legend="moves left, group, position from 0, other position",
            place="position from 0; other position",
            meaning="the two stickers have the same colour",
            auxiliary=True,
        )
        with formula.rule("two stickers are the same colour when both bits agree", id="same-colour", kind="implied"):
            for (p, q), alike in same.items():
                for i in BITS:
                    formula.equal(bit[p, i], bit[q, i], when=alike)
                for low, high in product((1, -1), repeat=2):
                    formula.clause(alike, low * bit[p, 0], low * bit[q, 0], high * bit[p, 1], high * bit[q, 1])
        pattern = formula.booleans(
            "look",
            table.PATTERNS,
            at=(self.radius, number),
            legend=", ".join(["moves left", "group", *(f"sticker {place}" for place in range(len(group)))]),
            meaning="the group has this look, which gives for each sticker the first one of the same colour",
            auxiliary=True,
        )
        waiting = self.move[self.radius][WAIT]  # The table does not apply to a plan that has not begun.
        with formula.rule(
            "a group's look says which of its stickers are the same colour", id="group-look", kind="implied"
        ):
            for seen, own in zip(pattern.values(), comparisons(len(group)), strict=True):
                facts = [(1 if is_same else -1) * same[group[i], group[j]] for (i, j), is_same in own]
                formula.extend((-seen, fact) for fact in facts)
                formula.clause(waiting, seen, *(-fact for fact in facts))
        return list(pattern.values())

    def _require_row(self, pattern: Sequence[Sequence[int]], columns: Columns) -> None:
        """Require the groups' patterns to form a row of the sorted table.

        The clauses form a trie: given the patterns of the first groups, each lists those that the next group may have.
        """
        clauses: list[Clause] = []
        variable_of = [variables.__getitem__ for variables in pattern]

        def restrict(unless: tuple[int, ...], start: int, stop: int) -> None:
            level = len(unless)
            # A small node lists each remaining group's patterns separately, which is weaker but far shorter.
            is_leaf = stop - start <= self.leaf_rows or level == len(pattern) - 1
            for group in range(level, len(pattern) if is_leaf else level + 1):
                allowed = set(columns[group][start:stop])
                clauses.append((*unless, *map(variable_of[group], allowed)))
            while not is_leaf and start < stop:
                number = columns[level][start]
                end = columns[level].rindex(number, start, stop) + 1
                restrict((*unless, -pattern[level][number]), start, end)
                start = end

        for number, seen in enumerate(pattern[0]):
            if number in columns[0]:
                restrict((-seen,), columns[0].index(number), columns[0].rindex(number) + 1)
            else:
                clauses.append((-seen,))
        self.formula.extend(clauses)


def solve(
    pyramid: Pyramid,
    ask: Ask,
    *,
    radius: Radius = LARGEST_RADIUS,
    leaf_rows: Rows = LEAF_ROWS,
    free_moves: Moves = FREE_MOVES,
) -> Plan:
    """Return a shortest plan, using pattern databases up to the given radius."""
    return PerimeterPlanner(pyramid, radius, leaf_rows, free_moves).shortest_plan(ask)


def all_plans(pyramid: Pyramid, ask: Ask, **parameters: int) -> Iterator[Plan]:
    """Yield every shortest plan. The parameters are those of `solve`."""
    return PerimeterPlanner(pyramid, **parameters).all_shortest_plans(ask)
