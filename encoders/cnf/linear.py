"""The lowering of linear constraints, and of bounds on an objective, by the method that the setting `sum` names."""

from collections.abc import Callable, Sequence
from functools import cache

from puzzlesat.encoders.formula.constraints import Linear
from puzzlesat.encoders.formula.variables import BOOLEAN, Variables

from . import pseudo_boolean, short_sums
from .channels import in_fewest_digits, in_order_encoding
from .choices import EDGES_PER_BIT, LARGE_DIAGRAM
from .clauses import Cnf, Weighted
from .diagrams import Diagram, Term, add_limits, estimated_edges
from .estimates import check_clause_limit
from .integers import DirectInteger, EncodedInteger, LogInteger, OrderInteger, auxiliary_integer
from .methods import IntegerEncoding, Methods, PseudoBoolean
from .short_sums import Sum, span_of


class Sums:
    """The lowering of sums into one CNF. A constraint applies only if none of the literals in its `unless` holds."""

    def __init__(self, cnf: Cnf, methods: Methods) -> None:
        self._cnf, self._methods = cnf, methods
        self.allowance = LARGE_DIAGRAM  # Under `auto`, no constraint's diagram has more edges.
        # Diagrams that test their variables in one order let the solver learn short clauses across them. So all take
        # the objective's variables first, by this measure of how much each one counts in it.
        self.importance: dict[EncodedInteger, int] = {}

    def inside(self, terms: Sum, low: int | None, high: int | None, unless: Sequence[int]) -> None:
        """Add clauses for low <= sum <= high."""
        terms, low, high, (least, greatest) = self._simplified(terms, low, high)
        if low > high:
            self._cnf.add([tuple(unless)])
        elif (low, high) != (least, greatest) and not short_sums.add_inside(self._cnf, terms, low, high, unless):
            self._add_long_sum(terms, None if low == least else low, None if high == greatest else high, unless)

    def outside(self, terms: Sum, low: int | None, high: int | None, unless: Sequence[int]) -> None:
        """Add clauses for sum < low or sum > high."""
        terms, low, high, (least, greatest) = self._simplified(terms, low, high)
        if low > high:
            return
        # A gap at one end of the span is a plain limit. One value of a short sum is cheaper to forbid by itself.
        if low == least and (low < high or len(terms) > 2 or least == greatest):
            self.inside(terms, high + 1, None, unless)
        elif high == greatest and (low < high or len(terms) > 2):
            self.inside(terms, None, low - 1, unless)
        elif not short_sums.add_outside(self._cnf, terms, low, high, unless):
            (is_below,) = self._cnf.fresh("below", [()])
            self.inside(terms, None, low - 1, (*unless, -is_below))
            self.inside(terms, high + 1, None, (*unless, is_below))

    def bounds_on(self, terms: Sum) -> Callable[[int], int]:
        """Lower an objective once, and return a function that gives a literal which implies sum <= its argument."""
        if (method := method_for_objective(self._methods.sum)) is not self._methods.sum:
            sums = Sums(self._cnf, self._methods._replace(sum=method))
            sums.importance = self.importance
            return sums.bounds_on(terms)
        cnf, (least, greatest) = self._cnf, span_of(terms)
        varying = [term for term in terms if len(term[1].domain) > 1]
        constant = least - span_of(varying)[0]
        layers = self._diagram_layers(varying, None, LARGE_DIAGRAM) if len(varying) > 1 else None
        diagram = layers and Diagram(cnf, layers)
        if len(varying) > 1 and not diagram:
            # An integer in bits is at least the sum, so each bound needs only a few clauses on those bits.
            values = range(least - constant, greatest - constant + 1)
            total = auxiliary_integer(cnf, "objective", values, IntegerEncoding.LOG)
            self._add_by_library([*varying, (-1, total)], None, 0, ())
            varying = [(1, total)]

        @cache
        def at_most(most: int) -> int:
            if diagram and least <= most < greatest:
                return diagram.at_most(most - constant)
            (within,) = cnf.fresh("within", [most])
            self.inside(varying, None, most - constant, [-within])
            return within

        return at_most

    def _simplified(self, terms: Sum, low: int | None, high: int | None) -> tuple[Sum, int, int, tuple[int, int]]:
        """Return the terms that vary with the widest last, limits that lie within their span, and that span."""
        varying, constant, least, greatest = [], 0, 0, 0
        for term in terms:
            factor, integer = term
            if integer.least == integer.greatest:
                constant += factor * integer.least
            else:
                varying.append(term)
                least += factor * (integer.least if factor > 0 else integer.greatest)
                greatest += factor * (integer.greatest if factor > 0 else integer.least)
        if len(varying) > 1:
            varying.sort(key=lambda term: (len(term[1].domain), isinstance(term[1], LogInteger)))
            if self._methods.integer is IntegerEncoding.AUTO and (low != high or len(varying) > 2):
                varying = [(factor, self._not_direct(integer)) for factor, integer in varying]
        low = least if low is None else max(low - constant, least)
        high = greatest if high is None else min(high - constant, greatest)
        return varying, low, high, (least, greatest)

    def _not_direct(self, integer: EncodedInteger) -> EncodedInteger:
        return in_order_encoding(self._cnf, integer) if isinstance(integer, DirectInteger) else integer

    def _add_long_sum(self, terms: Sum, low: int | None, high: int | None, unless: Sequence[int]) -> None:
        """Add clauses for a sum's limits, each of which is None or cuts off some of its values."""
        if high is None:
            assert low is not None
            terms, high, low = [(-factor, integer) for factor, integer in terms], -low, None
        if layers := self._diagram_layers(terms, high, self.allowance):
            add_limits(self._cnf, layers, low, high, unless, is_linked=any(one in self.importance for _, one in terms))
        else:
            self._add_by_library(terms, low, high, unless)

    def _diagram_layers(self, terms: Sum, limit: int | None, allowance: int) -> list[Term] | None:
        """Return the layers of the sum's diagram, if the setting asks for one or `auto` finds it small enough."""
        method = self._methods.sum
        if method not in (PseudoBoolean.AUTO, PseudoBoolean.DIAGRAM):
            return None
        terms = sorted(terms, key=lambda term: (-self.importance.get(term[1], 0), -abs(term[0])))
        layers = self._layers(terms)
        edges = estimated_edges([layer.amounts for layer in layers], limit)
        if method is PseudoBoolean.DIAGRAM:
            check_clause_limit(edges, f"a sum of {len(terms):,} terms with these coefficients", f"sum={method}")
            return layers
        if any(isinstance(integer, LogInteger) for _, integer in terms):
            allowance = min(allowance, EDGES_PER_BIT * sum(len(layer.exceeds) for layer in layers))
        self._cnf.record_choice("sum", PseudoBoolean.DIAGRAM if edges <= allowance else PseudoBoolean.ADDER)
        return layers if edges <= allowance else None

    def _layers(self, terms: Sum) -> list[Term]:
        """Return the layers of a diagram: one for each whole integer, but one for each bit of an integer in bits."""
        placed: list[tuple[int, Term]] = []
        for factor, integer in terms:
            if isinstance(integer, LogInteger):
                digits, constant = integer.times(factor)
                for place, (weight, bit) in enumerate(digits):
                    least = 0 if place else constant
                    placed.append((place, Term([least, least + weight], [bit])))
            else:
                placed.append((0, in_order_encoding(self._cnf, integer).term(factor)))
        # Taking the highest bits of all the integers first keeps each layer narrow, as in long addition.
        layers = [layer for _, layer in sorted(placed, key=lambda pair: -pair[0])]
        widest = max(reversed(range(len(layers))), key=lambda index: len(layers[index].amounts))
        layers.append(layers.pop(widest))  # The last layer needs no nodes of its own.
        return layers

    def _add_by_library(self, terms: Sum, low: int | None, high: int, unless: Sequence[int]) -> None:
        """Add clauses for low <= sum <= high with one of pindakaas's encoders."""
        method = self._methods.sum
        if method in (PseudoBoolean.AUTO, PseudoBoolean.DIAGRAM):
            method = PseudoBoolean.ADDER
        if self._methods.integer is IntegerEncoding.AUTO:
            terms = [(factor, in_fewest_digits(self._cnf, integer)) for factor, integer in terms]
        digits, constant = weighted(terms)
        low, high = None if low is None else low - constant, high - constant
        if (total := sum(weight for weight, _ in digits)) <= pseudo_boolean.LARGEST_TOTAL:
            pseudo_boolean.between(self._cnf, digits, low, high, unless, method)
            return
        self._add_in_parts(digits, high, unless)
        if low is not None:
            self._add_in_parts([(weight, -digit) for weight, digit in digits], total - low, unless)

    def _add_in_parts(self, digits: Weighted, most: int, unless: Sequence[int]) -> None:
        """Add clauses for a pseudo-Boolean sum <= most that would overflow, by decomposing it into smaller sums."""
        # Each literal gets a variable of its own, so that no weight becomes negative and borrows from the next column.
        variables = Variables()
        terms = dict(zip(variables.declare("digit", range(len(digits))), digits, strict=True))
        integers: dict[int, EncodedInteger] = {one: OrderInteger(BOOLEAN, [digit]) for one, (_, digit) in terms.items()}
        oversized = Linear([(weight, one) for one, (weight, _) in terms.items()], None, most)
        parts = [part for part in oversized.decomposed(variables) if isinstance(part, Linear)]
        for carry, domain in variables.domains.items():
            integers[carry] = auxiliary_integer(self._cnf, "carry", domain, IntegerEncoding.LOG)
        for part in parts:
            self.inside([(factor, integers[one]) for factor, one in part.terms], None, part.high, unless)


def method_for_objective(method: PseudoBoolean) -> PseudoBoolean:
    """Return how an objective is lowered under this value of the setting `sum`.

    A totalizer or a mixed radix is small only when it is cut off at one limit, and an objective needs every limit.
    """
    return PseudoBoolean.AUTO if method in (PseudoBoolean.TOTALIZER, PseudoBoolean.MIXED_RADIX) else method


def weighted(terms: Sum) -> tuple[Weighted, int]:
    """Return the sum as literals with positive weights, and a constant."""
    parts = [integer.times(factor) for factor, integer in terms]
    return [term for digits, _ in parts for term in digits], sum(constant for _, constant in parts)
