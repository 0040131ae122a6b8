"""Cardinality and pseudo-Boolean encodings from libraries, as templates over distinct inputs 1, 2, 3...

A library thus never sees a repeated literal or a condition, and one template serves all constraints of its shape.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import eq, le
from typing import Any, NamedTuple

from ..constraints import Clause
from .cnf import Cnf, negated

# The methods that pindakaas does not simply call by their names in capitals.
_ENCODERS = {"sequential": "SEQUENTIAL_COUNTER", "sorting": "SORTING_NETWORK", "mixed-radix": "MIXED_RADIX"}
_TEMPLATES_KEPT = 32


class Template(NamedTuple):
    auxiliaries: int  # numbered after the inputs
    clauses: Sequence[Clause]

    def apply(self, cnf: Cnf, name: str, inputs: Sequence[int], unless: Sequence[int]) -> None:
        actual = [*inputs, *(cnf.fresh(name, range(self.auxiliaries)) if self.auxiliaries else ())]
        literal = [0, *actual, *negated(reversed(actual))].__getitem__  # a negative index counts from the end
        cnf.add((*unless, *map(literal, clause)) for clause in self.clauses)


@lru_cache(_TEMPLATES_KEPT)
def pysat_counter(inputs: int, most: int) -> Template:
    from pysat.card import CardEnc

    counter = CardEnc.atmost(list(range(1, inputs + 1)), most, top_id=inputs)
    return Template(counter.nv - inputs, counter.clauses)


@lru_cache(_TEMPLATES_KEPT)
def pindakaas_sum(weights: tuple[int, ...], limit: int, exact: bool, method: str) -> Template:
    """The weighted inputs add up to the limit or less, or to exactly the limit."""
    import pindakaas

    cnf = pindakaas.CNF()
    terms = [variable * weight for variable, weight in zip(cnf.new_vars(len(weights)), weights, strict=True)]
    encoder = getattr(pindakaas.Encoder, _ENCODERS.get(method, method.upper()))
    try:
        cnf.add_encoding((eq if exact else le)(_total(terms), limit), encoder=encoder)
    except pindakaas.Unsatisfiable:
        return Template(0, [()])
    return Template(int(cnf.new_var()) - 1 - len(weights), [tuple(map(int, clause)) for clause in cnf.clauses()])


def _total(terms: Sequence[Any]) -> Any:
    """By halves, since each addition copies both of its sides."""
    middle = len(terms) // 2
    return _total(terms[:middle]) + _total(terms[middle:]) if middle else terms[0]
