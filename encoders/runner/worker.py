"""The worker's side of a run, which takes one job from its instance to a checked answer in its own process."""

from collections.abc import Iterable
from functools import cache, partial
from time import perf_counter
from types import GeneratorType
from typing import Any

from puzzlesat.encoders.ask import Ask
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.formula import arguments
from puzzlesat.encoders.formula.question import Question, Reply
from puzzlesat.encoders.formula.tags import invalid_call
from puzzlesat.models import loader
from puzzlesat.models.support import systems
from puzzlesat.models.support.errors import (
    BadInstance,
    GaveUp,
    Impossible,
    InputError,
    InvalidCall,
    PuzzleFault,
    PuzzlesatError,
    UnknownRule,
    WrongAnswer,
)
from puzzlesat.models.support.messages import ignore
from puzzlesat.models.support.processes import can_fork
from puzzlesat.models.user_code.portable import describe_fault

from .encoding import Encoding, built_in_encodings, loaded, package
from .events import Claimed, Ended, Note, Send, timed_out
from .incumbent import BrokenPromise, FalseBound, Incumbent
from .job import Job, cannot_list
from .meter import BUILDING
from .observer import Observer, RunContext, StopRun
from .oracle import RunOracle
from .result import EndReason, RunStatus
from .settings import general_part, resolve_settings

SECONDS_TO_DECODE = 5.0  # A worker whose search was cut short gets this long to decode and check its best solution.


def work(job: Job, observer: Observer[object] | None, scratch: str | None, send: Send) -> None:
    """Load the puzzle and the encoding, run the job, and report through `send`. The last event is `Ended`."""
    notify = cache(lambda text: send(Note(text)))  # The cache sends each note only once.
    try:
        with arguments.argument_checking(job.encoding.is_users, notify), loader.loaded(job.puzzle) as puzzle:
            job.require_sizes_if_needed(puzzle)
            send(puzzle.sizing)
            with loaded(puzzle, job.encoding) as encoding:
                settings = resolve_settings(job.settings, encoding, job.defaults)
                run = RunContext(job, puzzle, job.solver or encoding.solver, settings, notify, send, encoding)
                ending = _Worker(run, observer, scratch).work()
    except Exception as error:
        ending = _ending_for(error, job)
    send(ending._replace(peak_megabytes=max(ending.peak_megabytes, systems.own_peak_megabytes())))


class _TimedOut(StopRun):
    """The time limit has passed in a run under `in_process`, which no supervisor can kill."""


