"""What SAT and MaxSAT solvers print: in the competitions' style, or in MiniSat's."""

import re
from contextlib import suppress
from itertools import chain

from ....models.errors import InputError, quoted
from ..question import Outcome, Reply
from ..variables import Model
from .dimacs import LITERALS, Problem, numbered_lines

LIMIT = 128 * 2**20  # bytes

_VERDICTS = {
    **dict.fromkeys(("SAT", "SATISFIABLE", "OPTIMUM FOUND"), Outcome.SAT),
    **dict.fromkeys(("UNSAT", "UNSATISFIABLE", "SOLUTIONS 0"), Outcome.UNSAT),
    **dict.fromkeys(("UNKNOWN", "INDET", "INDETERMINATE"), Outcome.UNKNOWN),
}
# CaDiCaL's way to give up, and MiniSat's while it still simplifies.
_STOPPED = ("c UNKNOWN", "*** INTERRUPTED ***")
_ECHO = re.compile(r"'p cnf (\d{1,10}) (\d{1,10})'")
_MODELS_KEPT = 10_000


def read(text: str, problem: Problem) -> Reply | None:
    """The verdict, or None if there is none. A model is verified; "sat" has no assignment if none was printed."""
    verdicts, models, stopped = dict[Outcome, None](), list[list[int]](), False
    for number, line in numbered_lines(text):
        tag, _, rest = " ".join(line.split()).partition(" ")
        if verdict := _VERDICTS.get(rest if tag == "s" else line):
            verdicts[verdict] = None
        elif tag == "v" or (line and LITERALS.fullmatch(line)):
            _take(_literals(rest if tag == "v" else line, problem, number), models)
        elif (echo := _ECHO.search(line)) and (int(echo[1]), int(echo[2])) != (problem.variables, len(problem.clauses)):
            raise InputError(f"the solver read a formula of {echo[1]} variables and {echo[2]} clauses")
        stopped |= line in _STOPPED
    first = next(iter(verdicts), Outcome.UNKNOWN if stopped else None)
    # Glucose writes a model with no verdict, and a list of all models ends in "unsatisfiable".
    if models and first in (None, Outcome.SAT):
        return Reply(Outcome.SAT, _verified(models, problem))
    if len(verdicts) > 1:
        raise InputError("it holds two different verdicts")
    return None if first is None else Reply(first)


def _literals(words: str, problem: Problem, line: int) -> list[int]:
    if len(words) == problem.variables > 1 and not words.strip("01"):  # MaxSAT solvers print a string of bits
        return [*(variable for variable, bit in enumerate(words, 1) if bit == "1"), 0]
    if not LITERALS.fullmatch(words):
        raise InputError(f"line {line}: expected literals, not {quoted(words)}")
    return list(map(int, words.split()))


def _take(literals: list[int], models: list[list[int]]) -> None:
    """A 0 ends a model, and a solver may list several."""
    if not models or models[-1][-1:] == [0]:
        models.append([])
    models[-1] += literals
    del models[:-_MODELS_KEPT]


def _verified(models: list[list[int]], problem: Problem) -> Model:
    """The last whole one, which is a MaxSAT solver's best; or else all as one, in case each line ends in 0."""
    for model in reversed(models[-2:] if len(models) > 1 else []):
        with suppress(InputError):
            return problem.verified(filter(None, model))
    return problem.verified(filter(None, chain.from_iterable(models)))
