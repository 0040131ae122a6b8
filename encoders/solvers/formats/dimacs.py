"""DIMACS CNF, and the results that SAT solvers print for it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....models.errors import InputError, quoted
from ..constraints import Clause
from ..formula import Assignment
from ..question import Question, Reply

_VERDICTS = {
    "SAT": Reply("sat"),
    "SATISFIABLE": Reply("sat"),
    "UNSAT": Reply("unsat"),
    "UNSATISFIABLE": Reply("unsat"),
    **dict.fromkeys(("UNKNOWN", "INDET", "INDETERMINATE"), Reply("unknown")),
}
_LITERALS = re.compile(r"(?:-?[0-9]{1,10}\s+)*+")


class Cnf(NamedTuple):
    variables: int
    clauses: Sequence[Clause]

    @classmethod
    def of(cls, question: Question) -> "Cnf":
        return cls(question.formula.variables, question.standalone_clauses())

    def text(self, comments: Iterable[str] = ()) -> str:
        header = [*(f"c {comment}" for comment in comments), f"p cnf {self.variables} {len(self.clauses)}"]
        return "\n".join([*header, *(" ".join(map(str, (*clause, 0))) for clause in self.clauses)]) + "\n"

    def verified(self, literals: Iterable[int]) -> Assignment:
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
        return Assignment(values)


def names(question: Question) -> list[str]:
    """Comments that name every variable."""
    return [f"var {variable} {name}" for variable, name in enumerate(question.formula.names(), 1)]


def read(text: str) -> tuple[Cnf, list[str]]:
    """A formula, and its comments."""
    comments, clauses, clause, size = [], [], list[int](), None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("c"):
            comments.append(line[1:].strip())
        elif size is None and (header := re.fullmatch(r"p\s+cnf\s+([0-9]{1,8})\s+([0-9]{1,10})", line)):
            size = int(header[1]), int(header[2])
        elif line:
            if size is None or not _LITERALS.fullmatch(line + " "):
                expected = "the header, p cnf" if size is None else "a clause"
                raise InputError(f"line {number}: expected {expected}, not {quoted(line)}")
            for literal in map(int, line.split()):
                if literal:
                    clause.append(literal)
                else:
                    clauses.append(tuple(clause))
                    clause.clear()
    if size is None:
        raise InputError("there is no DIMACS header, p cnf")
    if clause or len(clauses) != size[1]:
        raise InputError(f"the header promises {size[1]} clauses, but there are {len(clauses)}")
    return Cnf(size[0], clauses), comments


def read_result(text: str, cnf: Cnf) -> Reply | None:
    """A result in the competitions' style or MiniSat's, with its model verified. None if it has no verdict.

    A reply of "sat" has no assignment if the solver printed no model.
    """
    replies, literals, has_model = set(), list[int](), False
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        tag, _, rest = " ".join(line.split()).partition(" ")
        if reply := _VERDICTS.get(rest if tag == "s" else line):
            replies.add(reply)
        elif tag == "v" or (line and _LITERALS.fullmatch(line + " ")):
            model = rest if tag == "v" else line
            if model and not _LITERALS.fullmatch(model + " "):
                raise InputError(f"line {number}: expected literals, not {quoted(model)}")
            literals += filter(None, map(int, model.split()))
            has_model = True
        elif (echo := re.search(r"'p cnf (\d{1,10}) (\d{1,10})'", line)) and (size := (int(echo[1]), int(echo[2]))) != (
            cnf.variables,
            len(cnf.clauses),
        ):
            raise InputError(f"the solver read a formula of {size[0]} variables and {size[1]} clauses")
    if len(replies) > 1:
        raise InputError("it holds two different verdicts")
    if has_model and replies <= {Reply("sat")}:  # Glucose writes a model with no verdict
        return Reply("sat", cnf.verified(literals))
    return next(iter(replies), None)
