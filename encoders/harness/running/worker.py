"""One job from instance to checked answer, reporting as it goes, since it may be killed at any moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from time import perf_counter

from .... import models
from ....models.errors import GaveUp, Impossible, InputError, PuzzlesatError, WrongAnswer
from ....models.io.reading import Notify, ignore
from ... import solvers
from ...ask import Ask
from ...solvers import arguments
from ...solvers.backend import Setup
from ...solvers.methods import Methods
from ...solvers.question import Outcome, Question, Reply
from ..encoding import Loaded, describe_fault, loaded, package
from ..settings import Settings, resolved
from .incumbent import FalseBound, Incumbent
from .job import Job
from .meter import BUILDING, Meter, Report
from .observer import Observer, Run, StopRun
from .result import Status


def work(job: Job, observer: Observer | None, scratch: str | None, report: Report) -> None:
    notify = cache(lambda note: report(note=note))  # so each is said once
    try:
        with arguments.reading(job.encoding.is_users, notify), loaded(job.puzzle, job.encoding, notify) as encoding:
            status, message = _Worker(job, encoding, observer, scratch, report, notify).run()
    except Exception as error:
        status, message = _ending(error, job)
    report(status=status, message=message, peak_megabytes=_peak_megabytes())


class _Worker:
    def __init__(
        self, job: Job, encoding: Loaded, observer: Observer | None, scratch: str | None, report: Report, notify: Notify
    ) -> None:
        self._job, self._encoding = job, encoding
        self._puzzle, self._settings = models.load(job.puzzle), resolved(job.settings, encoding)
        solvers.require_known(solver := job.solver or encoding.solver)
        report(solver=solver)
        self._is_watched, self._observer = observer is not None, observer or Observer()
        self._observer.run = Run(job, solver, self._settings.methods, notify, lambda finding: report(finding=finding))
        self._setup = Setup(job.seed, self._settings.methods, self._settings.cpsat, job.workers, scratch, notify)
        self._meter = Meter(solver, job.solver is not None, self._setup, report)
        self._report, self._doubt = report, ""
        self._omit = _omitting(self._settings, self._record_doubt)
        self._ask = Ask(self._consult, job.bound, self._record_bound, solver == solvers.CPSAT)
        if job.workers > 1 and sys.platform == "linux" and not (self._is_watched or job.in_process):
            self._ask.beside = self._start_aside  # type: ignore[method-assign]
        self._incumbent, self._started, self._counted = Incumbent(job, report), perf_counter(), 0

    def run(self) -> tuple[Status, str]:
        self._meter.switch(BUILDING)
        try:
            self._solve()
            status, message = Status.SOLVED, ""
        except StopRun as reason:
            status, message = Status.GAVE_UP, str(reason)
        except (Exception, SystemExit) as error:
            if type(error) is InputError:  # the options are at fault, not the encoding
                raise
            status, message = _ending(error, self._job)
        self._meter.switch(None)
        if self._doubt and status not in (Status.CRASHED, Status.BAD_INPUT):
            raise InputError(self._doubt)
        self._observer.finish(status, message)
        if status is Status.IMPOSSIBLE and self._puzzle.no_answer is not None:
            self._incumbent.accept(self._puzzle.no_answer)
            status = Status.SOLVED
        if not self._is_watched:
            self._note_idle_settings()
        return status, message

    def _solve(self) -> None:
        job, ask, incumbent, parameters = self._job, self._ask, self._incumbent, self._settings.parameters
        self._counted = self._puzzle.least_size(job.instance)
        ask.rule_out(self._counted - 1)
        if job.all_plans:
            incumbent.accept(*package(job.puzzle, job.encoding.name).all_plans(job.instance, ask, **parameters))
            return
        incumbent.accept(answer := self._encoding.solve(job.instance, ask, **parameters))
        if job.optimal and not incumbent.is_optimal:
            self._observer.improving = True
            with arguments.reading(False, self._setup.notify):
                for finder, better in package(job.puzzle, "optimal").improve(job.instance, answer, ask):
                    incumbent.accept(better, encoding=finder)

    def _consult(self, question: Question) -> Reply:
        job, incumbent = self._job, self._incumbent
        if incumbent.is_optimal:
            raise StopRun
        if incumbent.best is not None and job.bound is not None and incumbent.lower_bound > job.bound:
            raise StopRun("no answer is within the bound; a larger --bound is needed")
        if job.in_process and job.time_limit and perf_counter() - self._started > job.time_limit:
            raise StopRun(f"the time limit of {job.time_limit:g} s was passed")
        question = self._omit(question)
        if question.bound is not None and question.bound < self._counted and not self._is_watched:
            return Reply(Outcome.UNSAT)  # counting has settled it
        return self._observer(question, self._meter)

    def _record_bound(self, size: int) -> None:
        if self._observer.trusts_bounds:
            self._incumbent.record_bound(size)

    def _record_doubt(self, doubt: str) -> None:
        self._doubt = doubt
        self._report(doubt=doubt)  # in case the run is killed with an answer in hand

    def _start_aside(self, search: Callable[[Ask], Iterator[None]]) -> Iterator[None]:
        from .aside import start_aside

        setup = self._setup._replace(workers=self._job.workers - 1, notify=ignore)
        meter = Meter(self._observer.run.solver, self._job.solver is not None, setup, lambda **_: None)
        omit = _omitting(self._settings, ignore)
        start_aside(search, self._ask, lambda question: meter(omit(question)))
        return iter(())

    def _note_idle_settings(self) -> None:
        used = set(self._meter.backends)
        if used == {solvers.CPSAT} and (idle := [name for name in self._job.settings if name in Methods._fields]):
            self._setup.notify(
                f"{idle[0]} had no effect: cpsat takes constraints as they are stated. Try a SAT --solver"
            )
        if used and solvers.CPSAT not in used and self._settings.cpsat:
            self._setup.notify("the cpsat settings had no effect, since cpsat did not run. Try --solver cpsat")


def _omitting(settings: Settings, on_doubt: Notify) -> Callable[[Question], Question]:
    if not settings.without:
        return lambda question: question
    from .omissions import Omissions

    return Omissions(settings.without, on_doubt).applied


def _ending(error: BaseException, job: Job) -> tuple[Status, str]:
    name = job.encoding.name
    if job.in_process and not isinstance(error, Impossible | GaveUp | WrongAnswer):
        raise error
    if isinstance(error, WrongAnswer):
        fault = "a bound that is false" if isinstance(error, FalseBound) else "a wrong answer"
        return Status.WRONG, f"{name} gave {fault}: {error}"
    if isinstance(error, PuzzlesatError):
        return Status.of(error), str(error)
    if isinstance(error, MemoryError):
        return Status.MEMOUT, "the machine's memory ran out"
    return Status.CRASHED, f"{name} failed: {describe_fault(error, job.encoding)}"


def _peak_megabytes() -> float:
    """From /proc, since getrusage would include the peak of the process that started this one."""
    if sys.platform == "linux":
        with suppress(OSError), open("/proc/self/status") as status:
            return sum(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
    return 0.0
