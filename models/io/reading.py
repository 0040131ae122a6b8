"""The one way from a user's text to an instance."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from .. import PUZZLES, load
from ..errors import InputError, quoted, require_type
from ..puzzle import Instance, Puzzle
from .files import KILOBYTE, to_text
from .text import Line, is_title, split

INSTANCE_LIMIT = 64 * KILOBYTE
_MOST_TITLE_LINES = 3

Notify = Callable[[str], None]


def ignore(_: str) -> None:
    """The `Notify` of a caller who wants no notes."""


def read_instance(puzzle: Puzzle[Instance, Any], given: str | bytes, notify: Notify = ignore) -> Instance:
    wanted = f"text in the judge's format, as generate({puzzle.name!r}) gives"
    require_type(given, "the instance", wanted, str, bytes, bytearray)
    if len(given) > INSTANCE_LIMIT:
        raise InputError(f"the input is over {INSTANCE_LIMIT // KILOBYTE} KB, far more than any instance")
    lines = split(to_text(given))
    if not lines:
        raise InputError(f"line 1, column 1: the input is empty; expected a {puzzle.name} instance")
    titles, data = _part_titles(puzzle, lines)
    try:
        instance = puzzle.read_instance(data)
    except InputError as error:
        raise _diagnosed(error, puzzle, lines, titles) from None
    for title in titles:
        notify(f"line {title[0].line} was skipped as a title: {quoted(' '.join(w.text for w in title))}")
    return instance


def _part_titles(puzzle: Puzzle[Any, Any], lines: Sequence[Line]) -> tuple[list[Line], Sequence[Line]]:
    above_the_last = lines[:-1][:_MOST_TITLE_LINES]
    titles = list(takewhile(lambda line: is_title(line, puzzle.alphabet), above_the_last))
    return titles, lines[len(titles) :]


def _diagnosed(
    error: InputError, puzzle: Puzzle[Any, Any], lines: Sequence[Line], titles: Sequence[Line]
) -> InputError:
    for other in (load(name) for name in PUZZLES if name != puzzle.name):
        _, data = _part_titles(other, lines)
        with suppress(InputError):
            other.read_instance(data)
            return data[0][0].error(f"this looks like a {other.name} input, not a {puzzle.name} one")
    return InputError(f"{error} (line {titles[-1][0].line} does not look like {puzzle.name} data)") if titles else error
