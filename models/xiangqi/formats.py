"""Xiangqi in the judge's text."""

from collections.abc import Iterator, Sequence

from ..errors import Malformed, WrongAnswer, quoted
from ..grid import Cell
from ..io.text import Line, Word, whole_numbers
from .rules import CELLS, COLUMNS, MAX_MOVES, NO_WIN, ROWS, Board, Move, Plan

KNIGHT, ROOK, SLIME, EMPTY = "MCS."
_WIN, _NO_WIN = "YouJie", "WuJie"
_HEIGHT, _WIDTH = len(ROWS), len(COLUMNS)


def read_instance(lines: Sequence[Line]) -> Board:
    rows = [row for line in lines for row in _rows(line)]
    for number, row in enumerate(rows[:_HEIGHT], 1):
        for cell in row:
            if cell.text not in "MCS.mcs":
                raise cell.error(f"{quoted(cell.text)} is an unknown piece; a cell is M, C, S or a dot")
        if len(row) != _WIDTH:
            cause = f"row {number} has {len(row)} cells, but a row needs {_WIDTH}"
            raise row[_WIDTH].error(cause) if len(row) > _WIDTH else row[-1].error_after(cause)
    if len(rows) < _HEIGHT:
        raise rows[-1][-1].error_after(f"the board needs {_HEIGHT} rows, but has {len(rows)}")
    if len(rows) > _HEIGHT:
        again = len(rows) >= 2 * _HEIGHT
        extra = "a second instance starts here" if again else f"there is more after the {_HEIGHT} rows"
        raise rows[_HEIGHT][0].error(f"{extra}; give one board")
    letters = dict(zip(CELLS, (cell.text.upper() for row in rows for cell in row), strict=True))
    board = Board(*(frozenset(at for at in CELLS if letters[at] == kind) for kind in (KNIGHT, ROOK, SLIME)))
    if not (board.slimes and board.pieces):
        lacking = "piece of ours (M or C)" if board.slimes else "slime (S)"
        raise rows[0][0].error(f"the board has no {lacking}, and needs at least one")
    return board


def _rows(line: Line) -> Iterator[list[Word]]:
    """A line is one row, unless it is long enough to be several that were pasted together."""
    cells = [letter for word in line for letter in word.letters()]
    if len(cells) < 1.5 * _WIDTH:
        yield cells
    elif 1 < len(line) < len(cells) / 2:
        yield from (word.letters() for word in line)
    else:
        yield from (cells[start : start + _WIDTH] for start in range(0, len(cells), _WIDTH))


def letter(board: Board, cell: Cell) -> str:
    return next((name for name, cells in zip((KNIGHT, ROOK, SLIME), board, strict=True) if cell in cells), EMPTY)


def write_instance(board: Board) -> str:
    return "".join("".join(letter(board, (row, column)) for column in COLUMNS) + "\n" for row in ROWS)


def read_answer(text: str) -> Plan:
    claim, *rest = text.split(maxsplit=4 * MAX_MOVES + 2) or [""]
    if claim == _NO_WIN:
        if rest:
            raise Malformed(f"there is more after {_NO_WIN}")
        return NO_WIN
    if claim != _WIN:
        raise Malformed(f"the answer must start with {_WIN} or {_NO_WIN}, not {quoted(claim)}")
    if not rest:
        raise Malformed(f"the number of moves must follow {_WIN}")
    (length,) = whole_numbers(rest[:1], first=2)
    if length > MAX_MOVES:
        raise WrongAnswer(f"the plan claims {length:,} moves, over the {MAX_MOVES:,} allowed")
    if len(rest) - 1 != 4 * length:
        found = "more" if len(rest) - 1 > 4 * length else len(rest) - 1
        raise Malformed(f"a plan of length {length} needs {4 * length} numbers, but there are {found}")
    numbers = whole_numbers(rest[1:], first=3)
    cells = list(zip(numbers[::2], numbers[1::2], strict=True))
    return Plan(tuple(map(Move, cells[::2], cells[1::2])))


def write_answer(plan: Plan) -> str:
    if not plan.wins:
        return _NO_WIN + "\n"
    moves = "".join(" ".join(map(str, start + end)) + "\n" for start, end in plan.moves)
    return f"{_WIN}\n{len(plan.moves)}\n{moves}"
