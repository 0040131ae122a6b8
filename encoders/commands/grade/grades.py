"""The outcome of `grade`, and its presentation as text, JSON or CSV."""

import os
import shlex
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from puzzlesat.encoders.commands.experiments.named_instances import NamedInstance
from puzzlesat.encoders.runner.encoding import Encoding, built_in_encodings
from puzzlesat.encoders.runner.job import Job
from puzzlesat.encoders.runner.verdict import RunVerdict
from puzzlesat.models.drawing.notebook import table
from puzzlesat.models.support.messages import abridged, printable, to_json
from puzzlesat.models.support.sheets import sheet

from .scores import ScoredRun

_FIELDS = ("encoding", "verdict", "message", "instance", "solved", "instances", "solver_calls", "score")
_HEADINGS = ("encoding", "verdict", "score", "solved", "solver calls", "message")
_MAX_LINES, _MAX_INLINE_LENGTH = 20, 1_000  # These limit an instance that is printed, or put into a command.


class Grade(NamedTuple):
    """The verdict on one encoding, with the reason for it and its run on each instance."""

    name: str
    encoding: Encoding
    verdict: RunVerdict
    message: str
    runs: Sequence[ScoredRun]
    instance: NamedInstance | None = None  # This is the smallest instance that showed the failure.

    def as_dict(self) -> dict[str, Any]:
        """Return the grade with its totals, under the names that JSON and CSV use."""
        return {
            "encoding": self.name,
            "verdict": self.verdict.value,
            "message": self.message,
            "instance": self.instance and self.instance.text,
            "solved": sum(run.solved for run in self.runs),
            "instances": len(self.runs),
            "solver_calls": sum(run.solver_calls for run in self.runs),
            "score": fmean(run.score for run in self.runs),
            "runs": [run._asdict() for run in self.runs],
        }


class Grades:
    """The verdict and the score of each encoding that `grade` tested. `str` gives them as text."""

    def __init__(self, grades: Sequence[Grade], reference: Job, optimal: bool) -> None:
        self._grades, self._reference, self._optimal = grades, reference, optimal

    @property
    def grades(self) -> list[dict[str, Any]]:
        """Return a dictionary for each encoding.

        Its keys are `encoding`, `verdict`, `message`, `instance`, `solved`, `instances`, `solver_calls`, `score` and
        `runs`, which has a dictionary for each instance.
        """
        return [grade.as_dict() for grade in self._grades]

    @property
    def passed(self) -> bool:
        """Tell whether every encoding passed."""
        return all(grade.verdict is RunVerdict.PASSED for grade in self._grades)

    def json(self) -> str:
        """Return the grades as the text of a JSON object, whose key `grades` has a row for each encoding."""
        return to_json({"grades": self.grades})

    def csv(self) -> str:
        """Return the grades as CSV text, with a header and a row for each encoding, which lacks `runs`."""
        return sheet([_FIELDS, *([row[field] for field in _FIELDS] for row in self.grades)])

    def __repr__(self) -> str:
        passed = sum(grade.verdict is RunVerdict.PASSED for grade in self._grades)
        return f"<Grades: {passed} of {len(self._grades)} passed>"

    def __str__(self) -> str:
        rows = [_HEADINGS, *map(_cells, self.grades)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        layout = "{{:<{}}}  {{:<{}}}  {{:>{}}}  {{:>{}}}  {{:>{}}}  {{}}".format(*widths)
        lines = [layout.format(*row) for row in rows]
        lines += (line for grade in self._grades for line in self._failure_lines(grade))
        return "".join(f"{printable(line)}\n" for line in lines)

    def _repr_html_(self) -> str:
        return table([*_HEADINGS, "instance"], ([*_cells(row), row["instance"] or ""] for row in self.grades))

    def _failure_lines(self, grade: Grade) -> Iterator[str]:
        """Yield the lines that show the failing instance and the command that explains the failure."""
        if grade.instance is None:
            return
        lines = grade.instance.text.expandtabs().rstrip().splitlines()
        yield from ("", f"The smallest instance that shows the fault of {grade.name}:")
        yield from (f"  {line}" for line in abridged(lines, _MAX_LINES))
        if command := self._explain_command(grade.encoding, grade.instance):
            yield from ("To look into it:", f"  {command}")

    def _explain_command(self, encoding: Encoding, instance: NamedInstance) -> str:
        """Return the shell command that explains a failure, or an empty string if some of the code is not in a file."""
        puzzle, reference = self._reference.puzzle, self._reference.encoding
        if puzzle.parts or encoding.function or reference.function:
            return ""
        words = ["puzzlesat explain", *map(_shell_quoted, filter(None, [puzzle.path or puzzle.name, instance.path]))]
        words += "--encoding", _shell_quoted(encoding.name)
        if reference.name != built_in_encodings(puzzle.name)[0]:
            words += "--reference", _shell_quoted(reference.name)
        if self._optimal:
            words.append("--optimal")
        command, lines = " ".join(words), instance.text.splitlines()
        if instance.path:
            return command
        if os.name == "posix" and len(instance.text) <= _MAX_INLINE_LENGTH and "".join(lines).isprintable():
            return f"printf '%s\\n' {shlex.join(lines)} | {command}"
        return f"{command} FILE, with the instance in FILE; grade -o FOLDER saves it"


def _cells(row: dict[str, Any]) -> tuple[str, ...]:
    """Return a grade's cells in the table for people. Only a full score is shown as 1.000."""
    score = row["score"] if row["score"] == 1 else min(row["score"], 0.999)
    figures = f"{score:.3f}", f"{row['solved']}/{row['instances']}", f"{row['solver_calls']:,}"
    return printable(row["encoding"]), row["verdict"], *figures, row["message"]


def _shell_quoted(word: str) -> str:
    """Quote a word for this system's shell, and keep a file name that starts with "-" from being read as an option."""
    word = os.path.join(os.curdir, word) if word.startswith("-") else word
    return shlex.quote(word) if os.name == "posix" else f'"{word}"'
