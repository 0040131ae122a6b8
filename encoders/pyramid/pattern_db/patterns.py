"""Patterns, which say which stickers of a small group share a colour, and their numbers.

A pattern does not depend on the colours' names, so one solved colouring stands for all 24.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product

from puzzlesat.encoders.pyramid.pattern_db.colourings import Columns
from puzzlesat.models.pyramid.rules import COLOURS

Group = Sequence[int]  # A group lists the positions of its stickers.
Pattern = tuple[int, ...]  # For each sticker of a group, this gives the first sticker with its colour.


def patterns(size: int) -> Sequence[Pattern]:
    """Return every pattern of a group of this size, in the order of their numbers."""
    return _numbering(size)[0]


@cache
def comparisons(size: int) -> list[list[tuple[tuple[int, int], bool]]]:
    """Return, for each pattern, the pairs of stickers that identify it and whether each pair shares a colour."""
    pairs = list(combinations(range(size), 2))
    return [
        [((i, j), first[j] == i) for i, j in pairs if first[i] == i and first[j] in (i, j)] for first in patterns(size)
    ]


def pattern_numbers(columns: Columns, group: Group) -> bytes:
    """Return the number of the group's pattern in each colouring."""
    first, *others = (int.from_bytes(columns[position]) for position in group)
    packed = 0
    for other in others:
        packed = packed << 2 | other ^ first  # XOR renames the colours so that the first is 0.
    return packed.to_bytes(len(columns[0])).translate(_numbering(len(group))[1])


@cache
def _numbering(size: int) -> tuple[list[Pattern], bytes]:
    """Return the patterns, and a translation table from a group's packed colours to its pattern number.

    The colours are renamed so that the first sticker's is 0, and the others are packed into one byte.
    """
    numbers: dict[Pattern, int] = {}
    of_byte = bytearray()
    for later in product(range(len(COLOURS)), repeat=size - 1):
        colours = (0, *later)
        pattern = tuple(map(colours.index, colours))
        of_byte.append(numbers.setdefault(pattern, len(numbers)))
    return list(numbers), bytes(of_byte).ljust(256)
