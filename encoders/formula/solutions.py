"""The loop behind `ask.solutions`: each solution comes from a question that rules out the earlier ones."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from puzzlesat.models.support.messages import ignore

from .arguments import argument_checking
from .constraints import Linear, terms_of
from .formula import Formula
from .global_constraints import Nogood
from .named_rules import DEFINITIONS, RuleKind
from .question import Enumeration, Question, Values
from .variables import Assignment

# Returns the question as the caller's model now stands, and the variables on which solutions must differ.
Current = Callable[[], tuple[Question, Sequence[int]]]
Decide = Callable[[Question], Assignment | None]


def solutions(current: Current, decide: Decide) -> Iterator[Assignment]:
    """Yield each solution or, under an objective, ever better ones. The caller may edit its model between two."""
    listed: dict[Values, None] = {}  # These stay ruled out after any edit, unlike a bound on an objective.
    is_finished = has_yielded = False
    while not is_finished:
        question, over = current()
        formula = question.formula
        enumeration = Enumeration(formula, over, {} if formula.has_objective else listed, has_yielded)
        with closing(enumeration):
            is_finished = yield from _solutions_until_edited(question, enumeration, current, decide)
        has_yielded = True


def _solutions_until_edited(
    question: Question, enumeration: Enumeration, current: Current, decide: Decide
) -> Generator[Assignment, None, bool]:
    """Yield solutions, and return True after the last, or False if an edit does more than add to the formula.

    The blocking clauses and the cuts go into a copy that follows the formula, so the solver keeps what it has learnt.
    """
    formula, premises = question.formula, _premises(question)
    with argument_checking(False, ignore):
        copy = formula.snapshot()
    copy.objective, copy.offset = {}, 0
    for values in enumeration.found:
        _rule_out(values, enumeration, copy)
    if formula.has_objective:  # A cut is tested on all the variables, and a CpModel's proto lacks the auxiliary ones.
        question = question._replace(own_proto=None)
    cut_values: Values | None = None  # the last assignment, if the caller then added a lazy cut
    while True:
        mark, about = formula.mark, f"{question.about}, solution {len(enumeration.found) + 1:,}"
        assignment = decide(question._replace(formula=copy, about=about, enumeration=enumeration))
        if assignment is None:
            return True
        values = enumeration.values(assignment)
        assignment.optimal = not enumeration.objective
        # If the same assignment comes again, what the caller added did not cut it off, so it is a solution after all.
        if cut_values is None or cut_values != _first_values(assignment, len(cut_values)):
            enumeration.has_yielded = True
            yield assignment
        if not premises.has_objective:
            enumeration.found[values] = None
        if _premises(current()[0]) != premises:
            return False
        is_cut = formula.has_objective and any(rule != DEFINITIONS for rule, _, _ in formula.statements(mark))
        cut_values = _first_values(assignment, mark.variables) if is_cut else None
        if formula.mark != mark:
            copy.follow(formula, since=mark)
        enumeration.close_if_outdated()
        if not is_cut:
            enumeration.found[values] = None
            _rule_out(values, enumeration, copy)


class _Premises(NamedTuple):
    """The parts of a question that an enumeration relies on, and that an edit may replace."""

    formula: Formula
    has_objective: bool
    objective: Mapping[int, int]
    assume: Sequence[int]


def _premises(question: Question) -> _Premises:
    formula = question.formula
    return _Premises(formula, formula.has_objective, formula.objective, question.assume)


def _first_values(assignment: Assignment, variables: int) -> Values:
    return tuple(map(assignment.value, range(1, variables + 1)))


def _rule_out(values: Values, enumeration: Enumeration, formula: Formula) -> None:
    """Add a blocking constraint against these values or, under an objective, require a lower cost."""
    if enumeration.objective:
        with formula.rule("each solution is better than the last", id="objective-cuts", kind=RuleKind.SYMMETRY):
            formula.require(Linear(terms_of(enumeration.objective), None, enumeration.cost(values) - 1))
        return
    with formula.rule("no solution is found twice", id="blocking-clauses", kind=RuleKind.SYMMETRY):
        if formula.domains.keys().isdisjoint(enumeration.over):
            pairs = zip(enumeration.over, values, strict=True)
            formula.clause(*(-variable if value else variable for variable, value in pairs))
        else:
            formula.require(Nogood(enumeration.over, values))
