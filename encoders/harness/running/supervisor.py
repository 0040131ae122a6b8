"""Watches a job's process: gathers its reports, and holds it to its limits."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from time import perf_counter
from typing import Any

from .... import models
from ....models.errors import describe_exit, require_type
from ....models.io.files import MEGABYTE
from ....models.io.reading import Notify, ignore
from .child import Child, family
from .job import Job
from .observer import Observer
from .result import STOPPED_SHORT, Progress, Result, Status
from .worker import work

_TICK = 0.02  # seconds between looks at the limits
_INTERRUPTED = Status.INTERRUPTED, "it was interrupted"


def run(
    job: Job,
    observer: Observer | None = None,
    *,
    notify: Notify = ignore,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Result:
    """The result's status tells what the job did, Ctrl-C included. Only a job that runs in this process raises."""
    require_type(progress, "progress", "a function", Callable, type(None))  # type: ignore[arg-type]
    supervisor = _Supervisor(job, observer, notify, cancel)
    with scratch_folder() if job.runs_users_code else nullcontext() as scratch:
        if job.in_process:
            work(job, observer, scratch, supervisor.hear)
        else:
            supervisor.follow(Child((job, observer, scratch), fresh=job.memory_limit is not None), progress)
    return concluded(job, supervisor.so_far(), supervisor.doubt)


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Made and removed on this side, since a killed job cannot tidy up."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="puzzlesat-", ignore_cleanup_errors=True) as folder:
        yield folder


class _Supervisor:
    def __init__(self, job: Job, observer: Observer | None, notify: Notify, cancel: threading.Event | None) -> None:
        self._job, self._observer, self._notify, self._cancel = job, observer, notify, cancel
        instance, settings = models.load(job.puzzle).write_instance(job.instance), dict(job.settings)
        self._result = Result(job.puzzle, job.encoding.name, job.solver, job.seed, settings=settings, instance=instance)
        self.doubt = ""  # why the settings are bad, unless the run goes on to show otherwise
        self._clock: str | None = None
        self._started = self._heard = perf_counter()
        self._peak = 0.0
        self._stopped: tuple[Status, str] | None = None
        self._over = threading.Event()

    def so_far(self) -> Result:
        result, clock = self._result, self._clock
        running = {clock: getattr(result, clock) + perf_counter() - self._heard} if clock else {}
        return result._replace(peak_megabytes=max(result.peak_megabytes, self._peak), **running)

    def hear(self, **news: Any) -> None:
        """A `note` for the user, a `finding` for the observer, a `doubt`, or the Result's fields and its `clock`."""
        match news:
            case {"note": note}:
                self._notify(note)
            case {"finding": finding} if self._observer:
                self._observer.receive(finding)
            case {"doubt": doubt}:
                self.doubt = doubt
            case {"clock": clock, **fields}:
                self._clock, self._heard, self._result = clock, perf_counter(), self._result._replace(**fields)
            case _:
                self._result = self._result._replace(**news)

    def follow(self, child: Child, progress: Progress | None) -> None:
        # The caller's `progress` has a thread of its own, so the limits hold whatever it does.
        watchdog = threading.Thread(target=self._enforce_limits, args=[child], daemon=True)
        progress_thread = threading.Thread(target=self._tell, args=[progress], daemon=True)
        try:
            if self._job.time_limit or self._job.memory_limit or self._cancel:
                watchdog.start()
            if progress:
                progress_thread.start()
            for news in child.reports():
                self.hear(**news)
                if self._result.status is not Status.RUNNING:
                    break
        except KeyboardInterrupt:
            self._stopped, self._result = _INTERRUPTED, self._result._replace(status=Status.RUNNING)
            self._weigh(child)
        finally:
            self._over.set()
            for thread, patience in ((watchdog, None), (progress_thread, 5 * _TICK)):
                if thread.is_alive():
                    thread.join(patience)
            code = child.close()
        if self._result.status is Status.RUNNING:
            status, message = self._stopped or (Status.CRASHED, f"the run's process {describe_exit(code)}")
            question = f" at {self._result.question}" if self._result.question else ""
            self._result = self._result._replace(status=status, message=message + question)

    def _enforce_limits(self, child: Child) -> None:
        job = self._job
        while not (self._stopped or self._over.wait(_TICK)):
            if job.memory_limit:
                self._weigh(child)
            if self._cancel and self._cancel.is_set():
                self._stopped = _INTERRUPTED
            elif job.time_limit and perf_counter() - self._started > job.time_limit:
                self._stopped = Status.TIMEOUT, f"the time limit of {job.time_limit:g} s was reached"
            elif job.memory_limit and self._peak > job.memory_limit:
                self._stopped = over_memory(job.memory_limit)
        if self._stopped:
            self._weigh(child)
            child.kill()

    def _tell(self, progress: Progress) -> None:
        while not self._over.wait(_TICK):
            progress(self.so_far())

    def _weigh(self, child: Child) -> None:
        """From outside, since a child that is killed cannot report its own memory."""
        import psutil

        with suppress(psutil.Error):
            is_alone = not self._job.runs_users_code and self._job.workers == 1
            processes = [psutil.Process(child.pid)] if is_alone else family(child.pid)
            self._peak = max(self._peak, sum(process.memory_info().rss for process in processes) / MEGABYTE)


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
