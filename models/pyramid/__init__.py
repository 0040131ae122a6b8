"""The pyramid: a shortest solution of a twisty puzzle."""

from ..errors import counted
from ..puzzle import Puzzle
from . import formats, rules, search

PUZZLE = Puzzle(
    name="pyramid",
    summary="find a shortest solution of a twisty puzzle",
    alphabet="abcd0123456789",
    read_instance=formats.read_instance,
    write_instance=formats.write_instance,
    read_answer=formats.read_answer,
    write_answer=formats.write_answer,
    size=len,
    least_size=rules.least_moves,
    instance_size=lambda _, moves: moves,
    instance_unit="moves of a shortest plan",
    describe_size=lambda moves: counted(moves, "move"),
    describe_none_within=lambda moves: f"no plan of {counted(moves, 'move')} or fewer",
    replay=rules.replay,
    judge=search.check_shortest,
    wants_smallest=True,
    require_contest_limits=formats.require_contest_limits,
)
