"""One question of a job as a file, in each export format."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from .... import models
from ....models.errors import InputError, unknown_name
from ...solvers import require_clauses
from ...solvers.formats import dimacs, proto
from ...solvers.formats.listing import Listing
from ...solvers.formats.minizinc import MiniZinc
from ...solvers.question import Question
from ..running.job import Job
from .header import FORMAT_VERSION, Earlier, Header

SUFFIXES = {"dimacs": ".cnf", "cpsat": ".pbtxt", "minizinc": ".mzn", "text": ".txt"}
BINARY_SUFFIXES = (".pb", ".bin")


class Style(NamedTuple):
    format: str | None = None  # None: dimacs for a formula of clauses, else cpsat
    binary: bool = False  # for cpsat
    full: bool = False  # for text

    def validated(self) -> "Style":
        if self.format is not None and self.format not in SUFFIXES:
            raise unknown_name("format", self.format, SUFFIXES)
        for flag, is_set, wanted in (("binary", self.binary, "cpsat"), ("full", self.full, "text")):
            if is_set and self.format != wanted:
                raise InputError(f"--{flag} goes with --format {wanted}")
        return self

    def for_file(self, path: str) -> "Style":
        """With whatever was left open taken from the file's suffix."""
        suffix = os.path.splitext(path)[1].lower()
        by_suffix = {known: name for name, known in SUFFIXES.items()} | dict.fromkeys(BINARY_SUFFIXES, "cpsat")
        chosen = self.format or by_suffix.get(suffix)
        return Style(chosen, self.binary or (chosen == "cpsat" and suffix in BINARY_SUFFIXES), self.full)

    def format_of(self, question: Question) -> str:
        if self.format == "dimacs":
            require_clauses(question.formula, "DIMACS", instead="--format cpsat, minizinc or text")
        return self.format or ("dimacs" if question.formula.only_clauses else "cpsat")

    def suffix(self, question: Question) -> str:
        return BINARY_SUFFIXES[0] if self.binary else SUFFIXES[self.format_of(question)]


def render(job: Job, question: Question, earlier: Sequence[Earlier], style: Style) -> bytes:
    instance = models.load(job.puzzle).write_instance(job.instance)
    encoding = os.path.basename(job.encoding.name)
    title = " ".join(f"puzzlesat format {FORMAT_VERSION}: {job.puzzle} by {encoding}, {question.about}".split())
    match style.format_of(question):
        case "dimacs":
            header = Header(
                job.puzzle, instance, encoding, job.bound, job.seed, question.about, question.bound, earlier
            )
            text = dimacs.Cnf.of(question).text([*header.comments(), *dimacs.names(question)])
        case "cpsat":
            text = f"name: {proto.string(title)}\n{proto.model_text(question, named=True)}"
        case "minizinc":
            text = f"% {title}\n{MiniZinc(question).text()}"
        case _:
            text = f"{title}\n{Listing(question, style.full).text()}"
    return proto.model_bytes(text) if style.binary else text.encode(errors="backslashreplace")
