"""Running one trial, on this machine or a worker, and the row that it leaves."""

import os
import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from threading import Event
from time import perf_counter
from typing import Any

from .... import __version__, models
from ....models.errors import GaveUp, WrongAnswer
from ..running.result import Result, Status
from ..running.supervisor import run
from .plan import OWN_SOLVER, Trial

Row = dict[str, Any]

COLUMNS = (
    *("run", "instance", "encoding", "solver", "seed", "status", "size", "lower_bound", "optimal"),
    *("variables", "constraints", "solver_calls", "conflicts"),
    *("build_seconds", "solve_seconds", "seconds", "wall_seconds", "peak_megabytes"),
    *("message", "machine", "versions"),
)


def run_trial(trial: Trial, cancel: Event | None = None) -> Row:
    if trial.fault:
        return failed_row(trial, Status.UNREADABLE, trial.fault)
    started = perf_counter()
    result = run(trial.job, cancel=cancel)
    wall_seconds = perf_counter() - started
    if result.output is not None:
        puzzle = models.load(trial.job.puzzle)
        try:
            with suppress(GaveUp):  # too deep to search; the run has replayed it
                puzzle.judge(trial.job.instance, puzzle.read_answer(result.output))
        except WrongAnswer as fault:
            result = result._replace(status=Status.WRONG, message=str(fault), optimal=False)
    return _row(trial, result, wall_seconds)


def failed_row(trial: Trial, status: Status, message: str) -> Row:
    job = trial.job
    return _row(trial, Result(job.puzzle, job.encoding.name, job.solver, job.seed, status, message), 0.0)


def _row(trial: Trial, result: Result, wall_seconds: float) -> Row:
    here = environment()
    fields: Row = result._asdict() | {
        "run": trial.number,
        "instance": trial.instance,
        "encoding": trial.job.encoding.name,
        "solver": result.solver or OWN_SOLVER,
        "seconds": result.build_seconds + result.solve_seconds,
        "wall_seconds": wall_seconds,
        "machine": here["machine"]["name"],
        "versions": ", ".join(f"{name} {number}" for name, number in here["versions"].items()),
    }
    return {name: round(fields[name], 4) if isinstance(fields[name], float) else fields[name] for name in COLUMNS}


@cache
def environment() -> dict[str, dict[str, Any]]:
    import psutil

    versions = {"puzzlesat": __version__, "python": platform.python_version()}
    for library in ("ortools", "python-sat"):
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    machine = {
        "name": platform.node(),
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
        "cores": os.cpu_count(),
        "gigabytes": round(psutil.virtual_memory().total / 2**30),
    }
    return {"versions": versions, "machine": machine}


def _processor() -> str:
    with suppress(OSError, StopIteration), open("/proc/cpuinfo") as info:
        return next(line.partition(":")[2].strip() for line in info if line.startswith("model name"))
    return platform.processor()
