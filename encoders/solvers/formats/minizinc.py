"""A question as a MiniZinc model."""

import re
from collections.abc import Iterator, Mapping

from ....models.errors import printable
from ..constraints import Circuit, Constraint, Element, Linear, Relation, unhandled
from ..question import Question
from ..rules import Rule
from .document import Document


def write(document: Document) -> Iterator[str]:
    yield from (f"% {line}\n" for line in document.heading)
    yield from (f"{item}\n" for item in _Model(document.question).items())


class _Model:
    def __init__(self, question: Question) -> None:
        self._question = question
        formula = question.formula
        self._domains, self._objective = formula.domains, formula.objective
        # The number keeps names apart, and clear of MiniZinc's own words.
        self._names = [f"{_identifier(name)}_v{number}" for number, name in enumerate(formula.names(), 1)]

    def items(self) -> Iterator[str]:
        question = self._question
        rules = question.by_rule()
        if any(isinstance(constraint, Circuit) for constraints in rules.values() for constraint in constraints):
            yield 'include "subcircuit.mzn";'
        for variable, name in enumerate(self._names, 1):
            domain = f"0..{self._domains[variable][-1]}" if variable in self._domains else "bool"
            yield f"var {domain}: {name};"
        rules.setdefault(Rule("assumed", "assumed"), []).extend([literal] for literal in question.assume)
        for rule, constraints in rules.items():
            if constraints:
                yield f"\n% {printable(' '.join(rule.sentence.split()))}"
                yield from (f"constraint {self._constraint(constraint)};" for constraint in constraints)
        offset = f" + {question.formula.offset}" if question.formula.offset else ""
        aim = f"minimize {self._sum(self._objective)}{offset}" if self._objective else "satisfy"
        yield f"\nsolve {self._search()}{aim};"

    def _search(self) -> str:
        """Gecode learns nothing from a failure, so it needs the encoding's hint, or else restarts."""
        if hinted := self._question.hints.branch_on:
            return f":: bool_search([{', '.join(map(self._truth, hinted))}], input_order, indomain_max) "
        if self._question.formula.only_clauses:
            return ""
        booleans = ", ".join(name for number, name in enumerate(self._names, 1) if number not in self._domains)
        phases = [
            f"bool_search([{booleans}], dom_w_deg, indomain_random)",
            f"int_search([{', '.join(map(self._name, self._domains))}], dom_w_deg, indomain_min)",
        ]
        if self._objective:
            phases.reverse()
        return f":: seq_search([{', '.join(phases)}]) :: restart_luby(100) "

    def _constraint(self, constraint: Constraint) -> str:
        match constraint:
            case Linear(coefficients=coefficients, when=when):
                total = self._sum(coefficients)
                holds = " /\\ ".join(f"{total} {comparison}" for comparison in constraint.comparisons())
                return "".join(f"{self._truth(one)} -> " for one in when) + f"({holds or 'true'})"
            case Circuit():
                return self._circuit(constraint)
            case Element(position=index, options=options, target=target):
                listed = ", ".join(map(self._name, options))
                return f"{self._name(target)} = [{listed}][{self._name(index)} + 1]"
            case Relation():
                raise unhandled(constraint)
        return " \\/ ".join(map(self._truth, constraint)) or "false"

    def _circuit(self, circuit: Circuit) -> str:
        heads: dict[int, list[int]] = {node: [] for arc in circuit.arcs for node in arc[:2]}
        for tail, head, _ in circuit.arcs:
            heads[tail].append(head + 1)
        parts = [
            "subcircuit(after)",
            *(f"after[{node + 1}] in {{{', '.join(map(str, options))}}}" for node, options in heads.items()),
            *(f"({self._truth(used)} <-> after[{tail + 1}] = {head + 1})" for tail, head, used in circuit.arcs),
        ]
        nodes = f"1..{len(heads)}"
        return f"let {{ array[{nodes}] of var {nodes}: after }} in\n    " + " /\\\n    ".join(parts)

    def _sum(self, coefficients: Mapping[int, int]) -> str:
        terms = ", ".join(f"{factor} * {self._name(variable)}" for variable, factor in coefficients.items())
        return f"sum([{terms}])" if terms else "0"

    def _name(self, variable: int) -> str:
        return self._names[variable - 1]

    def _truth(self, literal: int) -> str:
        name = self._name(abs(literal))
        name = f"({name} = 1)" if abs(literal) in self._domains else name
        return name if literal > 0 else f"(not {name})"


def _identifier(name: str) -> str:
    plain = re.sub("[^A-Za-z0-9]+", "_", name.replace("-", "m").replace("*", "star")).strip("_")
    return plain if plain[:1].isalpha() else f"x{plain}"
