"""The pyramid: a shortest solution of a twisty puzzle."""

from importlib import import_module

from puzzlesat.models.puzzle import Puzzle
from puzzlesat.models.reading import CONTEST_LIMIT, LenientReader
from puzzlesat.models.support.lazy import deferred
from puzzlesat.models.support.messages import counted

from . import formats, rules

PUZZLE = Puzzle(
    name="pyramid",
    summary="find a shortest solution of a twisty puzzle",
    read=LenientReader("pyramid", "abcd0123456789", formats.read_instance),
    instance_limit=CONTEST_LIMIT,
    write_instance=formats.write_instance,
    read_answer=formats.read_answer,
    write_answer=formats.write_answer,
    size=lambda _, plan: len(plan),
    least_size=rules.least_moves,
    instance_size=lambda _, moves: moves,
    instance_unit="moves of a shortest plan",
    describe_size=lambda moves: counted(moves, "move"),
    describe_none_within=lambda moves: f"no plan of {counted(moves, 'move')} or fewer",
    check=rules.replay,
    check_smallest=deferred(f"{__name__}.search:check_shortest"),
    require_contest_limits=formats.require_contest_limits,
    generator=lambda: import_module(".generator", __name__),
    tiny_instances=lambda: import_module(".tiny", __name__).INSTANCES,
    picture=lambda: import_module(".picture", __name__),
)
