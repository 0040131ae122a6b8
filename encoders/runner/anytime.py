"""Solving a run's questions in such a way that a time limit or Ctrl-C loses no solution.

Most solvers cannot be interrupted. So once there may be a solution to lose, the solver moves to a child process, which
reports each solution as it is found. The supervisor kills that child first, and the worker lives on to decode the best.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic

from puzzlesat.encoders.formula.question import Question, Reply, Satisfiability
from puzzlesat.encoders.formula.variables import Assignment
from puzzlesat.models.support.errors import SolverFailed
from puzzlesat.models.support.messages import describe_exit

from .events import INTERRUPTED, Ended, Send, Undecoded
from .meter import SolverMeter
from .result import EndReason, RunStatus
from .solver_process import SolverProcess
from .winding_down import quick_reply

_SECONDS_FOR_LAST_QUESTIONS = 3.0  # After a run was cut short, all of its further questions share this time.
_SECONDS_OF_A_HARD_QUESTION = 1.0  # One that has had this long without a solution is not tried again.


class AnytimeOracle:
    """An oracle that still replies after its solver was killed, so that the encoding can reach its answer."""

    def __init__(self, meter: SolverMeter, send: Send) -> None:
        self._meter, self._send = meter, send
        self._processes: dict[str, SolverProcess] = {}  # by the solver's name
        self._best: Assignment | None = None  # This is the best solution of the running search.
        self._last_pid: int | None = None
        self._announced = Undecoded(False)
        self._deadline = 0.0
        self.undecoded: Assignment | None = None  # This is the last solution, unless an answer has followed it.
        self.cut_short: Ended | None = None  # This is the run's ending, once it has been cut short.
        self.peak_megabytes = 0.0

    def __call__(self, question: Question) -> Reply:
        """Return the solver's reply or, once the run is cut short, the best that can be had at once."""
        if self.cut_short:
            reply = quick_reply(question, self.undecoded, self._solve_before_deadline)
        else:
            reply = self._search(question)
        self.undecoded, self._best = reply.assignment or self.undecoded, None
        self._announce()
        return reply

    def forget_solutions(self) -> None:
        """Record that the encoding has given its answer for the solutions so far."""
        self.undecoded = None
        self._announce()

    def wind_down(self, ending: Ended) -> None:
        """Cut the run short for this reason, unless it has been already."""
        if not self.cut_short:
            self.cut_short = ending._replace(reason=ending.reason or EndReason.CUT_SHORT)
            self._deadline = monotonic() + _SECONDS_FOR_LAST_QUESTIONS
            self._announce()

    def close(self) -> None:
        """End the solvers' processes."""
        while self._processes:
            self._processes.popitem()[1].child.close()

    def _announce(self) -> None:
        """Tell the supervisor whether to wait for the encoding at a limit, and which process to kill then."""
        if self.cut_short:  # Even after an answer, the encoding may have better ones to yield.
            notice = Undecoded(True)
        else:
            notice = Undecoded(True, self._last_pid) if self._best or self.undecoded else Undecoded(False)
        if notice != self._announced:
            self._announced = notice
            self._send(notice)

    def _search(self, question: Question) -> Reply:
        """Solve the question in full, unless the run is cut short meanwhile."""
        name, objective = self._meter.backend_for(question).name, question.formula.objective
        if not (self.undecoded or objective or name in self._processes):
            return self._meter(question)  # Killing the worker would lose nothing.
        started, self._best = monotonic(), None
        reply, stop = self._search_in_child(question)
        if stop is None or not (self._best or self.undecoded):
            return reply
        self.wind_down(stop)
        if self._best:
            self._best.optimal = False
            return reply._replace(verdict=Satisfiability.SAT, assignment=self._best)
        if not objective and monotonic() - started > _SECONDS_OF_A_HARD_QUESTION:
            return Reply(Satisfiability.SKIPPED)
        return quick_reply(question, self.undecoded, self._solve_before_deadline)

    def _search_in_child(self, question: Question) -> tuple[Reply, Ended | None]:
        """Return the solver's reply, with the cause if it was stopped. Raise that if there is no solution to keep."""
        try:
            with self._process_for(question) as solver:
                self._last_pid = solver.child.pid
                self._announce()
                reply = self._meter(question._replace(watch=partial(self._follow, question)), solver)
        except KeyboardInterrupt:  # This happens only in the caller's own process.
            if not (self._best or self.undecoded):
                raise
            return Reply(Satisfiability.UNKNOWN), INTERRUPTED
        if solver.has_died:  # If the supervisor killed it, the supervisor replaces this cause by its own.
            death = f"{solver.name} {describe_exit(solver.child.exit_code)}"
            if not (self._best or self.undecoded):
                raise SolverFailed(death)
            return reply, Ended(RunStatus.GAVE_UP, death)
        if reply.verdict is Satisfiability.UNKNOWN and question.own_formula.objective and question.budget is None:
            return reply, Ended(RunStatus.GAVE_UP, f"{solver.name} stopped at a limit of its own")
        return reply, None

    def _follow(self, question: Question, progress: Reply) -> None:
        """Keep the search's best solution, which need not be its last: HiGHS also reports worse ones."""
        if found := progress.assignment:
            self._best = min(found, self._best or found, key=question.formula.cost)
            self._announce()
        if question.watch:
            question.watch(progress)

    def _solve_before_deadline(self, question: Question) -> Reply:
        """Return the solver's reply, which is UNKNOWN if the time for the last questions runs out."""
        if (seconds := self._deadline - monotonic()) <= 0:
            return Reply(Satisfiability.UNKNOWN)
        with self._process_for(question) as solver, solver.child.time_limit(seconds):
            return self._meter(question if solver.declared.keeps_budgets else question._replace(budget=None), solver)

    @contextmanager
    def _process_for(self, question: Question) -> Iterator[SolverProcess]:
        """Yield the process of the question's solver. It is kept for the next question unless it dies or fails."""
        backend = self._meter.backend_for(question)
        solver = self._processes.pop(backend.name, None) or SolverProcess(backend, question)
        try:
            yield solver
            if not solver.has_died:
                self._processes[backend.name] = solver
        finally:
            self.peak_megabytes = max(self.peak_megabytes, solver.peak_megabytes)
            if backend.name not in self._processes:
                solver.child.close()
