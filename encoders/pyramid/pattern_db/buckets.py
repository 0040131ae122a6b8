"""The hash tables in which `horn` keeps the patterns of the colourings that k moves solve.

The patterns of the key groups select a colouring's bucket, and the bucket stores the patterns of its filter groups.
Nothing is sorted, and no move is stored.
"""

from collections.abc import Sequence
from math import prod
from sys import byteorder

from puzzlesat.encoders.pyramid.pattern_db.colourings import Perimeter
from puzzlesat.encoders.pyramid.pattern_db.patterns import Group, pattern_numbers, patterns

END, _VACANT = b"\xff", b"\xfe"  # No pattern has either of these numbers.
_WORD = 4  # A table index takes this many bytes.
_NUMPY_PAYS_FROM = 7  # From this radius on, NumPy saves more time than its import takes.


def hash_tables(perimeter: Perimeter, radius: int, keys: Sequence[Group], filters: Sequence[Group]) -> list[bytes]:
    """Return a table for each filter, which lists its pattern numbers bucket by bucket, with END after each."""
    buckets = prod(len(patterns(len(group))) for group in keys)
    # While it fills, a bucket has a slot for each pattern, so that no pattern is listed twice.
    empty_buckets = [_VACANT * len(patterns(len(group))) + END for group in filters]
    tables = [bytearray(empty) * buckets for empty in empty_buckets]
    for columns in perimeter.colourings_in_parts(radius):
        bucket_numbers = 0  # This long integer has one word for each colouring.
        for group in keys:
            bucket_numbers = bucket_numbers * len(patterns(len(group))) + _as_words(pattern_numbers(columns, group))
        for table, empty, group in zip(tables, empty_buckets, filters, strict=True):
            numbers = pattern_numbers(columns, group)
            places = bucket_numbers * len(empty) + _as_words(numbers)
            slots = places.to_bytes(_WORD * len(numbers), byteorder)
            _scatter(table, slots, numbers, with_numpy=radius >= _NUMPY_PAYS_FROM)
    return [bytes(table.translate(None, _VACANT)) for table in tables]


def _scatter(table: bytearray, slots: bytes, numbers: bytes, with_numpy: bool) -> None:
    """Write each number into the table, at the index given by the corresponding word of `slots`."""
    if with_numpy:
        from numpy import frombuffer, uint8, uint32

        frombuffer(table, uint8)[frombuffer(slots, uint32)] = frombuffer(numbers, uint8)
    else:
        for slot, number in zip(memoryview(slots).cast("I"), numbers, strict=True):
            table[slot] = number


def _as_words(numbers: bytes) -> int:
    """Return one long integer with a word for each number, so that arithmetic applies to all of them at once."""
    words = bytearray(_WORD * len(numbers))
    words[0 if byteorder == "little" else _WORD - 1 :: _WORD] = numbers
    return int.from_bytes(words, byteorder)
