"""`binary`, plus a table of what the last few moves can achieve.

The plain encoding learns nothing until a whole plan is chosen. This one adds implied clauses: with k
moves left, the colouring must look like one that k moves solve. The solver then searches only the
moves before that perimeter. The table does much of the work; the solver still finds the plan, the last
k moves included, and refutes every shorter depth.

Variables, beside those of `binary`: same[k,p,q] says that two stickers match with k moves left, and
look[k,g,l] that group g splits by colour in the way l.
Growth: about 36,000 clauses at depth 9; table and search each grow sevenfold every second move.
Complete up to the bound, and the plan is a shortest one.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise, product

from ...models.pyramid.rules import Plan, Pyramid
from ..ask import Ask
from . import table
from .binary import BITS, BinaryPlanner
from .planning import WAIT

SOLVER = "minisat22"  # it follows the branching hint, and starts quickly

# By the depth at which it starts to pay, each perimeter's radius and how many groups it looks at. Radius 5
# is tuned for the contest's depth: it is cheaper with six, and radius 4 catches what they miss. Radius 7
# has over a million rows; stopping there keeps memory under 1 GB at any depth.
PERIMETERS = {4: (3, 8), 5: (4, 8), 7: (5, 6), 10: (6, 8), 12: (7, 8)}
LEAF_ROWS = 48
FREE_MOVES = 3  # before the perimeter; with more, the solver loses its way without cases


class PerimeterPlanner(BinaryPlanner):
    radius = 0

    def add_layer(self, depth: int) -> None:
        super().add_layer(depth)
        if depth in PERIMETERS:
            self.radius, breadth = PERIMETERS[depth]
            groups = table.GROUPS[:breadth]
            look = [self._define_looks(number, group) for number, group in enumerate(groups)]
            rows = table.looks(table.colourings(self.moves, set(self.wasteful), self.radius), groups)
            with self.formula.rule(f"with {self.radius} moves left, the looks are in the precomputed table"):
                self._require_row(look, rows)

    def cases(self, depth: int) -> list[list[int]]:
        wasteful = set(self.wasteful)
        openings = product(self.moves, repeat=max(0, depth - self.radius - FREE_MOVES))
        return [
            [self.move[depth - played][name] for played, name in enumerate(opening)]
            for opening in openings
            if wasteful.isdisjoint(pairwise(opening))
        ]

    def _define_looks(self, number: int, group: Sequence[int]) -> list[int]:
        formula, bit = self.formula, self.bit[self.radius]
        same = formula.booleans("same", combinations(group, 2), at=(self.radius, number))
        with formula.rule("two stickers are the same colour when both bits agree"):
            for (p, q), alike in same.items():
                for i in BITS:
                    formula.equal(bit[p, i], bit[q, i], when=alike)
                for low, high in product((1, -1), repeat=2):
                    formula.clause(alike, low * bit[p, 0], low * bit[q, 0], high * bit[p, 1], high * bit[q, 1])
        look = formula.booleans("look", table.LOOKS, at=(self.radius, number))
        waiting = self.move[self.radius][WAIT]  # a plan that has not begun is bound by no table
        with formula.rule("a group's look says which of its stickers are the same colour"):
            for firsts, seen in look.items():
                facts = [
                    same[group[i], group[j]] if firsts[j] == i else -same[group[i], group[j]]
                    for i, j in combinations(range(len(group)), 2)
                    if firsts[i] == i and firsts[j] in (i, j)
                ]
                formula.extend((-seen, fact) for fact in facts)
                formula.clause(waiting, seen, *(-fact for fact in facts))
        return list(look.values())

    def _require_row(self, look: Sequence[Sequence[int]], columns: table.Columns) -> None:
        """The sorted table as a trie of clauses: after these looks, the next group has one of those."""
        add = self.formula.clauses.append
        literal_of = [variables.__getitem__ for variables in look]

        def restrict(unless: tuple[int, ...], start: int, stop: int) -> None:
            level = len(unless)
            # A small node lists each remaining group's looks, not their combinations: weaker, and far shorter.
            is_leaf = stop - start <= LEAF_ROWS or level == len(look) - 1
            for group in range(level, len(look) if is_leaf else level + 1):
                add((*unless, *map(literal_of[group], set(columns[group][start:stop]))))
            while not is_leaf and start < stop:
                number = columns[level][start]
                end = columns[level].rindex(number, start, stop) + 1
                restrict((*unless, -look[level][number]), start, end)
                start = end

        for number, seen in enumerate(look[0]):
            if number in columns[0]:
                restrict((-seen,), columns[0].index(number), columns[0].rindex(number) + 1)
            else:
                add((-seen,))


def solve(pyramid: Pyramid, ask: Ask) -> Plan:
    return PerimeterPlanner(pyramid).shortest_plan(ask)
