"""The verdict on a run, given what is known about its instance. `explain` and `grade` share it."""

from contextlib import suppress
from enum import StrEnum

from puzzlesat.models.support.errors import GaveUp, WrongAnswer
from puzzlesat.models.support.messages import ignore

from .job import Job
from .reference import KnownAnswer
from .result import STOPPED_EARLY, EndReason, Result, RunStatus

CUT_SHORT = (EndReason.CUT_SHORT, EndReason.INTERRUPTED)  # With these reasons, a run did not end by itself.


class RunVerdict(StrEnum):
    """What a run shows about its encoding, from the worst verdict to the best."""

    WRONG = "wrong"  # The checker refused its answer.
    FALSE_CLAIM = "false_claim"  # It ruled out an answer that exists.
    FAILED = "failed"  # It crashed, could not be loaded, or made an invalid call.
    SUBOPTIMAL = "suboptimal"  # It ended by itself with an answer that is worse than the best known.
    UNFINISHED = "unfinished"  # It stopped without an answer, although one is known.
    PARTIAL = "partial"  # Grading was interrupted before any fault showed.
    PASSED = "passed"

    @property
    def rank(self) -> int:
        """Return the verdict's position in the order, where 0 is the worst."""
        return list(RunVerdict).index(self)


def is_judged_by_size(job: Job, optimal: bool) -> bool:
    """Tell whether an encoding must find a best answer, if the puzzle has sizes.

    It must on a user's puzzle, unless a bound says what is good enough, and on any puzzle if `optimal` asks for it.
    """
    return optimal or (job.puzzle.is_users and job.bound is None)


def judge_run(job: Job, result: Result, known: KnownAnswer, by_size: bool) -> tuple[RunVerdict, str]:
    """Return the verdict on a run and the reason for it, which is empty if the run passed.

    With `by_size`, an answer that is worse than the known one is a fault, unless a limit cut the run short.
    """
    puzzle = job.puzzle.outline.sized(result.sizing)
    # The caller prints the encoding's name and the verdict, so the reason repeats neither.
    message = result.message.removeprefix(f"{job.encoding.name} ").removeprefix("failed: ")
    wrote_no_answer = puzzle.no_answer is not None and result.rejected == puzzle.write_answer(puzzle.no_answer)
    if wrote_no_answer or (result.status is RunStatus.IMPOSSIBLE and known.exists):
        return RunVerdict.FALSE_CLAIM, "it claims that there is no answer, but there is one"
    if result.status is RunStatus.WRONG:
        return RunVerdict.FALSE_CLAIM if result.reason is EndReason.FALSE_BOUND else RunVerdict.WRONG, message
    found, best = puzzle.describe_size(result.size or 0), puzzle.describe_size(known.size or 0)
    if known.beats(result.proved_bound):
        claim = puzzle.describe_bound(result.proved_bound)
        return RunVerdict.FALSE_CLAIM, f"it claims that there is {claim}, but there is one of {best}"
    if job.wants_smallest and known.beats(result.size):
        if result.reason in CUT_SHORT:  # The encoding did not offer this answer as its last.
            return RunVerdict.UNFINISHED, f"it was cut short at an answer of {found}, and there is one of {best}"
        return RunVerdict.FALSE_CLAIM, f"its answer of {found} is not a shortest one: there is one of {best}"
    if result.status in (RunStatus.CRASHED, RunStatus.BAD_INPUT):
        return RunVerdict.FAILED, message
    if by_size and known.beats(result.size) and result.reason not in CUT_SHORT:
        return RunVerdict.SUBOPTIMAL, f"it ends with an answer of {found}, but there is one of {best}"
    if result.status in STOPPED_EARLY and known.exists:
        return RunVerdict.UNFINISHED, message
    return RunVerdict.PASSED, ""


def minimality_objection(job: Job, output: str) -> str:
    """Return why the judge refuses a valid answer as not the smallest, or an empty string if it does not.

    This takes a search, so it is not part of the check that every run makes.
    """
    puzzle = job.puzzle.outline
    try:
        if job.wants_smallest and puzzle.check_smallest:
            with suppress(GaveUp):  # The instance is too deep for the judge's search.
                puzzle.check_smallest(puzzle.read(job.instance, ignore), puzzle.read_answer(output))
    except WrongAnswer as fault:
        return str(fault)
    return ""
