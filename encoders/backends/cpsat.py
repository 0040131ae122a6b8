"""The CP-SAT back end. It chooses the model and the parameters for each question, and reads the solver's response."""

from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from math import ceil, inf, isfinite
from typing import Any

from puzzlesat.encoders.cnf.methods import GlobalConstraints
from puzzlesat.encoders.formats.proto import model_text
from puzzlesat.encoders.formula.constraints import Linear, NegatedLinear, terms_of
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.question import INEXACT_MAGNITUDE, Enumeration, Question, Reply, Satisfiability
from puzzlesat.encoders.formula.variables import Assignment
from puzzlesat.models.support.errors import InputError, SolverFailed
from puzzlesat.models.support.messages import quoted
from puzzlesat.models.support.processes import run_isolated

from .backend import Backend
from .cpsat_search import Status, Watcher, responses_to

# A separate search for one solution costs as much as this many repeats, which differ only in unlisted variables.
_REPEATS_PER_SEARCH = 100
# Under this many variables, full_presolve=off skips presolve, which would take longer than the search.
_MIN_VARIABLES_TO_PRESOLVE = 400
_LARGEST_OBJECTIVE = 2**61
_NO_PRESOLVE = {"cp_model_presolve": "false", "cp_model_probing_level": 0, "symmetry_level": 0}


