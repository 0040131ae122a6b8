"""The back end for the solvers that CPMpy knows: SMT, MIP, pseudo-Boolean and CP.

Some of them compute in floating point or in 32 bits. A question whose numbers are too large for its solver reaches
it as clauses, and every assignment is verified.
"""

import signal
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from inspect import signature
from itertools import chain
from random import Random
from threading import current_thread, main_thread
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import cpmpy as cp
from cpmpy.expressions.core import Operator
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface

from ...models.errors import InputError, PuzzlesatError, SolverFailed, describe_exit, unknown_name
from ..processes import Process, can_fork
from .backend import Setup, Solver
from .clausal import ClauseSolver
from .constraints import Constraint, Kinds, Linear, Relation, in_kinds, negated, unhandled
from .formula import Formula, Mark, constraints_in
from .global_constraints import AllDifferent, Element, Extremum, Product, Table
from .lowering.cnf import Query
from .question import Outcome, Question, Reply
from .variables import Assignment, Domain, Variables, gaps

_LARGEST_BUDGET = 2**31 - 1
# By CPMpy's names. A solver gets those that it has as they are, and any other kind decomposed into sums.
_GLOBALS: dict[str, type[Relation]] = {
    "alldifferent": AllDifferent,
    "element": Element,
    "table": Table,
    "max": Extremum,
    "mul": Product,
}


class Traits(NamedTuple):
    """What CPMpy does not tell of a solver."""

    package: str = ""
    # The largest sum that it can be trusted with. Below 10,000, even a MIP solver's usual gap of 0.01% is under 1.
    largest: int = 9_999
    parameters: Mapping[str, object] = {}
    budget: str = ""  # the parameter that limits its conflicts, or else the nodes of its search
    optimiser: str = ""  # its name in CPMpy under an objective, if that differs
    takes_only_clauses: bool = False
    before_search: Callable[[Any], None] = lambda solver: None
    is_refuted: Callable[[Any], bool] = lambda solver: False  # and so fails if it is given any more


def _forget_threads(solver: Any) -> None:
    """If the caller has used HiGHS too, a forked process would wait for ever on threads that it lacks."""
    solver.native_model.resetGlobalScheduler(False)


TRAITS = {
    "choco": Traits("pychoco", 10**7),
    "exact": Traits("exact", 2**60),
    "highs": Traits(
        "highspy", 10**6, {"mip_rel_gap": 0.0, "threads": 1}, "mip_max_nodes", before_search=_forget_threads
    ),
    "ortools": Traits("ortools", 10**8, {"num_workers": 1}),
    "pumpkin": Traits("pumpkin-solver", 10**9, is_refuted=lambda solver: solver.native_model.is_inconsistent()),
    "pysat": Traits("python-sat", takes_only_clauses=True),
    "scip": Traits("pyscipopt", 10**5, budget="limits/totalnodes"),
    "z3": Traits("z3-solver", 2**60, {"max_conflicts": 2**32 - 1}, "max_conflicts", optimiser="z3:opt"),
}


