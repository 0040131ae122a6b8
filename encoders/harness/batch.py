"""One job for each instance of a folder, and one file for each in another."""

import os
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from ...models.errors import InputError, PuzzlesatError, counted
from ...models.io import files
from ...models.io.folders import instance_files
from ...models.io.reading import Notify
from .. import solvers
from ..solvers.formula import Formula
from ..solvers.question import Question
from .encoding import loaded
from .running.job import Job
from .running.progress import progress_bar


class Work(Protocol):
    def __call__(self, instance: files.Source, /, *, notify: Notify) -> tuple[str, str | bytes]:
        """The suffix of the instance's output, and its content."""


def for_each(puzzle: str, folder: str, target: str, work: Work, notify: Notify, **options: Any) -> int:
    """An instance that fails costs only itself. Returns the first failure's exit code, or 0. `options` are a Job's."""
    job = Job.of(puzzle, **options)
    if target == files.STANDARD_STREAM:
        raise InputError(f"{folder} is a folder of instances; name a folder for their outputs with -o FOLDER")
    if not (paths := list(instance_files(puzzle, folder))):
        raise InputError(f"there is no instance in {folder}")
    files.require_writable_folder(target)
    _import_once(job)
    inputs, owners, failed, code = {os.path.realpath(path) for path in paths}, dict[str, str](), 0, 0
    with progress_bar(len(paths), unit="instances") as advance:
        for path in paths:
            stem, tell = files.stem(path), partial(_about, path, notify)
            try:
                if owners.setdefault(stem, path) != path:
                    raise InputError(f"its output would replace that of {owners[stem]}")
                suffix, content = work(files.Source(path), notify=tell)
                if os.path.realpath(output := os.path.join(target, stem + suffix)) in inputs:
                    raise InputError(f"{output} is an input too, and would be lost; write to another folder")
                files.make_folder(target)
                files.write(output, content)
            except PuzzlesatError as error:
                tell(str(error))
                failed, code = failed + 1, code or error.exit_code
            advance()
    notify(f"wrote {counted(len(paths) - failed, 'file')} to {target}" + f"; {failed:,} failed" * bool(failed))
    return code


def _about(path: str, notify: Notify, note: str) -> None:
    notify(f"{path}: {note}")


def _import_once(job: Job) -> None:
    """Each run is a fork of this process, and would else import the solver and set it up anew."""
    solver = job.solver
    if not job.encoding.is_users:
        with loaded(job.puzzle, job.encoding) as encoding:
            solver = solver or encoding.solver
    with suppress(PuzzlesatError):  # the runs will say so
        if not (name := solver or solvers.CPSAT).startswith(solvers.COMMAND):
            solvers.connect(name)(Question(Formula()))
