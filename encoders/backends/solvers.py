"""The table of solvers, and the functions that look one up by name and connect to it."""

from typing import Any

from puzzlesat.encoders.formula.constraints import Linear
from puzzlesat.encoders.formula.global_constraints import CP_KINDS, Routes
from puzzlesat.models.support.errors import SolverFailed, missing_extra, unknown_name
from puzzlesat.models.support.lazy import imported

from .backend import Backend, Setup, Solver

DEFAULT_SOLVER = "cpsat"

_PYSAT, _CADICAL = ".sat:SatSolver", ".sat:Cadical"
SOLVERS = {
    "cpsat": Solver(
        "OR-Tools CP-SAT; it takes every constraint as it is stated",
        ".cpsat:CpSat",
        takes=(*CP_KINDS, Routes),
        is_incremental=False,
        has_parameters=True,
    ),
    "cadical153": Solver("CaDiCaL 1.5.3", _CADICAL),
    "cadical195": Solver("CaDiCaL 1.9.5", _CADICAL),
    "cadical300": Solver("CaDiCaL 3.0.0", _CADICAL, crashes_on_windows=True),
    "glucose3": Solver("Glucose 3.0", _PYSAT, follows_hints=True),
    "glucose4": Solver("Glucose 4.1", _PYSAT, follows_hints=True),
    "glucose42": Solver("Glucose 4.2.1", _PYSAT, follows_hints=True),
    "kissat404": Solver(
        "Kissat 4.0.4; starts afresh for each question", _PYSAT, is_incremental=False, crashes_on_windows=True
    ),
    "lingeling": Solver("Lingeling; keeps no budget of conflicts", ".sat:Lingeling", keeps_budgets=False),
    "maplechrono": Solver("MapleLCMDistChronoBT", _PYSAT),
    "maplecm": Solver("MapleCM", _PYSAT),
    "maplesat": Solver("MapleCOMSPS_LRB", _PYSAT),
    "mergesat3": Solver("MergeSat 3.0", _PYSAT),
    "minisat22": Solver("MiniSat 2.2", ".minisat:MiniSat", follows_hints=True),
    "cmd:": Solver(
        "any program that reads DIMACS",
        ".external:Command",
        is_incremental=False,
        keeps_budgets=False,
        argument="COMMAND",
        runs_programs=True,
    ),
    "cpmpy:": Solver(
        "any solver that CPMpy knows, such as z3, highs, exact, pumpkin or choco",
        ".cpmpy_solver:Cpmpy",
        takes=[Linear],  # The back end adds the global constraints that the chosen solver supports.
        argument="NAME",
        extra="cpmpy",
        libraries=["cpmpy", "z3-solver", "highspy", "exact", "pumpkin-solver", "pychoco", "pyscipopt"],
    ),
}


def find(name: str) -> Solver:
    """Return the table's entry for a name such as "cpsat" or "cpmpy:z3". Raise InputError if it cannot be used."""
    family, colon, argument = name.partition(":")
    if family + colon not in SOLVERS:
        raise unknown_name("solver", name, (known + solver.argument for known, solver in SOLVERS.items()))
    solver = SOLVERS[family + colon]
    if solver.argument:
        backend_of(name, solver).require_argument(argument)
    return solver


def command_words(name: str | None) -> list[str]:
    """Return the words of a `cmd:` solver's command, any of which may name a file. Other solvers have none."""
    if not (name and name.startswith("cmd:")):
        return []
    from .external import parse

    return parse(name.removeprefix("cmd:"))


def backend_of(name: str, solver: Solver) -> type[Backend]:
    """Import and return the solver's back end class."""
    try:
        backend: type[Backend] = imported(solver.backend, __package__)
    except ImportError as error:
        if solver.extra:
            raise missing_extra(f"the solver {name}", solver.extra) from None
        raise SolverFailed(f"the solver {name} could not be imported: {error}") from None
    return backend


def connect(name: str, seed: int = 0, **setup: Any) -> Backend:
    """Return a new back end for the named solver. The keyword arguments are the other fields of Setup."""
    solver = find(name)
    return backend_of(name, solver)(name, solver, Setup(seed, **setup))
