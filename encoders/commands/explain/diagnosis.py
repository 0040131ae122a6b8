"""Running an encoding against a known answer, to find which of its rules is at fault."""

import os
from collections.abc import Mapping
from functools import partial
from math import inf
from time import perf_counter
from typing import Any

from puzzlesat.encoders.runner.claims import audited
from puzzlesat.encoders.runner.encoding import Encoding, EncodingChoice, find
from puzzlesat.encoders.runner.job import Instance, Job
from puzzlesat.encoders.runner.limited_call import call_with_time_limit
from puzzlesat.encoders.runner.observer import Observer
from puzzlesat.encoders.runner.reference import KnownAnswer, best_result
from puzzlesat.encoders.runner.result import EndReason, Progress, Result, RunStatus
from puzzlesat.encoders.runner.supervisor import Cancel, run
from puzzlesat.encoders.runner.verdict import CUT_SHORT, RunVerdict, is_judged_by_size, judge_run, minimality_objection
from puzzlesat.models.drawing.showing import show
from puzzlesat.models.judging.answers import ANSWER_LIMIT
from puzzlesat.models.loader import PuzzleChoice
from puzzlesat.models.support import files
from puzzlesat.models.support.errors import require_type
from puzzlesat.models.support.messages import Notify, ignore

from .conflicts import OBJECTIVE_CUTS
from .examiner import EncodingEnding, Examiner, WithoutOneRule
from .explanation import NOTHING, RIGHT, Explanation

TIME_LIMIT = 60.0
_MIN_TRIAL_SECONDS = 2.0
_TRIAL_TIME_FACTOR = 5  # A run without one rule may take this many times as long as the encoding's own run.
_SECONDS_TO_IMPROVE = 3.0  # The reference gets this long to improve on its first answer.
_SECONDS_FOR_PUZZLE_CODE = 10.0  # This limits checking and drawing, which may run a user's code.


