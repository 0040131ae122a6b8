"""The table of export formats, and the Document that each format's writer receives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from puzzlesat.encoders.cnf.decomposition import restated
from puzzlesat.encoders.cnf.lowering import Lowering
from puzzlesat.encoders.cnf.methods import Methods
from puzzlesat.encoders.formula.constraint_store import Mark
from puzzlesat.encoders.formula.constraints import Kinds, Linear, ReifiedLinear
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.global_constraints import CP_KINDS, Routes
from puzzlesat.encoders.formula.named_rules import Rule, RuleKind
from puzzlesat.encoders.formula.question import Question, Reply, Satisfiability
from puzzlesat.models.support.errors import InputError, require_type, unknown_name
from puzzlesat.models.support.lazy import imported
from puzzlesat.models.support.messages import printable

from .run_record import RunRecord

CACHED_LOWERINGS = 6
# If a format shows values, a question that would otherwise only be written is solved with this conflict budget.
CONFLICTS_FOR_VALUES = 20_000


class Format(NamedTuple):
    """An entry in the table of formats."""

    suffixes: Sequence[str]  # The usual suffix comes first.
    writer: "str | Callable[[Document], Iterable[str | bytes]]"
    # The kinds of constraint that the writer takes. Others are decomposed. If empty, it gets every kind as stated.
    takes: Kinds = ()
    keeps_objective: bool = True
    shows_values: bool = False
    shows_run: bool = False  # The format describes the whole run, so the run goes on after the exported question.
    binary_suffixes: Sequence[str] = ()  # The suffixes of the form that --binary selects.
    can_be_full: bool = False  # The format abbreviates, unless --full is given.


FORMATS = {
    "dimacs": Format([".cnf", ".dimacs"], ".dimacs:write_cnf", keeps_objective=False),
    "wcnf": Format([".wcnf"], ".dimacs:write_wcnf"),
    "wcnf2022": Format([".wcnf"], ".dimacs:write_wcnf2022"),
    "cpsat": Format([".pbtxt"], ".proto:write", (*CP_KINDS, Routes), binary_suffixes=[".pb", ".bin"]),
    "minizinc": Format([".mzn"], ".minizinc:write", (*CP_KINDS, ReifiedLinear)),
    "opb": Format([".opb"], ".opb:write", (Linear,)),
    "lp": Format([".lp"], ".mip:write_lp", (Linear,)),
    "mps": Format([".mps"], ".mip:write_mps", (Linear,)),
    "text": Format([".txt"], ".listing:write", can_be_full=True, shows_run=True),
    "html": Format([".html", ".htm"], ".page.writer:write", shows_values=True, shows_run=True),
}
_UNSUPPORTED_SUFFIXES = (".smt2", ".fzn")


class ExportOptions(NamedTuple):
    """The user's choice of a format and its variants."""

    format: str | None = None
    binary: bool = False
    full: bool = False
    unknown_suffix: str = ""  # The output file's suffix, if no format has it.

    def validated(self) -> "ExportOptions":
        """Return self, or raise InputError if the format is unknown or a flag does not apply to it."""
        require_type(self.format, "the format", "a name, such as 'dimacs'", str, type(None))
        if self.format is not None and self.format not in FORMATS:
            raise unknown_name("format", self.format, FORMATS)
        binary = [name for name, format in FORMATS.items() if format.binary_suffixes]
        full = [name for name, format in FORMATS.items() if format.can_be_full]
        for flag, is_set, names in (("binary", self.binary, binary), ("full", self.full, full)):
            if is_set and self.format not in names:
                raise InputError(f"--{flag} goes with --format {' or '.join(names)}")
        return self

    def for_suffix(self, suffix: str) -> "ExportOptions":
        """Return the options with any open choice inferred from the output file's suffix."""
        for name, format in FORMATS.items():
            if self.format in (None, name) and suffix in (*format.suffixes, *format.binary_suffixes):
                return ExportOptions(name, self.binary or suffix in format.binary_suffixes, self.full)
        if suffix in _UNSUPPORTED_SUFFIXES and not self.format:
            choices = ", ".join(dict.fromkeys(format.suffixes[0] for format in FORMATS.values()))
            raise InputError(f"{suffix} names a format that is not written. The choices: {choices}")
        return self if self.format else self._replace(unknown_suffix=suffix)

    def format_of(self, formula: Formula) -> Format:
        """Return the table's entry for the format in which the formula will be written."""
        return FORMATS[self.name_for(formula)]

    def name_for(self, formula: Formula) -> str:
        """Return the name of the chosen format, or else of the default format for this formula."""
        return self.format or ("dimacs" if formula.only_clauses else "cpsat")


class PageHeader(NamedTuple):
    """The top of a model's HTML page, which names the run and gives the checker's verdict on its answer."""

    title: str
    verdict: str = ""
    is_accepted: bool | None = None  # None if there is no answer.


class Document(NamedTuple):
    """A question, with everything that a writer needs to export it."""

    question: Question
    options: ExportOptions
    methods: Methods
    title: str
    comments: Callable[[], Sequence[str]] = list  # This returns the comments that `decode` reads back.
    reply: Reply = Reply(Satisfiability.SKIPPED)
    page_header: Callable[[], PageHeader] | None = None
    run: RunRecord | None = None  # None for a formula that is saved outside a run.

    @property
    def format(self) -> Format:
        return self.options.format_of(self.question.formula)

    @property
    def suffix(self) -> str:
        return (self.format.binary_suffixes if self.options.binary else self.format.suffixes)[0]

    @property
    def lowering(self) -> Lowering:
        """Return the question's lowering to clauses, which is cached."""
        formula = self.question.formula
        return _lowered(formula, formula.mark, frozenset(self.question.without), self.methods)

    @property
    def heading(self) -> list[str]:
        """Return the title and the caveats, each as printable text that fits a one-line comment."""
        return [printable(" ".join(line.split())) for line in [self.title, *self.caveats()]]

    def caveats(self) -> Iterator[str]:
        """Yield a warning for each way in which the file is weaker than the puzzle."""
        question = self.question
        left_out = [rule for rule in question.formula.rules_used() if rule in question.without]
        lacking = [question.relaxes, *(rule.sentence for rule in left_out if rule.kind is RuleKind.PUZZLE)]
        if listed := "; ".join(filter(None, lacking)):
            yield f"this formula is a relaxation, so a model may not be an answer. It lacks: {listed}"
        if question.formula.objective and not self.format.keeps_objective:
            yield "DIMACS has no objective, so that was dropped and a model need not be optimal; wcnf keeps it"

    def notes(self) -> Iterator[str]:
        """Yield the notes to show to the user who asked for the export."""
        yield from self.caveats()
        if suffix := self.options.unknown_suffix:
            name = self.options.name_for(self.question.formula)
            yield f"{suffix} names no format, so the file is written as {name}; --format chooses another"

    def content(self) -> bytes:
        """Run the format's writer, and return the bytes of the file."""
        format, file = self.format, BytesIO()
        document = self._replace(question=restated(self.question, format.takes, self.methods)) if format.takes else self
        for part in imported(format.writer, __package__)(document):
            file.write(part if isinstance(part, bytes) else part.encode(errors="backslashreplace"))
        return file.getvalue()


@lru_cache(CACHED_LOWERINGS)
def _lowered(formula: Formula, _: Mark, without: frozenset[Rule], methods: Methods) -> Lowering:
    """Return the formula's lowering. It is cached because many questions differ only in their assumptions.

    The mark is only part of the cache's key, so that a formula that has grown is lowered again.
    """
    return Lowering(methods).updated(Question(formula, without=without))
