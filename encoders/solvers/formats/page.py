"""A question as one self-contained page, to search and to click through."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import chain, islice
from string import Template

from ....models.errors import printable
from ..constraints import Constraint
from ..formula import constraints_in
from ..lowering import Lowering
from ..question import Question
from ..variables import Assignment
from .overview import Share, groups, literals_of, shares
from .wording import Wording

MOST_CONSTRAINTS = 60_000
MOST_VARIABLES = 50_000  # beside those that the constraints shown mention
MOST_TERMS = 2_000


def page(question: Question, lowering: Lowering, assignment: Assignment | None, heading: Sequence[str]) -> str:
    """`heading` is the title, and then any remarks."""
    formula, rules = question.formula, shares(question, lowering)
    wording = Wording("{{{}}}".format, MOST_TERMS)  # the page's script puts a link in the place of each {number}
    samples = list(_samples(question, rules))
    families = groups(formula)
    listed = [group.variables[: MOST_VARIABLES // len(families) + 1] for group in families]
    mentioned = (abs(literal) for sample in samples for one in sample for literal in literals_of(one))
    shown, names = sorted({*chain(*listed, mentioned, formula.objective, map(abs, question.assume))}), formula.names()
    aims = {
        "Assumed": [wording.literals([literal]) for literal in question.assume],
        "Minimise": [wording.sum(formula.objective, formula.offset)] if formula.objective else [],
    }
    model = {
        "remarks": [printable(remark) for remark in heading[1:]],
        "size": [
            formula.variables,
            sum(share.constraints for share in rules),
            lowering.cnf.variables,
            lowering.cnf.size,
        ],
        "names": {variable: printable(names[variable - 1]) for variable in shown},
        "values": assignment and {variable: assignment.value(variable) for variable in shown},
        "integers": [variable for variable in shown if variable in formula.domains],
        "families": [
            group._asdict() | {"variables": variables, "size": len(group.variables)}
            for group, variables in zip(families, listed, strict=True)
        ],
        "rules": [
            share.as_dict() | {"shown": list(map(wording.constraint, sample))}
            for share, sample in zip(rules, samples, strict=True)
        ],
        "aims": [{"title": title, "shown": lines} for title, lines in aims.items() if lines],
    }
    return Template(files(__package__).joinpath("model.html").read_text("utf-8")).substitute(
        title=escape(printable(heading[0])), model=json.dumps(model, separators=(",", ":")).replace("<", "\\u003c")
    )


def _samples(question: Question, rules: Sequence[Share]) -> Iterator[list[Constraint]]:
    """The first constraints of each rule. Small rules are whole, and large ones share the room that is left."""
    room, most = MOST_CONSTRAINTS, 0
    for left, size in zip(range(len(rules), 0, -1), sorted(share.constraints for share in rules), strict=True):
        most = min(size, max(1, room // left))
        room -= most
    contents: dict[object, list[Iterator[Constraint]]] = {share.rule: [] for share in rules}
    for rule, content, _ in question.statements():
        contents[rule].append(iter(constraints_in(content)))
    return (list(islice(chain.from_iterable(parts), most)) for parts in contents.values())
