"""The events that a worker sends to its supervisor. It reports as it goes, since it may be killed at any moment."""

from collections.abc import Callable
from typing import NamedTuple

from puzzlesat.models.sizing import Sizing

from .result import EndReason, RunStatus


class Note(NamedTuple):
    """A remark to show to the user."""

    text: str


class Statistics(NamedTuple):
    """The run's figures so far. Every field but `clock` is copied into the Result."""

    clock: str | None  # This names the field of seconds that is growing now, if any.
    solver: str | None
    question: str = ""
    variables: int = 0
    constraints: int = 0
    solver_calls: int = 0
    conflicts: int | None = None
    build_seconds: float = 0.0
    solve_seconds: float = 0.0
    solvers_used: str = ""

    def after(self, seconds: float) -> "Statistics":
        """Return the figures as they will be after `seconds` more on the clock that is running."""
        return self._replace(**{self.clock: getattr(self, self.clock) + seconds}) if self.clock else self


class Proved(NamedTuple):
    """A new lower or upper bound on the size of an answer."""

    bound: float  # The value `Sizing.no_bound` retracts all earlier bounds.
    seconds: float  # This is the time spent on building and solving so far.


class Claimed(NamedTuple):
    """Notice that, from now on, the run's bounds and "impossible" rest on a user's encoding or an outside solver."""

    claimant: str


class Found(NamedTuple):
    """A checked answer. It is the next one of a list, or else better than the previous one."""

    answer: str
    size: float | None
    encoding: str
    seconds: float


class Undecoded(NamedTuple):
    """Notice of whether the solver has found a solution that the encoding has yet to turn into an answer."""

    exists: bool
    solver_pid: int | None = None  # Killing this child of the worker, which may be idle, makes the encoding answer.


class Rejected(NamedTuple):
    """An answer that the checker refused."""

    answer: str


class Unmatched(NamedTuple):
    """The error about the setting `without` if the run ends now, which is empty once every part matches a rule."""

    complaint: str


class Observed(NamedTuple):
    """A value that an observer sends to its own `receive` method in the caller's process."""

    finding: object


class Ended(NamedTuple):
    """The last event of a run, which says how it ended."""

    status: RunStatus
    message: str = ""
    reason: EndReason | None = None
    peak_megabytes: float = 0.0


INTERRUPTED = Ended(RunStatus.INTERRUPTED, "it was interrupted", EndReason.INTERRUPTED)

Event = Note | Sizing | Statistics | Proved | Claimed | Found | Undecoded | Rejected | Unmatched | Observed | Ended
Send = Callable[[Event], None]


def timed_out(limit: float) -> Ended:
    """Return the ending of a run that reached its time limit."""
    return Ended(RunStatus.TIMEOUT, f"the time limit of {limit:g} s was reached")
