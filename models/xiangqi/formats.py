"""Reading and writing Xiangqi boards and plans in the contest's format."""

from collections import Counter
from collections.abc import Iterator, Sequence

from puzzlesat.models.answer_tokens import leading_numbers, token_lines, why_not_a_number
from puzzlesat.models.cells import Cell
from puzzlesat.models.support.errors import Malformed, WrongAnswer
from puzzlesat.models.support.messages import counted, quoted
from puzzlesat.models.words import Line, Word

from .rules import CELLS, COLUMNS, MAX_MOVES, NO_WIN, ROWS, Board, Move, Plan

KNIGHT, ROOK, SLIME, EMPTY = "MCS."
_WIN, _NO_WIN = "YouJie", "WuJie"
_HEIGHT, _WIDTH = len(ROWS), len(COLUMNS)


def read_instance(lines: Sequence[Line]) -> Board:
    """Return the board given by ten rows of nine cells. Raise an error that names the place of any mistake."""
    rows = [row for line in lines for row in _rows(line)]
    for number, row in enumerate(rows[:_HEIGHT], 1):
        for cell in row:
            if cell.text not in "MCS.mcs":
                raise cell.error(f"{quoted(cell.text)} is an unknown piece; a cell is M, C, S or a dot")
        if len(row) != _WIDTH:
            cause = f"row {number} has {counted(len(row), 'cell')}, but a row needs {_WIDTH}"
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
    """Yield the rows on a line: one, unless the line is long enough to be several that were pasted together."""
    cells = [letter for word in line for letter in word.letters()]
    if len(cells) < 1.5 * _WIDTH:
        yield cells
    elif 1 < len(line) < len(cells) / 2:
        yield from (word.letters() for word in line)
    else:
        yield from (cells[start : start + _WIDTH] for start in range(0, len(cells), _WIDTH))


def letter(board: Board, cell: Cell) -> str:
    """Return the character that stands for the cell's contents."""
    return next((name for name, cells in zip((KNIGHT, ROOK, SLIME), board, strict=True) if cell in cells), EMPTY)


def write_instance(board: Board) -> str:
    return "".join("".join(letter(board, (row, column)) for column in COLUMNS) + "\n" for row in ROWS)


def read_answer(text: str) -> Plan:
    """Return the plan in the text. Raise Malformed if it cannot be read, or WrongAnswer if it has too many moves."""
    claim, *rest = text.split(maxsplit=4 * MAX_MOVES + 2) or [""]
    if claim == _NO_WIN:
        if rest:
            raise Malformed(f"there is more after {_NO_WIN}")
        return NO_WIN
    if claim != _WIN:
        raise Malformed(f"the answer must start with {_WIN} or {_NO_WIN}, not {quoted(claim)}")
    if not rest:
        raise Malformed(f"the number of moves must follow {_WIN}")
    stated, *tokens = rest
    if not leading_numbers([stated]):
        raise Malformed(f"line {token_lines(text, 2)[-1]}, the number of moves: {why_not_a_number(stated)}")
    length = int(stated)
    if length > MAX_MOVES:
        raise WrongAnswer(f"the plan claims {length:,} moves, over the {MAX_MOVES:,} allowed")
    numbers = leading_numbers(tokens[: 4 * length])
    if len(numbers) == len(tokens) == 4 * length:
        return _plan(numbers)
    played, cause = _first_error(text, tokens, length, len(numbers))
    raise Malformed(cause, step=played, readable=_plan(numbers[: 4 * played]))


def _plan(numbers: Sequence[int]) -> Plan:
    cells = list(zip(numbers[::2], numbers[1::2], strict=True))
    return Plan(tuple(map(Move, cells[::2], cells[1::2])))


def _first_error(text: str, tokens: Sequence[str], length: int, read: int) -> tuple[int, str]:
    """Return the number of moves before the first error, and its message. The first `read` tokens are numbers."""
    _, count_line, *lines = token_lines(text, 2 + len(tokens))
    widths = Counter(lines)
    has_a_move_to_a_line = 2 * list(widths.values()).count(4) >= len(widths)
    if has_a_move_to_a_line and len(tokens) != 4 * length:
        # A number too few or too many would shift all that follow, so its line is the place to name.
        for played, (line, width) in enumerate(widths.items()):
            if width != 4 and 4 * played + min(width, 4) <= read:
                return played, f"line {line}, move {played + 1}: a move is 4 numbers, but the line has {width}"
    played = read // 4
    if read < min(len(tokens), 4 * length):
        return played, f"line {lines[read]}, move {played + 1}: {why_not_a_number(tokens[read])}"
    needs = f"a plan of length {length} needs {4 * length} numbers"
    if read < len(tokens):
        return played, f"line {lines[read]}: {needs}, but there are more"
    return played, f"line {max(lines, default=count_line)}: {needs}, but there are {read}"


def write_answer(plan: Plan) -> str:
    if not plan.wins:
        return _NO_WIN + "\n"
    moves = "".join(" ".join(map(str, start + end)) + "\n" for start, end in plan.moves)
    return f"{_WIN}\n{len(plan.moves)}\n{moves}"
