"""Reading and writing pyramid instances and plans in the contest's format."""

from collections.abc import Sequence
from itertools import takewhile

from puzzlesat.models.support.errors import Malformed, WrongAnswer
from puzzlesat.models.support.messages import quoted
from puzzlesat.models.words import Line, Word

from .net import POSITIONS, Permutation
from .rules import COLOURS, REPAINT, TURNS, Plan, Pyramid

_SIZE = len(POSITIONS)
_PER_COLOUR = _SIZE // len(COLOURS)
_LONGEST_PLAN = 10_000
_CONTEST_MOVES = 9


def read_instance(lines: Sequence[Line]) -> Pyramid:
    """Return the pyramid given by 36 colours and a permutation. Raise an error that names the place of any mistake."""
    words = [word for line in lines for word in line]
    painted = list(takewhile(lambda word: not word.text.isdigit(), words))
    if not painted:
        raise words[0].error(f"expected {_SIZE} colours, the letters a to d, before the numbers")
    colours = _read_colours([letter for word in painted for letter in word.letters()])
    if len(painted) == len(words):
        raise words[-1].error_after(f"expected a permutation of 1..{_SIZE} after the colours")
    return Pyramid(colours, _read_permutation(words[len(painted) :]))


def _read_colours(letters: Sequence[Word]) -> str:
    for letter in letters:
        if letter.text.lower() not in COLOURS:
            raise letter.error(f"{quoted(letter.text)} is not a colour; the colours are a, b, c and d")
    if len(letters) != _SIZE:
        cause = f"expected {_SIZE} colours, but found {len(letters)}"
        raise letters[_SIZE].error(cause) if len(letters) > _SIZE else letters[-1].error_after(cause)
    colours = "".join(letter.text.lower() for letter in letters)
    for place, colour in enumerate(colours):
        if colours.count(colour, 0, place) == _PER_COLOUR:
            found = f"colour {colour} appears {colours.count(colour)} times"
            raise letters[place].error(f"{found}, but each must appear {_PER_COLOUR} times")
    return colours


def _read_permutation(words: Sequence[Word]) -> Permutation:
    numbers = [word.number("a position") for word in words[:_SIZE]]
    if len(words) < _SIZE:
        raise words[-1].error_after(f"the permutation needs {_SIZE} numbers, but has {len(words)}")
    if len(words) > _SIZE:
        again = len(words) > 2 * _SIZE
        extra = "a second instance starts here" if again else f"there is more after the {_SIZE} numbers"
        raise words[_SIZE].error(f"{extra}; give one instance")
    if sorted(numbers) == list(POSITIONS):
        raise words[numbers.index(0)].error(f"the permutation counts from 0; positions run from 1 to {_SIZE}")
    for place, (word, number) in enumerate(zip(words, numbers, strict=True)):
        if not 1 <= number <= _SIZE:
            raise word.error(f"there is no position {number}; they run from 1 to {_SIZE}")
        if number in numbers[:place]:
            missing = min(set(range(1, _SIZE + 1)).difference(numbers))
            raise word.error(f"position {number} is repeated in the permutation, and {missing} is missing")
    return tuple(number - 1 for number in numbers)


def require_contest_limits(pyramid: Pyramid, lines: Sequence[Line]) -> None:
    """Raise an error unless nine moves solve the pyramid, as the contest promises."""
    from .search import distance

    if distance(pyramid, _CONTEST_MOVES) is None:
        raise lines[0][0].error(f"no plan has {_CONTEST_MOVES} moves or fewer, but the contest promises one")


def write_instance(pyramid: Pyramid) -> str:
    return f"{pyramid.colours}\n{' '.join(str(source + 1) for source in pyramid.repaint)}\n"


def read_answer(text: str) -> Plan:
    """Return the plan in the text. Raise Malformed for an unknown move, or WrongAnswer if the plan is far too long."""
    plan = "".join(text.split(maxsplit=_LONGEST_PLAN))
    for number, move in enumerate(plan[:_LONGEST_PLAN], 1):
        if move not in TURNS and move != REPAINT:
            cause = f"move {number} is {quoted(move)}, which is not one of {' '.join(TURNS)} {REPAINT}"
            raise Malformed(cause, step=number - 1, readable=plan[: number - 1])
    if len(plan) > _LONGEST_PLAN:
        raise WrongAnswer(f"the plan has over {_LONGEST_PLAN:,} moves, far from the shortest")
    return plan


def write_answer(plan: Plan) -> str:
    return plan + "\n"
