"""Xiangqi with splitting slimes: clear the board."""

from ..errors import counted
from ..puzzle import Puzzle
from . import formats, rules

PUZZLE = Puzzle(
    name="xiangqi",
    summary="clear a board of splitting slimes with rooks and knights",
    alphabet="mcs.",
    read_instance=formats.read_instance,
    write_instance=formats.write_instance,
    read_answer=formats.read_answer,
    write_answer=formats.write_answer,
    size=lambda plan: len(plan.moves),
    least_size=lambda board: len(board.slimes),  # a move removes at most one
    instance_size=lambda board, _: len(board.slimes),
    instance_unit="slimes",
    describe_size=lambda moves: counted(moves, "move"),
    describe_none_within=lambda moves: f"no plan of {counted(moves, 'move')} or fewer",
    replay=rules.replay,
    judge=rules.replay,
    no_answer=rules.NO_WIN,
)
