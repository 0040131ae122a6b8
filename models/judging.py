"""Verdicts on answers, plain and as contest judges want them."""

import os
from typing import Any, Literal, NamedTuple

from . import load
from .errors import InputError, Malformed, WrongAnswer
from .io import files
from .io.reading import INSTANCE_LIMIT, Notify, ignore, read_instance
from .puzzle import Answer, Puzzle

ANSWER_LIMIT = 32 * files.MEGABYTE

TESTLIB_CODES = {"ok": 0, "wrong": 1, "malformed": 2}
TESTLIB_FAILURE = 3
KATTIS_ACCEPTED, KATTIS_REJECTED = 42, 43


class Verdict(NamedTuple):
    """`str(verdict)` is one short line."""

    status: Literal["ok", "wrong", "malformed"]
    reason: str
    size: int | None = None

    @classmethod
    def accepting(cls, puzzle: Puzzle[Any, Answer], answer: Answer) -> "Verdict":
        size = puzzle.size(answer)
        return cls(
            "ok", "the puzzle has no solution" if answer == puzzle.no_answer else puzzle.describe_size(size), size
        )

    @classmethod
    def rejecting(cls, fault: WrongAnswer) -> "Verdict":
        return cls("malformed" if isinstance(fault, Malformed) else "wrong", str(fault))

    @property
    def accepted(self) -> bool:
        return self.status == "ok"

    def __bool__(self) -> bool:
        return self.accepted

    def __str__(self) -> str:
        return f"{self.status}: {self.reason}"


def check(puzzle: str, instance: str | bytes, answer: str | bytes, *, notify: Notify = ignore) -> Verdict:
    """Judges the text of an answer to the text of an instance, with no solver."""
    rules = load(puzzle)
    given = read_instance(rules, instance, notify)
    try:
        parsed = read_answer(rules, answer)
        rules.judge(given, parsed)
    except WrongAnswer as fault:
        return Verdict.rejecting(fault)
    return Verdict.accepting(rules, parsed)


def read_answer(puzzle: Puzzle[Any, Answer], answer: str | bytes) -> Answer:
    if len(answer) > ANSWER_LIMIT:
        raise Malformed(f"the answer is over {ANSWER_LIMIT // files.MEGABYTE} MB")
    return puzzle.read_answer(files.to_text(answer))


def check_for_judge(puzzle: str, input_path: str, output_path: str, jury_path: str) -> Verdict:
    """Raises InputError for the judge's own faults. A blank jury's answer is taken as a placeholder."""
    instance = files.read(input_path, INSTANCE_LIMIT)
    jury_answer = files.read(jury_path, ANSWER_LIMIT)
    if files.to_text(jury_answer).strip() and not (jury := check(puzzle, instance, jury_answer)):
        raise InputError(f"the jury's answer is {jury}")
    try:
        output = files.read(output_path, ANSWER_LIMIT)
    except InputError:
        read_instance(load(puzzle), instance)  # the judge's fault comes before the contestant's
        return Verdict("malformed", "there is no output file to read")
    return check(puzzle, instance, output)


def check_for_kattis(puzzle: str, input_path: str, jury_path: str, feedback_folder: str) -> Verdict:
    message_path = os.path.join(feedback_folder, "judgemessage.txt")
    files.require_writable(message_path)
    verdict = check_for_judge(puzzle, input_path, files.STANDARD_STREAM, jury_path)
    files.write(message_path, f"{verdict}\n")
    return verdict
