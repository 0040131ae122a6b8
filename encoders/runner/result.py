"""The result of a run, and the statuses that it can have."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from puzzlesat.models.sizing import Sizing, format_size
from puzzlesat.models.support.errors import GaveUp, Impossible, InputError, PuzzlesatError, SolverFailed


class RunStatus(StrEnum):
    """The state of a run, or the way in which it ended. Each member equals its value as a string."""

    RUNNING = "running"
    SOLVED = "solved"
    IMPOSSIBLE = "impossible"
    GAVE_UP = "gave_up"
    TIMEOUT = "timeout"
    MEMOUT = "memout"
    INTERRUPTED = "interrupted"
    BAD_INPUT = "bad_input"
    CRASHED = "crashed"
    WRONG = "wrong"
    # The last two occur only in the rows of a comparison.
    UNREADABLE = "unreadable"
    UNSUPPORTED = "unsupported"  # Release 1.0.0 stored this for an encoding that could not run on a solver.

    def __repr__(self) -> str:
        return repr(self.value)

    @classmethod
    def of(cls, error: BaseException) -> "RunStatus":
        """Return the status of a run that ended with `error`."""
        return next((status for status, kind in _ERRORS.items() if isinstance(error, kind)), cls.CRASHED)


STOPPED_EARLY = (RunStatus.GAVE_UP, RunStatus.TIMEOUT, RunStatus.MEMOUT, RunStatus.INTERRUPTED)

_ERRORS: dict[RunStatus, type[PuzzlesatError]] = {
    RunStatus.IMPOSSIBLE: Impossible,
    RunStatus.GAVE_UP: GaveUp,
    RunStatus.TIMEOUT: GaveUp,
    RunStatus.MEMOUT: GaveUp,
    RunStatus.BAD_INPUT: InputError,
}


class EndReason(StrEnum):
    """The cause of a run's ending, where the status alone does not tell it."""

    OPTIONS = "options"  # The bad input is in the options, not in the encoding.
    UNKNOWN_RULE = "unknown_rule"  # The bad input is in the setting `without`.
    INSTANCE = "instance"  # A user's puzzle could not read the instance.
    PUZZLE = "puzzle"  # The code of a user's puzzle crashed, not the encoding.
    FALSE_BOUND = "false_bound"  # The answer is right, but contradicts the encoding's own bound or objective.
    FALSE_CLAIM = "false_claim"  # The run ruled out an answer that is known to exist.
    CUT_SHORT = "cut_short"  # A limit ended the run, and its answer is the best one found until then.
    INTERRUPTED = "interrupted"  # Ctrl-C ended the run, and its answer is the best one found until then.

    def __repr__(self) -> str:
        return repr(self.value)


