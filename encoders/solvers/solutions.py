"""One solution after another, each by a question that rules out those before it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from ...models.messages import ignore
from .arguments import reading
from .constraints import terms_of
from .formula import Formula
from .question import Enumeration, Question
from .rules import RuleKind
from .variables import Assignment


def solutions(
    question: Question, over: Sequence[int], decide: Callable[[Question], Assignment | None]
) -> Iterator[Assignment]:
    """The clauses and cuts go into a copy of the formula, which is made afresh if the formula grows meanwhile."""
    formula, objective = question.formula, question.formula.objective
    if formula.has_objective and not objective:
        over = []  # it is a constant, so none is better than the first
    found: list[tuple[int, ...]] = []
    while True:
        mark, enumeration = formula.mark, Enumeration(formula, over, found)
        with reading(False, ignore):
            copy = formula.snapshot()
        copy.objective, copy.offset = {}, 0
        for values in found:
            _rule_out(values, enumeration, copy)
        with closing(enumeration):
            while formula.mark == mark:
                about = f"{question.about}, solution {len(found) + 1:,}"
                assignment = decide(question._replace(formula=copy, about=about, enumeration=enumeration))
                if assignment is None:
                    return
                values = enumeration.values(assignment)
                assignment.optimal = not objective
                yield assignment
                # One that the encoding answers with a new constraint was no answer, so it sets no standard.
                if formula.mark == mark or not formula.has_objective:
                    found.append(values)
                    enumeration.found[values] = None
                    _rule_out(values, enumeration, copy)


def _rule_out(values: Sequence[int], enumeration: Enumeration, formula: Formula) -> None:
    if enumeration.objective:
        with formula.rule("each solution is better than the last", id="objective-cuts", kind=RuleKind.SYMMETRY):
            formula.linear(terms_of(enumeration.objective), high=enumeration.cost(values) - 1)
    else:
        with formula.rule("no solution is found twice", id="blocking-clauses", kind=RuleKind.SYMMETRY):
            pairs = zip(enumeration.over, values, strict=True)
            formula.clause(*(-formula.has_value(variable, value) for variable, value in pairs))
