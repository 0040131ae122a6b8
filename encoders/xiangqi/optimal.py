"""Ever shorter plans, and a proof that the last is the shortest where `horizon` can reach one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

from ...models.xiangqi.rules import Board, Move, Plan
from ..ask import Ask, OutOfBudget
from .game import Game
from .horizon import DEFAULT_DEPTH, win_within
from .orders import by_promise
from .sweep import Sweep
from .windows import shortened

RESWEEP_EVERY = 30  # moves
MOST_EFFORT = 12  # where budgets and windows stop growing


class Improver:
    def __init__(self, board: Board, best: Plan, ask: Ask) -> None:
        self.board, self.best, self.ask = board, best.moves, ask
        self.whole, self.window, self.sweep = Game(), Game(), Sweep(ask)

    def candidates(self) -> Iterator[Sequence[Move]]:
        """Winning plans, in rounds of growing effort, until the lower bound meets the best of them."""
        for turn in count():
            effort = min(turn, MOST_EFFORT)
            yield from self._by_horizon(deepest=DEFAULT_DEPTH + effort, budget=1000 * 3**effort)
            if self.ask.lower_bound >= len(self.best):
                return
            if turn == 0:
                yield from (self.sweep.clear(self.board, order) for order in by_promise(self.board)[1:4])
            yield from self._by_sweeping_again(first_cut=(8 + 11 * turn) % RESWEEP_EVERY)
            yield from shortened(self.board, self.best, self.window, self.ask, 6 + 2 * effort, 200 * 2**effort)

    def _by_horizon(self, deepest: int, budget: int) -> Iterator[Sequence[Move]]:
        with suppress(OutOfBudget):
            while (depth := self.ask.lower_bound) < min(len(self.best), deepest):
                if plan := win_within(depth, self.whole, self.board, self.ask, budget):
                    yield plan.moves

    def _by_sweeping_again(self, first_cut: int) -> Iterator[Sequence[Move]]:
        """Keeps the start of the best plan, and clears what is left in the orders that suit it then."""
        for cut in count(first_cut, RESWEEP_EVERY):
            if cut >= len(self.best):
                return
            opening = self.best[:cut]
            board = self.board.after(*opening)
            for order in by_promise(board)[:2] if board.slimes else ():
                yield [*opening, *self.sweep.clear(board, order)]


def improve(board: Board, best: Plan, ask: Ask) -> Iterator[tuple[str, Plan]]:
    improver = Improver(board, best, ask)
    for moves in improver.candidates():
        if len(moves) < len(improver.best):
            improver.best = tuple(moves)
            yield "sweep", Plan(improver.best)
