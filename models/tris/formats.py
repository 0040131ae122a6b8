"""Reading and writing Tris instances and answers in the contest's format."""

from collections.abc import Sequence

from puzzlesat.models.answer_tokens import leading_numbers, token_lines, why_not_a_number
from puzzlesat.models.support.errors import Malformed, WrongAnswer
from puzzlesat.models.support.messages import counted
from puzzlesat.models.words import Line, Word

from .rules import KINDS, MAX_SIDE, Stock, Tiling

_FEWEST, _MOST = 2, 100  # The contest allows this range for each kind of piece.


def read_instance(lines: Sequence[Line]) -> Stock:
    """Return the stock given by the four counts. Raise an error that names the place of any mistake."""
    words = [word for line in lines for word in line]
    counts = [word.number(f"the count of {kind} pieces") for word, kind in zip(words, KINDS, strict=False)]
    _refuse_commas_in_numbers(words)
    if len(words) < 4:
        raise words[-1].error_after(f"expected four counts, a b c d, but found {len(words)}")
    if len(words) > 4:
        extra = "a second instance starts here" if len(words) >= 8 else "there is more after the four counts"
        raise words[4].error(f"{extra}; give one instance, a b c d")
    return Stock(*counts)


def _refuse_commas_in_numbers(words: Sequence[Word]) -> None:
    """Reject input such as "1,000 2 2", which separates by spaces, so that a bare comma may mark thousands."""
    # The gap before a line's first word is only its indentation.
    gaps = [word.gap for word in words[1:] if word.columns[0] > len(word.gap) + 1]
    if any("," not in gap for gap in gaps):
        for word in words[1:]:
            if word.gap == ",":
                raise word.error("this comma may separate two counts, or thousands; use one kind of separator")


def require_contest_limits(stock: Stock, lines: Sequence[Line]) -> None:
    """Raise an error unless the counts are in range and have an answer, which in that range depends only on parity."""
    (words,) = lines
    for word, kind, count in zip(words, KINDS, stock, strict=True):
        if not _FEWEST <= count <= _MOST:
            raise word.error(f"the count of {kind} pieces is {count}, but the contest allows {_FEWEST} to {_MOST}")
    if stock.cells % 2:
        raise words[0].error("a + c + d is odd, so there is no answer, but the contest promises one")


def write_instance(stock: Stock) -> str:
    return " ".join(map(str, stock)) + "\n"


def read_answer(text: str) -> Tiling:
    """Return the tiling in the text. Raise Malformed if it cannot be read, or WrongAnswer if its size is illegal."""
    tokens = text.split(maxsplit=2)
    if len(tokens) < 2:
        raise Malformed("the answer must start with the matrix's size, n m")
    size = leading_numbers(tokens[:2])
    if (bad := len(size)) < 2:
        raise Malformed(f"line {token_lines(text, 2)[bad]}, the matrix's size: {why_not_a_number(tokens[bad])}")
    rows, columns = size
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE):
        raise WrongAnswer(f"the matrix is {rows}x{columns}, but each side must be 1 to {MAX_SIDE}")
    area = rows * columns
    cells = "".join(tokens[2:]).split(maxsplit=area)
    numbers = leading_numbers(cells[:area])
    read = len(numbers)
    numbers += [0] * (area - read)
    tiling = Tiling([numbers[start : start + columns] for start in range(0, area, columns)])
    if read < min(len(cells), area):
        row, column = read // columns + 1, read % columns + 1
        place = f"line {token_lines(text, 3 + read)[-1]}, row {row}, column {column}"
        raise Malformed(f"{place}: {why_not_a_number(cells[read])}", [(row, column)], readable=tiling)
    if len(cells) != area:
        found = "more" if len(cells) > area else len(cells)
        raise Malformed(
            f"a {rows}x{columns} matrix has {counted(area, 'number')}, but the answer has {found}", readable=tiling
        )
    return tiling


def write_answer(tiling: Tiling) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in (tiling.box, *tiling.matrix))
