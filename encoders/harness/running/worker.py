"""One job from instance to checked answer, reporting as it goes, since it may be killed at any moment."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from time import perf_counter
from typing import Any

from .... import models
from ....models.errors import GaveUp, Impossible, PuzzlesatError, Unsupported, WrongAnswer
from ... import solvers
from ...ask import Ask
from ...solvers.question import Oracle, Question, Reply
from .. import catalog
from .job import ERRORS, Job, Tap

# Takes the fields of a Result that have changed, and `clock`: the one now counting time, if any.
Report = Callable[..., None]


class Meter:
    """A solver, with the figures of its calls reported. Importing it counts as neither building nor solving."""

    def __init__(self, name: str, seed: int, scratch: str | None, report: Report) -> None:
        self._connect, self._report = partial(solvers.connect, name, seed, scratch), report
        self._seconds = {"build_seconds": 0.0, "solve_seconds": 0.0}
        self._counts = dict.fromkeys(("variables", "constraints", "solver_calls"), 0)
        self._clock: str | None = None
        self._since = 0.0

    def __call__(self, question: Question) -> Reply:
        counts = self._counts
        counts["variables"] = max(counts["variables"], question.formula.variables)
        counts["constraints"] = max(counts["constraints"], question.formula.constraints)
        counts["solver_calls"] += 1
        solver = self._solver
        self.switch("solve_seconds", question=question.about)
        reply = solver(question)
        if reply.conflicts is not None:
            counts["conflicts"] = counts.get("conflicts", 0) + reply.conflicts
        self.switch("build_seconds")
        return reply

    def switch(self, clock: str | None, **news: object) -> None:
        now = perf_counter()
        if self._clock:
            self._seconds[self._clock] += now - self._since
        self._clock, self._since = clock, now
        self._report(clock=clock, **self._seconds, **self._counts, **news)

    @cached_property
    def _solver(self) -> Oracle:
        self.switch(None)
        return self._connect()


def work(job: Job, tap: Tap, scratch: str | None, report: Report) -> None:
    try:
        try:
            _solve(job, tap, scratch, report)
            status, message = "solved", None
        except (Impossible, GaveUp) as ending:
            status, message = _status(ending), str(ending)
        tap.finish(status)
        if status == "impossible" and (no_answer := models.load(job.puzzle).no_answer) is not None:
            _accept(job, no_answer, report)
            status = "solved"
    except Unsupported as error:
        status = "unsupported"
        message = f"{error}, or an encoding of clauses: {', '.join(catalog.clause_encodings(job.puzzle))}"
    except WrongAnswer as fault:
        status, message = "wrong", f"{job.encoding.name} gave a wrong answer: {fault}"
    except PuzzlesatError as error:
        status, message = _status(error), str(error)
    except MemoryError:
        status, message = "memout", "the machine's memory ran out"
    except Exception as error:
        status, message = ("crashed", f"{job.encoding.name} failed: {catalog.describe_fault(error, job.encoding)}")
    report(status=status, message=message or "", peak_megabytes=_peak_megabytes())


def _solve(job: Job, tap: Tap, scratch: str | None, report: Report) -> None:
    puzzle, encoding = models.load(job.puzzle), catalog.load(job.puzzle, job.encoding)
    solver = job.solver or catalog.default_solver(encoding)
    solvers.require_known(solver)
    report(solver=solver)
    meter = Meter(solver, job.seed, scratch, report)
    answer = None

    def consult(question: Question) -> Reply:
        if answer is not None and job.bound is not None and ask.lower_bound > job.bound:
            raise GaveUp("no answer is within the bound; a larger --bound is needed")
        return tap(question, meter)

    meter.switch("build_seconds")
    try:
        ask = Ask(
            consult,
            job.bound,
            on_proved=lambda size: report(lower_bound=size),
            takes_integers=solver == solvers.CPSAT,
        )
        ask.rule_out(puzzle.least_size(job.instance) - 1)
        answer = encoding.solve(job.instance, ask)
        if _accept(job, answer, report) > ask.lower_bound and job.optimal:
            for better in catalog.package(job.puzzle, "optimal").improve(job.instance, answer, ask):
                _accept(job, better, report)
    finally:
        meter.switch(None)


def _accept(job: Job, answer: Any, report: Report) -> int:
    """Replays the very text that will be printed, and reports it. Returns its size."""
    puzzle = models.load(job.puzzle)
    try:
        output = puzzle.write_answer(answer)
    except (AttributeError, IndexError, TypeError):
        raise WrongAnswer(f"solve() returned {type(answer).__name__}, which is no {job.puzzle} answer") from None
    written = puzzle.read_answer(output)
    puzzle.replay(job.instance, written)
    size = puzzle.size(written)
    report(output=output, size=size, **({"lower_bound": 0} if written == puzzle.no_answer else {}))
    return size


def _status(error: PuzzlesatError) -> str:
    return next((status for status, kind in ERRORS.items() if isinstance(error, kind)), "crashed")


def _peak_megabytes() -> float:
    """From /proc, since getrusage would include the peak of the process that started this one."""
    if sys.platform == "linux":
        with suppress(OSError), open("/proc/self/status") as status:
            return sum(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
    return 0.0
