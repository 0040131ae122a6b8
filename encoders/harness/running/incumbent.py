"""What a run has to show: its best answer, replayed against the rules, and the bound that it has proved."""

from typing import Any

from .... import models
from ....models.errors import WrongAnswer
from .job import Job
from .meter import Report


class FalseBound(WrongAnswer):
    """An answer is smaller than the encoding had claimed that any could be."""


class Incumbent:
    def __init__(self, job: Job, report: Report) -> None:
        self._puzzle, self._instance, self._report = models.load(job.puzzle), job.instance, report
        self.lower_bound = 0
        self.best: int | None = None

    @property
    def is_optimal(self) -> bool:
        return self.best is not None and self.best <= self.lower_bound

    def record_bound(self, size: int) -> None:
        self.lower_bound = size
        self._report(lower_bound=size)

    def accept(self, *answers: Any, **news: str) -> None:
        """Several answers are of one size, and are printed together."""
        replayed = dict(map(self._replayed, answers))
        outputs, written = sorted(replayed), next(iter(replayed.values()))
        self.best = self._puzzle.size(written)
        if written == self._puzzle.no_answer:
            self.record_bound(0)  # sizes mean nothing where there is no answer
        if self.best < self.lower_bound:
            claim = self._puzzle.describe_none_within(self.lower_bound - 1)
            self.record_bound(0)
            raise FalseBound(f"it claims {claim}, but its own answer has {self._puzzle.describe_size(self.best)}")
        self._report(output="".join(outputs), size=self.best, **news)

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
            self._report(rejected=output)
            raise
        return output, written
