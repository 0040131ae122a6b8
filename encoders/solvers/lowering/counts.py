"""Cardinality constraints. All but a library's exact counts are brought to the form "at most k of these literals"."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

from ....models.errors import GaveUp
from ..constraints import Count
from ..formula import Formula
from ..integer_formula import IntegerFormula
from ..methods import AtMostOne, Cardinality, Methods
from .cnf import Cnf, negated

_AUTO = (AtMostOne.AUTO, Cardinality.AUTO)
_MOST_DIRECT_CLAUSES = 64
MOST_CLAUSES = 10_000_000  # for one count; they would take gigabytes


def count(cnf: Cnf, literals: Sequence[int], number: int, exact: bool, unless: Sequence[int], methods: Methods) -> None:
    others = len(literals) - number
    if exact and methods.count is not Cardinality.AUTO and min(number, others) > 1:
        # One counter serves both limits, and it is smaller the fewer literals it counts up to.
        fewer = literals if number <= others else negated(literals)
        _from_a_library(cnf, fewer, min(number, others), True, unless, methods.count)
        return
    _at_most(cnf, literals, number, unless, methods)
    if exact:
        _at_most(cnf, negated(literals), others, unless, methods)


def _at_most(cnf: Cnf, literals: Sequence[int], most: int, unless: Sequence[int], methods: Methods) -> None:
    """`auto` limits a few literals subset by subset, and many by a sequential counter."""
    method, size = methods.amo if most == 1 else methods.count, len(literals)
    if most < 0:
        cnf.add([tuple(unless)])
    elif most == 0 or most >= size - 1 or (method in _AUTO and comb(size, most + 1) <= max(_MOST_DIRECT_CLAUSES, size)):
        cnf.add((*unless, *subset) for subset in combinations(negated(literals), min(most, size) + 1))
    else:
        _from_a_library(cnf, literals, most, False, unless, method)


def _from_a_library(
    cnf: Cnf, literals: Sequence[int], number: int, exact: bool, unless: Sequence[int], method: AtMostOne | Cardinality
) -> None:
    from .library import pindakaas_sum, pysat_counter

    size = len(literals)
    if size * (size // 2 if method is AtMostOne.PAIRWISE else min(number, size - number)) > MOST_CLAUSES:
        raise GaveUp(f"counting {number:,} of {size:,} literals is past the limit of {MOST_CLAUSES:,} clauses")
    if method in _AUTO:
        pysat_counter(size, number).apply(cnf, "counter", literals, unless)
    else:
        pindakaas_sum((1,) * size, number, exact, method).apply(cnf, method, literals, unless)


def numbers_among_counters(formula: Formula) -> Iterator[int]:
    """Each variable's number if the default counters' variables are numbered too, as they were in release 1.0.0.

    A name that is given twice carries this number, and stored exports find their variables by name.
    """
    counters, numbered = Cnf(), 0
    for _, content, mark in () if isinstance(formula, IntegerFormula) else formula.statements():
        if isinstance(content, Count):
            yield from range(counters.variables + numbered + 1, counters.variables + mark.variables + 1)
            numbered = mark.variables
            count(counters, content.literals, content.number, content.exact, (), Methods())
    yield from range(counters.variables + numbered + 1, counters.variables + formula.variables + 1)