def explain(
    puzzle: PuzzleChoice,
    instance: Instance,
    *,
    encoding: EncodingChoice = None,
    solver: str | None = None,
    seed: int = 0,
    bound: float | None = None,
    optimal: bool = False,
    time_limit: float | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int = 1,
    answer: str | bytes | os.PathLike[str] | None = None,
    reference: EncodingChoice = None,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> Explanation:
    """Run an encoding on an instance, and explain why it gives no right answer, or confirm that it does.

    Args:
        puzzle: The name of a built-in puzzle, or your own puzzle, as for `solve`.
        instance: The instance's text, or a Path to its file.
        encoding: The encoding to examine, as a name, a file or a function. None chooses the default.
        solver: The solver's name. None chooses the encoding's own.
        seed: The solver's random seed.
        bound: The worst size of answer to accept.
        optimal: Whether only a best answer is right. On your own puzzle, that is so anyway unless there is a bound.
        time_limit: The seconds for the whole explanation, 60 by default. At the limit, what was found so far is
            returned.
        settings: The encoding's settings, such as {"amo": "ladder"}.
        workers: The number of workers that a run may use.
        answer: A right answer, as text or a Path, against which the encoding's claims are tested.
        reference: The encoding that finds such an answer if none is given. None chooses the default.
        notify: A function that gets each note for the user.
        progress: A function that gets the current run's result so far, from another thread.

    Returns:
        An Explanation. A fault of the encoding is reported there, and is not raised.

    Raises:
        InputError: An option or the instance is invalid, or the checker refuses `answer`.
    """
    require_type(optimal, "optimal", "True or False", bool)
    limit = TIME_LIMIT if time_limit is None else time_limit
    job = Job.read(
        puzzle,
        instance,
        encoding,
        notify,
        solver=solver,
        seed=seed,
        bound=bound,
        time_limit=limit,
        settings=settings,
        workers=workers,
        to_the_end=True,
    )
    diagnosis, trusted = _Diagnosis(job, is_judged_by_size(job, optimal), progress), find(job.puzzle.name, reference)
    if isinstance(answer, os.PathLike):
        answer = files.read(os.fspath(answer), ANSWER_LIMIT)
    if answer is not None:
        diagnosis.known = call_with_time_limit(
            _SECONDS_FOR_PUZZLE_CODE, partial(KnownAnswer.given, job, answer), "checking the answer"
        )
    elif trusted != job.encoding or not trusted.is_users:  # An encoding cannot be its own reference.
        diagnosis.solve_with_reference(trusted, notify if reference is not None else ignore)
    return diagnosis.explanation(notify)


def _blames_only_the_objective(explanation: Explanation) -> bool:
    """Tell whether the objective alone rejects the known answer. Leaving out a rule could then help only by chance."""
    cuts = {rule["sentence"] for rule in explanation.rules if rule["id"] == OBJECTIVE_CUTS}
    return bool(explanation.violated) and all(one["rule"] in cuts for one in explanation.violated)


class _ConflictDeadline:
    """A `cancel` callback that gives the search for a conflict half of the remaining time.

    The other half is kept for the search for suspects.
    """

    def __init__(self, examiner: Examiner, deadline: float) -> None:
        self._examiner, self._deadline, self._due = examiner, deadline, inf

    def __call__(self) -> bool:
        if self._due == inf and self._examiner.has_conflict:
            self._due = (perf_counter() + self._deadline) / 2
        return perf_counter() > self._due


class _Diagnosis:
    """The runs behind one explanation, which share one deadline."""

    def __init__(self, job: Job, by_size: bool, progress: Progress | None) -> None:
        self._job, self._by_size, self._progress = job, by_size, progress
        self._deadline = perf_counter() + (job.time_limit or TIME_LIMIT)
        self.known = KnownAnswer()

    def solve_with_reference(self, reference: Encoding, notify: Notify) -> None:
        """Run the reference encoding for a part of the time, and keep what it finds as the known answer."""
        seconds = self._time_left / 4
        job = self._job._replace(encoding=reference, solver=None, settings={}, to_the_end=False, time_limit=seconds)
        result = best_result(job, self._run_reference, min(seconds, _SECONDS_TO_IMPROVE))
        self.known = KnownAnswer.from_run(job, result)
        if self.known.exists is None:
            notify(f"the reference has no answer: {result.message}")

    def _run_reference(self, job: Job) -> Result:
        """Run the reference and audit its claims, so that its false "impossible" cannot confirm another encoding's."""
        result = self._run(job, None, job.time_limit or 0)
        return audited(job, result) if result.status is not RunStatus.SOLVED else result

    def explanation(self, notify: Notify) -> Explanation:
        """Run the encoding under the examiner, look for suspects if it misses an answer, and return the explanation."""
        job, examiner = self._job, Examiner(self.known, self._by_size)
        result = self._run(
            job, examiner, self._time_left, notify=notify, cancel=_ConflictDeadline(examiner, self._deadline)
        )
        is_models_fault = examiner.ending and examiner.ending.status is RunStatus.BAD_INPUT
        if result.status is RunStatus.BAD_INPUT and not is_models_fault:
            result.raise_unless()  # The fault is in the options, not in the model.
        ending = examiner.ending or EncodingEnding(result.status, result.message, result.reason)
        result = result._replace(reason=ending.reason)  # A limit that ends only the conflict search does not count.
        finding, message = self._finding(result, ending, examiner.has_conflict)
        subject = job.puzzle.name, result.instance, job.encoding.name, dict(job.settings)
        exists = True if finding == RIGHT and self.known.exists is None else self.known.exists
        found: dict[str, Any] = examiner.found | {"answer_exists": exists, "known_answer": self.known.answer}
        explanation = Explanation(*subject, str(finding), message, **found)
        if finding in (RIGHT, RunVerdict.FALSE_CLAIM, RunVerdict.SUBOPTIMAL):
            explanation = explanation._replace(output=result.output)
        if finding == RIGHT:
            return explanation
        if finding is RunVerdict.WRONG and (rejected := result.rejected or result.output) is not None:
            picture = call_with_time_limit(
                _SECONDS_FOR_PUZZLE_CODE, partial(show, job.puzzle, job.instance, rejected), "drawing"
            )
            explanation = explanation._replace(rejected=rejected, picture=picture)
        misses_an_answer = finding == NOTHING or explanation.conflict or result.output
        if not misses_an_answer or self.known.exists is False or _blames_only_the_objective(explanation):
            return explanation
        seconds = max(_MIN_TRIAL_SECONDS, _TRIAL_TIME_FACTOR * ending.seconds)
        likeliest_first = sorted(ending.sentences, key=lambda sentence: sentence not in explanation.conflict)
        return self._with_suspects(explanation, likeliest_first, seconds)

    def _finding(self, result: Result, ending: EncodingEnding, has_conflict: bool) -> tuple[str, str]:
        """Return the explanation's finding and message. `ending` is how the run stood before the conflict search."""
        job, known = self._job, self.known
        name, describe = job.encoding.name, job.puzzle.outline.describe_size
        verdict, fault = self._judge(result)
        if result.status is RunStatus.SOLVED:
            answer = "its answer" if result.size is None else f"its answer, {describe(result.size)}"
            if verdict is RunVerdict.PASSED and self._is_short_of_the_best(result):
                remark = f"It was stopped before it reached the best known, {describe(known.size)}."
                return RIGHT, f"{name} is right so far: the checker accepts {answer}. {remark}"
            if verdict is RunVerdict.PASSED:
                return RIGHT, f"{name} is right: the checker accepts {answer}."
            if verdict is RunVerdict.WRONG:
                return verdict, f"{name} gave a wrong answer: {fault}"
            if verdict is RunVerdict.SUBOPTIMAL:
                return verdict, f"{name} is suboptimal: {fault}."
            if verdict is RunVerdict.UNFINISHED:
                return verdict, f"{name} made no mistake that shows, but it did not finish: {fault}."
            return verdict, f"{name} makes a false claim: {fault}. The checker accepts {answer}."
        if ending.status is RunStatus.WRONG:
            return verdict if ending.reason is EndReason.FALSE_BOUND else RunVerdict.WRONG, ending.message
        if ending.status in (RunStatus.GAVE_UP, RunStatus.IMPOSSIBLE) or has_conflict:
            remark = {True: ", though one exists", False: ", and rightly so", None: ""}[known.exists]
            size = "" if known.size is None else f": {describe(known.size)}"
            last_message = f" It ends with: {ending.message}" if ending.message else ""
            return NOTHING, f"{name} finds no answer{remark}{size}.{last_message}"
        if result.status in (RunStatus.TIMEOUT, RunStatus.MEMOUT):
            return RunVerdict.UNFINISHED, f"{name} made no mistake that shows, but it did not finish: {result.message}"
        return RunVerdict.FAILED, ending.message or result.message

    def _judge(self, result: Result) -> tuple[RunVerdict, str]:
        """Return the verdict on a run and its reason, after the judge's own test for a smallest answer."""
        is_in_doubt = result.output and result.size != self.known.size and result.reason not in CUT_SHORT
        if is_in_doubt and (objection := minimality_objection(self._job, result.output or "")):
            return RunVerdict.WRONG, objection
        return judge_run(self._job, result, self.known, self._by_size)

    def _is_short_of_the_best(self, result: Result) -> bool:
        """Tell whether a limit ended the run before it had an answer as good as the known one, where that matters."""
        return self._by_size and result.reason in CUT_SHORT and self.known.beats(result.size)

    def _with_suspects(self, explanation: Explanation, sentences: list[str], seconds: float) -> Explanation:
        """Rerun the encoding without each rule in turn, and return the explanation with the suspects added."""
        suspects, untried = [], []
        for sentence in sentences:
            has_time = self._time_left > 0
            trial = self._run(self._job, WithoutOneRule(self.known, sentence), seconds) if has_time else None
            if trial is None or trial.status is RunStatus.TIMEOUT or self._is_short_of_the_best(trial):
                untried.append(sentence)
            elif trial.status is RunStatus.SOLVED and self._judge(trial)[0] is RunVerdict.PASSED:
                suspects.append(sentence)
        return explanation._replace(suspects=suspects, untried=untried)

    @property
    def _time_left(self) -> float:
        return self._deadline - perf_counter()

    def _run(
        self,
        job: Job,
        observer: Observer[Any] | None,
        seconds: float,
        notify: Notify = ignore,
        cancel: Cancel = lambda: False,
    ) -> Result:
        """Run a job for at most `seconds` and within the deadline. Raise KeyboardInterrupt after Ctrl-C."""
        limit = round(max(0.01, min(seconds, self._time_left)), 2)
        result = run(job._replace(time_limit=limit), observer, notify=notify, progress=self._progress, cancel=cancel)
        if result.status is RunStatus.INTERRUPTED and not cancel():
            raise KeyboardInterrupt
        return result
