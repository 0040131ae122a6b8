"""What a run comes to, once its best answer is weighed against its bound and its limits."""

from .... import models
from .job import Job
from .result import STOPPED_SHORT, Result, Status


def concluded(job: Job, result: Result, doubt: str) -> Result:
    """`doubt` is the complaint against the settings that still stood when the run ended."""
    size, status, message = result.size, result.status, result.message
    if job.memory_limit and result.peak_megabytes > job.memory_limit and status is Status.SOLVED:
        status, message = over_memory(job.memory_limit)
    if doubt and size is not None:
        status, message = Status.BAD_INPUT, doubt
    puzzle = models.load(job.puzzle)
    if size is not None and (status is Status.SOLVED or (job.optimal and status in STOPPED_SHORT)):
        if job.bound is None or size <= job.bound:
            remark = _remark(job, result, size)
            return result._replace(status=Status.SOLVED, message=remark, optimal=size <= result.lower_bound)
        if status is Status.SOLVED:
            further = "a larger --bound is needed" if job.bound < result.lower_bound else "--optimal looks further"
            status = Status.GAVE_UP
            message = f"the answer found, {puzzle.describe_size(size)}, is over the bound; {further}"
    if status is Status.TIMEOUT:
        message += "; a larger --time-limit goes further"
    if status in STOPPED_SHORT:
        proved = puzzle.describe_none_within(result.lower_bound - 1) if result.lower_bound else "nothing"
        message = f"gave up: {message}. Proved so far: {proved}"
    elif status is Status.IMPOSSIBLE:
        message = f"impossible: {message}"
    return result._replace(status=status, message=message, output=None, size=None)


def over_memory(limit: float) -> tuple[Status, str]:
    return Status.MEMOUT, f"the memory limit of {limit:g} MB was passed"


def _remark(job: Job, result: Result, size: int) -> str:
    puzzle, gap = models.load(job.puzzle), size - result.lower_bound
    found = puzzle.describe_size(size)
    credit = "" if result.encoding == job.encoding.name else f"; {result.encoding} found it"
    if job.optimal and gap > 0:
        best = f"the best found, {found}, is {gap:,} above the lower bound of {result.lower_bound:,}"
        return f"not proved optimal: {result.message or 'the search ended'}; {best}{credit}"
    if job.optimal and size:
        return f"{found} is proved optimal{credit}"
    if gap > 0 and puzzle.judge is not puzzle.replay:  # the judge wants more than an answer that works
        return f"this plan of {found} is not proved shortest, and the judge wants a shortest one; --optimal settles it"
    return result.message
