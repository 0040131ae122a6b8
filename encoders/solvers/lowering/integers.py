"""An integer from 0 to some most, as Booleans: its bits (the log encoding), or "at least k" for each k (order)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from ....models.errors import InputError
from ..constraints import Clause, negated
from ..methods import IntegerEncoding
from .cnf import Cnf

Weighted = Sequence[tuple[int, int]]  # weight, literal

LARGEST_ORDERED = 100_000


def named_digits(name: str, domain: range | None, method: IntegerEncoding) -> list[tuple[int, str]]:
    """The weight and the name of each Boolean of a variable. One with no domain is a Boolean itself."""
    if domain is None:
        return [(1, name)]
    most = max(domain[-1], 1)
    if method is IntegerEncoding.LOG:
        return [(1 << bit, f"{name}.bit{bit}") for bit in range(most.bit_length())]
    if most > LARGEST_ORDERED:
        raise InputError(f"integer=order takes integers up to {LARGEST_ORDERED:,}, not {most:,}; use integer=log")
    return [(1, f"{name}>={value}") for value in range(1, most + 1)]


def declare(cnf: Cnf, domain: range, method: IntegerEncoding) -> Weighted:
    digits = [(weight, digit) for digit, (weight, _) in enumerate(named_digits("", domain, method), cnf.variables + 1)]
    cnf.variables += len(digits)
    ladder = (
        [(lower, -higher) for (_, lower), (_, higher) in pairwise(digits)] if method is IntegerEncoding.ORDER else []
    )
    cnf.add([*ladder, *at_most(digits, domain[-1], method)])
    return digits


def at_most(digits: Weighted, most: int, method: IntegerEncoding) -> Iterator[Clause]:
    if method is IntegerEncoding.ORDER:
        yield from ((-digit,) for _, digit in digits[most : most + 1])
    elif most < 1 << len(digits):
        # A number is too large if it has a bit that `most` lacks, and all of the higher ones that `most` has.
        for place, (weight, digit) in enumerate(digits):
            if not most & weight:
                yield -digit, *(-higher for more, higher in digits[place:] if most & more)


def equals(digits: Weighted, value: int, method: IntegerEncoding) -> list[int]:
    """The literals that together say so."""
    if method is IntegerEncoding.LOG:
        return [digit if value & weight else -digit for weight, digit in digits]
    return [*(digit for _, digit in digits[:value][-1:]), *(-digit for _, digit in digits[value : value + 1])]


def element(
    cnf: Cnf, position: Weighted, options: Sequence[Weighted], target: Weighted, method: IntegerEncoding
) -> None:
    clauses = list(at_most(position, len(options) - 1, method))
    for value, option in enumerate(options[: sum(weight for weight, _ in position) + 1]):
        unless = negated(equals(position, value, method))
        for (_, source), (_, copy) in zip_longest(option, target, fillvalue=(0, 0)):
            if source and copy:
                clauses += (*unless, -source, copy), (*unless, source, -copy)
            else:  # a digit that only one of the two has
                clauses.append((*unless, -(source or copy)))
    cnf.add(clauses)
