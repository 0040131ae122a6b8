"""Writing and reading DIMACS CNF, and WCNF in both its classic form and that of the MaxSAT Evaluation since 2022."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from puzzlesat.encoders.cnf.lowering import Lowering
from puzzlesat.encoders.formula.constraints import Clause, Clauses, LazyClauses
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.variables import SatModel
from puzzlesat.models.support.errors import InputError
from puzzlesat.models.support.messages import printable, quoted

from .digits import records
from .document import CACHED_LOWERINGS, Document

LIMIT = 512 * 2**20  # The size of the largest formula that is read, in bytes.
MAX_VARIABLES = 20_000_000

LITERALS = re.compile(r"(?:-?[0-9]{1,9}(?:\s+|$))*+")
_HEADER = re.compile(r"p\s+(?:cnf|wcnf)\s+([0-9]{1,10})\s+([0-9]{1,10})(?:\s+([0-9]{1,60}))?")
_WEIGHT = re.compile(r"(h|[0-9]{1,60})\s+")
_MAX_TOTAL_WEIGHT = 2**63 - 2  # The hard clauses' weight is one more, and must also fit in 63 bits.
# drat-trim mistakes this word followed by a number for the header, even in a comment that quotes an instance.
_HEADER_WORD, _ESCAPED_WORD = " cnf", r" \u0063nf"
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")


class Problem(NamedTuple):
    """A bare CNF, as a DIMACS file states it."""

    variables: int
    clauses: Clauses

    def lines(self) -> Iterator[str]:
        """Yield the lines of a DIMACS file without comments."""
        yield f"p cnf {self.variables} {len(self.clauses)}\n"
        yield from map(_clause_line, self.clauses)

    def verified(self, literals: Iterable[int]) -> SatModel:
        """Return the literals as a model, with omitted variables false. Raise InputError if they are not a model."""
        values = [0] * self.variables
        for literal in literals:
            if abs(literal) > self.variables:
                raise InputError(f"the model sets variable {abs(literal)}, but there are only {self.variables}")
            if values[abs(literal) - 1] == -literal:
                raise InputError(f"the model makes variable {abs(literal)} both true and false")
            values[abs(literal) - 1] = literal
        true = {variable if value > 0 else -variable for variable, value in enumerate(values, 1)}
        for number, clause in enumerate(self.clauses, 1):
            if true.isdisjoint(clause):
                raise InputError(f"the model leaves clause {number} false")
        return SatModel(values)


class _Lines(NamedTuple):
    """Clauses as text, with their number."""

    clauses: int
    text: str


def write_cnf(document: Document) -> Iterator[str]:
    """Yield the text of a DIMACS CNF file."""
    hard = _hard_clauses(document, "")
    yield _comments(document)
    yield f"p cnf {document.lowering.cnf.variables} {hard.clauses}\n"
    yield hard.text


def write_wcnf(document: Document) -> Iterator[str]:
    """Yield the text of a classic WCNF file, which has a header."""
    soft, total, meaning = _soft_clauses(document)
    top = total + 1  # This weight marks a clause as hard.
    hard = _hard_clauses(document, f"{top} ")
    yield _comments(document, meaning)
    yield f"p wcnf {document.lowering.cnf.variables} {hard.clauses + soft.clauses} {top}\n"
    yield from (hard.text, soft.text)


def write_wcnf2022(document: Document) -> Iterator[str]:
    """Yield the text of a WCNF file in the form of 2022, which has no header and marks hard clauses with h."""
    soft, _, meaning = _soft_clauses(document)
    yield _comments(document, meaning)
    yield from (_hard_clauses(document, "h ").text, soft.text)


def _hard_clauses(document: Document, prefix: str) -> _Lines:
    """Return the formula's clauses and a unit clause for each assumption, each line starting with `prefix`."""
    stated = _stated_clauses(document.lowering, prefix)
    assumed = _lines(([literal] for literal in document.lowering.query(document.question).assume), prefix)
    return _Lines(stated.clauses + assumed.clauses, stated.text + assumed.text)


def _soft_clauses(document: Document) -> tuple[_Lines, int, str]:
    """Return the objective's soft clauses, their total weight, and a note on what a model's cost means."""
    formula = document.question.formula
    costs, constant = document.lowering.weighted(formula.objective)
    if (total := sum(weight for weight, _ in costs)) > _MAX_TOTAL_WEIGHT:
        raise InputError(f"the objective's weights add up to {total:,}, past WCNF's limit of {_MAX_TOTAL_WEIGHT:,}")
    lines = [f"{weight} {-literal} 0\n" for weight, literal in costs if weight]
    negation = "" if formula.sense > 0 else "the negation of "
    meaning = f"{negation}the objective is a model's cost plus {constant + formula.offset}"
    return _Lines(len(lines), "".join(lines)), total, meaning


