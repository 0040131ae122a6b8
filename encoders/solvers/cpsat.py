"""The CP-SAT back end.

It calls cp_model_helper, which is internal to OR-Tools: the public cp_model imports pandas, and that
alone takes more time and memory than the Tris judge allows. No other file touches the helper.
"""

import sys
from collections.abc import Mapping
from math import ceil
from threading import Thread
from typing import Any

from ortools.sat.python import cp_model_helper as helper

from ...models.errors import InputError, SolverFailed, quoted, unknown_name
from .backend import Backend
from .formats.proto import model_text
from .question import Outcome, Question, Reply
from .variables import Assignment

_TICK = 0.1  # seconds; Windows cannot interrupt a longer wait
# Under this many variables, simplifying a model takes longer than solving it.
_SMALL = 400
_WITHOUT_SIMPLIFYING = {"cp_model_presolve": "false", "cp_model_probing_level": 0, "symmetry_level": 0}


class CpSat(Backend):
    def solve(self, question: Question) -> Reply:
        own = {name.partition(".")[2]: value for name, value in self.setup.parameters.items()}
        response = _solve(model_text(question), self._tuned(question, own) | own)
        conflicts = response.num_conflicts
        match response.status:
            # A gap limit among the user's parameters makes CP-SAT call a near miss optimal.
            case helper.CpSolverStatus.OPTIMAL if response.objective_value - response.best_objective_bound < 1:
                return Reply(Outcome.SAT, Assignment(list(response.solution)), conflicts)
            case helper.CpSolverStatus.INFEASIBLE:
                return Reply(Outcome.UNSAT, None, conflicts)
            case helper.CpSolverStatus.MODEL_INVALID:
                raise SolverFailed(f"CP-SAT refused the model: {' '.join(response.solution_info.split())[:200]}")
        return Reply(Outcome.UNKNOWN, None, conflicts, _least(question, response))

    def _tuned(self, question: Question, own: Mapping[str, str]) -> dict[str, object]:
        formula, setup = question.formula, self.setup
        # Unless told not to, CP-SAT keeps Ctrl-C for good.
        parameters: dict[str, object] = {"random_seed": setup.seed, "catch_sigint_signal": "false"}
        if "num_search_workers" not in own:  # its older name, which may not stand beside it
            parameters["num_workers"] = setup.workers if question.budget is None else 1  # several keep no budget
        if formula.only_clauses:
            parameters |= _WITHOUT_SIMPLIFYING | {"linearization_level": 0}
        elif formula.variables < _SMALL:
            parameters |= _WITHOUT_SIMPLIFYING
        if question.budget is not None:
            parameters["max_number_of_conflicts"] = question.budget
            if formula.objective:  # what is wanted is a bound, and that comes from the linear relaxation
                parameters["linearization_level"] = 2
        return parameters

    @classmethod
    def require_parameter(cls, name: str, value: str) -> None:
        from google.protobuf import text_format
        from ortools.sat.sat_parameters_pb2 import SatParameters

        fields = SatParameters.DESCRIPTOR.fields_by_name
        if name not in fields:
            raise unknown_name("CP-SAT parameter", name, fields, listed="those of OR-Tools' sat_parameters.proto")
        try:
            if len(text_format.Parse(f"{name}: {value}", SatParameters()).ListFields()) > 1:
                raise text_format.ParseError
        except text_format.ParseError:
            field = fields[name]
            kinds = {
                field.CPPTYPE_BOOL: "true or false",
                field.CPPTYPE_DOUBLE: "a number",
                field.CPPTYPE_STRING: "quoted",
            }
            wanted = kinds.get(field.cpp_type, "a whole number")
            if field.enum_type:
                wanted = ", ".join(field.enum_type.values_by_name)
            raise InputError(f"cpsat.{name} cannot be {quoted(value)}. The choices: {wanted}") from None
        response = _solve("", {name: value} | {"catch_sigint_signal": "false", "log_search_progress": "false"})
        if response.status == helper.CpSolverStatus.MODEL_INVALID:
            raise InputError(f"cpsat.{name} cannot be {quoted(value)}: {response.solution_info}")


def _solve(model_source: str, settings: Mapping[str, object]) -> Any:
    model, parameters, solver = helper.CpModelProto(), helper.SatParameters(), helper.SolveWrapper()
    listed = " ".join(f"{name}: {value}" for name, value in settings.items())
    if not (model.parse_text_format(model_source) and parameters.parse_text_format(listed)):
        raise SolverFailed("CP-SAT could not read the model")
    if parameters.log_search_progress:
        parameters.log_to_stdout = False
        solver.add_log_callback(lambda line: print(line, file=sys.stderr))
    solver.set_parameters(parameters)
    responses = []
    search = Thread(target=lambda: responses.append(solver.solve(model)))  # type: ignore[no-untyped-call]
    try:
        search.start()  # in a thread, so that this one still hears Ctrl-C
        while search.is_alive():
            search.join(_TICK)
    finally:
        solver.stop_search()
    if not responses:
        raise MemoryError
    return responses[0]


def _least(question: Question, response: Any) -> int | None:
    formula = question.formula
    if not formula.objective:
        return None
    by_domains = formula.offset + sum(
        min(0, factor * formula.domains.get(variable, (1,))[-1]) for variable, factor in formula.objective.items()
    )
    # A search that stopped before it had a bound leaves the field at 0.
    proved = response.best_objective_bound
    return max(by_domains, ceil(proved - 1e-6)) if proved or response.solution else by_domains
