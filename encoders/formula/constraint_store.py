"""The storage behind a Formula: its constraints in the order that they were stated, each under its rule.

A store only grows, so a solver can read just the new part, and keep what it has learnt from earlier questions.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self, TypeVar

from .arguments import UncheckedReader, checking
from .constraints import (
    AnyConstraint,
    Clause,
    Clauses,
    Constraint,
    Count,
    Decomposer,
    Kinds,
    LazyClauses,
    Linear,
    decompose,
    is_supported,
    own_parts,
)
from .named_rules import DEFINITIONS, UNNAMED_RULE, Rule
from .variables import Assignment, Description, Domain, Family, Variables, name_among
from .wording import Wording

_CONSTANT = Description("its value", "a constant that stands where a variable is expected", auxiliary=True)
_TOTALS = ("variables", "objective", "offset", "has_objective", "sense", "_logged", "_has_other_kinds", "_rule")


class Mark(NamedTuple):
    """The size of a formula at some moment, from which to read what was added later."""

    statements: int = 0
    clauses: int = 0
    families: int = 0
    variables: int = 0


class Statement(NamedTuple):
    """One constraint, or a run of clauses, with the rule under which it was stated."""

    rule: Rule
    content: Constraint | Clauses
    mark: Mark  # the formula's size when the content was stated


class Growth(NamedTuple):
    """What a formula has gained since a mark, as far as a solver reads it."""

    clauses: list[Clause]
    log: list[Statement]
    families: list[Family]
    domains: dict[int, Domain]
    totals: dict[str, Any]  # the present values of the attributes in `_TOTALS`


class Objective(NamedTuple):
    """An objective in the direction that the encoding stated it, for display."""

    verb: str  # "Minimise" or "Maximise"
    coefficients: Mapping[int, int]
    constant: int


class ConstraintStore(Variables):
    """The side of a formula that solvers and exporters read. Formula adds the methods that encodings call.

    Most constraints are plain clauses, so for speed these go into a flat list. All others go into a log, whose entries
    record how long that list was. `statements` merges the two back into order.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rules = {UNNAMED_RULE.sentence: UNNAMED_RULE}  # by sentence
        self.objective: dict[int, int] = {}  # the coefficients of the sum to minimise, by variable
        self.offset = 0  # the objective's constant
        self.has_objective = False  # true even for an objective that is only a constant
        self.sense = 1  # -1 if `objective` is the negation of a sum that the encoding maximises
        self.clauses: list[Clause] = []  # the plain clauses, which are not in the log
        self._log: list[Statement] = []
        self._logged = 0  # the number of constraints in the log
        self._has_other_kinds = False  # whether the log includes more than clauses and counts
        self._rule, self._ids = UNNAMED_RULE, {UNNAMED_RULE.id, DEFINITIONS.id}
        self.definitions: dict[int, Linear] = {}  # the meaning of each literal from has_value or is_between
        self.constants: dict[int, int] = {}  # the fixed variable that stands for each constant
        self._defined: dict[object, int] = {}  # the inverse of `definitions`, so that literals are reused
        self._read = _reader(self)

    def __copy__(self) -> Self:
        return self.snapshot()  # A shallow copy would add its constraints to the original too.

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_read"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._read = _reader(self)  # A reader is bound to one formula, so each copy needs its own.

    @property
    def mark(self) -> Mark:
        """The formula's current size, to pass to `statements` later."""
        return Mark(len(self._log), len(self.clauses), len(self.families), self.variables)

    @property
    def only_clauses(self) -> bool:
        """Whether this is a plain SAT problem: Booleans, clauses and counts, with no objective."""
        return not (self.domains or self.has_objective or self._has_other_kinds)

    @property
    def stated_objective(self) -> Objective:
        """The objective as the encoding stated it, with the negation of a maximised sum undone."""
        coefficients = {variable: self.sense * factor for variable, factor in self.objective.items()}
        return Objective("Minimise" if self.sense > 0 else "Maximise", coefficients, self.sense * self.offset)

    @property
    def constraints(self) -> int:
        """The number of constraints, counting each clause as one."""
        return len(self.clauses) + self._logged

    def cost(self, assignment: Assignment) -> int:
        """Return the value of the minimised sum under an assignment, without the objective's constant."""
        return sum(factor * assignment.value(variable) for variable, factor in self.objective.items())

    def statements(self, since: Mark | None = None, without: Collection[Rule] = ()) -> Iterator[Statement]:
        """Yield the statements in order, with consecutive plain clauses grouped into one.

        Args:
            since: If given, only what was added after this mark is yielded.
            without: The rules to leave out. Definitions of auxiliary variables are always kept.
        """
        since = since or Mark()
        start = since.clauses
        for rule, content, mark in [*self._log[since.statements :], Statement(self._rule, [], self.mark)]:
            if rule not in without or rule == DEFINITIONS:
                if start < mark.clauses:
                    yield Statement(rule, self.clauses[start : mark.clauses], mark)
                if size_of(content):
                    yield Statement(rule, content, mark)
            start = mark.clauses

    def rules_used(self) -> list[Rule]:
        """Return the rules that have constraints and can be left out, in order of first use."""
        return list(dict.fromkeys(rule for rule, _, _ in self.statements() if rule != DEFINITIONS))

    def constant(self, value: int) -> int:
        """Return the number of a variable that is fixed at this value. All constraints share that variable."""
        if value not in self.constants:
            (self.constants[value],) = self.declare("constant", [value], range(value, value + 1), description=_CONSTANT)
        return self.constants[value]

    def sum_as_name(self, coefficients: Mapping[int, int], constant: int = 0) -> str:
        """Return a short text for a sum, without spaces, to use in the name of a variable."""
        wording = Wording(lambda variable: name_among(self.families, variable), most_terms=3)
        return wording.sum(coefficients, constant).replace(" ", "")

    def names(self) -> list[str]:
        """Return a distinct name for each variable, in order. A repeated name gets the suffix #number."""
        given = self.given_names()
        if len(set(given)) == len(given):
            return given
        names: dict[str, None] = {}
        for number, name in enumerate(given, 1):
            names[f"{name}#{number}" if name in names else name] = None
        return list(names)

    def snapshot(self) -> Self:
        """Return a copy that does not change when this formula grows."""
        return self.frozen()()

    def with_no_constraints(self) -> Self:
        """Return a copy that has the same variables and objective, but no constraints."""
        blank = self.snapshot()
        blank.clauses, blank._log, blank._logged = [], [], 0
        return blank

    def frozen(self) -> Callable[[], Self]:
        """Return a function that makes a snapshot of the formula as it is now. Nothing is copied until it is called."""
        mark, state = self.mark, self.__getstate__()

        def copy() -> Any:
            duplicate = object.__new__(type(self))
            vars(duplicate).update(state)
            duplicate._cut_back_to(mark)
            duplicate._read = _reader(duplicate)
            return duplicate

        return copy

    def follow(self, original: "ConstraintStore", since: Mark) -> None:
        """Add what the original has gained since the mark to this copy, which must have no variables of its own."""
        self.rules |= original.rules
        for rule, content, mark in [*original.statements(since), Statement(self._rule, [], original.mark)]:
            for name, at, keys, first, description in original.families[len(self.families) : mark.families]:
                self.declare(name, keys, original.domains.get(first), at, description)
            outer = self._enter(rule)
            self._state(content)
            self._enter(outer)

    def growth(self, since: Mark) -> Growth:
        """Return what a replica in a solver's process needs in order to catch up from the mark.

        It has no names of variables, since no solver reads them, and a user's keys may not be picklable.
        """
        new_variables = range(since.variables + 1, self.variables + 1)
        return Growth(
            self.clauses[since.clauses :],
            self._log[since.statements :],
            [Family("", (), range(len(family.keys)), family.first) for family in self.families[since.families :]],
            {variable: self.domains[variable] for variable in new_variables if variable in self.domains},
            {name: getattr(self, name) for name in _TOTALS},
        )

    def grow(self, growth: Growth) -> None:
        """Make this replica catch up with its original, so that the two have the same mark."""
        self.clauses += growth.clauses
        self._log += growth.log
        self.families += growth.families
        self.domains.update(growth.domains)
        vars(self).update(growth.totals)

    def _cut_back_to(self, mark: Mark) -> None:
        """Replace the containers that a shallow copy shares with its original by copies of what they held at a mark."""
        self.clauses, self._log = self.clauses[: mark.clauses], self._log[: mark.statements]
        self.families, self.rules, self._ids = self.families[: mark.families], dict(self.rules), set(self._ids)
        last = mark.variables
        self.domains = {variable: domain for variable, domain in self.domains.items() if variable <= last}
        self.definitions = {literal: meaning for literal, meaning in self.definitions.items() if literal <= last}
        self.constants = {value: variable for value, variable in self.constants.items() if variable <= last}
        self._defined = {meaning: literal for meaning, literal in self._defined.items() if literal <= last}

    def _state(self, content: Constraint | Clauses) -> None:
        """Append a constraint, or a run of clauses, to the log under the current rule."""
        self._log.append(Statement(self._rule, content, self.mark))
        self._logged += size_of(content)
        self._has_other_kinds |= not isinstance(content, (list, LazyClauses, Count))

    def _enter(self, rule: Rule) -> Rule:
        """Make this the current rule, and return the previous one."""
        self._state([])  # An empty entry ends the previous rule's run of plain clauses.
        outer, self._rule = self._rule, rule
        return outer


