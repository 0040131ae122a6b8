"""Tris: tile one closed loop with the given pieces."""

from ..puzzle import Puzzle
from . import checker, formats, rules

PUZZLE = Puzzle(
    name="tris",
    summary="tile one closed loop with the given pieces",
    alphabet="0123456789",
    read_instance=formats.read_instance,
    write_instance=formats.write_instance,
    read_answer=formats.read_answer,
    write_answer=formats.write_answer,
    size=lambda tiling: tiling.box.area,
    least_size=rules.least_area,
    instance_size=lambda stock, _: stock.cells,
    instance_unit="cells",
    describe_size="area {:,}".format,
    describe_none_within="no tiling of area {:,} or less".format,
    replay=checker.check,
    judge=checker.check,
    require_contest_limits=formats.require_contest_limits,
)
