"""A question for people to read: its variables by family, and its constraints by rule."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ....models.errors import counted
from ..constraints import Circuit, Constraint, Element, Linear
from ..question import Question

EXAMPLES = 3
MOST_TERMS = 8


class Listing:
    def __init__(self, question: Question, full: bool) -> None:
        self._question, self._full = question, full
        self._names = question.formula.names()

    def text(self) -> str:
        formula = self._question.formula
        size = f"{counted(formula.variables, 'variable')}, {counted(formula.constraints, 'constraint')}"
        return "\n".join([size, "", "Variables", *self._families(), "", "Rules", *self._rules(), *self._aims()]) + "\n"

    def _families(self) -> Iterator[str]:
        formula = self._question.formula
        domains = formula.domains
        members, numbers = defaultdict[str, list[int]](list), iter(range(1, formula.variables + 1))
        for family in formula.families:
            members[family.name] += [next(numbers) for _ in family.keys]
        for name, variables in members.items():
            kinds = Counter(f"0..{domains[v][-1]}" if v in domains else "Boolean" for v in variables)
            shown = self._joined(" ", [self._literal(variable) for variable in variables], EXAMPLES)
            yield f"  {name}: {len(variables):,} ({', '.join(kinds)})  {shown}"

    def _rules(self) -> Iterator[str]:
        for rule, constraints in self._question.formula.by_rule().items():
            yield f"  {rule}: {counted(len(constraints), 'constraint')}"
            spread = constraints if self._full else constraints[:: -(-len(constraints) // EXAMPLES)]
            yield from (f"      {self._constraint(constraint)}" for constraint in spread)

    def _aims(self) -> Iterator[str]:
        formula, assume = self._question.formula, self._question.assume
        if assume:
            assumed = self._joined(", ", [self._literal(literal) for literal in assume])
            yield from ("", f"Assumed: {counted(len(assume), 'literal')}", f"  {assumed}")
        if formula.objective:
            yield from ("", "Minimise", f"  {self._sum(formula.objective)}")

    def _constraint(self, constraint: Constraint) -> str:
        match constraint:
            case Linear(coefficients, when=when):
                holds = " and ".join(constraint.comparisons())
                return "".join(f"{self._literal(one)} -> " for one in when) + f"{self._sum(coefficients)} {holds}"
            case Circuit(arcs):
                return f"circuit({self._joined(', ', [self._literal(literal) for _, _, literal in arcs])})"
            case Element(index, options, target):
                listed = self._joined(", ", [self._literal(option) for option in options])
                return f"{self._literal(target)} = ({listed})[{self._literal(index)}]"
        causes = self._joined(" and ", [self._literal(-literal) for literal in constraint if literal < 0])
        effects = self._joined(" or ", [self._literal(literal) for literal in constraint if literal > 0])
        if causes and effects:
            return f"{causes} -> {effects}"
        return effects or (f"not ({causes})" if causes else "false")

    def _sum(self, coefficients: Mapping[int, int]) -> str:
        terms = [
            f"{'-' if factor < 0 else '+'} {abs(factor)} ".replace(" 1 ", " ") + self._literal(variable)
            for variable, factor in coefficients.items()
        ]
        return self._joined(" ", terms).removeprefix("+ ") or "0"

    def _literal(self, literal: int) -> str:
        return ("not " if literal < 0 else "") + self._names[abs(literal) - 1]

    def _joined(self, glue: str, parts: Sequence[str], most: int = MOST_TERMS) -> str:
        if self._full or len(parts) <= most:
            return glue.join(parts)
        return glue.join([*parts[:most], f"... ({len(parts) - most:,} more)"])
