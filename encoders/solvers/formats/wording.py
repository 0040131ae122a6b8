"""Constraints in words, with the encoding's own names."""

from collections.abc import Callable, Mapping, Sequence

from ..constraints import Circuit, Constraint, Count, Element, Linear


class Wording:
    def __init__(self, name: Callable[[int], str], most_terms: int | None) -> None:
        self._name, self._most_terms = name, most_terms

    def constraint(self, constraint: Constraint) -> str:
        match constraint:
            case Count(literals, number, exact, when):
                return f"{self._if(when)}{'exactly' if exact else 'at most'} {number} of ({self.literals(literals)})"
            case Linear(coefficients, when=when):
                limits = " and ".join(constraint.comparisons()) or "is free"
                return f"{self._if(when)}{self.sum(coefficients)} {limits}"
            case Circuit(arcs):
                return f"circuit({self.literals([literal for _, _, literal in arcs])})"
            case Element(index, options, target):
                return f"{self._name(target)} = ({self.literals(options)})[{self._name(index)}]"
        causes = self.literals([-literal for literal in constraint if literal < 0], " and ")
        effects = self.literals([literal for literal in constraint if literal > 0], " or ")
        if causes and effects:
            return f"{causes} -> {effects}"
        return effects or (f"not ({causes})" if causes else "false")

    def sum(self, coefficients: Mapping[int, int], constant: int = 0) -> str:
        terms = [
            f"{'-' if factor < 0 else '+'} {abs(factor)} ".replace(" 1 ", " ") + self._name(variable)
            for variable, factor in coefficients.items()
        ]
        last = f" {'-' if constant < 0 else '+'} {abs(constant)}" if constant else ""
        return (self._joined(" ", terms).removeprefix("+ ") or "0") + last

    def literals(self, literals: Sequence[int], glue: str = ", ") -> str:
        return self._joined(glue, [("not " if literal < 0 else "") + self._name(abs(literal)) for literal in literals])

    def _if(self, when: Sequence[int]) -> str:
        return f"{self.literals(when, ' and ')} -> " if when else ""

    def _joined(self, glue: str, parts: Sequence[str]) -> str:
        if (most := self._most_terms) is None or len(parts) <= most:
            return glue.join(parts)
        return glue.join([*parts[:most], f"... ({len(parts) - most:,} more)"])
