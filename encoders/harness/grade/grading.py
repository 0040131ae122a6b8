"""Grading from start to finish: find the encodings, and run each until its verdict is settled."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ....models import PuzzleChoice
from ....models.errors import InputError, counted, explained, require_type
from ....models.io import files
from ....models.io.reading import Notify, ignore
from ..compare import pools
from ..compare.arguments import Names, amount, labelled, path_of
from ..compare.comparing import MEMORY_LIMIT, TIME_LIMIT
from ..compare.plan import Trial
from ..encoding import Choice, Encoding, built_in, find
from ..progress import progress_bar
from ..running.job import Instance, Job
from ..running.result import Reason, Result, Status
from ..running.supervisor import run
from . import cases as all_cases
from .cases import Case
from .grades import Grade, Grades, saved_in
from .verdicts import Verdict, verdict_on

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
    require_type(notify, "notify", "a function", Callable)  # type: ignore[arg-type]
    require_type(time_limit, "the time limit", "a number", int, float)
    trusted = Job.of(puzzle, reference, time_limit=time_limit, memory_limit=MEMORY_LIMIT)
    jobs = None if jobs is None else amount(jobs, "jobs", pools.MOST_JOBS)
    candidates = _candidates(trusted.puzzle.name, encodings, notify)
    instances = all_cases.instances(trusted.puzzle, cases)
    sheet = None if csv is None else path_of(csv, "csv")
    folder = None if failures is None else path_of(failures, "failures")
    read = [trusted.puzzle.path, trusted.encoding.name, *(one.path for one in instances)]
    read += [candidate.encoding.name for candidate in candidates if candidate.encoding]
    if sheet:
        files.require_writable(sheet)
        files.require_apart([sheet], read)
    if folder:
        files.require_writable_folder(folder)

    _try_all(candidates, all_cases.solved(trusted, instances, jobs, notify), trusted, jobs)
    found = [candidate.grade for candidate in candidates]
    grades = Grades(saved_in(folder, found, read) if folder else found, trusted)
    if sheet:
        files.write(sheet, grades.csv())
    return grades


class _Candidate:
    """An encoding, and the worst that is known of it so far."""

    def __init__(self, name: str, encoding: Encoding | None, fault: str = "") -> None:
        self.encoding, self.is_settled = encoding, encoding is None
        self.grade = Grade(name, encoding, Verdict.FAILED if fault else Verdict.PASSED, fault)
        self._place = self._timeouts = self._passed = 0

    def hear(self, place: int, case: Case, job: Job, result: Result) -> None:
        """Runs may end out of order, so `place` says which of two instances is the smaller."""
        verdict, message = verdict_on(job, result, case.known)
        is_loaded = result.reason is not Reason.OPTIONS or result.solver_calls > 0
        self._passed += verdict is Verdict.PASSED
        self._timeouts += verdict is Verdict.UNFINISHED and result.status is Status.TIMEOUT
        self.is_settled |= verdict is Verdict.WRONG or not is_loaded or self._timeouts >= _MOST_TIMEOUTS
        if verdict is self.grade.verdict is Verdict.PASSED:
            self.grade = self.grade._replace(message=f"no fault showed on {counted(self._passed, 'instance')}")
        elif (verdict.rank, place) < (self.grade.verdict.rank, self._place):
            self.grade = self.grade._replace(
                verdict=verdict, message=message, case=case.instance if is_loaded else None
            )
            self._place = place


def _try_all(candidates: Sequence[_Candidate], cases: Sequence[Case], template: Job, jobs: int | None) -> None:
    pairs = [(candidate, place) for candidate in candidates for place in range(len(cases))]

    def trials(skip: Callable[[], None]) -> Iterator[Trial]:
        for number, (candidate, place) in enumerate(pairs):
            if candidate.is_settled or candidate.encoding is None:
                skip()
                continue
            instance = cases[place].instance
            job = template._replace(encoding=candidate.encoding, instance=instance.text, to_the_end=True)
            yield Trial(number, instance.name, candidate.grade.name, "", job)

    def tried(trial: Trial, cancel: Callable[[], bool]) -> dict[str, Any]:
        return {"trial": trial, "result": run(trial.job, cancel=cancel)}

    with pools.local(jobs, 1, tried) as pool, progress_bar(len(pairs)) as advance:
        for row in pool.rows(trials(advance)):
            candidate, place = pairs[row["trial"].number]
            candidate.hear(place, cases[place], row["trial"].job, row["result"])
            advance()


def _candidates(puzzle: str, given: Any, notify: Notify) -> list[_Candidate]:
    chosen: list[tuple[str | None, Choice]] = []
    for label, choice in labelled(given, "the encodings"):
        is_folder = isinstance(choice, os.PathLike | str) and choice not in built_in(puzzle) and os.path.isdir(choice)
        chosen += [(None, path) for path in _files_in(choice, notify)] if is_folder else [(label, choice)]
    if not 1 <= len(chosen) <= MOST_ENCODINGS:
        raise InputError(f"grade takes from 1 to {MOST_ENCODINGS:,} encodings, not {len(chosen):,}")
    names = Names()
    return [_candidate(puzzle, names, label, choice) for label, choice in chosen]


def _candidate(puzzle: str, names: Names, label: str | None, choice: Choice) -> _Candidate:
    try:
        encoding = find(puzzle, choice)
    except InputError as fault:
        if not (isinstance(choice, os.PathLike | str) and os.path.lexists(choice)):
            raise  # a slip in the command, and no student's fault
        return _Candidate(names.new(label or os.fspath(choice)), None, str(fault))
    return _Candidate(names.new(label or encoding.name), encoding)


def _files_in(folder: str | os.PathLike[str], notify: Notify) -> list[str]:
    """Its own Python files or, if it has none, those of its sub-folders, as when each student has one."""
    with explained("list", os.fspath(folder)):
        entries = sorted(entry for entry in Path(folder).iterdir() if _is_visible(entry))
        found = [entry for entry in entries if entry.suffix.lower() == ".py"]
        found = found or sorted(filter(_is_visible, (path for entry in entries for path in entry.glob("*.py"))))
    if not found:
        raise InputError(f"there is no .py file in {os.fspath(folder)}")
    if others := sorted(entry.name for entry in {*entries}.difference(found, (path.parent for path in found))):
        notify(f"in {os.fspath(folder)}, passed over what is no .py file: {', '.join(others)}")
    return list(map(str, found))


def _is_visible(path: Path) -> bool:
    return not path.name.startswith((".", "__"))
