"""Writing down what the solver is asked."""

import os
from typing import Any

from ....models.errors import GaveUp, counted
from ....models.io import files
from ....models.io.reading import Notify, ignore
from ...solvers.question import Oracle, Question, Reply
from ..catalog import Choice
from ..running.job import Job
from ..running.supervisor import Progress, run, scratch_folder
from .folders import Staging
from .recording import Recorder
from .rendering import Style

_ENDINGS = ("solved", "impossible", "gave_up")  # after which the questions asked are worth having


class _OneQuestion(Recorder):
    """Writes the question for the job's bound, skipping smaller ones; failing that, the last one asked."""

    def __init__(self, job: Job, style: Style, path: str) -> None:
        super().__init__(job)
        self._style, self._path = style, path

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        self._style.format_of(question)  # refuses before solving
        if self.job.bound is None or question.bound is None:
            return self.record(question, solver(question))
        reply = self.record(question, Reply("skipped"))
        if question.bound >= self.job.bound:
            raise GaveUp("this is the question to export")
        return reply

    def finish(self, status: str) -> None:
        if self.last:
            files.write(self._path, self.render_last(self._style))


class _EveryQuestion(Recorder):
    def __init__(self, job: Job, style: Style, staging: Staging) -> None:
        super().__init__(job)
        self._style, self._staging = style, staging

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        name = f"{len(self.replies) + 1:04}{self._style.suffix(question)}"
        reply = self.record(question, solver(question))
        self._staging.add(
            {name: self.render_last(self._style)},
            file=name,
            question=question.about,
            bound=question.bound,
            verdict=reply.verdict,
            variables=question.formula.variables,
            constraints=question.formula.constraints,
        )
        return reply


def export(
    puzzle: str,
    instance: str | bytes,
    *,
    format: str | None = None,
    binary: bool = False,
    full: bool = False,
    encoding: Choice = None,
    solver: str | None = None,
    seed: int = 0,
    bound: int | None = None,
    time_limit: float | None = None,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> bytes:
    """The question for `bound`, or else the last one of a real solve, as dimacs, cpsat, minizinc or text."""
    style = Style(format, binary, full).validated()
    job = Job.read(puzzle, instance, encoding, notify, solver=solver, seed=seed, bound=bound, time_limit=time_limit)
    with scratch_folder() as scratch:
        path = os.path.join(scratch, "formula")
        result = run(job, _OneQuestion(job, style, path), progress=progress).raise_unless(*_ENDINGS)
        if not os.path.exists(path):
            result.raise_unless("solved")
            raise GaveUp(f"{job.encoding.name} asked no question, so there is nothing to export")
        if bound is not None and result.solver_calls:
            notify(f"{job.encoding.name} asks questions that have no bound; those were solved on the way")
        return files.read(path)


def export_all(
    puzzle: str, instance: bytes, folder: str, style: Style, notify: Notify, progress: Progress | None, **options: Any
) -> None:
    """Every question of a real solve, with an index of their verdicts. `options` are those of `export`."""
    job = Job.read(puzzle, instance, notify=notify, **options)
    style.validated()
    with scratch_folder() as scratch:
        staging = Staging(scratch, folder, "questions")
        result = run(job, _EveryQuestion(job, style, staging), progress=progress).raise_unless(*_ENDINGS)
        if not (questions := staging.reload()):
            result.raise_unless("solved")
        staging.publish()
    notify(f"wrote {counted(len(questions), 'question')} and their index to {folder}")
    if result.message:
        notify(result.message)