AnyStore = TypeVar("AnyStore", bound=ConstraintStore)


def _reader(formula: ConstraintStore) -> UncheckedReader:
    """Return the reader of arguments that `argument_checking` has selected for new formulas."""
    is_checked, notify = checking.get()
    if not is_checked:
        return UncheckedReader(formula)
    from .argument_checks import CheckedReader

    return CheckedReader(formula, notify)


def decomposed_to(formula: AnyStore, kinds: Kinds, parts_of: Decomposer = own_parts) -> AnyStore:
    """Return an equivalent formula that has only clauses and these kinds of constraint.

    Auxiliary variables are numbered after the formula's own. If nothing needs decomposing, the formula itself is
    returned.
    """
    if all(is_supported(content, kinds, formula) for _, content, _ in formula._log if isinstance(content, Constraint)):
        return formula
    decomposed = formula.with_no_constraints()
    for rule, content, _ in formula.statements():
        decomposed._rule = rule
        if isinstance(content, Constraint):
            for part in decompose(content, kinds, decomposed, parts_of):
                decomposed._state(part if isinstance(part, Constraint) else [part])
        else:
            decomposed._state(content)
    # Solvers tune their search by `only_clauses`, which must not change because a count became a sum.
    decomposed._has_other_kinds = formula._has_other_kinds
    return decomposed


def size_of(content: Constraint | Clauses) -> int:
    """Return the number of constraints in a statement's content."""
    return 1 if isinstance(content, Constraint) else len(content)


def count_by_rule(statements: Iterable[Statement]) -> Counter[Rule]:
    """Return the number of constraints under each rule."""
    constraints = Counter[Rule]()
    for rule, content, _ in statements:
        constraints[rule] += size_of(content)
    return constraints


def group_by_rule(statements: Iterable[Statement]) -> dict[Rule, list[AnyConstraint]]:
    """Return the constraints under each rule, in the order that they were stated."""
    rules: dict[Rule, list[AnyConstraint]] = {}
    for rule, content, _ in statements:
        rules.setdefault(rule, []).extend(constraints_in(content))
    return rules


def constraints_in(content: Constraint | Clauses) -> Iterable[AnyConstraint]:
    """Return the individual constraints or clauses in a statement's content."""
    return [content] if isinstance(content, Constraint) else content
