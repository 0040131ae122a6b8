"""Grading from start to finish: finding the encodings, and running each on the instances."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from puzzlesat.encoders.commands.experiments import MEMORY_LIMIT, TIME_LIMIT, pools
from puzzlesat.encoders.commands.experiments.lists import path_of
from puzzlesat.encoders.commands.experiments.named_encodings import NamedEncoding, find_encodings
from puzzlesat.encoders.runner.encoding import EncodingChoice
from puzzlesat.encoders.runner.job import Instance, Job
from puzzlesat.encoders.runner.progress import progress_bar
from puzzlesat.encoders.runner.reference import KnownAnswer
from puzzlesat.encoders.runner.result import EndReason, Result, RunStatus
from puzzlesat.encoders.runner.supervisor import Cancel, run
from puzzlesat.encoders.runner.verdict import RunVerdict, is_judged_by_size, judge_run
from puzzlesat.models.loader import PuzzleChoice
from puzzlesat.models.support import files, keeping
from puzzlesat.models.support.errors import InputError, require_function, require_type, whole_number
from puzzlesat.models.support.messages import Notify, counted, ignore

from .exercises import Exercise, distinct_instances, solve_exercises
from .failures import save_failures
from .grades import Grade, Grades
from .scores import ScoredRun, scored_run

MAX_ENCODINGS = 2_000
_MAX_TIMEOUTS = 3  # After this many timeouts, larger instances are skipped.


class GradingInterrupted(KeyboardInterrupt):
    """The KeyboardInterrupt that `grade` raises after Ctrl-C. Its `grades` has the verdicts so far."""

    def __init__(self, grades: Grades) -> None:
        super().__init__()
        self.grades = grades


def grade(
    puzzle: PuzzleChoice,
    encodings: EncodingChoice | Iterable[EncodingChoice] | Mapping[str, EncodingChoice],
    *,
    cases: Instance | Iterable[Instance] | Mapping[str, Instance] | None = None,
    reference: EncodingChoice = None,
    optimal: bool = False,
    time_limit: float = TIME_LIMIT,
    jobs: int | None = None,
    csv: str | os.PathLike[str] | None = None,
    failures: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    notify: Notify = ignore,
) -> Grades:
    """Run each encoding on small instances, smallest first, and judge and score it against the best known answers.

    Args:
        puzzle: The name of a built-in puzzle, or your own puzzle, as for `solve`.
        encodings: One or more names, files, folders of files or functions, or a dictionary of them by label.
        cases: The instances, in any form that `compare` takes. None chooses the puzzle's own.
        reference: The encoding whose answers are trusted. None chooses the default.
        optimal: Whether answers to Tris and Xiangqi are judged by their size, as those to your own puzzle always are.
        time_limit: The seconds for each run.
        jobs: The number of runs at a time. None chooses half of the cores.
        csv: A file to write the grades to.
        failures: A folder that gets the instance that breaks each encoding.
        overwrite: Whether existing files in `failures` may be replaced.
        notify: A function that gets each note for the user.

    Returns:
        The Grades, with a verdict and a score for each encoding.

    Raises:
        InputError: An option or an instance is invalid, or the reference cannot run.
        SolverFailed: The reference crashed or gave a wrong answer, and is not among the encodings.
        KeyboardInterrupt: Ctrl-C was pressed. Any grades so far are first written, and marked as partial.
    """
    require_function(notify, "notify")
    require_type(overwrite, "overwrite", "True or False", bool)
    require_type(optimal, "optimal", "True or False", bool)
    require_type(time_limit, "the time limit", "a number", int, float)
    trusted = Job.of(puzzle, reference, time_limit=time_limit, memory_limit=MEMORY_LIMIT)
    jobs = None if jobs is None else whole_number(jobs, "--jobs", 1, pools.MAX_JOBS)
    by_size = is_judged_by_size(trusted, optimal)
    candidates = [_Candidate(named, by_size) for named in find_encodings(trusted.puzzle.name, encodings, notify)]
    if not 1 <= len(candidates) <= MAX_ENCODINGS:
        raise InputError(f"grade takes from 1 to {MAX_ENCODINGS:,} encodings, not {len(candidates):,}")
    instances = distinct_instances(trusted.puzzle, cases, notify)
    sheet = None if csv is None else path_of(csv, "csv")
    folder = None if failures is None else path_of(failures, "failures")
    inputs = [trusted.puzzle.path, trusted.encoding.name, *(one.path for one in instances)]
    inputs += [candidate.named.encoding.name for candidate in candidates]
    if sheet:
        files.require_writable(sheet)
        files.require_outputs_are_not_inputs([sheet], inputs)
    if folder:
        files.require_writable_folder(folder)

    is_reference_graded = any(candidate.named.encoding == trusted.encoding for candidate in candidates)
    try:
        exercises = solve_exercises(trusted, is_reference_graded, instances, jobs, notify)
    except KeyboardInterrupt:
        notify("interrupted while the reference was solving the instances, so nothing is graded or written")
        raise
    is_interrupted = False
    try:
        _run_candidates(candidates, exercises, trusted._replace(to_the_end=True), jobs, notify)
    except KeyboardInterrupt:
        is_interrupted = True
    found = [candidate.grade(exercises) for candidate in candidates]
    grades = Grades(save_failures(folder, found, inputs, overwrite) if folder else found, trusted, optimal)
    if sheet:
        if is_interrupted and os.path.isfile(sheet) and not files.is_stream(sheet):
            sheet = keeping.partial_name(sheet)
        files.write(sheet, grades.csv())
    if is_interrupted:
        notify("interrupted, so the grades are partial" + (f"; they are in {sheet}" if sheet else ""))
        raise GradingInterrupted(grades)
    return grades


class _Candidate:
    """An encoding that is being graded, with its runs so far."""

    def __init__(self, named: NamedEncoding, by_size: bool) -> None:
        self.named, self._by_size = named, by_size
        self.is_stopped = bool(named.fault)  # Whether its remaining instances are skipped.
        self._runs: dict[int, tuple[Job, Result]] = {}  # The key is the exercise's index.
        self._timeouts = 0

    def record(self, index: int, exercise: Exercise, job: Job, result: Result) -> None:
        """Record a run, and stop the candidate if it cannot be loaded or has had too many timeouts."""
        self._runs[index] = job, result
        verdict, _ = judge_run(job, result, exercise.known, self._by_size)
        self._timeouts += verdict is RunVerdict.UNFINISHED and result.status is RunStatus.TIMEOUT
        self.is_stopped |= not _was_loaded(result) or self._timeouts >= _MAX_TIMEOUTS

    def grade(self, exercises: Sequence[Exercise]) -> Grade:
        """Return the scored runs and the worst of their verdicts, with the smallest instance that shows it."""
        runs = [ScoredRun(exercise.instance.name, exercise.known.size) for exercise in exercises]
        tried = len(self._runs)
        message = f"no fault showed on {counted(tried, 'instance')}"
        grade = Grade(self.named.name, self.named.encoding, RunVerdict.PASSED, message, runs)
        if self.named.fault:
            return grade._replace(verdict=RunVerdict.FAILED, message=self.named.fault)
        for index, (job, result) in sorted(self._runs.items()):
            scored = runs[index] = scored_run(job, result, exercises[index], self._by_size)
            if (verdict := RunVerdict(str(scored.verdict))).rank < grade.verdict.rank:
                instance = exercises[index].instance if _was_loaded(result) else None
                grade = grade._replace(verdict=verdict, message=scored.message, instance=instance)
        if self.is_stopped or tried == len(exercises):
            return grade
        progress = f"partial: interrupted after {tried:,} of {counted(len(exercises), 'instance')}"
        if grade.verdict is RunVerdict.PASSED:
            return grade._replace(verdict=RunVerdict.PARTIAL, message=progress)
        return grade._replace(message=f"{grade.message} ({progress})")


def _was_loaded(result: Result) -> bool:
    """Tell whether the encoding could be loaded and started, so that a failure depends on the instance."""
    return result.reason is not EndReason.OPTIONS or result.solver_calls > 0


class _Attempt(NamedTuple):
    """One run of a candidate on one exercise."""

    candidate: _Candidate
    exercise_index: int
    job: Job

    def result(self, cancel: Cancel) -> Result:
        return run(self.job, cancel=cancel, label=self.candidate.named.name)


def _run_candidates(
    candidates: Sequence[_Candidate], exercises: list[Exercise], template: Job, jobs: int | None, notify: Notify
) -> None:
    """Run the candidates on the exercises.

    A checked answer that beats the reference's replaces it in `exercises`, and so counts for every candidate.
    """

    def attempts(skip: Callable[[], None]) -> Iterator[_Attempt]:
        for candidate, (index, exercise) in product(candidates, enumerate(exercises)):
            if candidate.is_stopped:
                skip()
            else:
                job = template._replace(encoding=candidate.named.encoding, instance=exercise.instance.text)
                yield _Attempt(candidate, index, job)

    beaten: dict[int, str] = {}  # For each exercise's index, this says how a candidate first beat the reference.
    with pools.local_pool(_Attempt.result, jobs) as pool, progress_bar(len(candidates) * len(exercises)) as advance:
        for (candidate, index, job), result in pool.results(attempts(advance)):
            exercise, found = exercises[index], KnownAnswer.from_run(job, result)
            candidate.record(index, exercise, job, result)
            if found.exists and (not exercise.known.exists or found.beats(exercise.known.size)):
                exercises[index] = exercise._replace(known=found)
                if exercise.known.exists is not None:
                    beaten.setdefault(index, _how_the_reference_lost(exercise, candidate.named.name))
            advance()
    if beaten:
        notify(f"{beaten[min(beaten)]}, which the grades take into account")


def _how_the_reference_lost(exercise: Exercise, finder: str) -> str:
    """Return the sentence that says that the encoding named `finder` has beaten the reference on an exercise."""
    if exercise.known.exists:
        return f"the reference's answer to {exercise.instance.name} is not the best: {finder} found a better one"
    return f"the reference is wrong: it says that {exercise.instance.name} has no answer, but {finder} found one"
