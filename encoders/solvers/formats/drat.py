"""DRAT proofs of unsatisfiable questions."""

from pysat.solvers import Solver

from ....models.errors import SolverFailed
from ..question import Question
from ..sat import steer

PROVER = "glucose42"  # it both logs proofs and follows branching hints


def refutation(question: Question) -> str:
    """Solves the question afresh, as its DIMACS file states it, and returns the clauses derived, with no deletions."""
    with Solver(PROVER, bootstrap_with=question.standalone_clauses(), with_proof=True) as solver:
        for cube in [*question.cubes, ()]:  # what the cubes teach makes the last, plain solve quick
            steer(solver, question.branch_on)
            if solver.solve(cube):
                raise SolverFailed(f"{question.about} was called unsatisfiable, but {PROVER} found a model")
        lemmas = [line for line in solver.get_proof() or [] if not line.startswith(("d", "0"))]
    return "\n".join([*lemmas, "0"]) + "\n"
