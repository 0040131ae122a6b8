"""Replying to a question after the run was cut short, when the encoding has time only to reach its answer."""

from puzzlesat.encoders.formula.constraints import Linear, terms_of
from puzzlesat.encoders.formula.question import Oracle, Question, Reply, Satisfiability
from puzzlesat.encoders.formula.variables import Assignment

_CONFLICTS = 10_000  # A longer search would use up the time in which the encoding can decode its earlier solution.


def quick_reply(question: Question, earlier: Assignment | None, solver: Oracle) -> Reply:
    """Return a solution that extends the earlier one or, failing that, any that is quick to find. Nothing is optimised.

    Otherwise the question is skipped, so that `ask` returns None without refuting anything. That also ends an
    `ask.solutions` that has had a solution.
    """
    if earlier is None or (question.enumeration and question.enumeration.has_yielded):
        return Reply(Satisfiability.SKIPPED)
    formula, has_objective = question.formula.snapshot(), bool(question.own_formula.objective)
    formula.objective, formula.offset = {}, 0
    question = question._replace(formula=formula, enumeration=None, own_proto=None, watch=None)
    for attempt in (_fixed_to(earlier, question), question._replace(budget=_CONFLICTS)):
        reply = solver(attempt)
        if reply.assignment:
            reply.assignment.optimal = not has_objective
            return reply
    return Reply(Satisfiability.SKIPPED)


def _fixed_to(assignment: Assignment, question: Question) -> Question:
    """Return the question with each variable that the assignment covers fixed to its value there."""
    formula, assume = question.formula.snapshot(), [*question.assume]
    for variable in range(1, min(len(assignment.values), formula.variables) + 1):
        value = assignment.value(variable)
        if variable in formula.domains:
            formula.define(Linear(terms_of({variable: 1}), value, value))
        else:
            assume.append(variable if value else -variable)
    return question._replace(formula=formula, assume=assume)
