"""Cardinality constraints. Each is brought to the form "at most k of these literals"."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

from ....models.errors import GaveUp
from ..constraints import Count
from ..formula import Formula
from ..integer_formula import IntegerFormula
from ..methods import Amo, Counter, Methods
from .cnf import Cnf, negated

_MOST_DIRECT_CLAUSES = 64
MOST_CLAUSES = 10_000_000  # for one count; they would take gigabytes


def count(cnf: Cnf, literals: Sequence[int], number: int, exact: bool, unless: Sequence[int], methods: Methods) -> None:
    _at_most(cnf, literals, number, unless, methods)
    if exact:
        _at_most(cnf, negated(literals), len(literals) - number, unless, methods)


def _at_most(cnf: Cnf, literals: Sequence[int], most: int, unless: Sequence[int], methods: Methods) -> None:
    """`auto` limits a few literals subset by subset, and many by a sequential counter."""
    method, size = methods.amo if most == 1 else methods.count, len(literals)
    is_auto = method in (Amo.AUTO, Counter.AUTO)
    if most < 0:
        cnf.add([tuple(unless)])
    elif most == 0 or most >= size - 1 or (is_auto and comb(size, most + 1) <= max(_MOST_DIRECT_CLAUSES, size)):
        cnf.add((*unless, *subset) for subset in combinations(negated(literals), min(most, size) + 1))
    elif size * (size // 2 if method is Amo.PAIRWISE else min(most, size - most)) > MOST_CLAUSES:
        raise GaveUp(f"at most {most:,} of {size:,} literals is past the limit of {MOST_CLAUSES:,} clauses for a count")
    else:
        from .library import pindakaas_sum, pysat_counter

        template = pysat_counter(size, most) if is_auto else pindakaas_sum((1,) * size, most, False, method)
        template.apply(cnf, "counter" if is_auto else method, literals, unless)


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
