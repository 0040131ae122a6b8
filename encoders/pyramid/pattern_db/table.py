"""The pattern database of `perimeter`: a sorted table of the patterns in the colourings that k moves solve."""

from collections.abc import Sequence
from struct import pack, unpack

from puzzlesat.encoders.pyramid.pattern_db.colourings import Columns
from puzzlesat.encoders.pyramid.pattern_db.patterns import pattern_numbers, patterns

# The groups cover every sticker. Otherwise a repaint that moves only uncovered stickers would change no pattern.
GROUPS = (
    (2, 16, 34, 12, 27),
    (14, 29, 8, 22, 5),
    (19, 11, 32, 1, 35),
    (13, 23, 17, 30, 20),
    (3, 9, 0, 25, 31),
    (18, 28, 4, 10, 21),
    (7, 33, 15, 6, 26),
    (24, 2, 14, 19, 13),
)

PATTERNS = list(patterns(5))
_ROW_BYTES = 8  # A row has one byte for each group, so there can be at most eight groups.


def pattern_columns(colourings: Columns, groups: Sequence[Sequence[int]]) -> Columns:
    """Return a column of pattern numbers for each group, with the rows sorted and distinct."""
    rows = bytearray(_ROW_BYTES * len(colourings[0]))
    for number, group in enumerate(groups):
        rows[number::_ROW_BYTES] = pattern_numbers(colourings, group)
    # Each row is read as one 64-bit integer, which hashes and sorts far faster than a tuple.
    distinct = sorted(set(unpack(f">{len(colourings[0])}Q", rows)))
    packed = pack(f">{len(distinct)}Q", *distinct)
    return [packed[number::_ROW_BYTES] for number in range(len(groups))]
