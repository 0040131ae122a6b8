"""Splitting an instance, as people type and paste it, into words that know their line and column."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlesat.models.support.errors import InputError
from puzzlesat.models.support.files import UNREADABLE
from puzzlesat.models.support.messages import quoted

_SEPARATORS = ',;"\u200b\u2060\ufeff\u3001\x1a'  # with zero-width spaces, and DOS's end-of-file mark
_AUTOCORRECTED = {"\u2026": "...", "\u2025": "..", "\u3002": ".", "\u2212": "-"}
_FULL_WIDTH, _FULL_WIDTH_OFFSET = range(0xFF01, 0xFF5F), 0xFEE0
MAX_DIGITS = 18
_SHORT_WORD = 7  # the most letters in a word that may be English although it is mostly in the alphabet


class Word(NamedTuple):
    """A run of characters between separators, with full-width and autocorrected characters turned into ASCII."""

    text: str
    line: int
    columns: tuple[int, ...]  # the column of each character in the original line
    gap: str = ""  # the separators before it

    def error(self, cause: str) -> InputError:
        """Return an error that points at the start of this word."""
        return InputError(f"line {self.line}, column {self.columns[0]}: {cause}")

    def error_after(self, cause: str) -> InputError:
        """Return an error that points just past the end of this word."""
        return InputError(f"line {self.line}, column {self.columns[-1] + 1}: {cause}")

    def letters(self) -> list["Word"]:
        """Return each character as a word of its own."""
        return [Word(char, self.line, (column,)) for char, column in zip(self.text, self.columns, strict=True)]

    def number(self, meaning: str) -> int:
        """Return the word as a number, 0 or more, or raise an InputError that calls it `meaning`."""
        if not is_digits(self.text):
            raise self.error(f"{meaning} must be a whole number, 0 or more, not {quoted(self.text)}")
        if len(self.text) > MAX_DIGITS:
            raise self.error(f"{meaning} is too large")
        return int(self.text)


Line = Sequence[Word]


def split(text: str) -> list[Line]:
    """Return the words of each line, leaving out comments and blank lines."""
    typed = enumerate(re.split(r"\r\n?|[\n\x85\u2028\u2029]", text), 1)
    return [words for number, line in typed if (words := list(_words(line, number)))]


def is_title(line: Line, alphabet: str) -> bool:
    """Return whether a line looks like prose. A line mostly in the puzzle's alphabet is data, even if mistyped."""
    like_data = [_is_like_data(word.text.lower(), alphabet) for word in line]
    mostly_data = sum(like_data) >= 3 and 2 * sum(like_data) > len(line)
    has_letters = any(_is_letter(char) for word in line for char in word.text)
    printable = all(word.text.isprintable() for word in line)
    return has_letters and printable and not like_data[0] and not mostly_data


def _is_like_data(text: str, alphabet: str) -> bool:
    known = sum(char in alphabet for char in text)
    could_be_english = all(map(_is_letter, text)) and len(text) <= _SHORT_WORD  # such as "board"
    return known == len(text) if could_be_english else 2 * known > len(text)


def _is_letter(char: str) -> bool:
    return char.isalpha() or char == UNREADABLE  # most likely a letter of some code page


def _words(line: str, number: int) -> Iterator[Word]:
    text, gap, columns = "", "", []
    for column, typed in enumerate(line + "#", 1):
        plain = _plain(typed)
        if plain != "#" and not plain.isspace() and plain not in _SEPARATORS:
            text += plain
            columns += [column] * len(plain)
            continue
        if text:
            yield Word(text, number, tuple(columns), gap)
            text, gap, columns = "", "", []
        if plain == "#":
            return
        gap += plain


def _plain(char: str) -> str:
    # NFKC normalisation is not used, since it would read a superscript two as a digit.
    if ord(char) in _FULL_WIDTH:
        return chr(ord(char) - _FULL_WIDTH_OFFSET)
    return _AUTOCORRECTED.get(char, char)


def is_digits(text: str) -> bool:
    """Return whether the text consists of the digits 0 to 9. `str.isdigit` alone accepts superscripts too."""
    return text.isascii() and text.isdigit()
