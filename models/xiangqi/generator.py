"""Random boards. One can be won exactly when it has a knight and three pieces in all."""

from random import Random

from ..errors import InputError
from ..generating import Option
from .rules import CELLS, Board

OPTIONS = {
    "knights": Option("how many; with none, the board cannot be won", 1, range(len(CELLS))),
    "rooks": Option("how many; with under three pieces in all, the board cannot be won", 2, range(len(CELLS))),
    "slimes": Option("how many", 10, range(1, len(CELLS))),
}


def generate(random: Random, knights: int, rooks: int, slimes: int) -> Board:
    pieces = knights + rooks
    if not 1 <= pieces <= len(CELLS) - slimes:
        room = f"from 1 to {len(CELLS) - slimes} pieces fit beside {slimes} slimes"
        raise InputError(f"{room}, but --knights and --rooks add up to {pieces}")
    cells = random.sample(CELLS, pieces + slimes)
    return Board(frozenset(cells[:knights]), frozenset(cells[knights:pieces]), frozenset(cells[pieces:]))