class _Worker:
    """One run of a loaded encoding. It collects the encoding's answers and bounds, and decides how the run ends."""

    def __init__(self, run: RunContext, observer: Observer[object] | None, scratch: str | None) -> None:
        job, puzzle = run.job, run.puzzle
        self._run, self._job, self._puzzle = run, job, puzzle
        self._instance = puzzle.read(job.instance, ignore)
        self._is_observed, self._observer = observer is not None, observer or Observer()
        self._observer.run = run
        self._oracle = RunOracle(run, observer, scratch, self._record_solver_bound)
        self._incumbent = Incumbent(job, puzzle, run.send, self._oracle.meter.seconds)
        self._started, self._deadline = perf_counter(), float("inf")
        self._claimant = ""  # This stays empty for the bound that the puzzle itself gets by counting.
        takes_integers = bool(solvers.find(run.solver).takes)
        self._ask = Ask(self._answer_question, job.bound, self._record_bound, takes_integers, puzzle.sizing)
        can_run_in_parallel = not (self._is_observed or job.in_process) and (can_fork() or not job.runs_user_code)
        if job.workers > 1 and can_run_in_parallel:
            from .beside import start_beside

            self._ask.beside = partial(start_beside, run, self._oracle, self._ask)  # type: ignore[method-assign]

    def work(self) -> Ended:
        """Run the encoding, inform the observer of the ending, and return that ending."""
        ending, omissions = self._run_encoding(), self._oracle.omissions
        if ending.status is RunStatus.GAVE_UP:
            ending = self._second_opinion() or ending
        if ending.reason in (EndReason.OPTIONS, EndReason.UNKNOWN_RULE):
            return ending
        if omissions and omissions.complaint and ending.status not in (RunStatus.CRASHED, RunStatus.BAD_INPUT):
            raise UnknownRule(omissions.complaint)
        if ending.status is RunStatus.IMPOSSIBLE or (ending.status is RunStatus.SOLVED and self._job.all_answers):
            self._record_claim()
        self._observer.last_answer, self._observer.best_size = self._incumbent.latest, self._incumbent.size
        self._observer.finish(ending)
        if ending.status is RunStatus.IMPOSSIBLE and self._puzzle.no_answer is not None:
            self._incumbent.accept(self._puzzle.no_answer, self._job.encoding.name)
            ending = ending._replace(status=RunStatus.SOLVED)
        if not self._is_observed:
            self._oracle.note_unused_settings()
        return ending

    def _run_encoding(self) -> Ended:
        """Run the encoding with the clocks running, and return how it ended."""
        oracle = self._oracle
        oracle.meter.switch(BUILDING)
        try:
            self._solve()
            ending = Ended(RunStatus.SOLVED, oracle.completeness.doubt if oracle.completeness else self._advice())
        except _TimedOut:
            ending = timed_out(self._job.time_limit or 0)
        except StopRun as cause:
            ending = Ended(RunStatus.GAVE_UP, str(cause))
        except (Exception, SystemExit) as error:
            # An encoding may fail only because it took the last assignment for an optimum.
            is_excused = oracle.cut_short and not isinstance(error, FalseBound | BrokenPromise | PuzzleFault)
            ending = Ended(RunStatus.GAVE_UP) if is_excused else _ending_for(error, self._job)
        finally:
            oracle.stop_keeping_solutions()
        oracle.meter.switch(None)
        if oracle.cut_short and ending.status in (RunStatus.SOLVED, RunStatus.GAVE_UP):
            ending = oracle.cut_short
        return ending._replace(peak_megabytes=oracle.anytime.peak_megabytes if oracle.anytime else 0)

    def _advice(self) -> str:
        """Return how to claim the solver's optimum, if the run ends on one that the encoding did not claim."""
        if not (self._oracle.has_unclaimed_optimum and self._job.optimal) or self._incumbent.is_optimal:
            return ""
        claim = "pass objective_is_size=True" if self._puzzle.sizing.is_whole else "call ask.rule_out(size)"
        return f"the solver proved its objective optimal (if that is the size, {claim} to claim it)"

    def _second_opinion(self) -> Ended | None:
        """Recheck an outside solver's refutation that made a built-in encoding give up, and return an ending if false.

        Such a refutation proves no bound, so the audit of claims does not cover it.
        """
        job, refuted = self._job, self._oracle.unbounded_refutation
        is_outside = job.solver is not None and solvers.find(job.solver).argument
        if refuted is None or not is_outside or job.encoding.is_users or self._is_observed:
            return None
        from .second_opinion import objection

        return objection(refuted, job.claimant)

    def _solve(self) -> None:
        """Collect the encoding's answers, and improve on them under `optimal`. Raise if it finds none."""
        job, incumbent = self._job, self._incumbent
        if least_size := self._puzzle.least_size(self._instance):
            self._oracle.counting_bound = least_size
            self._ask.rule_out(least_size - 1)
        self._claimant = job.claimant
        can_improve = job.optimal and self._run.settings.improve and not job.puzzle.is_users
        try:
            self._consume_answers(self._answers())
        except Impossible:
            if incumbent.output is None:  # After an answer, Impossible only means that there are no more.
                raise
            self._require_promised_optimum()
        except GaveUp:
            if incumbent.output is None or not can_improve:
                raise
        incumbent.require_true_bound()
        if incumbent.output is None:
            raise GaveUp(f"{job.encoding.name} ended with no answer")
        if job.all_answers and not incumbent.is_within_bound:
            raise GaveUp("none of its answers is within the bound")
        if can_improve and not (incumbent.is_optimal or self._oracle.cut_short):
            self._improve(self._puzzle.read_answer(incumbent.output))

    def _answers(self) -> Iterable[Any]:
        """Call the encoding, and yield each answer that it yields or returns."""
        job = self._job
        lists_plans = job.all_answers and not job.encoding.is_users
        solve = package(job.puzzle.name, job.encoding.name).all_plans if lists_plans else self._run.encoding.solve
        returned = solve(self._instance, self._ask, **self._run.settings.parameters)
        if isinstance(returned, GeneratorType):
            returned = yield from returned
            if returned is None:
                return
        elif job.all_answers:
            raise cannot_list(job.encoding.name)
        yield returned

    def _consume_answers(self, answers: Iterable[Any]) -> None:
        """Check each answer, and stop as soon as the job needs no further one."""
        job, incumbent = self._job, self._incumbent
        for answer in answers:
            if self._oracle.cut_short and self._puzzle.is_no_answer(answer):
                return
            incumbent.accept(answer, job.encoding.name, self._ask.size_promise)
            self._oracle.forget_solutions()
            if job.all_answers or job.to_the_end:
                self._observer.improving = True
            elif incumbent.is_optimal or (incumbent.is_within_bound and not job.optimal):
                return
            else:
                self._observer.improving = job.optimal
        self._require_promised_optimum()

    def _require_promised_optimum(self) -> None:
        """Raise BrokenPromise if the encoding has ended without an answer as good as its optimal objective."""
        if (promise := self._ask.size_promise) and self._incumbent.size is not None:
            self._incumbent.require_kept_promise(promise.breach_by_ending(self._incumbent.size))

    def _improve(self, best: Any) -> None:
        """Look for smaller answers with the built-in encodings, which build on the lower bound so far."""
        job, oracle, name = self._job, self._oracle, self._job.puzzle.name
        if self._ask.lower_bound > oracle.counting_bound:
            self._record_claim()
        elif job.encoding.is_users:
            default = Encoding(built_in_encodings(name)[0])
            self._claimant = job._replace(encoding=default, solver=self._run.solver).claimant
        if "full_presolve" not in general_part(job.settings):  # The built-in searches are quicker without it.
            oracle.settings = oracle.settings._replace(full_presolve=False)
        oracle.stop_keeping_solutions()
        instance = self._puzzle.read(job.instance, ignore)
        with arguments.argument_checking(False, self._run.notify):
            for finder, better in package(name, package(name).OPTIMISER).improve(instance, best, self._ask):
                is_namesake = job.encoding.is_users and finder == job.encoding.name
                self._incumbent.accept(better, f"the built-in {finder}" if is_namesake else finder)

    def _answer_question(self, question: Question) -> Reply:
        """Return the reply to one of the encoding's questions, or raise StopRun if the run should end here."""
        job, incumbent, sizing = self._job, self._incumbent, self._puzzle.sizing
        incumbent.require_true_bound()
        # After a search was cut short, more questions may be needed to turn its solution into an answer.
        if self._oracle.cut_short and not self._oracle.has_undecoded_solution:
            raise StopRun
        if incumbent.is_optimal and not (job.all_answers or job.to_the_end):
            raise StopRun
        if incumbent.size is not None and not sizing.is_within(incumbent.bound, job.bound):
            looser = "smaller" if sizing.larger_is_better else "larger"
            raise StopRun(f"no answer is within the bound; a {looser} --bound is needed")
        if question.objective_is_size and not self._puzzle.size:
            raise invalid_call(f"objective_is_size needs a function size(answer), which {job.puzzle.name} lacks")
        if job.all_answers and question.enumeration and question.enumeration.objective:
            self._run.notify("the formula has an objective, so only ever better answers are listed")
        if job.in_process and job.time_limit and perf_counter() - self._started > job.time_limit:
            self._time_out(job.time_limit)
        return self._oracle(question)

    def _time_out(self, limit: float) -> None:
        """End a run under `in_process` that has passed its limit, once it has had time to decode a solution."""
        self._deadline = min(self._deadline, perf_counter() + SECONDS_TO_DECODE)
        anytime = self._oracle.anytime
        if not (anytime and anytime.undecoded) or perf_counter() > self._deadline:
            raise _TimedOut
        anytime.wind_down(timed_out(limit))

    def _record_solver_bound(self, question: Question, least: int) -> None:
        """Pass the solver's bound on an objective to the encoding's promise, which makes it a bound on the size."""
        if self._ask.size_promise:
            self._ask.size_promise.record_least(question, least)

    def _record_bound(self, size: float) -> None:
        """Record a bound that the encoding claims, unless the observer distrusts it or the search was cut short."""
        if self._observer.trusts_bounds and not self._oracle.cut_short:
            self._record_claim()
            self._incumbent.record_bound(size)
            self._observer.proved(size)

    def _record_claim(self) -> None:
        """Tell the supervisor whose claims the result now rests on, unless they are trusted."""
        if self._claimant:
            self._run.send(Claimed(self._claimant))


