"""Verdicts on a whole folder: of the answers that `solve` wrote, or of a contest's tests."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .. import PuzzleChoice, loaded
from ..errors import InputError, PuzzlesatError, WrongAnswer
from ..io import files, folders
from ..io.folders import Case
from ..io.reading import read_instance
from ..messages import Notify, printable
from ..puzzle import Puzzle
from .answers import ANSWER_LIMIT, verdict_on
from .inputs import require_valid

_ANSWERS = (".out", ".json", ".ans", ".a")  # those of `solve`, and then a jury's

Judge = Callable[[Puzzle[Any, Any], Case], str]  # gives a line of approval, or raises


def check_answers(puzzle: PuzzleChoice, folder: str, answers: str, notify: Notify) -> int:
    if not os.path.isdir(answers):
        raise InputError(f"{folder} is a folder of instances, but {answers} is no folder of answers")
    return _judge_each(puzzle, folder, partial(_check_answer, folder, answers), notify, names_matter=True)


def check_tests(puzzle: PuzzleChoice, folder: str, notify: Notify) -> int:
    return _judge_each(puzzle, folder, _check_test, notify, names_matter=False)


def _judge_each(puzzle: PuzzleChoice, folder: str, judge: Judge, notify: Notify, names_matter: bool) -> int:
    """Prints a line for each instance. Returns the first failure's exit code, or 0."""
    with loaded(puzzle) as rules:
        cases = folders.require_some(folders.contents(rules, folder).reported(notify), folder)
        failures, clashes = [], folders.clashes(cases) if names_matter else {}
        for case in cases:
            try:
                if case in clashes:
                    raise InputError(clashes[case])
                line = judge(rules, case)
            except PuzzlesatError as error:
                line = str(error)
                failures.append(error.exit_code)
            files.write(files.STANDARD_STREAM, printable(f"{case.path}: {line}") + "\n")
    notify(f"accepted {len(cases) - len(failures):,} of {len(cases):,}")
    return failures[0] if failures else 0


def _check_test(puzzle: Puzzle[Any, Any], case: Case) -> str:
    require_valid(puzzle, files.read(case.path, puzzle.instance_limit))
    return "ok"


def _check_answer(folder: str, answers: str, puzzle: Puzzle[Any, Any], case: Case) -> str:
    instance = files.read(case.path, puzzle.instance_limit)
    namesake = os.path.relpath(case.path, folder)  # as in/1.txt has in out/1.txt
    names = [*(case.name + suffix for suffix in _ANSWERS), namesake.replace("input", "output"), namesake]
    paths = [os.path.join(answers, name) for name in names]
    found = [path for path in paths if os.path.isfile(path) and files.identity(path) != files.identity(case.path)]
    if not found:
        read_instance(puzzle, instance)  # a fault of the test comes first
        raise WrongAnswer(f"missing: there is no {paths[0]}")
    verdicts = [verdict_on(puzzle, instance, answer) for answer in _answers_in(found[0])]
    if rejections := [verdict for verdict in verdicts if not verdict]:
        raise WrongAnswer(str(rejections[0]))
    return str(verdicts[0])


def _answers_in(path: str) -> Sequence[str | bytes]:
    """Only JSON keeps those of --all-answers apart."""
    content = files.read(path, ANSWER_LIMIT)
    if files.suffix(path) != ".json":
        return [content]
    import json

    try:
        result = json.loads(content)
        return [str(answer) for answer in result.get("answers") or [result["output"]]]
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise WrongAnswer(f"malformed: {path} is not what `solve --json` writes") from None
