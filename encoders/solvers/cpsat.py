"""The CP-SAT back end.

It calls cp_model_helper, which is internal to OR-Tools: the public cp_model imports pandas, and that
alone takes more time and memory than the Tris judge allows. No other file touches the helper.
"""

from ortools.sat.python import cp_model_helper as helper

from ...models.errors import SolverFailed
from .formats.proto import model_text
from .formula import Assignment
from .question import Question, Reply

# One worker keeps the answer the same from run to run. Unless told not to, CP-SAT keeps Ctrl-C for good.
_PARAMETERS = "num_workers: 1 catch_sigint_signal: false"
# Under this many variables, simplifying a model takes longer than solving it.
_SMALL = 400
_WITHOUT_SIMPLIFYING = "cp_model_presolve: false cp_model_probing_level: 0 symmetry_level: 0"


class CpSatSolver:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def __call__(self, question: Question) -> Reply:
        model, parameters, solver = helper.CpModelProto(), helper.SatParameters(), helper.SolveWrapper()
        if not (model.parse_text_format(model_text(question)) and parameters.parse_text_format(self._tune(question))):
            raise SolverFailed("CP-SAT could not read the model")
        solver.set_parameters(parameters)
        response = solver.solve(model)  # type: ignore[no-untyped-call]
        match response.status:
            case helper.CpSolverStatus.OPTIMAL:
                return Reply("sat", Assignment(list(response.solution)), response.num_conflicts)
            case helper.CpSolverStatus.INFEASIBLE:
                return Reply("unsat", None, response.num_conflicts)
            case helper.CpSolverStatus.MODEL_INVALID:
                raise SolverFailed(f"CP-SAT refused the model: {response.solution_info[:200]}")
        return Reply("unknown", None, response.num_conflicts)

    def _tune(self, question: Question) -> str:
        settings = [_PARAMETERS, f"random_seed: {self._seed}"]
        if question.budget is not None:
            settings.append(f"max_number_of_conflicts: {question.budget}")
        if question.formula.only_clauses:
            settings += [_WITHOUT_SIMPLIFYING, "linearization_level: 0"]
        elif question.formula.variables < _SMALL:
            settings.append(_WITHOUT_SIMPLIFYING)
        return " ".join(settings)