def _comments(document: Document, *notes: str) -> str:
    """Return the comment lines: the data for `decode`, the notes for people, the integers' digits, and the names."""
    comments = [*document.comments(), *(f"note {line}" for line in [*document.heading, *notes])]
    text = "".join(f"c {comment}\n" for comment in comments) + _legend(document.lowering, document.question.formula)
    return re.sub(rf"{_HEADER_WORD}(?= *[-+]?[0-9])", lambda _: _ESCAPED_WORD, text)


@lru_cache(CACHED_LOWERINGS)
def _legend(lowering: Lowering, formula: Formula) -> str:
    """Return the comment lines that give each integer's digits and each variable's name."""
    names = (f"c var {number} {printable(name)}\n" for number, name in enumerate(lowering.names(formula), 1))
    return "".join([*(f"c integer {record}\n" for record in records(lowering, formula)), *names])


@lru_cache(CACHED_LOWERINGS)
def _stated_clauses(lowering: Lowering, prefix: str) -> _Lines:
    blocks = [_lines(block.clauses, prefix) for block in lowering.cnf.blocks]
    return _Lines(sum(block.clauses for block in blocks), "".join(block.text for block in blocks))


def _lines(clauses: Iterable[Clause], prefix: str) -> _Lines:
    """Format the clauses without repeated literals or tautologies, which the competitions' rules forbid."""
    lines = []
    for clause in clauses:
        if (variables := len(set(map(abs, clause)))) == len(clause):
            lines.append(prefix + _clause_line(clause))
        elif variables == len(distinct := list(dict.fromkeys(clause))):  # Otherwise the clause is a tautology.
            lines.append(prefix + _clause_line(distinct))
    return _Lines(len(lines), "".join(lines))


def _clause_line(clause: Clause) -> str:
    return " ".join(map(str, (*clause, "0\n")))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each stripped line with its number. A list of all lines would take several times the text's memory."""
    return enumerate((found[1].strip() for found in _LINE.finditer(text)), 1)


def read(text: str) -> tuple[Problem, list[str]]:
    """Parse CNF or WCNF, and return its hard clauses and its comments. Raise InputError if it is malformed."""
    comments, header = [], None
    literals, soft = array("i"), 0  # the literals of all hard clauses in a row, and the number of soft clauses
    for number, line in numbered_lines(text):
        if line.startswith("c"):
            comments.append(line[1:].strip().replace(_ESCAPED_WORD, _HEADER_WORD))
        elif line.startswith("p") and not (header or literals or soft):
            header = _header(line, number)
        elif line:
            is_hard, clause = (True, line) if header and header.top is None else _split_weight(line, header)
            if not LITERALS.fullmatch(clause):
                raise InputError(f"line {number}: expected a clause, not {quoted(line)}")
            if is_hard:
                literals.extend(map(int, clause.split()))
            else:
                soft += 1
    hard = literals.count(0)
    if header and hard + soft != header.clauses:
        raise InputError(f"the header promises {header.clauses} clauses, but there are {hard + soft}")
    if literals and literals[-1]:
        raise InputError("the last of its clauses is cut short")
    named = sum(comment.startswith("var ") for comment in comments)
    variables = header.variables if header else max(named, max(map(abs, literals), default=0))
    if variables > MAX_VARIABLES:
        raise InputError(f"it is past the limit of {MAX_VARIABLES:,} variables")
    return Problem(variables, LazyClauses(hard, lambda: _split(literals))), comments


class _Header(NamedTuple):
    variables: int
    clauses: int
    top: int | None  # The weight of hard clauses in WCNF, or None in CNF.


def _header(line: str, number: int) -> _Header:
    if not (found := _HEADER.fullmatch(line)):
        raise InputError(f"line {number}: expected the header, p cnf or p wcnf, not {quoted(line)}")
    return _Header(int(found[1]), int(found[2]), int(found[3]) if found[3] else None)


def _split_weight(line: str, header: _Header | None) -> tuple[bool, str]:
    """Return whether a WCNF clause is hard, and the text after its weight. The form of 2022 has no header."""
    if not (found := _WEIGHT.match(line)):
        return False, line
    weight, clause = found[1], line[found.end() :]
    return weight == "h" or bool(header and int(weight) >= (header.top or 0)), clause


def _split(literals: Sequence[int]) -> Iterator[Clause]:
    """Yield the clauses of a flat sequence of literals, in which 0 ends each clause."""
    start = 0
    while start < len(literals):
        end = literals.index(0, start)
        yield literals[start:end]
        start = end + 1
