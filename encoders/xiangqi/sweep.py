"""Reachability by SAT, one slime at a time.

The cells are swept in diagonals. A stage asks for the fewest moves that take the first slime in that
order, the target, and leave slimes only on some "dirty" cells after it. So the clean region only
grows. To get there the solver must guard the target's clean neighbours and bring a knight; how it does
so, with jumps, slides and swaps, is its own affair.

Variables: those of game.py, about 530 a move. Growth: at most 90 stages, most of five moves or fewer.
Complete: with a knight and two more pieces every stage can be reached, which the tests check stage by
stage, and the last resort below raises its horizon and budget until it is. Plans are not the shortest.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import count

from ...models.grid import Cell
from ...models.xiangqi.rules import Board, Move, Plan
from ..ask import Ask, OutOfBudget
from .game import SWAP, Game
from .hopeless import refute_if_hopeless
from .orders import Order, by_promise, guards

SOLVER = "minisat22"

NEAR = 5  # moves; pieces that need more are brought one at a time
FAR = 10
BUDGET = 400  # conflicts


class Sweep:
    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        # Two formulas, so that the many short questions do not carry the steps of the few long ones.
        self.near, self.far = Game(), Game()

    def clear(self, board: Board, order: Order) -> list[Move]:
        plan: list[Move] = []
        while board.slimes:
            moves = self.stage(board, order)
            plan += moves
            board = board.after(*moves)
        return plan

    def stage(self, board: Board, order: Order) -> list[Move]:
        target = order.first(board.slimes)
        others, shadow = board.slimes - {target}, order.shadow(board.slimes)
        # More guards keep the slimes from spreading, which is worth a few moves.
        for dirty, longest in ((others, 3), (order.shadow(others), NEAR)):
            affordable = len(guards(target, shadow)) < len(guards(target, dirty)) < len(board.pieces)
            if affordable and (moves := self._together(board, target, dirty, longest)):
                return moves
        if moves := self._together(board, target, shadow, NEAR):
            return moves
        attempts = (
            self._one_at_a_time(board, target, dirty, effort)
            for effort in count(1)
            for dirty in (shadow, order.onward(target))
        )
        return next(filter(None, attempts))

    def _together(self, board: Board, target: Cell, dirty: Collection[Cell], longest: int) -> list[Move] | None:
        game, posts = self.near, [*guards(target, dirty), target]
        game.unroll(1)
        takes_target = [game.steps[1].end.cell[target], -game.steps[1].kind[SWAP]]
        goal = game.slimes_only_on(dirty) + game.pieces_on(posts) + takes_target
        horizons = range(len(set(posts) - board.pieces), longest + 1)
        return self._fewest(game, board, goal, horizons, BUDGET, f"take {target}")

    def _one_at_a_time(self, board: Board, target: Cell, dirty: Collection[Cell], effort: int) -> list[Move] | None:
        game, posts, plan = self.far, [*guards(target, dirty), target], []
        for post in posts:
            if post not in board.pieces and target in board.slimes:
                held = [cell for cell in posts if cell in board.pieces]
                goal = game.slimes_only_on(dirty) + game.pieces_on([*held, post])
                horizons = range(1, FAR * effort + 1)
                moves = self._fewest(game, board, goal, horizons, BUDGET * effort**2, f"reach {post}")
                if moves is None:
                    return None
                plan += moves
                board = board.after(*moves)
        return plan

    def _fewest(
        self, game: Game, board: Board, goal: Sequence[int], horizons: Iterable[int], budget: int, aim: str
    ) -> list[Move] | None:
        for horizon in horizons:
            with suppress(OutOfBudget):
                about = f"stage: {aim} in {horizon}, {len(board.slimes)} slimes left"
                if moves := game.find(self.ask, board, horizon, goal, about, budget=budget):
                    return moves
        return None


def solve(board: Board, ask: Ask) -> Plan:
    refute_if_hopeless(board, ask)
    return Plan(tuple(Sweep(ask).clear(board, by_promise(board)[0])))
