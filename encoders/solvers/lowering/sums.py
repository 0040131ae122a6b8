"""Pseudo-Boolean constraints: limits on a sum of literals with weights above 0."""

from collections.abc import Sequence

from ..methods import PseudoBoolean
from .cnf import Cnf
from .integers import Weighted
from .library import pindakaas_sum


def between(
    cnf: Cnf, terms: Weighted, low: int | None, high: int | None, unless: Sequence[int], method: PseudoBoolean
) -> None:
    total = sum(weight for weight, _ in terms)
    low, high = max(low or 0, 0), total if high is None else min(high, total)
    if low > high:
        cnf.add([tuple(unless)])
    elif 0 < low == high < total:
        _limit(cnf, terms, high, True, unless, method)
    else:
        _limit(cnf, terms, high, False, unless, method)
        _limit(cnf, [(weight, -literal) for weight, literal in terms], total - low, False, unless, method)


def _limit(cnf: Cnf, terms: Weighted, limit: int, exact: bool, unless: Sequence[int], method: PseudoBoolean) -> None:
    weights, literals = tuple(weight for weight, _ in terms), [literal for _, literal in terms]
    if limit < sum(weights):
        pindakaas_sum(weights, limit, exact, method).apply(cnf, method, literals, unless)
