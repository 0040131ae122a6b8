"""The export formats, and how one is chosen."""

from enum import StrEnum
from typing import NamedTuple

from ....models.errors import InputError, require_type, unknown_name
from ....models.io import files
from ...solvers.formula import Formula


class Format(StrEnum):
    DIMACS = "dimacs"
    WCNF = "wcnf"
    CPSAT = "cpsat"
    MINIZINC = "minizinc"
    TEXT = "text"
    HTML = "html"


_SUFFIXES = dict(zip(Format, (".cnf", ".wcnf", ".pbtxt", ".mzn", ".txt", ".html"), strict=True))
_BINARY_SUFFIXES = (".pb", ".bin")
_BY_SUFFIX = {
    **{suffix: format for format, suffix in _SUFFIXES.items()},
    **dict.fromkeys(_BINARY_SUFFIXES, Format.CPSAT),
    ".htm": Format.HTML,
}
_NOT_OURS = (".opb", ".lp", ".mps", ".smt2", ".fzn")


class Style(NamedTuple):
    format: str | None = None  # None: dimacs for a formula of clauses and counts, else cpsat
    binary: bool = False  # for cpsat
    full: bool = False  # for text

    def validated(self) -> "Style":
        require_type(self.format, "the format", "a name, such as 'dimacs'", str, type(None))
        if self.format is not None and self.format not in list(Format):
            raise unknown_name("format", self.format, Format)
        for flag, is_set, wanted in (("binary", self.binary, Format.CPSAT), ("full", self.full, Format.TEXT)):
            if is_set and self.format != wanted:
                raise InputError(f"--{flag} goes with --format {wanted}")
        return self

    def for_file(self, path: str) -> "Style":
        """With whatever was left open taken from the file's suffix."""
        suffix = files.suffix(path)
        if suffix in _NOT_OURS and not self.format:
            raise InputError(
                f"{suffix} names a format that is not written. The choices: {', '.join(_SUFFIXES.values())}"
            )
        chosen = self.format or _BY_SUFFIX.get(suffix)
        return Style(chosen, self.binary or (chosen == Format.CPSAT and suffix in _BINARY_SUFFIXES), self.full)

    def format_of(self, formula: Formula) -> Format:
        return Format(self.format or (Format.DIMACS if formula.only_clauses else Format.CPSAT))

    def suffix(self, formula: Formula) -> str:
        return _BINARY_SUFFIXES[0] if self.binary else _SUFFIXES[self.format_of(formula)]
