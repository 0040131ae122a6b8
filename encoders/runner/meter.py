"""Sending a run's questions to its solvers, and measuring those calls."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.backends.backend import Backend, Setup
from puzzlesat.encoders.formula.question import Question, Reply

from .events import Send, Statistics

if TYPE_CHECKING:
    from .solver_process import SolverProcess

BUILDING, SOLVING = "build_seconds", "solve_seconds"
# A question with a small budget ends too soon to be worth its own report, so such reports are spaced out in time.
_BRIEF_CONFLICTS = 1_000
_REPORT_SECONDS = 0.02


class SolverMeter:
    """An oracle that passes each question to a backend, and reports sizes, conflicts and times.

    Lowering counts as building. Importing a solver counts as neither building nor solving.
    """

    def __init__(self, solver: str, is_chosen: bool, setup: Setup, send: Send) -> None:
        """Use `solver` by default. If the user chose it (`is_chosen`), it overrides a solver that a question names."""
        self._solver, self._is_chosen, self._setup, self._send = solver, is_chosen, setup, send
        self.backends: dict[str, Backend] = {}
        self.used: set[str] = set()  # These are the solvers that got a question.
        self._statistics = Statistics(None, solver)
        self._since = self._reported = 0.0

    def __call__(self, question: Question, process: "SolverProcess | None" = None) -> Reply:
        """Solve the question, here or in the solver's `process`. Update the statistics, and return the reply."""
        backend = process or self.backend_for(question)
        self._record_size(*backend.prepare(question))
        self.used.add(backend.name)
        self._statistics = self._statistics._replace(
            question=question.about, solver_calls=self._statistics.solver_calls + 1
        )
        is_brief = question.budget is not None and question.budget <= _BRIEF_CONFLICTS
        quietly = is_brief and perf_counter() < self._reported + _REPORT_SECONDS
        self.switch(SOLVING, quietly)
        if question.formula.objective and (question.watch or not backend.declared.takes):
            question = question._replace(watch=partial(self._follow_growth, question.watch))
        reply = backend(question)
        self._record_size(*reply.cnf_size)
        if reply.conflicts is not None:
            self._statistics = self._statistics._replace(conflicts=(self._statistics.conflicts or 0) + reply.conflicts)
        self.switch(BUILDING, quietly)
        return reply

    def switch(self, clock: str | None, quietly: bool = False) -> None:
        """Stop the running clock and start `clock`, if any. Report the statistics unless `quietly` is set."""
        now = perf_counter()
        self._statistics, self._since = self._statistics.after(now - self._since)._replace(clock=clock), now
        if not quietly:
            self._reported = now
            self._send(self._statistics._replace(solvers_used="+".join(sorted(self.used))))

    def seconds(self) -> float:
        """Return the seconds spent on building and solving so far."""
        statistics = self._statistics.after(perf_counter() - self._since)
        return statistics.build_seconds + statistics.solve_seconds

    def backend_for(self, question: Question) -> Backend:
        """Return the backend of the solver that is to get the question."""
        return self.backend(self._solver if self._is_chosen else question.solver or self._solver)

    def backend(self, name: str) -> Backend:
        """Return the backend of the named solver, and connect to it on first use."""
        if name not in self.backends:
            self.switch(None)
            self.backends[name] = solvers.connect(name, **self._setup._asdict())
            self.switch(BUILDING)
        return self.backends[name]

    def _follow_growth(self, watch: Callable[[Reply], None] | None, progress: Reply) -> None:
        """Report the CNF's size as bounds on the objective add to it, since the run may be killed before the reply."""
        before = self._statistics
        self._record_size(*progress.cnf_size)
        if self._statistics is not before:
            self.switch(SOLVING)
        if watch:
            watch(progress)

    def _record_size(self, variables: int, constraints: int) -> None:
        so_far = self._statistics
        if variables > so_far.variables or constraints > so_far.constraints:
            self._statistics = so_far._replace(
                variables=max(so_far.variables, variables), constraints=max(so_far.constraints, constraints)
            )
