"""The caller's side of a run, which starts the worker, enforces its limits, and gathers its events into a Result."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from time import monotonic, perf_counter, sleep
from typing import Any

from puzzlesat.models.sizing import Sizing
from puzzlesat.models.support import systems
from puzzlesat.models.support.errors import reporting_os_errors, require_function
from puzzlesat.models.support.messages import Notify, describe_exit, ignore
from puzzlesat.models.support.processes import Process

from .events import (
    INTERRUPTED,
    Claimed,
    Ended,
    Event,
    Found,
    Note,
    Observed,
    Proved,
    Rejected,
    Statistics,
    Undecoded,
    Unmatched,
    timed_out,
)
from .finishing import final_result, memory_limit_message
from .job import Job
from .observer import Observer
from .result import EndReason, Progress, Result, RunStatus
from .worker import SECONDS_TO_DECODE, work

Cancel = Callable[[], bool]  # It returns True once the run should stop.

_POLL_SECONDS = 0.02  # This is the interval between checks of the limits, and between reports of progress.


def run(
    job: Job,
    observer: Observer[Any] | None = None,
    *,
    notify: Notify = ignore,
    progress: Progress | None = None,
    cancel: Cancel | None = None,
    audit: Callable[[Result], Result] = lambda result: result,
    label: str = "",
) -> Result:
    """Run the job, and return a result whose status tells how it ended, even by Ctrl-C.

    Only a job with `in_process` lets an encoding's exception through. `progress` gets the result so far, from another
    thread. The run is interrupted once `cancel` returns True. `audit` may amend the result before its message is
    worded. A `label` marks each line that the run prints.
    """
    if progress is not None:
        require_function(progress, "progress")
    supervisor = _Supervisor(job, observer, notify, cancel)
    with scratch_folder() if job.runs_user_code else nullcontext() as scratch:
        task = partial(work, job, observer, scratch)
        if job.in_process:
            supervisor.call(task)
        else:
            with Process[Event](
                task, fresh=job.memory_limit is not None, runs_user_code=job.runs_user_code, label=label
            ) as process:
                supervisor.follow(process, progress)
            supervisor.record_exit(process)
    return final_result(job, audit(supervisor.so_far()), supervisor.unmatched)


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Yield a temporary folder for a run. The caller's process removes it, since a killed worker cannot."""
    from tempfile import TemporaryDirectory

    with reporting_os_errors("make", "a folder among the temporary files (TMPDIR)"):
        scratch = TemporaryDirectory(prefix="puzzlesat-", ignore_cleanup_errors=True)
    with scratch as folder:
        yield folder