class Translation:
    """A formula in CPMpy's terms, which keeps up as the formula grows."""

    def __init__(self, question: Question, kinds: Kinds) -> None:
        self.without, self._kinds, self._done = question.without, kinds, Mark()
        self.variables: list[Any] = []  # the auxiliary ones too
        self._numbered: dict[int, Any] = {}
        self.constraints: list[Any] = []
        self.largest = 0  # that any of its numbers, or a part of a sum, can reach

    def update(self, formula: Formula) -> None:
        """Auxiliary variables borrow the numbers after the formula's own, which the next update takes back."""
        known = Variables()
        known.variables, known.domains = formula.variables, ChainMap({}, formula.domains)
        parts = [
            part
            for statement in formula.statements(self._done, self.without)
            for constraint in constraints_in(statement.content)
            for part in in_kinds(constraint, self._kinds, known)
        ]
        for variable in range(self._done.variables + 1, known.variables + 1):
            self._numbered[variable] = self._new(known.domains.get(variable))
        for part in parts:
            self.constraints.extend(self._stated(part))
        self._done = formula.mark

    def variable(self, literal: int) -> Any:
        return self._numbered[abs(literal)]

    def truth(self, literal: int) -> Any:
        variable = self.variable(literal)
        if not variable.is_bool():
            return variable == int(literal > 0)
        return variable if literal > 0 else ~variable

    def sum(self, coefficients: Mapping[int, int]) -> Any:
        factors, addends = list(coefficients.values()), list(map(self.variable, coefficients))
        self._note(sum(abs(factor) * _reach(one) for factor, one in zip(factors, addends, strict=True)))
        return Operator("sum", addends) if {*factors} == {1} else Operator("wsum", [factors, addends])

    def verified(self, assume: Iterable[int]) -> Assignment | None:
        """The values that a solver has left in the variables, if they are a model."""
        for variable in self.variables:
            if variable.value() is None:  # it is in no constraint
                variable._value = variable.lb
        is_within_domains = all(one.lb <= one.value() <= one.ub for one in self.variables)
        if is_within_domains and all(one.value() for one in [*self.constraints, *map(self.truth, assume)]):
            return Assignment([int(self.variable(number).value()) for number in range(1, self._done.variables + 1)])
        return None

    def _note(self, *numbers: int) -> None:
        self.largest = max(self.largest, *map(abs, numbers))

    def _new(self, domain: Domain | None) -> Any:
        name = f"v{len(self.variables)}"
        variable = cp.boolvar(name=name) if domain is None else cp.intvar(domain[0], domain[-1], name=name)
        self.variables.append(variable)
        self._note(_reach(variable))
        self.constraints += [(variable < first) | (variable > last) for first, last in gaps(domain or ())]
        return variable

    def _integers(self, *numbers: int) -> list[Any]:
        """Global constraints want distinct integers, so a Boolean or a repeat gets a copy."""
        integers: dict[str, Any] = {}
        for variable in map(self.variable, numbers):
            if variable.is_bool() or variable.name in integers:
                original, variable = variable, self._new(range(variable.lb, variable.ub + 1))
                self.constraints.append(Operator("wsum", [[1, -1], [variable, original]]) == 0)
            integers[variable.name] = variable
        return list(integers.values())

    def _stated(self, constraint: Constraint) -> list[Any]:
        match constraint:
            case Linear(when=when) if when:
                condition = cp.all([self.truth(literal) for literal in when])
                return [condition.implies(comparison) for comparison in self._comparisons(constraint)]
            case Linear():
                return self._comparisons(constraint)
            case Element():
                index, target, *options = self._integers(constraint.position, constraint.target, *constraint.options)
                within = self._new(range(len(options)))
                return [within == index, cp.Element(options, within) == target]
            case AllDifferent(members=members):
                shifted = zip(self._integers(*constraint.mentioned()), (offset for _, offset in members), strict=True)
                values = [variable + offset for variable, offset in shifted]
                self._note(0, *(_reach(self.variable(number)) + abs(offset) for number, offset in members))
                return [cp.AllDifferent(values)] if len(values) > 1 else []
            case Table(variables=numbers, rows=rows):
                self._note(*chain(*rows))
                return [cp.Table(self._integers(*numbers), [list(row) for row in rows])]
            case Extremum():
                target, *values = self._integers(constraint.target, *constraint.variables)
                return [(cp.Maximum if constraint.sign > 0 else cp.Minimum)(values) == target]
            case Product():
                first, second, target = self._integers(*constraint.mentioned())
                self._note(_reach(first) * _reach(second))
                return [first * second == target]
            case Relation():
                raise unhandled(constraint)
        return [cp.any([self.truth(literal) for literal in constraint]) if constraint else cp.BoolVal(False)]

    def _comparisons(self, linear: Linear) -> list[Any]:
        low, high = linear.low, linear.high
        if not linear.coefficients:
            return [] if (low or 0) <= 0 <= (high or 0) else [cp.BoolVal(False)]
        self._note(low or 0, high or 0)
        total = self.sum(linear.coefficients)
        if low is not None and low == high:
            return [total == low]
        return ([] if low is None else [total >= low]) + ([] if high is None else [total <= high])


