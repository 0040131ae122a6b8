"""Replying to the questions of one run. Each goes through the omissions, the observer and the meter, in turn."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from puzzlesat.encoders.backends.backend import Setup
from puzzlesat.encoders.cnf.methods import ONLY_FOR_CLAUSES
from puzzlesat.encoders.formula.question import Oracle, Question, Reply, Satisfiability

from .events import Ended
from .meter import SolverMeter
from .observer import Observer, RunContext
from .settings import general_part

if TYPE_CHECKING:
    from .anytime import AnytimeOracle
    from .completeness import Completeness
    from .omissions import Omissions


class RunOracle:
    """The oracle behind an encoding's `ask`. It also keeps what the last reply showed, for the run's ending."""

    def __init__(
        self,
        run: RunContext,
        observer: Observer[object] | None,
        scratch: str | None,
        on_solver_bound: Callable[[Question, int], None],
    ) -> None:
        """`on_solver_bound` gets the solver's bound on an objective that is the size, as it rises during a search."""
        job, settings = run.job, run.settings
        self._run, self._observer, self._on_solver_bound = run, observer, on_solver_bound
        self.settings = settings
        self.counting_bound = run.puzzle.sizing.no_bound  # A question for a better size than this needs no solver.
        self.setup = Setup(job.seed, settings.methods, settings.solver_parameters, job.workers, scratch, run.notify)
        self.meter = SolverMeter(run.solver, job.solver is not None, self.setup, run.send)
        self.omissions: Omissions | None = None
        if settings.without or not settings.hints:
            from . import omissions

            self.omissions = omissions.Omissions(settings.without, settings.hints, run.send)
        self.completeness: Completeness | None = None
        if job.all_answers:
            from . import completeness

            self.completeness = completeness.Completeness(doubts_symmetry=job.encoding.is_users)
        self.anytime: AnytimeOracle | None = None
        # A built-in encoding relies on its optima, and finds its better answers by other means.
        if job.keeps_best_so_far and run.puzzle.size and (job.puzzle.is_users or job.encoding.is_users):
            from . import anytime

            self.anytime = anytime.AnytimeOracle(self.meter, run.send)
        self._solver: Oracle = self.anytime or self.meter
        self.has_unclaimed_optimum = False  # Whether the last reply proved an optimum that is not said to be the size.
        self.unbounded_refutation: Question | None = None  # This is the last question, if refuted without a bound.

    @property
    def cut_short(self) -> Ended | None:
        """The run's ending, if its solver was stopped and the encoding goes on only to decode a solution."""
        return self.anytime.cut_short if self.anytime else None

    @property
    def has_undecoded_solution(self) -> bool:
        """Whether a solution that must not be lost has had no answer yet."""
        return bool(self.anytime and self.anytime.undecoded)

    def __call__(self, question: Question) -> Reply:
        """Return the reply to one of the encoding's questions, as the run's settings change it."""
        question = self.omissions.applied(question) if self.omissions else question
        question = question._replace(full_presolve=self.settings.full_presolve)
        if self._observer:
            question = question._replace(own_proto=None)  # An observer may read auxiliaries, which that proto lacks.
            # The observer's own questions prove nothing about the encoding's objective, so they are only measured.
            reply = self._observer(question, lambda one: self._solve(one) if one is question else self.meter(one))
        elif question.bound is not None and self._run.puzzle.sizing.is_better(question.bound, self.counting_bound):
            return Reply(Satisfiability.UNSAT)
        else:
            reply = self._solve(question)
        is_refuted = reply.verdict is Satisfiability.UNSAT
        self.unbounded_refutation = question if is_refuted and question.bound is None else None
        self.has_unclaimed_optimum = _proves_optimum(question, reply) and not question.objective_is_size
        if self.completeness:
            self.completeness.record(question, reply)
        return reply

    def note_unused_settings(self) -> None:
        """Tell the user about settings that had no effect on the solvers that ran."""
        used, settings, notify = self.meter.backends, self.settings, self._run.notify
        given = general_part(self._run.job.settings, settings.parameters)
        methods = [name for name in given if name in ONLY_FOR_CLAUSES]
        if methods and used and all(backend.declared.takes for backend in used.values()):
            notify(f"{methods[0]} had no effect: {min(used)} takes constraints as they are stated. Try a SAT --solver")
        for name in settings.solver_parameters:
            if used and (solver := name.partition(".")[0]) not in used:
                notify(f"the {solver} settings had no effect, since {solver} did not run. Try --solver {solver}")

    def forget_solutions(self) -> None:
        """Record that the encoding has given its answer for the solutions so far."""
        if self.anytime:
            self.anytime.forget_solutions()

    def stop_keeping_solutions(self) -> None:
        """End the solvers' processes, and solve any later question in this one."""
        if self.anytime:
            self.anytime.forget_solutions()
            self.anytime.close()
        self._solver = self.meter

    def _solve(self, question: Question) -> Reply:
        """Return the solver's reply, and follow its bound if the question's objective is the size."""
        if question.own_formula.objective and question.objective_is_size:
            question = question._replace(watch=partial(self._follow_bound, question))
        return self._solver(question)

    def _follow_bound(self, question: Question, progress: Reply) -> None:
        if progress.least is not None:
            self._on_solver_bound(question, progress.least)


def _proves_optimum(question: Question, reply: Reply) -> bool:
    """Tell whether the reply shows that no solution has a better objective than one that was found."""
    if question.enumeration:
        return bool(question.enumeration.objective and question.enumeration.found) and not reply.assignment
    return bool(question.formula.objective and reply.assignment and reply.assignment.optimal)