def _ending_for(error: BaseException, job: Job) -> Ended:
    """Return the ending that an exception stands for. Under `in_process`, raise a crash or bad input again."""
    name = job.encoding.name if job.encoding.is_users else job.claimant or job.encoding.name
    if job.in_process and not isinstance(error, Impossible | GaveUp | WrongAnswer):
        raise error
    match error:
        case FalseBound():
            return Ended(RunStatus.WRONG, f"{name} gave a bound that is false: {error}", EndReason.FALSE_BOUND)
        case BrokenPromise():
            return Ended(RunStatus.WRONG, f"{name} says objective_is_size=True, but {error}", EndReason.FALSE_BOUND)
        case WrongAnswer():
            return Ended(RunStatus.WRONG, f"{name} gave a wrong answer: {error}")
        case BadInstance():
            return Ended(RunStatus.BAD_INPUT, str(error), EndReason.INSTANCE)
        case PuzzleFault():
            return Ended(RunStatus.CRASHED, str(error), EndReason.PUZZLE)
        case UnknownRule():
            return Ended(RunStatus.BAD_INPUT, str(error), EndReason.UNKNOWN_RULE)
        case InputError() if not isinstance(error, InvalidCall):
            return Ended(RunStatus.BAD_INPUT, str(error), EndReason.OPTIONS)
        case PuzzlesatError():
            return Ended(RunStatus.of(error), str(error))
        case MemoryError():
            return Ended(RunStatus.MEMOUT, "the machine's memory ran out")
    return Ended(
        RunStatus.CRASHED,
        f"{name} failed: {describe_fault(error, name if job.encoding.is_standalone else job.puzzle.path)}",
    )
