"""What a run has to show: its best answer, replayed against the rules, and the bound that it has proved."""

from collections.abc import Iterable
from typing import Any

from .... import models
from ....models.errors import WrongAnswer
from .events import Found, Proved, Rejected, Send
from .job import Job


class FalseBound(WrongAnswer):
    """An answer is smaller than the encoding had claimed that any could be."""


class Incumbent:
    def __init__(self, job: Job, send: Send) -> None:
        self._puzzle, self._instance, self._send = models.load(job.puzzle), job.instance, send
        self.lower_bound = 0
        self.best: int | None = None

    @property
    def is_optimal(self) -> bool:
        return self.best is not None and self.best <= self.lower_bound

    def record_bound(self, size: int) -> None:
        self.lower_bound = size
        self._send(Proved(size))

    def accept(self, answers: Iterable[Any], finder: str) -> None:
        """Several answers are of one size, and are printed together."""
        replayed = dict(map(self._replayed, answers))
        first = next(iter(replayed.values()))
        self.best = self._puzzle.size(first)
        if first == self._puzzle.no_answer:
            self.record_bound(0)  # sizes mean nothing where there is no answer
        if self.best < self.lower_bound:
            claim = self._puzzle.describe_none_within(self.lower_bound - 1)
            self.record_bound(0)
            raise FalseBound(f"it claims {claim}, but its own answer has {self._puzzle.describe_size(self.best)}")
        self._send(Found(sorted(replayed), self.best, finder))

    def _replayed(self, answer: Any) -> tuple[str, Any]:
        """The very text that will be printed, and the answer as a judge reads it from that."""
        puzzle = self._puzzle
        try:
            output = puzzle.write_answer(answer)
        except (AttributeError, IndexError, TypeError):
            raise WrongAnswer(f"solve() returned {type(answer).__name__}, which is no {puzzle.name} answer") from None
        try:
            puzzle.replay(self._instance, written := puzzle.read_answer(output))
        except WrongAnswer:
            self._send(Rejected(output))
            raise
        return output, written
