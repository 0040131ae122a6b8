"""Reading the numbers of an answer, which may have millions. A token's line is looked up only to report an error."""

import re
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise, takewhile

from puzzlesat.models.support.messages import quoted

from .words import MAX_DIGITS, is_digits


def leading_numbers(tokens: Sequence[str]) -> list[int]:
    """Return the tokens as whole numbers, stopping at the first that is not one."""
    if is_digits("".join(tokens)) and max(map(len, tokens)) <= MAX_DIGITS:
        return list(map(int, tokens))  # the usual case, and several times quicker
    return list(map(int, takewhile(lambda token: is_digits(token) and len(token) <= MAX_DIGITS, tokens)))


def why_not_a_number(token: str) -> str:
    """Return the reason why `leading_numbers` stopped at this token."""
    return f"{quoted(token)} is {'too large a number' if is_digits(token) else 'not a whole number'}"


def token_lines(text: str, count: int) -> list[int]:
    """Return the line number of each of the first `count` tokens, which are separated by white space."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    starts = [token.start() for token in islice(re.finditer(r"\S+", text), count)]
    breaks = (text.count("\n", *gap) for gap in pairwise([0, *starts]))
    return [1 + passed for passed in accumulate(breaks)]
