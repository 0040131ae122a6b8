"""The verdict on an answer."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from .. import load
from ..errors import Malformed, WrongAnswer, require_type
from ..io import files
from ..io.reading import Notify, ignore, read_instance
from ..puzzle import Answer, Puzzle

ANSWER_LIMIT = 32 * files.MEGABYTE


class Judgement(StrEnum):
    OK = auto()
    WRONG = auto()
    MALFORMED = auto()


class Verdict(NamedTuple):
    """`str(verdict)` is one short line."""

    status: Judgement
    reason: str
    size: int | None = None

    @classmethod
    def accepting(cls, puzzle: Puzzle[Any, Answer], answer: Answer) -> "Verdict":
        size = puzzle.size(answer)
        reason = "the puzzle has no solution" if answer == puzzle.no_answer else puzzle.describe_size(size)
        return cls(Judgement.OK, reason, size)

    @classmethod
    def rejecting(cls, fault: WrongAnswer) -> "Verdict":
        return cls(Judgement.MALFORMED if isinstance(fault, Malformed) else Judgement.WRONG, str(fault))

    @property
    def accepted(self) -> bool:
        return self.status == Judgement.OK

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
    require_type(answer, "the answer", "text in the judge's format, such as a Result's output", str, bytes, bytearray)
    if len(answer) > ANSWER_LIMIT:
        raise Malformed(f"the answer is over {ANSWER_LIMIT // files.MEGABYTE} MB")
    return puzzle.read_answer(files.to_text(answer))