class Result(NamedTuple):
    """The outcome of one run, with its answer and statistics. Read fields by name, since later releases may add some.

    Attributes:
        puzzle: The puzzle's name.
        encoding: The encoding that gave the answer. Under `optimal`, another may improve on the chosen one.
        solver: The run's solver.
        seed: The solver's random seed.
        status: How the run ended, such as "solved" or "timeout".
        message: The reason for the status, or a remark on the answer.
        output: The checked answer in the judge's format, or None.
        size: The answer's size, such as its area or its number of moves, or None if the puzzle has no sizes.
        lower_bound: No answer is smaller than this. It stays 0 if larger is better.
        optimal: Whether the size meets the lower bound or, if larger is better, the upper bound.
        question: The description of the last question that was asked.
        variables: The largest number of variables that a solver was given. For a SAT solver, these are the CNF's.
        constraints: The largest number of constraints that a solver was given. For a SAT solver, these are clauses.
        solver_calls: The number of questions that went to a solver.
        conflicts: The total number of conflicts, or None if the solver does not report them.
        build_seconds: The time spent on building and lowering formulas.
        solve_seconds: The time spent in solvers.
        peak_megabytes: The run's peak memory.
        settings: The settings that were given.
        rejected: An answer that the checker refused, or None.
        instance: The instance, in the judge's format.
        answers: Each of the answers in `output`.
        reason: The cause of the ending, where the status alone does not tell it. It is "cut_short" or "interrupted"
            if a limit or Ctrl-C left the best answer so far, "false_claim" if the run ruled out an answer that exists,
            and "false_bound" if its own answer contradicts its bound or its objective.
        solvers_used: The solvers that got a question, such as "cpsat+minisat22".
        trace: Under `optimal`, the seconds, size and lower (or upper) bound at each improvement.
        claimant: The encoding or solver whose unconfirmed claim the bound, or "impossible", rests on.
        upper_bound: If larger is better, no answer is larger than this. It is None until such a bound is proved.
        sizing: How the puzzle's sizes compare. Its fields are `larger_is_better` and `is_whole`.
    """

    puzzle: str
    encoding: str
    solver: str | None
    seed: int
    status: RunStatus = RunStatus.RUNNING
    message: str = ""
    output: str | None = None
    size: float | None = None
    lower_bound: float = 0
    optimal: bool = False
    question: str = ""
    variables: int = 0
    constraints: int = 0
    solver_calls: int = 0
    conflicts: int | None = None
    build_seconds: float = 0.0
    solve_seconds: float = 0.0
    peak_megabytes: float = 0.0
    settings: Mapping[str, str] = {}
    rejected: str | None = None
    instance: str = ""
    answers: Sequence[str] = ()
    reason: EndReason | None = None
    solvers_used: str = ""
    trace: Sequence[tuple[float, float | None, float | None]] = ()
    claimant: str = ""
    upper_bound: float | None = None
    sizing: Sizing = Sizing()

    @property
    def proved_bound(self) -> float:
        """Return the size that no answer is better than, which is `sizing.no_bound` if nothing was proved."""
        return self.sizing.joined(self.lower_bound, self.upper_bound)

    @property
    def has_bound(self) -> bool:
        """Tell whether the run proved or claimed any bound on the size."""
        return self.proved_bound != self.sizing.no_bound

    def __repr__(self) -> str:
        size = "" if self.size is None else f", size {format_size(self.size)}{', optimal' if self.optimal else ''}"
        return f"<Result: {self.puzzle} by {self.encoding} on {self.solver}, {self.status}{size}>"

    def __hash__(self) -> int:
        return hash((self.puzzle, self.status, self.output))

    def _repr_html_(self) -> str:
        """Return the figures, the message and a picture of the answer as HTML, for a notebook."""
        from puzzlesat.models.drawing import notebook
        from puzzlesat.models.drawing.showing import answer_html

        settings = (f"{name}={value}" for name, value in self.settings.items())
        figures = {
            "status": self.status,
            "encoding": " ".join([self.encoding, *settings]),
            "solver": self.solver,
            "size": self.size,
            self.sizing.bound_name: self.upper_bound if self.sizing.larger_is_better else self.lower_bound,
            "variables": self.variables,
            "constraints": self.constraints,
            "seconds": f"{self.build_seconds + self.solve_seconds:.3f}",
        }
        picture = answer_html(self.puzzle, self.instance, self.rejected or next(iter(self.answers), None))
        return notebook.table(figures, [figures.values()]) + notebook.preformatted(self.message) + picture

    def raise_unless(self, *statuses: str) -> "Result":
        """Return this result if its status is one of `statuses`, and otherwise raise the matching error.

        Args:
            statuses: The statuses to accept, such as "solved".

        Raises:
            KeyboardInterrupt: The run was interrupted.
            PuzzlesatError: The status is any other. The error is Impossible, GaveUp, InputError or SolverFailed, and
                its `result` is this result.
        """
        if self.status in statuses:
            return self
        if self.status == RunStatus.INTERRUPTED:
            raise KeyboardInterrupt
        raise _ERRORS.get(self.status, SolverFailed)(self.message, result=self)


Progress = Callable[[Result], None]
