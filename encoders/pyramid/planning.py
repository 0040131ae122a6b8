"""Bounded-depth planning, as every pyramid encoding does it.

Layer r is the colouring with r moves left, so layer 0 is solved and a deeper question puts a new layer
in front. The start is assumed, never added, so what the solver has learnt about the goal stays true.
An encoding says how a layer is stored and how a move carries it to the next.
"""

from abc import ABC, abstractmethod
from itertools import product

from ...models.errors import GaveUp
from ...models.pyramid.net import FACE_OF, POSITIONS, Permutation
from ...models.pyramid.rules import Plan, Pyramid
from ..ask import Ask
from ..solvers.formula import Formula

DEFAULT_DEPTH = 11
WAIT = "wait"  # pads a short plan in front, so that depth N asks for N moves or fewer
STILL = tuple(POSITIONS)

# A face has one colour if each of its other stickers matches its first.
SAME_FACE = [(FACE_OF.index(face), at) for at, face in enumerate(FACE_OF) if FACE_OF.index(face) != at]


def useful_moves(pyramid: Pyramid) -> tuple[dict[str, Permutation], list[tuple[str, str]]]:
    """The moves that differ, and the pairs of them that do what a shorter or an earlier sequence does."""
    done = {STILL}
    moves, wasteful = {}, []
    for name, move in pyramid.moves.items():
        if move not in done:
            done.add(move)
            moves[name] = move
    for first, second in product(moves, repeat=2):
        both = tuple(moves[first][source] for source in moves[second])
        if both in done:
            wasteful.append((first, second))
        done.add(both)
    return moves, wasteful


class Planner(ABC):
    def __init__(self, pyramid: Pyramid, formula: Formula) -> None:
        self.pyramid, self.formula = pyramid, formula
        self.moves, self.wasteful = useful_moves(pyramid)
        self.move: dict[int, dict[str, int]] = {}  # move[r] leads from layer r to layer r - 1

    @abstractmethod
    def add_goal(self) -> None:
        """Adds layer 0, in which each face has one colour."""

    @abstractmethod
    def add_layer(self, depth: int) -> None:
        """Adds the layer that move[depth] carries to the one before."""

    @abstractmethod
    def start(self, depth: int) -> list[int]:
        """The literals that paint a layer like the given pyramid."""

    def cases(self, depth: int) -> list[list[int]]:
        """A hint: the openings of a plan that does not wait, to try one by one."""
        return []

    def shortest_plan(self, ask: Ask) -> Plan:
        self.add_goal()
        deepest = DEFAULT_DEPTH if ask.bound is None else ask.bound
        for depth in range(deepest + 1):
            if depth:
                self._add_move(depth)
                self.add_layer(depth)
            no_wait = [-self.move[depth][WAIT]] if 0 < depth <= ask.lower_bound else []  # once shorter is refuted
            in_order = [self.move[left] for left in range(depth, 0, -1)]
            assignment = ask(
                self.formula,
                assume=no_wait + self.start(depth),
                bound=depth,
                about=f"depth {depth}",
                branch_on=[move[name] for move in in_order for name in self.moves],
                cubes=self.cases(depth) if no_wait else (),
            )
            if assignment:
                return "".join(name for move in in_order for name in assignment.chosen(move) if name != WAIT)
        raise GaveUp(f"the search stops at depth {deepest}; a larger --bound goes deeper")

    def _add_move(self, depth: int) -> None:
        formula = self.formula
        move = self.move[depth] = formula.booleans("move", [*self.moves, WAIT], at=depth)
        with formula.rule("each step makes exactly one move, or waits"):
            formula.exactly(1, move.values())
        if following := self.move.get(depth - 1):
            with formula.rule("waiting comes only before the first move"):
                formula.clause(-following[WAIT], move[WAIT])
            with formula.rule("no two moves do what fewer or earlier ones would, like one face twice"):
                formula.extend((-move[first], -following[second]) for first, second in self.wasteful)