def _reach(variable: Any) -> int:
    return max(-int(variable.lb), int(variable.ub), 1)


class _Loaded(NamedTuple):
    """A solver that is ready for a question."""

    translation: Translation
    solver: Any
    given: int  # of the translation's constraints
    assumptions: list[Any] | None = None  # None if they are among its constraints


class Cpmpy(ClauseSolver):
    def __init__(self, name: str, declared: Solver, setup: Setup) -> None:
        self._solver_name = name.partition(":")[2]
        self._traits = TRAITS.get(self._solver_name.partition(":")[0], Traits())
        interface = cp.SolverLookup.lookup(self._solver_name)
        self._can_minimise = interface.objective is not SolverInterface.objective
        is_incremental = "assumptions" in signature(interface.solve).parameters
        its_globals = [kind for known, kind in _GLOBALS.items() if known in interface.supported_global_constraints]
        declared = declared._replace(
            takes=(Linear, *its_globals), is_incremental=is_incremental, keeps_budgets=bool(self._traits.budget)
        )
        super().__init__(name, declared, setup)
        self._translations: WeakKeyDictionary[Formula, Translation] = WeakKeyDictionary()
        self._kept: WeakKeyDictionary[Formula, _Loaded] = WeakKeyDictionary()
        self._prepared: _Loaded | None = None
        if setup.workers > 1:
            setup.notify(f"{name} takes no number of workers, so it searches as it does with one")

    @classmethod
    def require_argument(cls, argument: str) -> None:
        _require_installed(argument)

    def prepare(self, question: Question) -> tuple[int, int]:
        self._prepared = loaded = self._loaded(question)
        if loaded is None:
            return super().prepare(question)
        return len(loaded.translation.variables), loaded.given

    def restated(self, question: Question) -> Question:
        """The translation decomposes as it goes, so that a formula that grows keeps its solver."""
        return question

    def __call__(self, question: Question) -> Reply:
        try:
            return super().__call__(question)
        finally:
            self._prepared = None  # even if the question was passed over

    def solve(self, question: Question) -> Reply:
        loaded, self._prepared = self._prepared or self._loaded(question), None
        if loaded is None:
            return super().solve(question)
        return _interruptible(self.name, lambda: self._search(loaded, question))

    def decide(self, query: Query) -> Reply:
        formula = Formula()
        formula.declare("lowered", range(query.cnf.variables))
        formula.clauses += query.standalone_clauses()
        return self.solve(Question(formula, budget=query.budget))

    def _loaded(self, question: Question) -> _Loaded | None:
        """None if the solver must get this question as clauses."""
        formula = question.formula
        if self._traits.takes_only_clauses and (formula.objective or formula.domains or _has_relations(formula)):
            return None
        with self._guarded():
            translation = self._translated(question)
            objective = translation.sum(formula.objective) if formula.objective else None
            if translation.largest > self._traits.largest:
                self.setup.notify(f"{self.name} is exact only with sums up to {self._traits.largest:,}, {_LOWERED}")
                return None
            if formula.objective and not self._can_minimise:
                self.setup.notify(f"{self.name} takes no objective, {_LOWERED}")
                return None
            assumed = [translation.truth(literal) for literal in question.assume]
            are_literals = formula.domains.keys().isdisjoint(map(abs, question.assume))
            agree = {*question.assume}.isdisjoint(negated(question.assume))  # Exact keeps only the last of x and -x
            if self.declared.is_incremental and are_literals and agree and not formula.objective:
                return self._caught_up(formula, translation)._replace(assumptions=assumed)
            if assumed and not self.declared.is_incremental:
                self.setup.notify(f"{self.name} takes no assumptions, so it starts afresh for each question")
            optimiser = self._traits.optimiser if formula.objective else ""
            solver = cp.SolverLookup.get(optimiser or self._solver_name)
            self._give(solver, [*translation.constraints, *assumed], objective)
            return _Loaded(translation, solver, len(translation.constraints))

    def _translated(self, question: Question) -> Translation:
        formula = question.formula
        translation = self._translations.get(formula)
        if translation is None or {*translation.without} != {*question.without}:
            translation = self._translations[formula] = Translation(question, self.declared.takes)
            self._kept.pop(formula, None)
        translation.update(formula)
        return translation

    def _caught_up(self, formula: Formula, translation: Translation) -> _Loaded:
        """The formula's own solver, which keeps what it has learnt."""
        kept = self._kept.pop(formula, None) or _Loaded(translation, cp.SolverLookup.get(self._solver_name), 0)
        self._give(kept.solver, translation.constraints[kept.given :])
        self._kept[formula] = kept = kept._replace(given=len(translation.constraints))
        return kept

    def _give(self, solver: Any, constraints: list[Any], objective: Any = None) -> None:
        if self.setup.seed:  # not every solver takes one, but each searches differently given another order
            Random(self.setup.seed).shuffle(constraints)
        try:
            solver.add(constraints)
            if objective is not None:
                solver.minimize(objective)
        except Exception:
            if not self._traits.is_refuted(solver):
                raise

    def _search(self, loaded: _Loaded, question: Question) -> Reply:
        translation, solver, _, assumptions = loaded
        parameters = dict(self._traits.parameters)
        if question.budget is not None:
            parameters[self._traits.budget] = min(max(question.budget, 1), _LARGEST_BUDGET)
        for variable in translation.variables:
            variable.clear()
        with self._guarded():
            if assumptions is not None:  # even if there are none, since OR-Tools would keep the last
                parameters["assumptions"] = assumptions
                solver.user_vars.update(map(translation.variable, question.assume))
            self._traits.before_search(solver)
            solver.solve(**parameters)
        status = solver.status().exitstatus
        if status is ExitStatus.UNSATISFIABLE:
            return Reply(Outcome.UNSAT)
        if status is ExitStatus.OPTIMAL or (status is ExitStatus.FEASIBLE and not question.formula.objective):
            if assignment := translation.verified(question.assume):
                return Reply(Outcome.SAT, assignment)
            raise SolverFailed(f"{self.name} gave an assignment that breaks a constraint")
        return Reply(Outcome.UNKNOWN)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A solver's failure is not the encoding's. And Exact takes over the process's signals as it starts."""
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        except (PuzzlesatError, MemoryError):
            raise
        except Exception as error:
            raise SolverFailed(f"{self.name} failed: {type(error).__name__}: {str(error)[:200]}") from error
        finally:
            for number, handler in handlers.items():
                if handler is not None and current_thread() is main_thread():
                    signal.signal(number, handler)


