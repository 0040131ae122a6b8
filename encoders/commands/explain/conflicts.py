"""Minimal unsatisfiable subsets of a question's rules, or of its single constraints once an answer is pinned."""

from collections.abc import Iterator, Sequence
from typing import Any

from puzzlesat.encoders.cnf.lowering import Lowering
from puzzlesat.encoders.cnf.methods import (
    AllDifferentEncoding,
    CumulativeEncoding,
    IntegerEncoding,
    Methods,
    PseudoBoolean,
)
from puzzlesat.encoders.formula.constraints import AnyConstraint, Constraint, Linear, in_words
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.global_constraints import Table
from puzzlesat.encoders.formula.named_rules import DEFINITIONS, Rule, RuleKind
from puzzlesat.encoders.formula.question import Oracle, Question, Satisfiability
from puzzlesat.encoders.formula.wording import Wording

# Each pass allows more conflicts, so a rule that is hard to decide is retried once the set is smaller.
_BUDGETS = (2_000, 50_000, 1_000_000)
# These lowerings stay small however wide a domain is.
_COMPACT = Methods(
    sum=PseudoBoolean.ADDER,
    integer=IntegerEncoding.LOG,
    alldifferent=AllDifferentEncoding.PAIRS,
    cumulative=CumulativeEncoding.TASK,
)

OBJECTIVE_CUTS = "objective-cuts"  # This is the id of a rule that asks for a better objective than one found.
DOMAINS = Rule("each integer stays within its domain", "domains")

Stated = tuple[Rule, AnyConstraint]


