"""An automaton whose paths are the loops in a strip of a few rows, read column by column.

It is derived from the rules. A strand is a place where the loop crosses from one column to the next. Up to six rows,
exactly two strands cross between any two columns (four would need seven rows to stay apart), so a path from START to
END is a single cycle.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from puzzlesat.models.cells import Cell
from puzzlesat.models.tris.rules import KINDS, SHAPES, Piece, moved

MAX_ROWS = 6

Rows = frozenset[int]
Counts = tuple[int, ...]  # The number of pieces of each kind.


class State(NamedTuple):
    """The facts about one column that constrain the next."""

    covered: Rows
    strands: Rows  # In these rows, the loop continues to the right.
    overhang: frozenset[Cell]  # Pieces already laid cover these cells. The next column is column 0.


class Column(NamedTuple):
    """One way to fill a column, and the state that it leads to."""

    pieces: tuple[Piece, ...]  # These pieces have their leftmost cell in the column.
    counts: Counts
    next_state: State


class Arc(NamedTuple):
    """A transition between two numbered states, labelled with the number of pieces of each kind that it begins."""

    tail: int
    head: int
    counts: Counts


START = State(frozenset(), frozenset(), frozenset())
END = START._replace(covered=frozenset({-1}))


def _anchored(shape: Piece) -> Piece:
    """Return the shape, moved so that the topmost cell of its leftmost column is at the origin."""
    left, top = min((column, row) for row, column in shape)
    return moved(shape, -top, -left)


_ANCHORED = {_anchored(shape): kind for shape, kind in SHAPES.items()}


class Automaton:
    """The minimised automaton for a number of rows. Equivalent states, such as mirror images, share a number."""

    def __init__(self, rows: int) -> None:
        self._columns = _trimmed(_explored(rows))
        self._number = _merged(self._columns)
        self.start, self.end = self._number[START], self._number[END]
        self.states = range(max(self._number.values()) + 1)
        self.arcs = sorted({self._arc(state, column) for state, columns in self._columns.items() for column in columns})

    def lay(self, path: Sequence[Arc]) -> Iterator[Piece]:
        """Yield the pieces of a loop that follows the path."""
        state = START
        for offset, arc in enumerate(path):
            column = next(column for column in self._columns[state] if self._arc(state, column) == arc)
            yield from (moved(piece, 0, offset) for piece in column.pieces)
            state = column.next_state

    def _arc(self, state: State, column: Column) -> Arc:
        return Arc(self._number[state], self._number[column.next_state], column.counts)


def _explored(rows: int) -> dict[State, list[Column]]:
    """Return every state that can be reached from START, with the columns that may follow it."""
    found: dict[State, list[Column]] = {END: []}
    waiting = [START]
    while waiting:
        if (state := waiting.pop()) not in found:
            found[state] = list(_columns_after(state, rows))
            waiting += [column.next_state for column in found[state]]
    return found


def _columns_after(state: State, rows: int) -> Iterator[Column]:
    """Yield every way to fill the column that follows the state."""
    taken = {row for row, column in state.overhang if column == 0}
    for covered, strands in _loop_columns(state.covered, state.strands, rows):
        if taken <= covered:
            free = frozenset((row, 0) for row in covered - taken)
            beyond = frozenset(cell for cell in state.overhang if cell[1] > 0)
            for laid, overhang in _covers(free, beyond, covered, strands, rows):
                counts = tuple(sum(kind == wanted for _, kind in laid) for wanted in range(len(KINDS)))
                shifted = frozenset((row, column - 1) for row, column in overhang)
                if strands or not shifted:
                    next_state = State(covered, strands, shifted) if strands else END
                    yield Column(tuple(piece for piece, _ in laid), counts, next_state)


@cache
def _loop_columns(before: Rows, entering: Rows, rows: int) -> list[tuple[Rows, Rows]]:
    """Return each set of rows that the loop may cover in the next column, with the strands that leave it."""
    ways = []
    for covered in (frozenset(some) for size in range(1, rows + 1) for some in combinations(range(rows), size)):
        degree = {row: (row in before) + (row - 1 in covered) + (row + 1 in covered) for row in covered}
        strands = frozenset(row for row in covered if degree[row] == 1)
        corners_joined = all(
            (row in before) != (near in covered) for row in covered for near in (row - 1, row + 1) if near in before
        )
        continues_loop = before & covered == entering and set(degree.values()) <= {1, 2}
        if continues_loop and len(strands) in (0, 2) and corners_joined:
            ways.append((covered, strands))
    return ways


def _covers(
    free: frozenset[Cell], beyond: frozenset[Cell], covered: Rows, strands: Rows, rows: int
) -> Iterator[tuple[tuple[tuple[Piece, int], ...], frozenset[Cell]]]:
    """Yield each way to cover a column's free cells with pieces that begin in it, and the resulting overhang."""
    if not free:
        yield (), beyond
        return
    for shape, kind in _ANCHORED.items():
        piece = moved(shape, *min(free))
        later = {(row, column) for row, column in piece if column > 0}
        here = set(piece) - later
        fits = all(0 <= row < rows and (row in strands or row not in covered) for row, _ in later)
        if here <= free and fits and later.isdisjoint(beyond):
            for laid, overhang in _covers(free - here, beyond | later, covered, strands, rows):
                yield ((piece, kind), *laid), overhang


def _trimmed(columns: dict[State, list[Column]]) -> dict[State, list[Column]]:
    """Return the transitions without the states from which END cannot be reached."""
    alive = {END}
    while more := {state for state in columns.keys() - alive if any(c.next_state in alive for c in columns[state])}:
        alive |= more
    return {
        state: [c for c in options if c.next_state in alive] for state, options in columns.items() if state in alive
    }


def _merged(columns: dict[State, list[Column]]) -> dict[State, int]:
    """Return a number for each state, equal for equivalent states, found by partition refinement."""
    number = {state: int(state == START) for state in columns}
    while True:
        classes: dict[object, int] = {}
        finer = {}
        for state, options in columns.items():
            arcs = frozenset((column.counts, number[column.next_state]) for column in options)
            finer[state] = classes.setdefault((number[state], arcs), len(classes))
        if len(classes) == len(set(number.values())):
            return finer
        number = finer
