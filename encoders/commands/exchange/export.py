"""The `export` command, which writes the questions that an encoding asks its solver."""

from collections.abc import Mapping
from typing import Any

from puzzlesat.encoders.formats.document import ExportOptions
from puzzlesat.encoders.formula.question import Satisfiability
from puzzlesat.encoders.runner.encoding import EncodingChoice
from puzzlesat.encoders.runner.job import Instance, Job
from puzzlesat.encoders.runner.result import EndReason, Progress, Result, RunStatus
from puzzlesat.encoders.runner.supervisor import run, scratch_folder
from puzzlesat.models.loader import PuzzleChoice
from puzzlesat.models.support import files, keeping
from puzzlesat.models.support.errors import GaveUp, InputError, whole_number
from puzzlesat.models.support.messages import Notify, counted, ignore

from .exporters import EveryQuestion, Export, Exporter, OneQuestion, Rebuilder, Step
from .staging import Staging, is_cut_short

# A run's questions are exported if it ends normally, if its encoding is at fault, or if it is stopped from outside.
_NORMAL_ENDINGS = (RunStatus.SOLVED, RunStatus.IMPOSSIBLE, RunStatus.GAVE_UP)
_FAULTY_ENDINGS = (RunStatus.WRONG, RunStatus.CRASHED, RunStatus.BAD_INPUT)
_STOPPED = (RunStatus.TIMEOUT, RunStatus.INTERRUPTED)
_SECONDS_TO_WRITE = 60  # Rebuilding and writing a killed run's question may take this much more than the time limit.


