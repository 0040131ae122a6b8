"""An objective on a SAT solver: a loop of ever tighter bounds, each behind an assumption of its own."""

from collections.abc import Callable

from ..question import Outcome, Question, Reply
from ..rules import Rule
from . import Lowering
from .cnf import Query
from .sums import between

BOUNDS = Rule("the objective is within a trial bound", "objective-bounds")


def minimised(question: Question, lowering: Lowering, decide: Callable[[Query], Reply]) -> Reply:
    """After any one solution, the trial bounds gallop up from below, where they are cheap, and then bisect."""
    cnf, query = lowering.cnf, lowering.query(question)
    terms, constant = lowering.weighted(question.formula.objective)
    reply = best = decide(query)
    spent = reply.conflicts
    low, stride = 0, 0  # no solution costs less than `low`
    while reply.verdict is not Outcome.UNKNOWN:
        cost = sum(weight for weight, literal in terms if best.assignment and best.assignment.holds(literal))
        if cost <= low:
            return lowering.decoded(best._replace(conflicts=spent))
        left = None if query.budget is None else query.budget - (spent or 0)
        if left is not None and left < 0:
            break
        trial, stride = min(low + stride, (low + cost - 1) // 2), 2 * stride + 1
        cnf.rule = BOUNDS
        (within,) = cnf.fresh("within", [trial])
        between(cnf, terms, None, trial, [-within], lowering.methods.sum)
        reply = decide(query._replace(assume=[*query.assume, within], budget=left))
        spent = None if reply.conflicts is None else (spent or 0) + reply.conflicts
        cnf.add([[-within]])
        if reply.verdict is Outcome.SAT:
            best = reply
        elif reply.verdict is Outcome.UNSAT:
            low = trial + 1
    return Reply(Outcome.UNKNOWN, None, spent, low + constant + question.formula.offset)