class CpSat(Backend):
    """The back end for OR-Tools CP-SAT, which gets a new model for each question."""

    def __call__(self, question: Question) -> Reply:
        """Return the reply to a question. The questions of one enumeration share a single search where possible."""
        enumeration = question.enumeration
        # A user's parameters could make a shared search skip solutions. Without an objective, the first solution is
        # found by a separate search, which is faster because it may use all of presolve.
        if enumeration and question.budget is None and not self.setup.parameters:
            fits = question.formula.max_magnitude(enumeration.objective) <= _LARGEST_OBJECTIVE
            if fits and enumeration.search is None and (enumeration.objective or enumeration.found):
                enumeration.search = self._enumerate(question, enumeration)
            if enumeration.search and (reply := next(enumeration.search, None)):
                return reply
        return super().__call__(question._replace(own_proto=None) if enumeration and enumeration.found else question)

    def restated(self, question: Question) -> Question:
        """Return the question unchanged if CP-SAT can solve the user's own proto, and otherwise decompose it."""
        return question if self._takes_own_proto(question) else super().restated(question._replace(own_proto=None))

    def _takes_own_proto(self, question: Question) -> bool:
        """Return whether the question is about a CpModel just as it was written, with numbers that are safe."""
        own, formula = question.own_proto, question.own_formula
        if own is None or own.mark != formula.mark or question.without:
            return False
        return (
            self.setup.methods.globals is GlobalConstraints.KEEP
            and all(abs(literal) <= own.variables for literal in question.assume)
            and all(max(-domain[0], domain[-1]) < INEXACT_MAGNITUDE for domain in formula.domains.values())
            and not _has_large_numbers(formula)
        )

    def solve(self, question: Question) -> Reply:
        if question.formula.max_magnitude(question.formula.objective) > _LARGEST_OBJECTIVE:
            return self._minimise_by_bisection(question)
        user_parameters = {name.partition(".")[2]: value for name, value in self.setup.parameters.items()}
        if all(name.startswith("log_") for name in user_parameters):
            return self._search(question, user_parameters)
        # Some combinations of parameters abort CP-SAT, so the search runs in a child process.
        return run_isolated(self.name, lambda: self._search(question, user_parameters))

    def _search(self, question: Question, user_parameters: Mapping[str, str]) -> Reply:
        """Run one search and return its reply. If the integers' domains overflow, solve the question as clauses."""
        (response,) = responses_to(
            _model_text(question), self._parameters(question, user_parameters), _watcher(question)
        )
        if response.status != Status.MODEL_INVALID:
            return _reply(question, response)
        if "overflow" not in response.solution_info or not question.formula.domains:
            raise SolverFailed(f"CP-SAT refused the model: {' '.join(response.solution_info.split())[:200]}")
        from .clausal import AsClauses  # Imported here to keep a plain solve fast.

        self.setup.notify(f"this formula's integers are too large for {self.name}, so it gets them as clauses")
        return AsClauses(self).solve(question)

    def _minimise_by_bisection(self, question: Question) -> Reply:
        """Minimise an objective that would overflow, by bisection, and return the best reply.

        Each trial bound is a linear constraint, which is decomposed like any other sum that does not fit.
        """
        formula, best = question.formula, Reply(Satisfiability.UNSAT)
        low, high = formula.span(formula.objective)  # The costs that a better solution could have.
        while low <= high:
            trial = (low + high) // 2 if best.assignment else high
            bounded = formula.snapshot()
            bounded.objective = {}
            bounded.define(Linear(terms_of(formula.objective), None, trial))
            reply = self(question._replace(formula=bounded, watch=None))
            if reply.verdict is Satisfiability.UNKNOWN:
                return reply._replace(least=low + formula.offset)
            if reply.assignment:
                best, high = reply, formula.cost(reply.assignment) - 1
            else:
                low = trial + 1
            if question.watch:
                question.watch(Reply(Satisfiability.UNKNOWN, reply.assignment, least=low + formula.offset))
        return best

    def _enumerate(self, question: Question, enumeration: Enumeration) -> Generator[Reply, None, None]:
        """Yield the replies to this question and to the enumeration's later ones, all from one search.

        The generator ends early if the search keeps repeating solutions, and the caller then solves each question
        alone.
        """
        from puzzlesat.encoders.formula.auxiliaries import with_unused_auxiliaries_fixed

        # The user's proto lacks the blocking clauses, so the search would repeat every solution so far.
        if len(enumeration.found) > 1 or not self._takes_own_proto(question):
            question = with_unused_auxiliaries_fixed(question)
        question = self.restated(question)
        formula = question.formula.snapshot()
        formula.objective = dict(enumeration.objective)
        question = question._replace(formula=formula)
        listing = {} if formula.objective else {"enumerate_all_solutions": "true", "num_workers": 1}
        conflicts, spare_repeats = 0, 10 * _REPEATS_PER_SEARCH
        parameters = self._parameters(question, {}) | listing
        with closing(responses_to(_model_text(question), parameters, _watcher(question), each=True)) as responses:
            for response in responses:
                assignment = Assignment(list(response.solution))
                if response.solution and enumeration.is_new(assignment):
                    yield Reply(Satisfiability.SAT, assignment, max(0, response.num_conflicts - conflicts))
                    conflicts, spare_repeats = response.num_conflicts, spare_repeats + _REPEATS_PER_SEARCH
                elif (spare_repeats := spare_repeats - 1) < 0:
                    return
        if formula.variables and _reply(question, response).verdict is not Satisfiability.UNKNOWN:
            yield Reply(Satisfiability.UNSAT, None, max(0, response.num_conflicts - conflicts))

    def _parameters(self, question: Question, user_parameters: Mapping[str, str]) -> dict[str, object]:
        """Return the parameters for a question: our own, then the user's, then the guards that overrule both."""
        formula, setup = question.formula, self.setup
        # Unless told not to, CP-SAT installs a Ctrl-C handler and never removes it.
        parameters: dict[str, object] = {"random_seed": setup.seed, "catch_sigint_signal": "false"}
        if "num_search_workers" not in user_parameters:  # This is the old name of num_workers, and only one may be set.
            # A parallel search does not respect a conflict budget.
            parameters["num_workers"] = setup.workers if question.budget is None else 1
        if question.full_presolve:  # Our default seed is 0 and OR-Tools' is 1. Swapping them repeats its own search.
            parameters["random_seed"] = setup.seed ^ 1
        elif formula.only_clauses:
            parameters |= _NO_PRESOLVE | {"linearization_level": 0}
        elif formula.variables < _MIN_VARIABLES_TO_PRESOLVE:
            parameters |= _NO_PRESOLVE | {"use_sat_inprocessing": "false"}
            if not formula.objective:  # With no bound to raise, cutting planes only lengthen the slowest searches.
                parameters["cut_level"] = 0
        if question.budget is not None:
            parameters["max_number_of_conflicts"] = question.budget
            if formula.objective:  # The caller wants a bound, which comes from the linear relaxation.
                parameters["linearization_level"] = 2
        parameters |= user_parameters
        if question.own_proto is None and _has_large_numbers(formula):  # The user's proto is used only if it has none.
            # CP-SAT tests the gap in floating point, and presolve adds in 32 bits (or-tools#5293).
            parameters |= {"absolute_gap_limit": 0, "relative_gap_limit": 0, "presolve_inclusion_work_limit": 0}
        return parameters

    @classmethod
    def require_parameter(cls, name: str, value: str) -> None:
        from .cpsat_parameters import require_safe  # Imported here because protobuf is slow to import.

        require_safe(name, value)
        (response,) = responses_to("", {name: value} | {"catch_sigint_signal": "false", "log_search_progress": "false"})
        if response.status == Status.MODEL_INVALID:
            raise InputError(f"cpsat.{name} cannot be {quoted(value)}: {response.solution_info}")


