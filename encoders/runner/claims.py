"""The audit of a run's claims: "impossible", a lower bound, an optimum, or that a list of answers is complete.

The checker can only verify answers. A claim that rests on a user's encoding or on an outside solver is therefore tested
with the puzzle's default encoding, which looks for a checked answer that the claim rules out.
"""

from functools import partial
from typing import Any, NamedTuple

from puzzlesat.models.support.messages import Notify, ignore, quoted

from .encoding import find
from .job import MAX_BOUND, Job
from .observer import Observer
from .reference import KnownAnswer
from .result import STOPPED_EARLY, EndReason, Progress, Result, RunStatus
from .supervisor import Cancel, run

AUDIT_SECONDS = 10.0


class Claim(NamedTuple):
    """The statement that there is no answer of size `within` or less, other than those in `listed`."""

    wording: str
    within: float = MAX_BOUND
    listed: frozenset[str] = frozenset()


def run_audited(
    job: Job, observer: Observer[Any] | None = None, *, notify: Notify = ignore, progress: Progress | None = None
) -> Result:
    """Run the job, audit its claims, and return the result, whose message reflects the audit."""
    return run(job, observer, notify=notify, progress=progress, audit=partial(audited, job))


def audited(job: Job, result: Result, cancel: Cancel = lambda: False) -> Result:
    """Audit the result's strongest claim, and return the amended result.

    A refuted claim makes the result wrong, and a confirmed one clears its `claimant`. If the audit does not decide, the
    result still names its claimant. The audit's time and memory are not added to the result's figures.
    """
    if job.puzzle.is_users or result.status not in (RunStatus.SOLVED, RunStatus.IMPOSSIBLE, *STOPPED_EARLY):
        return result
    if _is_unproved_shortest(job, result):
        result = result._replace(claimant=result.claimant or job.claimant)
    if not result.claimant or result.reason is EndReason.INTERRUPTED:
        return result
    if (claim := _strongest_claim(job, result)) is None:
        return _confirmed(job, result)
    reference = _search_for_counterexample(job, claim, cancel)
    known = KnownAnswer.from_run(job._replace(bound=claim.within), reference)
    if known.exists is False:
        return _confirmed(job, result)
    if missed := [answer for answer in reference.answers if answer not in claim.listed]:
        if result.status in STOPPED_EARLY and _is_unproved_shortest(job, result):
            # The encoding had not finished, so it is not at fault. Only its bound remains to be audited.
            message = f"{result.message}, and the best answer so far is not a shortest one"
            return audited(job, result._replace(answers=(), output=None, size=None, message=message), cancel)
        return _refuted(job, result, claim, missed[0])
    if reference.status is RunStatus.SOLVED:  # The reference lists no further answer.
        return _confirmed(job, result)
    if reference.reason is EndReason.INTERRUPTED:  # Keep the answers, but let Ctrl-C end a run over a folder.
        stopped = result._replace(reason=EndReason.INTERRUPTED)
        return stopped if result.answers else stopped._replace(status=RunStatus.INTERRUPTED)
    return result


def _is_unproved_shortest(job: Job, result: Result) -> bool:
    """Tell whether the answer is offered as a shortest one although it is above the lower bound."""
    is_offered = result.status is RunStatus.SOLVED or job.optimal
    return is_offered and job.wants_smallest and (result.size or 0) > result.lower_bound


def _lists_all(job: Job, result: Result) -> bool:
    """Tell whether the run ended with a list of answers that it claims is complete."""
    return job.all_answers and result.status is RunStatus.SOLVED and not result.message


def _strongest_claim(job: Job, result: Result) -> Claim | None:
    """Return the claim of the result that rules out the most answers, or None if it makes no claim."""
    if result.status is RunStatus.IMPOSSIBLE:
        return Claim("that there is no answer")
    puzzle, size = job.puzzle.outline, result.size or 0
    none_smaller = puzzle.describe_none_within(size - 1)
    if _lists_all(job, result) and not job.encoding.is_users:
        return Claim(f"that there is {none_smaller}, and none beyond its list", size, frozenset(result.answers))
    if _is_unproved_shortest(job, result) or 0 < size <= result.lower_bound:
        return Claim(f"that its answer of {puzzle.describe_size(size)} is optimal", size - 1)
    if result.lower_bound:
        return Claim(f"that there is {puzzle.describe_none_within(result.lower_bound - 1)}", result.lower_bound - 1)
    return None


def _search_for_counterexample(job: Job, claim: Claim, cancel: Cancel) -> Result:
    """Run the default encoding on its own solver until it refutes or confirms the claim, or runs out of time."""
    has_counterexample = False

    def watch(so_far: Result) -> None:
        nonlocal has_counterexample
        has_counterexample = not claim.listed and so_far.size is not None and so_far.size <= claim.within

    reference = Job(
        job.puzzle,
        job.instance,
        find(job.puzzle.name, None),
        bound=claim.within,
        time_limit=min(job.time_limit or AUDIT_SECONDS, AUDIT_SECONDS),
        optimal=not claim.listed,  # An encoding's first answer may be over the bound.
        all_answers=bool(claim.listed),
    )
    return run(reference, progress=watch, cancel=lambda: has_counterexample or cancel())


def _confirmed(job: Job, result: Result) -> Result:
    """Clear the claimant, unless the result is a user's list: no built-in encoding lists answers of every size."""
    return result if _lists_all(job, result) and job.encoding.is_users else result._replace(claimant="")


def _refuted(job: Job, result: Result, claim: Claim, answer: str) -> Result:
    """Return the result marked as a false claim, with a message that cites the counterexample `answer`."""
    puzzle, default = job.puzzle.outline, find(job.puzzle.name, None).name
    size = puzzle.describe_size(puzzle.size_of(puzzle.read(job.instance, ignore), puzzle.read_answer(answer)) or 0)
    shown = f": {quoted(answer.strip())}" if len(answer.splitlines()) == 1 else ""
    found = f"the default encoding, {default}, finds a checked answer of {size}{shown}"
    message = f"{result.claimant} claims {claim.wording}, which is false: {found}"
    return result._replace(
        status=RunStatus.WRONG, reason=EndReason.FALSE_CLAIM, message=message, lower_bound=0, trace=()
    )
