"""Watches a job's process: gathers its reports, holds it to its limits, and says how it ended."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from time import perf_counter

from .... import models
from ....models.io.files import MEGABYTE
from .child import Child
from .job import Job, Result, Tap

Progress = Callable[[Result], None]

_TICK = 0.02  # seconds between looks at the limits
_STOPPED_SHORT = ("gave_up", "timeout", "memout", "interrupted")


def run(
    job: Job, tap: Tap | None = None, *, progress: Progress | None = None, cancel: threading.Event | None = None
) -> Result:
    """Never raises for what the job does, Ctrl-C included: the result's status tells."""
    with scratch_folder() if job.uses_outside_solver else nullcontext() as scratch:
        watch = _Watch(job, progress, cancel)
        watch.follow(Child((job, tap or Tap(), scratch), fresh=job.memory_limit is not None))
    return _concluded(job, watch.so_far())


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Made and removed on this side, since a killed job cannot tidy up."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="puzzlesat-", ignore_cleanup_errors=True) as folder:
        yield folder


class _Watch:
    def __init__(self, job: Job, progress: Progress | None, cancel: threading.Event | None) -> None:
        self._job, self._progress, self._cancel = job, progress, cancel
        self._result = Result(job.puzzle, job.encoding.name, job.solver, job.seed)
        self._clock: str | None = None
        self._started = self._heard = perf_counter()
        self._peak = 0.0
        self._stopped: tuple[str, str] | None = None
        self._over = threading.Event()

    def so_far(self) -> Result:
        result, clock = self._result, self._clock
        running = {clock: getattr(result, clock) + perf_counter() - self._heard} if clock else {}
        return result._replace(peak_megabytes=max(result.peak_megabytes, self._peak), **running)

    def follow(self, child: Child) -> None:
        patrol = threading.Thread(target=self._patrol, args=[child], daemon=True)
        try:
            if self._job.time_limit or self._job.memory_limit or self._progress or self._cancel:
                patrol.start()
            for news in child.reports():
                self._clock, self._heard = news.pop("clock", self._clock), perf_counter()
                self._result = self._result._replace(**news)
        except KeyboardInterrupt:
            self._stopped = "interrupted", "it was interrupted"
            self._result = self._result._replace(status="running")
            self._weigh(child)
        finally:
            self._over.set()
            if patrol.is_alive():
                patrol.join()
            code = child.close()
        if self._result.status == "running":
            status, message = self._stopped or ("crashed", f"the solver's process {_describe_exit(code)}")
            question = f" at {self._result.question}" if self._result.question else ""
            self._result = self._result._replace(status=status, message=message + question)

    def _patrol(self, child: Child) -> None:
        job = self._job
        while not self._over.wait(_TICK):
            if job.memory_limit:
                self._weigh(child)
            if self._cancel and self._cancel.is_set():
                self._stopped = "interrupted", "it was interrupted"
            elif job.time_limit and perf_counter() - self._started > job.time_limit:
                self._stopped = "timeout", f"the time limit of {job.time_limit:g} s was reached"
            elif job.memory_limit and self._peak > job.memory_limit:
                self._stopped = _memout(job.memory_limit)
            if self._stopped:
                self._weigh(child)
                child.kill()
                return
            if self._progress:
                self._progress(self.so_far())

    def _weigh(self, child: Child) -> None:
        """From outside, since a child that is killed cannot report its own memory."""
        self._peak = max(self._peak, _megabytes(child.pid, self._job.uses_outside_solver))


def _megabytes(pid: int, with_children: bool) -> float:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        family = [process, *process.children(recursive=True)] if with_children else [process]
        return sum(member.memory_info().rss for member in family) / MEGABYTE
    return 0.0


def _memout(limit: float) -> tuple[str, str]:
    return "memout", f"the memory limit of {limit:g} MB was passed"


def _describe_exit(code: int) -> str:
    return f"was killed ({signal.strsignal(-code)})" if code < 0 else f"ended early with exit code {code}"


def _concluded(job: Job, result: Result) -> Result:
    """Weighs the best answer against the bound, and adds what was proved to a run that stopped short."""
    puzzle, size, status, message = models.load(job.puzzle), result.size, result.status, result.message
    proved = puzzle.describe_none_within(result.lower_bound - 1) if result.lower_bound else None
    if job.memory_limit and result.peak_megabytes > job.memory_limit and status == "solved":
        status, message = _memout(job.memory_limit)
    if size is not None and (status == "solved" or (job.optimal and status in _STOPPED_SHORT)):
        if job.bound is None or size <= job.bound:
            gap = size - result.lower_bound
            if job.optimal and gap > 0:
                best = f"the best found, {puzzle.describe_size(size)}, is {gap:,} above the lower bound"
                message = f"not proved optimal: {message or 'the search ended'}; {best} of {result.lower_bound:,}"
            elif job.optimal and size:
                message = f"{puzzle.describe_size(size)} is proved optimal"
            return result._replace(status="solved", message=message, optimal=gap <= 0)
        if status == "solved":
            further = "a larger --bound is needed" if job.bound < result.lower_bound else "--optimal looks further"
            status, message = (
                "gave_up",
                f"the answer found, {puzzle.describe_size(size)}, is over the bound; {further}",
            )
    if status == "timeout":
        message += "; a larger --time-limit goes further"
    if status in _STOPPED_SHORT:
        message = f"gave up: {message}. Proved so far: {proved or 'nothing'}"
    elif status == "impossible":
        message = f"impossible: {message}"
    return result._replace(status=status, message=message, output=None, size=None)
