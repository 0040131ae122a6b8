"""One job for each instance of a folder, and one file for each in another."""

import os
import sys
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from ...models.errors import InputError, PuzzlesatError, counted
from ...models.io import files
from ...models.io.folders import instance_files
from ...models.io.reading import Notify
from .. import solvers
from .encoding import package
from .progress import progress_bar
from .running.job import Job


class Work(Protocol):
    def __call__(self, instance: files.Source, /, *, notify: Notify, in_process: bool) -> tuple[str, str | bytes]:
        """The suffix of the instance's output, and its content."""


class _Outcome(NamedTuple):
    notes: Sequence[str]
    exit_code: int = 0
    suffix: str = ""
    content: str | bytes = ""


def for_each(puzzle: str, folder: str, target: str, work: Work, notify: Notify, **options: Any) -> int:
    """An instance that fails costs only itself. Returns the first failure's exit code, or 0. `options` are a Job's."""
    job = Job.of(puzzle, **options)
    if target == files.STANDARD_STREAM:
        raise InputError(f"{folder} is a folder of instances; name a folder for their outputs with -o FOLDER")
    if not (paths := list(instance_files(puzzle, folder))):
        raise InputError(f"there is no instance in {folder}")
    files.require_writable_folder(target)
    taken, failed, code = {os.path.realpath(path): f"the instance {path}" for path in paths}, 0, 0
    with progress_bar(len(paths), unit="instances") as advance, closing(_outcomes(job, work, paths)) as outcomes:
        for path, outcome in zip(paths, outcomes, strict=True):
            notes, exit_code, *_ = outcome if outcome.exit_code else _saved(outcome, path, target, taken)
            for note in notes:
                notify(f"{path}: {note}")
            failed, code = failed + bool(exit_code), code or exit_code
            advance()
    notify(f"wrote {counted(len(paths) - failed, 'file')} to {target}" + f"; {failed:,} failed" * bool(failed))
    return code


def _outcomes(job: Job, work: Work, paths: Sequence[str]) -> Generator[_Outcome, None, None]:
    """Runs need a process each only to be held to a limit, or kept from what a user's code leaves behind."""
    apart = partial(_outcome, work, in_process=job.in_process)
    if job.time_limit or job.runs_users_code or job.in_process or job.workers > 1 or sys.platform != "linux":
        _import_solver(job)
        yield from map(apart, paths)
    else:
        from .running.streak import in_one_process

        yield from in_one_process(partial(_outcome, work, in_process=True), paths, if_fatal=apart)


def _import_solver(job: Job) -> None:
    """Once, for every fork to come. If that fails, the runs will say so."""
    home = None if job.encoding.is_users else package(job.puzzle, job.encoding.name)
    with suppress(PuzzlesatError):
        solvers.connect(job.solver or getattr(home, "SOLVER", solvers.CPSAT))


def _outcome(work: Work, path: str, in_process: bool) -> _Outcome:
    notes: list[str] = []
    try:
        return _Outcome(notes, 0, *work(files.Source(path), notify=notes.append, in_process=in_process))
    except PuzzlesatError as error:
        return _Outcome([*notes, str(error)], error.exit_code)


def _saved(outcome: _Outcome, path: str, target: str, taken: dict[str, str]) -> _Outcome:
    output = os.path.join(target, files.stem(path) + outcome.suffix)
    try:
        if (real := os.path.realpath(output)) in taken:
            raise InputError(f"its output, {output}, would replace {taken[real]}")
        taken[real] = f"that of {path}"
        files.make_folder(target)
        files.write(output, outcome.content)
    except InputError as error:
        return _Outcome([*outcome.notes, str(error)], error.exit_code)
    return outcome
