"""Running an encoding against the real rules, to name the rule of its own that is to blame."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from math import inf
from time import perf_counter
from typing import Any

from ....models import PuzzleChoice
from ....models.drawing import show
from ....models.errors import GaveUp, WrongAnswer
from ....models.io.reading import Notify, ignore
from ..encoding import Choice, find
from ..running.job import Instance, Job
from ..running.observer import Observer
from ..running.result import Progress, Result, Status
from ..running.supervisor import run, within
from .explanation import Explanation, Finding
from .observers import Ending, Examiner, WithoutOneRule

TIME_LIMIT = 60.0
_SHORTEST_TRIAL = 2.0  # seconds
_PATIENCE = 5  # a trial may take this many times as long as the encoding's own run


def explain(
    puzzle: PuzzleChoice,
    instance: Instance,
    *,
    encoding: Choice = None,
    solver: str | None = None,
    seed: int = 0,
    bound: int | None = None,
    time_limit: float | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int = 1,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> Explanation:
    """Why an encoding gives no right answer, or that it does. At the time limit, it returns what it has so far."""
    options = {"solver": solver, "seed": seed, "bound": bound, "settings": settings, "workers": workers}
    limit = TIME_LIMIT if time_limit is None else time_limit
    return _Inquiry(Job.read(puzzle, instance, encoding, notify, time_limit=limit, **options), progress).held(notify)


class _HalfTime:
    """True once the search for a conflict has had half of the time that was left, so that the suspects get theirs."""

    def __init__(self, examiner: Examiner, deadline: float) -> None:
        self._examiner, self._deadline, self._due = examiner, deadline, inf

    def __call__(self) -> bool:
        if self._due == inf and self._examiner.has_conflict:
            self._due = (perf_counter() + self._deadline) / 2
        return perf_counter() > self._due


class _Inquiry:
    def __init__(self, job: Job, progress: Progress | None) -> None:
        self._job, self._progress, self._puzzle = job, progress, job.puzzle.outline
        self._deadline = perf_counter() + (job.time_limit or TIME_LIMIT)
        default = job._replace(encoding=find(job.puzzle.name, None), solver=None, settings={})
        self._reference = self._run(default, None, self._time_left / 4)
        output = self._reference.output
        is_winnable = output is not None and not self._puzzle.is_no_answer(self._puzzle.read_answer(output))
        self._known_size = self._reference.size if is_winnable else None

    def held(self, notify: Notify) -> Explanation:
        job, examiner = self._job, Examiner(self._known_size)
        result = self._run(job, examiner, self._time_left, notify=notify, cancel=_HalfTime(examiner, self._deadline))
        if result.status is Status.BAD_INPUT and not (examiner.ending and examiner.ending.status is Status.BAD_INPUT):
            result.raise_unless()  # the fault lies with the options, not in the model
        ending = examiner.ending or Ending(result.status, result.message)
        finding, message = self._verdict(result, ending.status, ending.message, examiner.has_conflict)
        subject = job.puzzle.name, result.instance, job.encoding.name, dict(job.settings)
        explanation = Explanation(*subject, finding, message, answer_exists=self._answer_exists(), **examiner.found)
        if finding is Finding.RIGHT:
            return explanation._replace(output=result.output)
        if finding is Finding.WRONG:
            explanation = explanation._replace(rejected=result.rejected or result.output)
            explanation = explanation._replace(
                picture=within(
                    _SHORTEST_TRIAL * _PATIENCE,
                    partial(show, job.puzzle, job.instance, explanation.rejected),
                    "drawing",
                )
            )
        misses_an_answer = finding is Finding.NOTHING or explanation.conflict or result.output
        if not misses_an_answer or explanation.answer_exists is False:
            return explanation
        seconds = max(_SHORTEST_TRIAL, _PATIENCE * ending.seconds)
        return self._with_suspects(explanation, [*explanation.conflict, *ending.sentences], seconds)

    def _verdict(self, result: Result, ending: Status, message: str, has_conflict: bool) -> tuple[Finding, str]:
        name, describe = self._job.encoding.name, self._puzzle.describe_size
        if result.status is Status.SOLVED:
            if fault := self._fault(result):
                return Finding.WRONG, f"{name} gave a wrong answer: {fault}"
            return Finding.RIGHT, f"{name} is right: the checker accepts its answer, {describe(result.size or 0)}."
        if ending is Status.WRONG:
            return Finding.WRONG, message
        if ending in (Status.GAVE_UP, Status.IMPOSSIBLE) or has_conflict:
            known = "" if self._known_size is None else f", though one exists: {describe(self._known_size)}"
            remark = ", and rightly so" if self._answer_exists() is False else known
            return Finding.NOTHING, f"{name} finds no answer{remark}." + f" It ends with: {message}" * bool(message)
        if result.status in (Status.TIMEOUT, Status.MEMOUT):
            return Finding.UNFINISHED, f"{name} made no mistake that shows, but it did not finish: {result.message}"
        return Finding.FAILED, message

    def _fault(self, result: Result) -> str:
        """What a judge has against an answer that passed the replay."""
        if result.output and result.size != self._known_size:
            try:
                with suppress(GaveUp):
                    self._puzzle.judge(
                        self._puzzle.read(self._job.instance, ignore), self._puzzle.read_answer(result.output)
                    )
            except WrongAnswer as fault:
                return str(fault)
        return ""

    def _answer_exists(self) -> bool | None:
        reference, bound = self._reference, self._job.bound
        if reference.status in (Status.SOLVED, Status.IMPOSSIBLE):
            return self._known_size is not None
        return False if bound is not None and reference.lower_bound > bound else None

    def _with_suspects(self, explanation: Explanation, sentences: list[str], seconds: float) -> Explanation:
        suspects, untried = [], []
        for sentence in dict.fromkeys(sentences):
            has_time = self._time_left > 0
            trial = self._run(self._job, WithoutOneRule(self._known_size, sentence), seconds) if has_time else None
            if trial is None or trial.status is Status.TIMEOUT:
                untried.append(sentence)
            elif trial.status is Status.SOLVED and not self._fault(trial):
                suspects.append(sentence)
        return explanation._replace(suspects=suspects, untried=untried)

    @property
    def _time_left(self) -> float:
        return self._deadline - perf_counter()

    def _run(self, job: Job, observer: Observer[Any] | None, seconds: float, **options: Any) -> Result:
        limit = round(max(0.01, min(seconds, self._time_left)), 2)
        result = run(job._replace(time_limit=limit), observer, progress=self._progress, **options)
        if result.status is Status.INTERRUPTED and not ("cancel" in options and options["cancel"]()):
            raise KeyboardInterrupt
        return result
