"""The choices of how each kind of constraint becomes clauses."""

from enum import StrEnum
from typing import NamedTuple


class Amo(StrEnum):
    """how at-most-one becomes clauses"""

    AUTO = "auto"
    PAIRWISE = "pairwise"
    LADDER = "ladder"
    BITWISE = "bitwise"
    PRODUCT = "product"


class Counter(StrEnum):
    """how any other count becomes clauses"""

    AUTO = "auto"
    SEQUENTIAL = "sequential"
    TOTALIZER = "totalizer"
    SORTING = "sorting"
    ADDER = "adder"


class Sum(StrEnum):
    """how a weighted sum becomes clauses"""

    ADDER = "adder"
    TOTALIZER = "totalizer"
    MIXED_RADIX = "mixed-radix"


class Digits(StrEnum):
    """which Booleans stand for an integer"""

    LOG = "log"
    ORDER = "order"


class Cycle(StrEnum):
    """how a single cycle becomes clauses"""

    ELIMINATION = "elimination"
    POSITIONS = "positions"


class Methods(NamedTuple):
    """The fields' names are those of the settings."""

    amo: Amo = Amo.AUTO
    count: Counter = Counter.AUTO  # type: ignore[assignment]
    sum: Sum = Sum.ADDER
    integer: Digits = Digits.LOG
    circuit: Cycle = Cycle.ELIMINATION
