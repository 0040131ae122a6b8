"""The solvers of one run, with the figures of their calls."""

from collections.abc import Callable
from time import perf_counter

from ... import solvers
from ...solvers.backend import Backend, Setup
from ...solvers.question import Question, Reply

# Takes the fields of a Result that have changed, and the news that supervisor.py lists.
Report = Callable[..., None]

BUILDING, SOLVING = "build_seconds", "solve_seconds"
_BRIEF = 1_000  # conflicts; a question on such a budget ends too soon to be worth a report of its own
_REPORT_EVERY = 0.02  # seconds, among brief questions


class Meter:
    """Lowering counts as building. Importing a solver counts as neither building nor solving."""

    def __init__(self, solver: str, is_chosen: bool, setup: Setup, report: Report) -> None:
        self._solver, self._is_chosen, self._setup, self._report = solver, is_chosen, setup, report
        self.backends: dict[str, Backend] = {}
        self._seconds = {BUILDING: 0.0, SOLVING: 0.0}
        self._counts = dict.fromkeys(("variables", "constraints", "solver_calls"), 0)
        self._clock: str | None = None
        self._since = self._reported = 0.0
        self._about = ""

    def __call__(self, question: Question) -> Reply:
        backend = self._backend(self._solver if self._is_chosen else question.solver or self._solver)
        counts, self._about = self._counts, question.about
        variables, constraints = backend.prepare(question)
        counts["variables"] = max(counts["variables"], variables)
        counts["constraints"] = max(counts["constraints"], constraints)
        counts["solver_calls"] += 1
        is_brief = question.budget is not None and question.budget <= _BRIEF
        quietly = is_brief and perf_counter() < self._reported + _REPORT_EVERY
        self.switch(SOLVING, quietly)
        reply = backend(question)
        if reply.conflicts is not None:
            counts["conflicts"] = counts.get("conflicts", 0) + reply.conflicts
        self.switch(BUILDING, quietly)
        return reply

    def switch(self, clock: str | None, quietly: bool = False) -> None:
        now = perf_counter()
        if self._clock:
            self._seconds[self._clock] += now - self._since
        self._clock, self._since = clock, now
        if not quietly:
            self._reported = now
            self._report(clock=clock, question=self._about, **self._seconds, **self._counts)

    def _backend(self, name: str) -> Backend:
        if name not in self.backends:
            self.switch(None)
            self.backends[name] = solvers.connect(name, **self._setup._asdict())
            self.switch(BUILDING)
        return self.backends[name]
