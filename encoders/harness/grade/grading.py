"""Grading from start to finish: find the encodings, and run each until its verdict is settled."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ....models import PuzzleChoice
from ....models.errors import InputError, require_function, require_type
from ....models.io import files
from ....models.messages import Notify, counted, ignore
from ..encoding import Choice
from ..experiments import MEMORY_LIMIT, TIME_LIMIT, pools
from ..experiments.arguments import amount, path_of
from ..experiments.entrants import Entrant, entrants
from ..progress import progress_bar
from ..reference import Known
from ..running.job import Instance, Job
from ..running.result import Reason, Result, Status
from ..running.supervisor import run
from . import cases as all_cases
from .cases import Exercise
from .grades import Grade, Grades, saved_in
from .verdicts import Rating, verdict_on

MOST_ENCODINGS = 2_000
_MOST_TIMEOUTS = 3  # after which the larger instances are not tried


def grade(
    puzzle: PuzzleChoice,
    encodings: Choice | Iterable[Choice] | Mapping[str, Choice],
    *,
    cases: Instance | Iterable[Instance] | Mapping[str, Instance] | None = None,
    reference: Choice = None,
    time_limit: float = TIME_LIMIT,
    jobs: int | None = None,
    csv: str | os.PathLike[str] | None = None,
    failures: str | os.PathLike[str] | None = None,
    notify: Notify = ignore,
) -> Grades:
    """Tries each encoding on small instances, smallest first, and holds its claims against the reference's answers.

    An encoding is a name, a file, a folder of files or a function. `cases` are as the instances of `compare`.
    The folder `failures` gets the instance that breaks each encoding.
    """
    require_function(notify, "notify")
    require_type(time_limit, "the time limit", "a number", int, float)
    trusted = Job.of(puzzle, reference, time_limit=time_limit, memory_limit=MEMORY_LIMIT)
    jobs = None if jobs is None else amount(jobs, "jobs", pools.MOST_JOBS)
    candidates = [_Candidate(entrant) for entrant in entrants(trusted.puzzle.name, encodings, notify)]
    if not 1 <= len(candidates) <= MOST_ENCODINGS:
        raise InputError(f"grade takes from 1 to {MOST_ENCODINGS:,} encodings, not {len(candidates):,}")
    instances = all_cases.instances(trusted.puzzle, cases, notify)
    sheet = None if csv is None else path_of(csv, "csv")
    folder = None if failures is None else path_of(failures, "failures")
    read = [trusted.puzzle.path, trusted.encoding.name, *(one.path for one in instances)]
    read += [candidate.grade.encoding.name for candidate in candidates]
    if sheet:
        files.require_writable(sheet)
        files.require_apart([sheet], read)
    if folder:
        files.require_writable_folder(folder)

    _try_all(candidates, all_cases.solved(trusted, instances, jobs, notify), trusted, jobs, notify)
    found = [candidate.grade for candidate in candidates]
    grades = Grades(saved_in(folder, found, read) if folder else found, trusted)
    if sheet:
        files.write(sheet, grades.csv())
    return grades


class _Candidate:
    """An encoding, and the worst that is known of it so far."""

    def __init__(self, entrant: Entrant) -> None:
        self.is_settled = bool(entrant.fault)
        verdict = Rating.FAILED if entrant.fault else Rating.PASSED
        self.grade = Grade(entrant.name, entrant.encoding, verdict, entrant.fault)
        self._place = self._timeouts = self._passed = 0

    def hear(self, place: int, case: Exercise, job: Job, result: Result) -> None:
        """Runs may end out of order, so `place` says which of two instances is the smaller."""
        verdict, message = verdict_on(job, result, case.known)
        is_loaded = result.reason is not Reason.OPTIONS or result.solver_calls > 0
        self._passed += verdict is Rating.PASSED
        self._timeouts += verdict is Rating.UNFINISHED and result.status is Status.TIMEOUT
        self.is_settled |= verdict is Rating.WRONG or not is_loaded or self._timeouts >= _MOST_TIMEOUTS
        if verdict is self.grade.verdict is Rating.PASSED:
            self.grade = self.grade._replace(message=f"no fault showed on {counted(self._passed, 'instance')}")
        elif (verdict.rank, place) < (self.grade.verdict.rank, self._place):
            instance = case.instance if is_loaded else None
            self.grade = self.grade._replace(verdict=verdict, message=message, case=instance)
            self._place = place


class _Attempt(NamedTuple):
    candidate: _Candidate
    place: int  # of its case, among the cases
    job: Job

    def result(self, cancel: pools.Cancel) -> Result:
        return run(self.job, cancel=cancel)


def _try_all(
    candidates: Sequence[_Candidate], cases: Sequence[Exercise], template: Job, jobs: int | None, notify: Notify
) -> None:
    def attempts(skip: Callable[[], None]) -> Iterator[_Attempt]:
        for candidate, (place, case) in product(candidates, enumerate(cases)):
            if candidate.is_settled:
                skip()
            else:
                job = template._replace(encoding=candidate.grade.encoding, instance=case.instance.text, to_the_end=True)
                yield _Attempt(candidate, place, job)

    refuters: dict[int, str] = {}  # of the reference, by the case's place
    with pools.local(_Attempt.result, jobs) as pool, progress_bar(len(candidates) * len(cases)) as advance:
        for (candidate, place, job), result in pool.results(attempts(advance)):
            candidate.hear(place, cases[place], job, result)
            if cases[place].known.exists is False and Known.from_run(job, result).exists:
                refuters.setdefault(place, candidate.grade.name)
            advance()
    if refuters:
        place = min(refuters)
        claim = f"it says that {cases[place].instance.name} has no answer, but {refuters[place]} found one"
        notify(f"the reference is wrong, so these grades may be too kind: {claim}")
