"""The colourings that k moves solve, listed by playing moves backwards from one solved colouring.

They are stored as 36 columns of bytes, one for each position. A move then only reorders the columns, and no Python loop
runs over the rows.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from puzzlesat.models.pyramid.net import Permutation
from puzzlesat.models.pyramid.rules import COLOURS, SOLVED, inverse

Columns = Sequence[bytes]  # columns[position][n] is the colour at that position in the nth colouring.


class Perimeter:
    """The colourings that are solved by `radius` moves with no wasteful pair. The radius can only increase."""

    def __init__(self, moves: Mapping[str, Permutation], wasteful: Collection[tuple[str, str]]) -> None:
        self._inverses, self._wasteful = {name: inverse(move) for name, move in moves.items()}, wasteful
        self._radius = 0
        self._by_next_move: dict[str, Columns] = {"": [bytes([COLOURS.index(colour)]) for colour in SOLVED]}

    def colourings(self, radius: int) -> Columns:
        """Return the colourings at this radius."""
        self._widen(radius)
        return _stacked(self._by_next_move.values())

    def colourings_in_parts(self, radius: int) -> Iterator[Columns]:
        """Yield the colourings at this radius a part at a time, without keeping them. That takes far less memory."""
        self._widen(radius - 1)
        return (columns for _, columns in self._one_move_earlier())

    def _widen(self, radius: int) -> None:
        while self._radius < radius:
            self._by_next_move = dict(self._one_move_earlier())
            self._radius += 1

    def _one_move_earlier(self) -> Iterator[tuple[str, Columns]]:
        """Yield each move, with the colourings that it takes to those of the current radius."""
        for name, inverse_move in self._inverses.items():
            parts = [columns for then, columns in self._by_next_move.items() if (name, then) not in self._wasteful]
            after = _stacked(parts)
            yield name, [after[position] for position in inverse_move]


def _stacked(tables: Iterable[Columns]) -> Columns:
    """Concatenate tables of colourings. There may be none, since every move can be wasteful after a repaint."""
    no_colourings = [b""] * len(SOLVED)
    return list(map(b"".join, zip(no_colourings, *tables, strict=True)))
