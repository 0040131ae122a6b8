"""target = options[position]: each value of the position copies one option's digits to the target."""

from collections.abc import Sequence
from itertools import zip_longest

from ..methods import IntegerEncoding
from .cnf import Cnf, negated
from .integers import Weighted, at_most, equals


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