def export(
    puzzle: PuzzleChoice,
    instance: Instance,
    *,
    format: str | None = None,
    binary: bool = False,
    full: bool = False,
    encoding: EncodingChoice = None,
    solver: str | None = None,
    seed: int = 0,
    bound: int | None = None,
    question: int | None = None,
    time_limit: float | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int = 1,
    in_process: bool = False,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> bytes:
    """Export one question: the one numbered `question`, the one for `bound`, or else the last of a real solve.

    At the time limit, the question that the solver was working on is exported instead, and `notify` is told. If the
    encoding crashes or gives a wrong answer, its last question is exported, and `notify` is told of the fault.

    Args:
        puzzle: A built-in puzzle's name, a Python file, or an object with a puzzle's parts.
        instance: The instance's text, or a `Path` to its file.
        format: One of the formats of `puzzlesat export --format`. The default suits the formula.
        binary: Whether to write the `cpsat` format as a binary proto.
        full: Whether the `text` format lists every variable and constraint.
        encoding: A built-in encoding's name, a Python file or a function. The default is the puzzle's own.
        solver: A solver's name, as `catalog` lists them. The default is the encoding's own.
        seed: The random seed. With one worker, the same seed gives the same result.
        bound: The size of answer whose question is exported. The questions for smaller bounds are not solved.
        question: The number of the question to export, counting from 1.
        time_limit: The seconds allowed for building and solving together.
        settings: Values by name, for the lowering, the solver and the encoding's own parameters.
        workers: The number of processes or threads for the run.
        in_process: Whether to run the encoding in this process, as a debugger or a profiler needs.
        notify: A function that receives each note for the user.
        progress: A function that receives the `Result` so far, many times a second and from another thread.

    Returns:
        The content of the file.

    Raises:
        InputError: The instance or an option is invalid, or the run has no question with that number.
        Impossible: The encoding showed that there is no answer without asking a question.
        GaveUp: The encoding asked no question, or the time limit was reached before there was one to export.
        SolverFailed: The solver failed, or the encoding failed before its first question.
    """
    return export_one(
        puzzle,
        instance,
        ExportOptions(format, binary, full),
        notify,
        progress,
        question=question,
        survives_ctrl_c=False,
        encoding=encoding,
        solver=solver,
        seed=seed,
        bound=bound,
        time_limit=time_limit,
        settings=settings,
        workers=workers,
        in_process=in_process,
    ).content


def export_one(
    puzzle: PuzzleChoice,
    instance: Instance,
    export_options: ExportOptions,
    notify: Notify,
    progress: Progress | None = None,
    question: int | None = None,
    survives_ctrl_c: bool = True,
    **options: Any,
) -> Export:
    """Return one question, written in a format. `options` are the run options of `export`.

    With `survives_ctrl_c`, Ctrl-C gives the question that the run had reached, instead of a KeyboardInterrupt.
    """
    number = None if question is None else whole_number(question, "the question's number", 1)
    observer = OneQuestion(export_options.validated(), number)
    job = Job.read(puzzle, instance, notify=notify, **options)
    if job.optimal:
        raise InputError("--optimal goes with --all FOLDER, since its search has no last question")
    result = _run(job, observer, notify, progress)
    if result.status is RunStatus.INTERRUPTED and not survives_ctrl_c:
        raise KeyboardInterrupt
    if result.status in _STOPPED:
        return _unfinished_question(job, observer, number, result, notify)
    asked = len(observer.steps)
    if asked >= (number or 1) and _is_encoding_at_fault(observer, result):
        notify(f"{result.message}. Its {f'question {number}' if number else 'last question'} is written all the same")
        if export := observer.export or _rebuilt(job, observer, number, result, notify):  # Its process may have died.
            return export._replace(is_cut_short=is_cut_short(result))
    result.raise_unless(*_NORMAL_ENDINGS)
    if observer.export:
        return observer.export
    if number and 0 < asked < number:
        questions = counted(asked, "question")
        raise InputError(f"there is no question {number}: {job.encoding.name} asks {questions} in this run")
    result.raise_unless(RunStatus.SOLVED)
    raise GaveUp(f"{job.encoding.name} asked no question, so there is nothing to export")


def export_all(
    puzzle: PuzzleChoice,
    instance: Instance,
    folder: str,
    export_options: ExportOptions,
    notify: Notify,
    progress: Progress | None,
    **options: Any,
) -> None:
    """Write every question of a real solve to a folder, with an index of their verdicts."""
    export_options.validated()
    job = Job.read(puzzle, instance, notify=notify, **options)
    with scratch_folder() as scratch:
        staging = Staging(scratch, folder, "questions", job.settings)
        observer = EveryQuestion(export_options, staging)
        result = _run(job, observer, notify, progress)
        is_interrupted = result.status is RunStatus.INTERRUPTED or result.reason is EndReason.INTERRUPTED
        if result.status in _STOPPED and len(observer.steps) > len(staging.questions):
            if export := _rebuilt(job, observer, None, result, notify):
                staging.add(observer.staged(len(observer.steps), export))
        elif not (result.status in _STOPPED or _is_encoding_at_fault(observer, result)):
            result.raise_unless(*_NORMAL_ENDINGS)
        if not staging.questions:
            result.raise_unless(RunStatus.SOLVED)
        staging.publish(is_complete=not is_cut_short(result))
    notify(f"wrote {counted(len(staging.questions), 'question')} and their index to {staging.target}")
    if result.message:
        notify(_cause(result))
    if is_interrupted:
        raise KeyboardInterrupt


def destination(export: Export, path: str, notify: Notify) -> str:
    """Return where to write an export that is meant for `path`. One that was cut short goes beside an existing file."""
    if not export.is_cut_short or files.is_stream(path) or not keeping.would_replace(path, export.content):
        return path
    beside = keeping.partial_name(path)
    notify(f"{path} is kept, and the question is in {beside}")
    return beside


def _run(job: Job, observer: Exporter, notify: Notify, progress: Progress | None) -> Result:
    """Run the job, and report Ctrl-C by the result's status, even if it runs in this process."""
    try:
        return run(job, observer, notify=notify, progress=progress)
    except KeyboardInterrupt:
        if not job.in_process:
            raise
        return Result(job.puzzle.name, job.encoding.name, job.solver, job.seed, RunStatus.INTERRUPTED)


def _is_encoding_at_fault(observer: Exporter, result: Result) -> bool:
    """Return whether the encoding failed after a question, rather than a solver or a setting."""
    is_answered = bool(observer.steps) and observer.steps[-1].reply is not None
    return result.status in _FAULTY_ENDINGS and is_answered and result.reason is not EndReason.UNKNOWN_RULE


def _unfinished_question(job: Job, observer: Exporter, number: int | None, result: Result, notify: Notify) -> Export:
    """Return the question at which a run was cut short. Raise the run's error if it has none to export."""
    steps = observer.steps
    export = _rebuilt(job, observer, number, result, notify) if steps and not steps[-1].is_passed_over else None
    if export is None:
        result.raise_unless()
    assert export
    step = steps[min(number or len(steps), len(steps)) - 1]
    instead = f", and not question {number}" if number and number > step.number else ""
    notify(f"{_cause(result)}. This is question {step.number}, {step.about}, which {_state_of(step)}{instead}")
    return export._replace(is_cut_short=True, is_interrupted=result.status is RunStatus.INTERRUPTED)


def _state_of(step: Step) -> str:
    """Return the words for how far a question had come when the run was cut short."""
    if step.reply is None:
        return "the solver was working on"
    return "was being written" if step.reply.verdict is Satisfiability.SKIPPED else "the solver had answered"


def _rebuilt(job: Job, observer: Exporter, number: int | None, result: Result, notify: Notify) -> Export | None:
    """Run the encoding again on the replies of a killed run, and return its question, or None if that fails."""
    rebuilder = Rebuilder(observer.export_options, number, observer.steps, _cause(result))
    time_limit = job.time_limit and job.time_limit + _SECONDS_TO_WRITE
    again = run(job._replace(time_limit=time_limit), rebuilder, notify=notify)
    if again.status is RunStatus.INTERRUPTED:
        raise KeyboardInterrupt
    if not rebuilder.export:
        notify(f"question {len(observer.steps)} could not be written: {again.message.removeprefix('gave up: ')}")
    return rebuilder.export


def _cause(result: Result) -> str:
    """Return why a run ended, in words that do not say that the export gave up."""
    if result.status is RunStatus.TIMEOUT:
        return "the time limit was reached"
    return "the run was interrupted" if result.status is RunStatus.INTERRUPTED else result.message
