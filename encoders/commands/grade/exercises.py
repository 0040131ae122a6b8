"""The instances that encodings are graded on, each with the reference encoding's answer."""

import os
from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Any, NamedTuple

from puzzlesat.encoders.commands.experiments import pools
from puzzlesat.encoders.commands.experiments.named_instances import NamedInstance, find_instances, read_instances
from puzzlesat.encoders.runner.job import Job
from puzzlesat.encoders.runner.limited_call import call_with_time_limit
from puzzlesat.encoders.runner.progress import progress_bar
from puzzlesat.encoders.runner.reference import KnownAnswer, best_result
from puzzlesat.encoders.runner.result import EndReason, RunStatus
from puzzlesat.encoders.runner.supervisor import Cancel, run
from puzzlesat.models import loader
from puzzlesat.models.seeded_instances import generate
from puzzlesat.models.support.errors import InputError, SolverFailed
from puzzlesat.models.support.messages import Notify, counted, ignore

_SEEDS = range(20)  # A user's generator is called once with each seed.
_SECONDS_TO_GENERATE = 30.0
# The reference gets at least this long, however short the encodings' time limit is.
_MIN_SECONDS, _MIN_SECONDS_TO_IMPROVE = 10.0, 3.0


class Exercise(NamedTuple):
    """An instance to grade on, with the best answer that is known for it."""

    instance: NamedInstance
    known: KnownAnswer


def distinct_instances(puzzle: loader.PuzzleSource, given: Any, notify: Notify) -> Sequence[NamedInstance]:
    """Return the distinct given instances, or else the puzzle's own. Raise InputError if one is unreadable."""
    texts = _default_instances(puzzle) if given is None else given
    read = read_instances(puzzle.name, find_instances(puzzle, texts, notify))
    if unreadable := next((one for one in read if one.fault), None):
        raise InputError(f"{unreadable.name}: {unreadable.fault}")
    distinct: dict[str, NamedInstance] = {}
    return [one for one in read if distinct.setdefault(one.text, one) is one]


def solve_exercises(
    reference: Job, is_graded: bool, unsolved: Sequence[NamedInstance], jobs: int | None, notify: Notify
) -> list[Exercise]:
    """Solve each instance with the reference, and return the exercises with the smallest first.

    A fault of the reference is an error, unless the reference `is_graded` too. Its grade then reports the fault.
    """
    known, solve = {}, partial(_solve_with_reference, reference, is_graded)
    with pools.local_pool(solve, jobs) as pool, progress_bar(len(unsolved), unit="reference runs") as advance:
        for instance, answer in pool.results(unsolved):
            known[instance] = answer
            advance()
    exercises = [Exercise(one, known[one]) for one in unsolved]
    if undecided := [exercise.instance.name for exercise in exercises if exercise.known.exists is None]:
        which = f"{counted(len(undecided), 'instance')}, such as {undecided[0]}"
        notify(f"the reference did not decide {which}; there, claims are tested against the other encodings' answers")
    return sorted(exercises, key=partial(_sort_key, reference.puzzle))


def _default_instances(source: loader.PuzzleSource) -> list[str]:
    """Return a built-in puzzle's tiny instances, or those that a user's puzzle generates."""
    if tiny_instances := source.outline.tiny_instances:
        return list(map(source.outline.write_instance, tiny_instances()))
    return call_with_time_limit(_SECONDS_TO_GENERATE, partial(_generated, source), "generating the instances")


def _generated(source: loader.PuzzleSource) -> list[str]:
    """Return an instance for each seed from a user's generator. This runs the puzzle's code."""
    with loader.loaded(source) as puzzle:
        if puzzle.generator is None:
            raise InputError(f"{puzzle.name} defines no function generate(random), so name instances with --cases")
    return [generate(source, seed=seed) for seed in _SEEDS]


def _solve_with_reference(reference: Job, is_graded: bool, instance: NamedInstance, cancel: Cancel) -> KnownAnswer:
    """Return what the reference finds for one instance, or raise an error if the grading cannot go on."""
    seconds = reference.time_limit or 0
    job = reference._replace(instance=instance.text, time_limit=max(seconds, _MIN_SECONDS))
    result = best_result(job, partial(run, cancel=cancel, label="the reference"), max(seconds, _MIN_SECONDS_TO_IMPROVE))
    if result.reason is EndReason.INSTANCE:
        raise InputError(f"{instance.name}: {result.message}")
    if result.status is RunStatus.BAD_INPUT:
        cause = result.message.replace("--encoding", "--reference")
        raise InputError(f"the reference, {os.path.basename(job.encoding.name)}, cannot run: {cause}")
    is_left_to_its_grade = is_graded and result.reason is not EndReason.PUZZLE
    if result.status in (RunStatus.WRONG, RunStatus.CRASHED) and not is_left_to_its_grade:
        raise SolverFailed(f"the reference went wrong on {instance.name}: {result.message}")
    return KnownAnswer.from_run(job, result)


def _sort_key(source: loader.PuzzleSource, exercise: Exercise) -> tuple[float, float, int, str]:
    """Return a key that orders exercises by size. For a user's puzzle, the length of the text stands for the size."""
    puzzle, text = source.outline, exercise.instance.text
    if source.is_users:
        return 0, 0, len(text), text
    least = None if exercise.known.size is None else int(exercise.known.size)
    size = puzzle.instance_size(puzzle.read(text, ignore), least)
    return inf if size is None else size, least or 0, len(text), text