class _Supervisor:
    """The state of one run as its caller sees it, built up from the worker's events."""

    def __init__(self, job: Job, observer: Observer[Any] | None, notify: Notify, cancel: Cancel | None) -> None:
        self._job, self._observer, self._notify, self._cancel = job, observer, notify, cancel
        self._result = Result(
            job.puzzle.name, job.encoding.name, job.solver, job.seed, settings=dict(job.settings), instance=job.instance
        )
        self._statistics, self._peak = Statistics(None, job.solver), 0.0
        self._answers: list[str] = []
        self._trace: list[tuple[float, float | None, float | None]] = []
        self.unmatched = ""
        self._started = self._statistics_time = perf_counter()
        self._stopped: Ended | None = None
        self._finished = threading.Event()
        self._undecoded = Undecoded(False)

    def so_far(self) -> Result:
        """Return the result as it stands now, including the time since the last statistics arrived."""
        statistics = self._statistics.after(perf_counter() - self._statistics_time)._asdict()
        del statistics["clock"]
        return self._result._replace(answers=self._answers, trace=self._trace, peak_megabytes=self._peak, **statistics)

    def handle(self, event: Event) -> None:
        """Update the result with one event from the worker."""
        match event:
            case Note(text):
                self._notify(text)
            case Sizing():
                self._result = self._result._replace(sizing=event)
            case Statistics():
                self._statistics, self._statistics_time = event, perf_counter()
            case Proved(bound, seconds):
                lower_bound, upper_bound = self._result.sizing.split(bound)
                self._result = self._result._replace(lower_bound=lower_bound, upper_bound=upper_bound)
                if self._result.has_bound:
                    self._extend_trace(seconds)
                else:
                    self._trace = []
            case Found(answer, size, encoding, seconds):
                if not self._job.all_answers:
                    self._answers = []
                self._answers.append(answer)
                if len(self._answers) == 1 or self._result.sizing.is_better(size or 0, self._result.size or 0):
                    self._result = self._result._replace(output=answer, size=size, encoding=encoding)
                    self._extend_trace(seconds)
            case Undecoded():
                self._undecoded = event
            case Claimed(claimant):
                self._result = self._result._replace(claimant=claimant)
            case Rejected(answer):
                self._result = self._result._replace(rejected=answer)
            case Unmatched(complaint):
                self.unmatched = complaint
            case Observed(finding) if self._observer:
                self._observer.receive(finding)
            case Ended(status, message, reason, peak_megabytes):
                if self._stopped and (reason is EndReason.CUT_SHORT or status is RunStatus.CRASHED):
                    status, message, reason, _ = self._stopped  # The worker cannot tell why its solver was killed.
                self._result = self._result._replace(status=status, message=message, reason=reason)
                self._peak = max(self._peak, peak_megabytes)

    def call(self, task: Callable[[Callable[[Event], None]], None]) -> None:
        """Run the task in this process. Ctrl-C keeps the best answer so far, or propagates if there is none."""
        try:
            task(self.handle)
        except KeyboardInterrupt:
            if self._result.output is None:
                raise  # The traceback shows the user where the time was going.
            self.handle(INTERRUPTED)

    def follow(self, process: Process[Event], progress: Progress | None) -> None:
        """Handle the worker's events until it ends, is stopped at a limit, or is interrupted."""
        # The caller's `progress` has a thread of its own, so the limits are enforced whatever it does.
        watchdog = threading.Thread(target=self._enforce_limits, args=[process], daemon=True)
        reporter = threading.Thread(target=self._report_progress, args=[progress], daemon=True)
        try:
            if self._job.time_limit or self._job.memory_limit or self._cancel or self._job.keeps_best_so_far:
                watchdog.start()
            if progress:
                reporter.start()
            try:
                self._handle_events(process)
            except KeyboardInterrupt:
                if self._stopped or not self._undecoded.exists:
                    raise
                self._stopped = INTERRUPTED  # The watchdog kills the solver. A second Ctrl-C does not wait for more.
                self._handle_events(process)
        except KeyboardInterrupt:
            self._stopped, self._result = INTERRUPTED, self._result._replace(status=RunStatus.RUNNING)
            self._sample_memory(process)
        finally:
            self._finished.set()
            if watchdog.is_alive():
                watchdog.join()
            if reporter.is_alive():
                reporter.join(5 * _POLL_SECONDS)

    def record_exit(self, process: Process[Event]) -> None:
        """Record why the worker exited without a result."""
        if self._result.status is RunStatus.RUNNING:
            ending = self._stopped or Ended(RunStatus.CRASHED, f"the run's process {describe_exit(process.exit_code)}")
            place = f" at {self._statistics.question}" if self._statistics.question else ""
            self.handle(ending._replace(message=ending.message + place))

    def _handle_events(self, process: Process[Event]) -> None:
        for event in process:
            self.handle(event)
            if isinstance(event, Ended):
                return
        if self._answers and not self._stopped:
            # A batch system signals every process, and the signal may reach this one after the worker.
            sleep(10 * _POLL_SECONDS)

    def _extend_trace(self, seconds: float) -> None:
        if self._job.optimal:
            result = self._result
            bound = result.upper_bound if result.sizing.larger_is_better else result.lower_bound
            self._trace.append((round(seconds, 4), result.size, bound))

    def _enforce_limits(self, process: Process[Event]) -> None:
        """Poll until the run ends, and kill the worker if it is cancelled or exceeds a limit."""
        job = self._job
        while not (self._stopped or self._finished.wait(_POLL_SECONDS)):
            if job.memory_limit:
                self._sample_memory(process)
            if self._cancel and self._cancel():
                self._stopped = INTERRUPTED
            elif job.time_limit and perf_counter() - self._started > job.time_limit - self._reserve():
                self._stopped = timed_out(job.time_limit)
            elif job.memory_limit and self._peak > job.memory_limit:
                self._stopped = Ended(RunStatus.MEMOUT, memory_limit_message(job.memory_limit))
        if self._stopped:
            self._sample_memory(process)
            self._wait_for_decoding(process)
            process.kill()

    def _wait_for_decoding(self, process: Process[Event]) -> None:
        """If the worker has a solution to decode, kill its solver and give it a few seconds to end by itself."""
        deadline = monotonic() + SECONDS_TO_DECODE
        while self._undecoded.exists and monotonic() < deadline and not self._finished.is_set():
            if solver_pid := self._undecoded.solver_pid:  # The worker may yet start one, so this is repeated.
                systems.kill_child(process.pid, solver_pid)
            self._finished.wait(_POLL_SECONDS)

    def _reserve(self) -> float:
        """Return how long before the time limit to stop, which is 0 unless a solution has yet to be decoded."""
        return self._job.decoding_reserve if self._undecoded.exists else 0

    def _report_progress(self, progress: Progress) -> None:
        while not self._finished.wait(_POLL_SECONDS):
            progress(self.so_far())

    def _sample_memory(self, process: Process[Event]) -> None:
        """Measure the worker's memory from outside, since a killed process cannot report its own peak."""
        may_have_children = self._job.runs_user_code or self._job.workers > 1
        self._peak = max(self._peak, systems.resident_megabytes(process.pid, may_have_children))
