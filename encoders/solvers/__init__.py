"""Formulas, the solvers that answer questions about them, and export formats. Nothing here knows a puzzle."""

from collections.abc import Sequence

from ...models.errors import SolverFailed, Unsupported, unknown_name
from .constraints import Clause
from .formula import Formula
from .question import Oracle, Question, Reply

CPSAT, COMMAND = "cpsat", "cmd:"
SOLVERS = {
    CPSAT: "OR-Tools CP-SAT on one worker; the only one for integers and circuits",
    "cadical153": "CaDiCaL 1.5.3",
    "cadical195": "CaDiCaL 1.9.5",
    "cadical300": "CaDiCaL 3.0.0",
    "glucose3": "Glucose 3.0",
    "glucose4": "Glucose 4.1",
    "glucose42": "Glucose 4.2.1",
    "kissat404": "Kissat 4.0.4; starts afresh for each question",
    "lingeling": "Lingeling",
    "maplechrono": "MapleLCMDistChronoBT",
    "maplecm": "MapleCM",
    "maplesat": "MapleCOMSPS_LRB",
    "mergesat3": "MergeSat 3.0",
    "minisat22": "MiniSat 2.2",
}


def require_known(name: str) -> None:
    if name.startswith(COMMAND):
        from .command import parse

        parse(name.removeprefix(COMMAND))
    elif name not in SOLVERS:
        raise unknown_name("solver", name, [*SOLVERS, f"{COMMAND}COMMAND"])


def require_clauses(formula: Formula, consumer: str, instead: str = f"--solver {CPSAT}") -> None:
    if not formula.only_clauses:
        raise Unsupported(f"{consumer} takes only clauses, but this encoding uses integers or circuits. Use {instead}")


def connect(name: str, seed: int = 0, scratch: str | None = None) -> Oracle:
    """The named solver, imported only now. An outside program keeps its files in the folder `scratch`."""
    try:
        solver = _load(name, seed, scratch)
    except ImportError as error:
        raise SolverFailed(f"the solver {name} could not be imported: {error}") from None

    def answer(question: Question) -> Reply:
        if name != CPSAT:
            require_clauses(question.formula, name)
        return solver(question)

    return answer


def _load(name: str, seed: int, scratch: str | None) -> Oracle:
    if name == CPSAT:
        from .cpsat import CpSatSolver

        return CpSatSolver(seed)
    if name.startswith(COMMAND):
        from .command import CommandSolver

        return CommandSolver(name.removeprefix(COMMAND), seed, scratch)
    from .sat import SatSolver

    return SatSolver(name, seed)


def shuffled(clauses: Sequence[Clause], seed: int) -> Sequence[Clause]:
    """Not every SAT solver takes a seed, but each searches differently given the clauses in another order."""
    if seed == 0:
        return clauses
    from random import Random

    return Random(seed).sample(clauses, len(clauses))
