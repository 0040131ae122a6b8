"""What is to be run, and how it went."""

from typing import Any, NamedTuple

from .... import models
from ....models.errors import GaveUp, Impossible, InputError, PuzzlesatError, SolverFailed, Unsupported
from ....models.io.reading import Notify, ignore, read_instance
from ... import solvers
from ...solvers.question import Oracle, Question, Reply
from .. import catalog

LARGEST_SEED = 2**31 - 1

# The error that stands for each status but "solved" and "interrupted".
ERRORS: dict[str, type[PuzzlesatError]] = {
    "impossible": Impossible,
    "gave_up": GaveUp,
    "timeout": GaveUp,
    "memout": GaveUp,
    "unsupported": Unsupported,
    "bad_input": InputError,
    "crashed": SolverFailed,
    "wrong": SolverFailed,
}


class Job(NamedTuple):
    puzzle: str
    instance: Any
    encoding: catalog.Encoding
    solver: str | None = None  # None for the encoding's own
    seed: int = 0
    bound: int | None = None
    time_limit: float | None = None  # seconds
    memory_limit: float | None = None  # megabytes
    optimal: bool = False

    @classmethod
    def read(
        cls, puzzle: str, text: str | bytes, encoding: catalog.Choice, notify: Notify = ignore, **options: Any
    ) -> "Job":
        job = cls(puzzle, None, catalog.find(puzzle, encoding), **options).validated()
        return job._replace(instance=read_instance(models.load(puzzle), text, notify))

    @property
    def uses_outside_solver(self) -> bool:
        return (self.solver or "").startswith(solvers.COMMAND)

    def validated(self) -> "Job":
        if self.solver is not None:
            solvers.require_known(self.solver)
        if not 0 <= self.seed <= LARGEST_SEED:
            raise InputError(f"the seed must be from 0 to {LARGEST_SEED}, not {self.seed}")
        if self.bound is not None and self.bound < 0:
            raise InputError(f"the bound must be 0 or more, not {self.bound}")
        for name, limit in (("time", self.time_limit), ("memory", self.memory_limit)):
            if limit is not None and not 0 < limit < float("inf"):
                raise InputError(f"the {name} limit must be a number above 0, not {limit:g}")
        return self


class Result(NamedTuple):
    """How a run ended. Read it by name: later releases may add fields."""

    puzzle: str
    encoding: str
    solver: str | None
    seed: int
    status: str = "running"  # then "solved", or why not
    message: str = ""  # the reason for the status, or a remark on the answer
    output: str | None = None  # the checked answer, in the judge's format
    size: int | None = None  # area or moves
    lower_bound: int = 0  # no answer is smaller
    optimal: bool = False  # true only where proved
    question: str = ""  # the last one asked
    variables: int = 0  # of the largest formula, like the next
    constraints: int = 0
    solver_calls: int = 0
    conflicts: int | None = None  # None if the solver does not tell
    build_seconds: float = 0.0
    solve_seconds: float = 0.0
    peak_megabytes: float = 0.0

    def raise_unless(self, *statuses: str) -> "Result":
        if self.status in statuses:
            return self
        if self.status == "interrupted":
            raise KeyboardInterrupt
        error = ERRORS[self.status](self.message)
        error.result = self
        raise error


class Tap:
    """Stands between an encoding and its solver, in the run's process. This one changes nothing."""

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        return solver(question)

    def finish(self, status: str) -> None:
        """Called when the encoding has ended with an answer, a proof or a give-up."""
