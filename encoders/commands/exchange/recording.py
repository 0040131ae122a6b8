"""Recording the questions of a run and their replies, so that any one of them can be written as a file."""

import inspect
import os
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from puzzlesat.encoders.formats.document import Document, ExportOptions, PageHeader
from puzzlesat.encoders.formats.run_record import Recorded, RunRecord
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.question import Question, Reply
from puzzlesat.encoders.formula.variables import Assignment
from puzzlesat.encoders.runner.encoding import PUZZLE_DEFAULT
from puzzlesat.encoders.runner.events import Ended
from puzzlesat.encoders.runner.job import Job
from puzzlesat.encoders.runner.observer import Observation, Observer, RunContext
from puzzlesat.encoders.runner.result import RunStatus
from puzzlesat.encoders.runner.settings import RESERVED_SETTINGS, describe
from puzzlesat.models.judging.answers import verdict_on
from puzzlesat.models.puzzle import Puzzle
from puzzlesat.models.support.errors import PuzzlesatError

from .header import FORMAT_VERSION, EarlierReply, Header

if TYPE_CHECKING:
    from puzzlesat.models.drawing.figures import Figures


class NameCache:
    """A cache of each live formula's variable names. It is emptied when it is sent to another process."""

    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Formula, list[str]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return NameCache, ()

    def of(self, formula: Formula) -> list[str]:
        """Return the formula's names, listing them again only if it has gained variables."""
        if len(self._known.setdefault(formula, [])) != formula.variables:
            self._known[formula] = formula.names()
        return self._known[formula]


class _RecordingAssignment(Assignment):
    """An assignment that records the nonzero values that are read, which are far fewer than those that are set."""

    def __init__(self, assignment: Assignment, names: Sequence[str], read: dict[str, int]) -> None:
        super().__init__(assignment.values)
        self._assignment, self._names, self._read = assignment, names, read
        self.optimal = assignment.optimal

    def value(self, variable: int) -> int:
        if (value := self._assignment.value(variable)) and variable <= len(self._names):
            self._read[self._names[variable - 1]] = value
        return value


class Recorder(Observer[Observation]):
    """An observer that keeps every reply and the latest question, and can turn a question into a document."""

    def __init__(self) -> None:
        self.replies: list[EarlierReply] = []
        self.last: Recorded | None = None
        self.history: list[Recorded] = []  # A subclass fills this if its documents show the whole run.
        self._names = NameCache()

    def record(self, question: Question, reply: Reply) -> Recorded:
        """Record a question and its reply, and return the record."""
        self.replies.append(EarlierReply(reply.verdict, {}, reply.least))
        self.last = Recorded.of(question, reply, len(self.replies), self.improving)
        return self.last

    def reply_to_encoding(self, recorded: Recorded) -> Reply:
        """Return a question's reply, with an assignment that records which values the encoding reads."""
        reply, read = recorded.reply, self.replies[recorded.number - 1].values
        if reply.assignment is None:
            return reply
        names = self._names.of(recorded.asked.formula)
        return reply._replace(assignment=_RecordingAssignment(reply.assignment, names, read))

    def document(
        self, recorded: Recorded, export_options: ExportOptions, ending: Ended | None = None, is_whole: bool = False
    ) -> Document:
        """Return the document for a recorded question.

        Pass `ending` once the run has ended, and `is_whole` if it was not stopped before its last question.
        """
        job, question = self.run.job, recorded.with_objective
        subject = _subject_of(job)
        place = f"question {recorded.number}" + (f" of {len(self.replies)}" if is_whole else "")
        figures = partial(self._figures, ending)
        return Document(
            question,
            export_options,
            self.run.settings.methods,
            title=f"puzzlesat format {FORMAT_VERSION}: {subject}, {question.about} ({place})",
            comments=self._header(recorded, question).comments,
            reply=recorded.reply,
            page_header=partial(self._page_header, subject, ending),
            run=RunRecord(job.instance, _idea_of(self.run), self.history or [recorded], recorded, is_whole, figures),
        )

    def _header(self, recorded: Recorded, question: Question) -> Header:
        """Return what `decode` needs to repeat the run up to a recorded question, which is written as `question`."""
        job = self.run.job
        return Header(
            puzzle=job.puzzle.name,
            instance=job.instance,
            encoding=os.path.basename(job.encoding.name),
            bound=job.bound,
            seed=job.seed,
            question=question.about,
            refutes=question.bound,
            solver=self.run.solver,
            settings=dict(job.settings),
            users_own=job.encoding.is_standalone,
            optimal=recorded.improving,
            objective=bool(question.formula.objective),
            parameters=[name for name in RESERVED_SETTINGS if name in self.run.settings.parameters],
            earlier=self.replies[: recorded.number - 1],
        )

    def _figures(self, ending: Ended | None) -> "Figures":
        from puzzlesat.models.drawing.figures import Figures

        return Figures(self.run.puzzle, self.run.job.instance, self.last_answer if ending else None)

    def _page_header(self, title: str, ending: Ended | None) -> PageHeader:
        """Return the top of the HTML page, which says how the run ended."""
        if not ending:
            return PageHeader(title)
        puzzle, answer = self.run.puzzle, self.last_answer
        is_refuted = ending.status is RunStatus.IMPOSSIBLE
        if answer is None or is_refuted:
            outcome = _no_solution(puzzle) if is_refuted else "The run gave no answer"
            return PageHeader(title, outcome + (f": {ending.message}" if ending.message else "."))
        try:
            verdict = verdict_on(puzzle, self.run.job.instance, answer)
        except PuzzlesatError as fault:  # The checker may fail, or the instance be too deep for its search.
            return PageHeader(title, f"The checker could not judge the answer: {fault}")
        stance = "accepts" if verdict.accepted else "refuses"
        reason = "." if verdict.accepted and verdict.size is None else f": {verdict.reason}"
        return PageHeader(title, f"The checker {stance} the answer{reason}", verdict.accepted)


def _subject_of(job: Job) -> str:
    """Return the names of the puzzle, the encoding and the settings. A puzzle's own `solve` needs no name."""
    encoding = "" if job.encoding.name == PUZZLE_DEFAULT else f"by {os.path.basename(job.encoding.name)}"
    return " ".join(filter(None, [job.puzzle.name, encoding, describe(job.settings)]))


def _no_solution(puzzle: Puzzle[Any, Any]) -> str:
    """Return the words for a run that found no solution, with the judge's answer for that case if it has one."""
    answer = "" if puzzle.no_answer is None else f", so the answer is {puzzle.write_answer(puzzle.no_answer).strip()}"
    return f"The encoding found that there is no solution{answer}"


def _idea_of(run: RunContext) -> str:
    """Return the first two paragraphs of the docstring of the encoding's own file, or else of its function."""
    solve = getattr(run.encoding.solve, "func", run.encoding.solve)  # Unwrap a functools.partial.
    # The module around a passed function is about something else, and so is the file of a user's puzzle.
    has_own_file = run.job.encoding.function is None and run.job.encoding.name != PUZZLE_DEFAULT
    docstring = (has_own_file and getattr(solve, "__globals__", {}).get("__doc__")) or solve.__doc__ or ""
    paragraphs = re.sub(r"(?<=\w-)\n", "", inspect.cleandoc(docstring)).split("\n\n")  # A line may end at a hyphen.
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs[:2])
