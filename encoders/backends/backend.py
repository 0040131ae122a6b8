"""The interface of a back end, and the capabilities that each solver declares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from puzzlesat.encoders.cnf.decomposition import restated
from puzzlesat.encoders.cnf.methods import Methods
from puzzlesat.encoders.formula.constraint_store import count_by_rule
from puzzlesat.encoders.formula.constraints import Kinds
from puzzlesat.encoders.formula.question import Question, Reply, Satisfiability
from puzzlesat.models.support.messages import Notify, ignore

MAX_SEED = 2**31 - 1
MAX_WORKERS = 256


class Solver(NamedTuple):
    """An entry in the table of solvers, which declares what the solver can do without importing it."""

    summary: str
    backend: Any  # A subclass of Backend, or "module:name" to import it lazily.
    # The kinds of constraint that it takes natively. Others are decomposed. If empty, everything becomes clauses.
    takes: Kinds = ()
    is_incremental: bool = True  # It accepts assumptions, and more clauses after a solve.
    keeps_budgets: bool = True  # It can stop after a given number of conflicts.
    follows_hints: bool = False
    has_parameters: bool = False  # Its own parameters can be set as NAME.PARAMETER.
    argument: str = ""  # The placeholder that help shows after the colon in its name.
    runs_programs: bool = False
    crashes_on_windows: bool = False
    extra: str = ""  # The extra of puzzlesat that installs it.
    libraries: Sequence[str] = ()  # A comparison records the versions of those that are installed.


class Setup(NamedTuple):
    """The options of a run that a back end needs."""

    seed: int = 0
    methods: Methods = Methods()
    parameters: Mapping[str, str] = {}  # The solvers' own parameters, keyed by NAME.PARAMETER.
    workers: int = 1
    scratch: str | None = None  # A folder for an external program's files.
    notify: Notify = ignore


class Backend(ABC):
    """A connection to one solver. Calling it with a question returns the solver's reply."""

    def __init__(self, name: str, declared: Solver, setup: Setup) -> None:
        self.name, self.declared, self.setup = name, declared, setup
        self._arguments = name, declared, setup._replace(notify=ignore)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Pickle only the constructor's arguments, because a loaded solver cannot be sent to another process."""
        return type(self), self._arguments

    @classmethod  # noqa: B027
    def require_argument(cls, argument: str) -> None:
        """Raise InputError unless the argument may follow the colon in the solver's name."""

    @classmethod  # noqa: B027
    def require_parameter(cls, name: str, value: str) -> None:
        """Raise InputError unless the solver has this parameter and accepts this value for it."""

    def prepare(self, question: Question) -> tuple[int, int]:
        """Build the solver's input ahead of solving, and return its numbers of variables and constraints."""
        formula = question.formula
        if question.without:
            return formula.variables, count_by_rule(question.statements()).total()
        return formula.variables, formula.constraints

    @abstractmethod
    def solve(self, question: Question) -> Reply:
        """Return the solver's reply to a question that has been through `restated`."""

    def __call__(self, question: Question) -> Reply:
        """Return the reply to any question. A budget that the solver cannot enforce is dropped, with a note."""
        if question.budget is not None and not self.declared.keeps_budgets:
            self.setup.notify(f"{self.name} keeps no budget of conflicts, so each question runs to its end")
            if question.formula.objective and question.solver not in (None, self.name):
                # This question seeks a quick bound from another solver. With no budget, it would take the whole run.
                return Reply(Satisfiability.UNKNOWN)
            question = question._replace(budget=None)
        return self.solve(self.restated(question))

    def restated(self, question: Question) -> Question:
        """Return the question with every constraint that the solver does not take, or is not to get, decomposed."""
        return restated(question, self.declared.takes, self.setup.methods) if self.declared.takes else question
