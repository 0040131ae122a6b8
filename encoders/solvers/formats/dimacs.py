"""DIMACS CNF, and WCNF in its classic form, which every MaxSAT solver reads."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ....models.errors import InputError, printable, quoted
from ..constraints import Bulk, Clause, Clauses
from ..formula import Formula
from ..lowering import Lowering
from ..lowering.cnf import Weighted
from ..variables import Model
from .document import LOWERINGS_KEPT, Document

LIMIT = 512 * 2**20  # bytes
MOST_VARIABLES = 20_000_000

LITERALS = re.compile(r"(?:-?[0-9]{1,9}(?:\s+|$))*+")
_HEADER = re.compile(r"p\s+(?:cnf|wcnf)\s+([0-9]{1,10})\s+([0-9]{1,10})(?:\s+([0-9]{1,60}))?")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")


class Problem(NamedTuple):
    variables: int
    clauses: Clauses
    costs: Weighted | None = None  # for WCNF: what each literal costs if it holds

    def lines(self) -> Iterator[str]:
        yield self.header()
        hard = "" if self.costs is None else f"{self._top} "
        yield from (hard + clause_line(clause) for clause in self.clauses)
        yield from (f"{weight} {-literal} 0\n" for weight, literal in self.costs or ())

    def header(self) -> str:
        if self.costs is None:
            return f"p cnf {self.variables} {len(self.clauses)}\n"
        return f"p wcnf {self.variables} {len(self.clauses) + len(self.costs)} {self._top}\n"

    @property
    def _top(self) -> int:
        """The weight that marks a clause as hard."""
        return 1 + sum(weight for weight, _ in self.costs or ())

    def verified(self, literals: Iterable[int]) -> Model:
        """A model as an assignment, with the variables that it leaves out false."""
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
        return Model(values)


def write_cnf(document: Document) -> Iterator[str]:
    lowering, query = document.lowering, document.lowering.query(document.question)
    yield from _comments(document)
    yield _names(lowering, document.question.formula)
    yield Problem(lowering.cnf.variables, query.standalone_clauses()).header()
    yield _clause_lines(lowering)
    yield from (clause_line([literal]) for literal in query.assume)


def write_wcnf(document: Document) -> Iterator[str]:
    lowering, formula = document.lowering, document.question.formula
    costs, constant = lowering.weighted(formula.objective)
    yield from _comments(document)
    negation = "" if formula.sense > 0 else "the negation of "
    yield f"c note {negation}the objective is a model's cost plus {constant + formula.offset}\n"
    yield _names(lowering, formula)
    yield from Problem(lowering.cnf.variables, lowering.query(document.question).standalone_clauses(), costs).lines()


def _comments(document: Document) -> Iterator[str]:
    yield from (f"c {comment}\n" for comment in document.comments())
    yield from (f"c note {line}\n" for line in document.heading)


@lru_cache(LOWERINGS_KEPT)
def _names(lowering: Lowering, formula: Formula) -> str:
    return "".join(f"c var {number} {printable(name)}\n" for number, name in enumerate(lowering.names(formula), 1))


@lru_cache(LOWERINGS_KEPT)
def _clause_lines(lowering: Lowering) -> str:
    return "".join("".join(map(clause_line, block.clauses)) for block in lowering.cnf.blocks)


def clause_line(clause: Clause) -> str:
    return " ".join(map(str, (*clause, "0\n")))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """One at a time, since a list of them all would take several times the text's memory."""
    return enumerate((found[1].strip() for found in _LINE.finditer(text)), 1)


def read(text: str) -> tuple[Problem, list[str]]:
    """A formula, and its comments. Of WCNF, only the hard clauses are kept."""
    comments, header, literals, soft = [], None, array("i"), 0
    for number, line in numbered_lines(text):
        if line.startswith("c"):
            comments.append(line[1:].strip())
        elif line and header is None:
            if not (header := _HEADER.fullmatch(line)):
                raise InputError(f"line {number}: expected the header, p cnf, not {quoted(line)}")
            if int(header[1]) > MOST_VARIABLES:
                raise InputError(f"line {number}: it is past the limit of {MOST_VARIABLES:,} variables")
        elif line and header:
            weight, _, clause = line.partition(" ") if header[3] else (None, None, line)
            if not LITERALS.fullmatch(clause):
                raise InputError(f"line {number}: expected a clause, not {quoted(line)}")
            if weight == header[3]:
                literals.extend(map(int, clause.split()))
            else:
                soft += 1
    if header is None:
        raise InputError("there is no DIMACS header, p cnf")
    hard = literals.count(0)
    if (literals and literals[-1]) or hard + soft != int(header[2]):
        raise InputError(f"the header promises {header[2]} clauses, but there are {hard + soft}")
    return Problem(int(header[1]), Bulk(hard, lambda: _split(literals))), comments


def _split(literals: Sequence[int]) -> Iterator[Clause]:
    start = 0
    while start < len(literals):
        end = literals.index(0, start)
        yield literals[start:end]
        start = end + 1
