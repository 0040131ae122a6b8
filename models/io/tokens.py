"""Answers as a judge reads them: tokens with any whitespace between."""

from collections.abc import Sequence

from ..errors import Malformed, quoted

_MOST_DIGITS = 18


def whole_numbers(tokens: Sequence[str], first: int = 1) -> list[int]:
    """`first` is the place of tokens[0] in the answer, for the message."""
    digits = "".join(tokens)
    if not (digits.isascii() and digits.isdigit() and max(map(len, tokens)) <= _MOST_DIGITS):
        for place, token in enumerate(tokens, first):
            if not (token.isascii() and token.isdigit()):
                raise Malformed(f"token {place} is {quoted(token)}, not a whole number")
            if len(token) > _MOST_DIGITS:
                raise Malformed(f"token {place} is too large a number")
    return list(map(int, tokens))