_LOWERED = "so it gets this formula as clauses"


def _has_relations(formula: Formula) -> bool:
    return any(isinstance(statement.content, Relation) for statement in formula.statements())


def _interruptible(name: str, search: Callable[[], Reply]) -> Reply:
    """These solvers ignore Ctrl-C, or keep it to themselves. Where Python waits to hear it, they get a process."""
    if not (callable(signal.getsignal(signal.SIGINT)) and can_fork()):
        return search()

    def task(send: Callable[[Reply | Exception], None]) -> None:
        try:
            send(search())
        except (PuzzlesatError, MemoryError) as error:
            send(error)

    with Process[Reply | Exception](task) as process:
        reply = next(iter(process), None)
    if isinstance(reply, Reply):
        return reply
    raise reply or SolverFailed(f"{name} {describe_exit(process.exit_code)}")


@cache
def _require_installed(name: str) -> None:
    known, (family, colon, _) = dict(cp.SolverLookup.base_solvers()), name.partition(":")
    if not name:
        raise InputError(f"cpmpy: needs a solver's name after it. The choices: {', '.join(sorted(known))}")
    if family not in known:
        raise unknown_name("CPMpy solver", name, sorted(known))
    if not known[family].supported():
        package = TRAITS.get(family, Traits(f'"cpmpy[{family}]"')).package
        raise InputError(f"the solver cpmpy:{name} is not installed. To get it, run: pip install {package}")
    if colon:
        try:
            cp.SolverLookup.get(name)
        except Exception:
            raise InputError(f"CPMpy has no solver {name}; try cpmpy:{family}") from None
