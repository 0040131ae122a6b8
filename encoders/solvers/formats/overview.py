"""A question in figures: its families of variables, and the size of each rule before and after lowering."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from itertools import zip_longest
from typing import Any, NamedTuple

from ..constraints import Circuit, Constraint, Count, Element, Linear
from ..formula import Formula, constraints_in, size_of
from ..lowering import Lowering
from ..question import Question
from ..rules import Rule
from ..variables import Family

_VALUES_SHOWN = 10


class Group(NamedTuple):
    """The families of one name."""

    name: str
    variables: Sequence[int]
    domains: str
    legend: str  # what each index means and which values it takes


class Share(NamedTuple):
    rule: Rule
    variables: int  # that its constraints mention
    constraints: int
    auxiliaries: int = 0  # the variables that lowering adds
    clauses: int = 0  # after lowering

    def as_dict(self) -> dict[str, Any]:
        sizes = self._asdict()
        return {**sizes.pop("rule")._asdict(), **sizes}


def groups(formula: Formula) -> list[Group]:
    by_name = defaultdict[str, list[Family]](list)
    for family in formula.families:
        by_name[str(family.name)].append(family)
    found = []
    for name, families in by_name.items():
        variables = [variable for family in families for variable in family.variables]
        kinds = (f"0..{formula.domains[v][-1]}" if v in formula.domains else "Boolean" for v in variables)
        found.append(Group(name, variables, _listed([*dict.fromkeys(kinds)]), _legend(families)))
    return found


def shares(question: Question, lowering: Lowering | None = None) -> list[Share]:
    mentioned, constraints = defaultdict[Rule, set[int]](set), Counter[Rule]()
    for rule, content, _ in question.statements():
        constraints[rule] += size_of(content)
        for constraint in constraints_in(content):
            mentioned[rule].update(map(abs, literals_of(constraint)))
    auxiliaries, clauses = Counter[Rule](), Counter[Rule]()
    for rule, family in lowering.cnf.auxiliaries if lowering else ():
        auxiliaries[rule] += len(family.keys)
    for rule, block in lowering.cnf.blocks if lowering else ():
        clauses[rule] += len(block)
    rules = dict.fromkeys([*constraints, *+clauses])
    return [Share(rule, len(mentioned[rule]), constraints[rule], auxiliaries[rule], clauses[rule]) for rule in rules]


def literals_of(constraint: Constraint) -> Iterable[int]:
    match constraint:
        case Count(literals, when=when):
            return [*literals, *when]
        case Linear(coefficients, when=when):
            return [*coefficients, *when]
        case Circuit(arcs):
            return [literal for _, _, literal in arcs]
        case Element(position, options, target):
            return [position, *options, target]
    return constraint


def overview_html(formula: Formula) -> str:
    """For a notebook."""
    families = [(group.name, len(group.variables), group.domains, group.legend) for group in groups(formula)]
    rules = [(*share.rule, share.constraints) for share in shares(Question(formula))]
    return html_table(("family", "variables", "values", "indices"), families) + html_table(
        ("rule", "id", "kind", "constraints"), rules
    )


def html_table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        return (
            "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(str(cell))}</{tag}>' for cell in cells) + "</tr>"
        )

    # The class keeps a notebook from reading the text between two dollar signs as mathematics.
    body = "".join(line("td", row) for row in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore">{line("th", headings)}{body}</table>'


def _legend(families: Sequence[Family]) -> str:
    """As in "moves left: 0..5; position: 0..35". An index whose meaning was not given goes by its place."""
    columns = list(zip_longest(*(index for family in families for index in family.indices())))
    given = next((str(family.legend) for family in families if family.legend), "")
    meanings = [meaning.strip() for meaning in given.split(",")] if given else []
    if given and len(meanings) != len(columns):
        return given
    meanings = meanings or [f"index {place}" for place in range(1, len(columns) + 1)]
    return "; ".join(f"{meaning}: {_span(column)}" for meaning, column in zip(meanings, columns, strict=True))


def _span(column: Iterable[str | None]) -> str:
    values = [value for value in dict.fromkeys(column) if value is not None]
    if len(values) > 1 and all(value.isascii() and value.removeprefix("-").isdigit() for value in values):
        return f"{min(values, key=int)}..{max(values, key=int)}"
    return _listed(values)


def _listed(values: Sequence[str]) -> str:
    return " ".join(values if len(values) <= _VALUES_SHOWN else [*values[:2], "...", values[-1]])
