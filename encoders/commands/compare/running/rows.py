"""Running one trial, on this machine or on a cluster's worker, and recording it as a row."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from time import perf_counter
from types import NoneType
from typing import Any, TypeVar

from puzzlesat.encoders.runner.claims import audited
from puzzlesat.encoders.runner.result import EndReason, Result, RunStatus
from puzzlesat.encoders.runner.settings import describe
from puzzlesat.encoders.runner.supervisor import Cancel, run
from puzzlesat.encoders.runner.verdict import minimality_objection
from puzzlesat.models.support.messages import ignore

from .environment import environment
from .plan import OWN_SOLVER, Trial

Row = dict[str, Any]
Key = TypeVar("Key", bound=Hashable)

DECIDED = (RunStatus.SOLVED, RunStatus.IMPOSSIBLE)
NOT_STARTED = (RunStatus.UNREADABLE, RunStatus.UNSUPPORTED, RunStatus.BAD_INPUT)

_TEXT, _WHOLE, _NUMBER, _WHOLE_OR_NONE = (str,), (int,), (float, int), (int, NoneType)
_NUMBER_OR_NONE = (*_NUMBER, NoneType)
_MEASUREMENTS = ("build_seconds", "solve_seconds", "seconds", "wall_seconds", "peak_megabytes")
# The columns of a row, each with the types that its values may have.
COLUMNS: dict[str, tuple[type, ...]] = {
    "run": _WHOLE,
    "instance": _TEXT,
    "instance_size": _WHOLE_OR_NONE,
    **dict.fromkeys(("encoding", "settings", "solver"), _TEXT),
    "seed": _WHOLE,
    "status": _TEXT,
    "size": _NUMBER_OR_NONE,
    "lower_bound": _NUMBER,
    "optimal": (bool,),
    **dict.fromkeys(("variables", "constraints", "solver_calls"), _WHOLE),
    "conflicts": _WHOLE_OR_NONE,
    **dict.fromkeys(_MEASUREMENTS, _NUMBER),
    **dict.fromkeys(("message", "machine", "versions", "solvers_used", "found_by"), _TEXT),
    "solver_chosen": (bool,),  # whether the user named the solver, which then gets every question
    "trace": (list, NoneType),
    "defaults": _TEXT,  # the defaults under which it ran, for the settings whose defaults differ between releases
    "upper_bound": _NUMBER_OR_NONE,
}
_LONGEST_MESSAGE = 2_000  # characters


def run_trial(trial: Trial, cancel: Cancel | None = None) -> Row:
    """Run a trial in its own process, check its answer and its claims, and return its row."""
    if trial.fault:
        return failed_row(trial, RunStatus.UNREADABLE, trial.fault)
    if trial.encoding_fault:
        return failed_row(trial, RunStatus.BAD_INPUT, trial.encoding_fault)
    job, started, wall_seconds = trial.job, perf_counter(), 0.0

    def untimed_audit(result: Result) -> Result:
        nonlocal wall_seconds
        wall_seconds = perf_counter() - started
        return audited(job, result, cancel or (lambda: False))

    result = run(job, cancel=cancel, audit=untimed_audit, label=trial.encoding)
    if result.reason is EndReason.INSTANCE:
        result = result._replace(status=RunStatus.UNREADABLE)
    elif result.output is not None and not job.claimant and (fault := minimality_objection(job, result.output)):
        result = result._replace(status=RunStatus.WRONG, message=fault, optimal=False)
    return _row(trial, result, wall_seconds)


def failed_row(trial: Trial, status: RunStatus, message: str) -> Row:
    """Return the row of a trial that produced no result, with this status and message."""
    job = trial.job
    return _row(trial, Result(job.puzzle.name, job.encoding.name, job.solver, job.seed, status, message), 0.0)


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    """Return the rows grouped by `key`, in their original order."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def instance_of(row: Row) -> str:
    return str(row["instance"])


def reason_of(row: Row) -> str:
    """Return a run's message for a line that has already named the encoding and said that it failed."""
    return str(row["message"]).removeprefix(f"{row['encoding']} failed: ")


def sorted_with_instance_sizes(rows: Sequence[Row]) -> list[Row]:
    """Return the rows in the order of their runs, and give all rows of an instance the same `instance_size`.

    An instance's size may depend on the answer found, as the pyramid's does, so the smallest one is used.
    """
    sizes: dict[str, int] = {}
    for row in rows:
        name, size = row["instance"], row["instance_size"]
        if size is not None and (name not in sizes or size < sizes[name]):
            sizes[name] = size
    for row in rows:
        row["instance_size"] = sizes.get(row["instance"])
    return sorted(rows, key=lambda row: row["run"])


def _row(trial: Trial, result: Result, wall_seconds: float) -> Row:
    """Return a result as a row with exactly the keys of COLUMNS."""
    job, puzzle, here = trial.job, trial.job.puzzle.outline, environment()
    accepted = result.size if result.status is RunStatus.SOLVED and isinstance(result.size, int) else None
    finder = trial.encoding if result.encoding == job.encoding.name else result.encoding
    fields: Row = result._asdict() | {
        "run": trial.number,
        "instance": trial.instance,
        "instance_size": None if trial.fault else puzzle.instance_size(puzzle.read(job.instance, ignore), accepted),
        "encoding": trial.encoding,
        "settings": trial.settings,
        "defaults": describe(job.defaults),
        "status": result.status.value,
        "message": result.message[:_LONGEST_MESSAGE],
        "solver": result.solver or OWN_SOLVER,
        "solver_chosen": job.solver is not None,
        "found_by": "" if result.output is None else finder,
        "trace": [list(improvement) for improvement in result.trace] if job.optimal else None,
        "seconds": result.build_seconds + result.solve_seconds,
        "wall_seconds": wall_seconds,
        "machine": here["machine"]["name"],
        "versions": ", ".join(f"{name} {number}" for name, number in here["versions"].items()),
    }
    return {name: round(fields[name], 4) if name in _MEASUREMENTS else fields[name] for name in COLUMNS}