def shrinking_conflicts(question: Question, solver: Oracle) -> Iterator[tuple[Sequence[Rule], bool]]:
    """Yield ever smaller sets of rules that make the question unsatisfiable, each with whether it is proved minimal.

    Rules are dropped in batches, and a batch that cannot be dropped is split in half.
    """
    question.formula.objective = {}
    all_rules = question.formula.rules_used()
    kept, needed = [rule for rule in all_rules if rule not in question.without], set[Rule]()
    yield kept, False
    for budget in _BUDGETS:
        batches = [[rule for rule in kept if rule not in needed]]
        while batches and (batch := batches.pop()):
            without = frozenset(all_rules).difference(kept).union(batch)
            relaxed = question._replace(without=without, budget=budget, hints=question.hints.for_a_relaxation())
            verdict = solver(relaxed).verdict
            if verdict is Satisfiability.UNSAT:
                kept = [rule for rule in kept if rule not in without]
                yield kept, False
            elif len(batch) > 1:
                batches += batch[len(batch) // 2 :], batch[: len(batch) // 2]
            elif verdict is Satisfiability.SAT:
                needed.update(batch)
        if needed.issuperset(kept):
            yield kept, True
            return


def violated_constraints(question: Question, methods: Methods) -> list[Stated] | None:
    """Return a minimal set of constraints that contradict the assumed literals, or None if they can all hold.

    A domain that the contradiction depends on is returned as a constraint of the rule DOMAINS.
    """
    rules = question.by_rule()
    definitions = rules.pop(DEFINITIONS, [])  # Definitions, such as those of has_value, cannot be at fault.
    stated = [(rule, constraint) for rule, constraints in rules.items() for constraint in constraints]
    pinned = question.formula.with_no_constraints()
    for definition in definitions:
        _require(pinned, definition)
    pinned.extend([literal] for literal in question.assume)
    core = _core_among(stated, pinned.snapshot(), methods)
    if core is None:
        return None
    widened, domains = _widened(pinned, core, question.assume)
    if domains:
        core = _core_among([*core, *domains], widened, _COMPACT) or []
    if any(rule is DOMAINS for rule, _ in core):
        # A domain may only repeat what other constraints imply, as an auxiliary variable's does. Then they are blamed.
        binding = [(rule, constraint) for rule, constraint in stated if rule.kind is not RuleKind.SYMMETRY]
        widened, _ = _widened(pinned, binding, question.assume)
        return _core_among(binding, widened, _COMPACT) or core
    return core


def described(stated: Sequence[Stated], formula: Formula) -> list[dict[str, str]]:
    """Return each constraint in the formula's own names, with the sentence of its rule."""
    names = formula.names()
    wording = Wording(lambda variable: names[variable - 1])
    found = []
    for rule, constraint in stated:
        if rule.id == OBJECTIVE_CUTS and formula.sense < 0 and isinstance(constraint, Linear):
            # A maximised sum is stored negated, which is not how its author would recognise it.
            terms = [(-factor, variable) for factor, variable in constraint.terms]
            constraint = Linear(terms, -(constraint.high or 0), None)
        found.append({"rule": rule.sentence, "constraint": in_words(constraint, wording)})
    return found


def _require(formula: Formula, constraint: AnyConstraint, *conditions: int) -> None:
    """Add a constraint or a clause to the formula, to hold if all the conditions do."""
    if isinstance(constraint, Constraint):
        formula.require(constraint.only_if(conditions) if conditions else constraint)
    else:
        formula.clause(*(-condition for condition in conditions), *constraint)


def _widened(formula: Formula, core: Sequence[Stated], assume: Sequence[int]) -> tuple[Formula, list[Stated]]:
    """Return a copy with wider domains for the integers of `core` and `assume`, and the old domains as constraints."""
    scopes = [one.scope() if isinstance(one, Constraint) else one for _, one in core]
    mentioned = {abs(literal) for scope in [assume, *scopes] for literal in scope}
    meanings = [formula.definitions[variable] for variable in mentioned & formula.definitions.keys()]
    mentioned.update(*(meaning.coefficients for meaning in meanings))
    integers = sorted(mentioned.intersection(formula.domains).difference(formula.constants.values()))
    domains = {variable: formula.domains[variable] for variable in integers}
    # The new domain reaches well past every value in sight, but is negative only if one of those is.
    sums = [*meanings, *(one for _, one in core if isinstance(one, Linear))]
    ends = [0, *(domain[end] for domain in domains.values() for end in (0, -1))]
    ends += (end or 0 for meaning in meanings for end in (meaning.low, meaning.high))
    reach = 2 * sum(max(abs(one.low or 0), abs(one.high or 0)) for one in sums) + 2 * max(map(abs, ends)) + 2
    widened = formula.snapshot()
    widened.domains.update(dict.fromkeys(domains, range(-reach if min(ends) < 0 else 0, reach)))
    return widened, [(DOMAINS, _within(variable, domain)) for variable, domain in domains.items()]


def _within(variable: int, domain: Sequence[int]) -> Constraint:
    """Return the constraint that keeps a variable within a domain."""
    if isinstance(domain, range):
        return Linear([(1, variable)], domain[0], domain[-1])
    return Table([variable], [(value,) for value in domain])


def _core_among(stated: Sequence[Stated], formula: Formula, methods: Methods) -> list[Stated] | None:
    """Add the constraints to the formula, and return a minimal subset that makes it unsatisfiable, or else None."""
    from pysat.solvers import Glucose4

    # Each constraint is enforced only if its selector is true, so a core of selectors is a set of constraints.
    selectors = formula.declare("selector", range(len(stated)))
    for selector, (_, constraint) in zip(selectors, stated, strict=True):
        _require(formula, constraint, selector)
    lowering = Lowering(methods).updated(Question(formula))
    selected = dict(zip(lowering.literals(selectors), stated, strict=True))

    # A right answer may well violate a symmetry-breaking rule, so those are blamed last, after the objective.
    binding = [selector for selector, (rule, _) in selected.items() if rule.kind is not RuleKind.SYMMETRY]
    cuts = [selector for selector, (rule, _) in selected.items() if rule.id == OBJECTIVE_CUTS]
    with Glucose4(bootstrap_with=(clause for block in lowering.cnf.blocks for clause in block.clauses)) as solver:
        unsatisfiable = next((some for some in (binding, binding + cuts, [*selected]) if not solver.solve(some)), None)
        if unsatisfiable is None:
            return None
        core = min(_minimal_core(solver, unsatisfiable), _minimal_core(solver, unsatisfiable[::-1]), key=len)
    return [selected[selector] for selector in core]


def _minimal_core(solver: Any, selectors: Sequence[int]) -> list[int]:
    """Return a minimal unsatisfiable subset of the selectors.

    Each selector is dropped in turn. Whenever the rest are still unsatisfiable, the solver's own core drops many more.
    """
    solver.solve(selectors)
    needed: list[int] = []
    untried = solver.get_core() or []
    while untried:
        candidate = untried.pop()
        if solver.solve([*needed, *untried]):
            needed.append(candidate)
        else:
            core = set(solver.get_core() or ())
            untried = [selector for selector in untried if selector in core]
    return sorted(needed)
