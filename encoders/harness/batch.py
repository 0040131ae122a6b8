"""One job for each instance of a folder, and one file for each in another."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from ...models import PuzzleChoice
from ...models.errors import InputError, PuzzlesatError, counted
from ...models.io import files
from ...models.io.folders import instance_files
from ...models.io.reading import Notify
from .. import solvers
from ..processes import Process
from .encoding import loaded
from .progress import progress_bar
from .running.job import Job
from .running.supervisor import scratch_folder


class Output(NamedTuple):
    suffix: str
    content: str | bytes
    is_last: bool = False  # Ctrl-C cut its search short, so no other is begun


class Work(Protocol):
    def __call__(self, instance: files.Source, /, *, notify: Notify, in_process: bool) -> Output: ...


class _Outcome(NamedTuple):
    notes: Sequence[str]
    exit_code: int = 0
    output: Output | None = None


def for_each(puzzle: PuzzleChoice, folder: str, target: str, work: Work, notify: Notify, **options: Any) -> int:
    """An instance that fails costs only itself. Returns the first failure's exit code, or 0. `options` are a Job's."""
    job = Job.of(puzzle, **options)
    if target == files.STANDARD_STREAM:
        raise InputError(f"{folder} is a folder of instances; name a folder for their outputs with -o FOLDER")
    if not (paths := list(instance_files(job.puzzle.name, folder))):
        raise InputError(f"there is no instance in {folder}")
    files.require_writable_folder(target)
    taken, failed, code = {os.path.realpath(path): f"the instance {path}" for path in paths}, 0, 0
    with progress_bar(len(paths), unit="instances") as advance, closing(_outcomes(job, work, paths)) as outcomes:
        for path, outcome in zip(paths, outcomes, strict=True):
            notes, exit_code, output = _saved(outcome, path, target, taken)
            for note in notes:
                notify(f"{path}: {note}")
            failed, code = failed + bool(exit_code), code or exit_code
            if output and output.is_last:
                raise KeyboardInterrupt
            advance()
    notify(f"wrote {counted(len(paths) - failed, 'file')} to {target}" + f"; {failed:,} failed" * bool(failed))
    return code


def _outcomes(job: Job, work: Work, paths: Sequence[str]) -> Generator[_Outcome, None, None]:
    """Runs need a process each only to be held to a limit, or kept from what a user's code leaves behind."""
    if job.time_limit or job.runs_users_code or job.in_process or job.workers > 1:
        _import_solver(job)
        yield from (_outcome(work, path, job.in_process) for path in paths)
        return
    done = 0
    while done < len(paths):
        with scratch_folder() as scratch, Process(partial(_work_through, work, paths[done:], scratch)) as batch_worker:
            for outcome in batch_worker:
                yield outcome
                done += 1
        if done < len(paths):  # that one ended the worker, and a run of its own will say how
            yield _outcome(work, paths[done], in_process=False)
            done += 1


def _work_through(work: Work, paths: Sequence[str], scratch: str, send: Callable[[_Outcome], None]) -> None:
    import tempfile

    tempfile.tempdir = scratch  # since a killed process cannot tidy up
    for path in paths:
        send(_outcome(work, path, in_process=True))


def _import_solver(job: Job) -> None:
    """Once, for every fork to come. If that fails, the runs will say so."""
    with suppress(PuzzlesatError):
        if job.solver or job.encoding.is_users:
            solvers.connect(job.solver or solvers.DEFAULT_SOLVER)
        else:
            with loaded(job.puzzle.outline, job.encoding) as encoding:
                solvers.connect(encoding.solver)


def _outcome(work: Work, path: str, in_process: bool) -> _Outcome:
    notes: list[str] = []
    try:
        return _Outcome(notes, 0, work(files.Source(path), notify=notes.append, in_process=in_process))
    except PuzzlesatError as error:
        return _Outcome([*notes, str(error)], error.exit_code)


def _saved(outcome: _Outcome, path: str, target: str, taken: dict[str, str]) -> _Outcome:
    if outcome.output is None:
        return outcome
    file = os.path.join(target, files.stem(path) + outcome.output.suffix)
    try:
        if (real := os.path.realpath(file)) in taken:
            raise InputError(f"its output, {file}, would replace {taken[real]}")
        taken[real] = f"that of {path}"
        files.make_folder(target)
        files.write(file, outcome.output.content)
    except InputError as error:
        return outcome._replace(notes=[*outcome.notes, str(error)], exit_code=error.exit_code)
    return outcome
