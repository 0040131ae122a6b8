"""Formulas, the solvers that answer questions about them, and export formats. Nothing here knows a puzzle."""

from typing import Any

from ...models.errors import SolverFailed, unknown_name
from .backend import Backend, Setup

CPSAT, COMMAND = "cpsat", "cmd:"
SOLVERS = {
    CPSAT: "OR-Tools CP-SAT; it takes every constraint as it is stated",
    "cadical153": "CaDiCaL 1.5.3",
    "cadical195": "CaDiCaL 1.9.5",
    "cadical300": "CaDiCaL 3.0.0",
    "glucose3": "Glucose 3.0",
    "glucose4": "Glucose 4.1",
    "glucose42": "Glucose 4.2.1",
    "kissat404": "Kissat 4.0.4; starts afresh for each question",
    "lingeling": "Lingeling; keeps no budget of conflicts",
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


def connect(name: str, seed: int = 0, **setup: Any) -> Backend:
    """The named solver, imported only now. `setup` has the other fields of a Setup."""
    require_known(name)
    try:
        return _load(name, Setup(seed, **setup))
    except ImportError as error:
        raise SolverFailed(f"the solver {name} could not be imported: {error}") from None


def _load(name: str, setup: Setup) -> Backend:
    if name == CPSAT:
        from .cpsat import CpSatSolver

        return CpSatSolver(setup)
    if name.startswith(COMMAND):
        from .command import CommandSolver

        return CommandSolver(name.removeprefix(COMMAND), setup)
    from .sat import SatSolver

    return SatSolver(name, setup)