def _model_text(question: Question) -> str:
    """Return the proto to solve, in text format. The user's own gains the assumptions, objective and hints."""
    if question.own_proto is None:
        return model_text(question)
    rest = Formula()
    rest.objective, rest.offset = question.formula.objective, question.formula.offset
    return f"{question.own_proto.text}\n{model_text(question._replace(formula=rest))}"


def _watcher(question: Question) -> Watcher | None:
    """Return the function that passes a search's solutions and bounds on to the question's `watch`, if it has one."""
    if not ((watch := question.watch) and question.formula.objective):
        return None
    least = _bound_reader(question.formula)

    def report(progress: Any) -> None:
        if isinstance(progress, float):
            watch(Reply(Satisfiability.UNKNOWN, least=least(progress)))
        else:
            solution, bound = Assignment(list(progress.solution)), least(progress.best_objective_bound)
            watch(Reply(Satisfiability.UNKNOWN, solution, progress.num_conflicts, bound))

    return report


def _reply(question: Question, response: Any) -> Reply:
    """Convert CP-SAT's response to a reply. A solution that is not proved optimal counts as UNKNOWN."""
    conflicts = response.num_conflicts
    match response.status:
        # A gap limit makes CP-SAT call a near miss optimal. It applies only to numbers that floats hold exactly.
        case Status.OPTIMAL if response.objective_value - response.best_objective_bound < 1:
            return Reply(Satisfiability.SAT, Assignment(list(response.solution)), conflicts)
        case Status.INFEASIBLE:
            return Reply(Satisfiability.UNSAT, None, conflicts)
    return Reply(Satisfiability.UNKNOWN, None, conflicts, _lower_bound(question, response))


def _has_large_numbers(formula: Formula) -> bool:
    """Return whether the objective or a linear constraint can reach a magnitude at which CP-SAT is inexact."""
    stated = (one.inside if type(one) is NegatedLinear else one for _, one, _ in formula.statements())
    sums = [constraint.coefficients for constraint in stated if type(constraint) is Linear]
    largest = max(map(formula.max_magnitude, [formula.objective, *sums]))
    return largest + abs(formula.offset) >= INEXACT_MAGNITUDE


def _lower_bound(question: Question, response: Any) -> int | None:
    """Return the best proved lower bound on the objective, or None if there is no objective."""
    formula = question.formula
    if not formula.objective:
        return None
    # A search that stopped before it had a bound leaves the field at 0.
    proved = response.best_objective_bound
    return _bound_reader(formula)(proved if proved or response.solution else -inf)


def _bound_reader(formula: Formula) -> Callable[[float], int]:
    """Return a function that turns CP-SAT's bound on this objective, which is a float, into a safe whole number."""
    by_domains = formula.offset + formula.span(formula.objective)[0]
    rounding = 1e-6 + (formula.max_magnitude(formula.objective) + abs(formula.offset)) / 2**50
    return lambda proved: max(by_domains, ceil(proved - rounding)) if isfinite(proved) else by_domains
