"""The solvers that are reached through CPMpy."""

import json
import os
import signal
import subprocess
import sys
from itertools import pairwise, permutations, product
from random import Random

import highspy
import pytest
from hypothesis import Phase, given, settings
from ortools.sat.python import cp_model

from puzzlesat import Formula, InputError, OutOfBudget, check, compare, connect, generate, solve
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.formula.global_constraints import Nogood
from puzzlesat.encoders.formula.question import Question
from random_formulas import literals, samples, spans, terms, total, truth, within
from support import CPMPY, WINE, cli, shadowing

pytestmark = pytest.mark.usefixtures("deaf_to_ctrl_c")
SOLVERS = pytest.mark.parametrize("solver", [*CPMPY, "cpmpy:scip"])


def least(objective, models):
    return min((total(objective, values) for values in models), default=None)


@SOLVERS
@settings(max_examples=40, phases=[Phase.generate])
@given(samples(most=2), literals, spans, terms)
def test_random_formulas_get_the_right_verdict_and_optimum_as_they_grow(solver, sample, assumed, span, objective):
    ask, assume = connect(solver, seed=len(objective) % 2), [sample.literal(assumed)]
    found = ask(sample.formula)
    assert sample.values(found) in sample.models if sample.models else found is None
    assume.append(sample.formula.is_between(sample.terms(objective[:2]), *span))
    wanted = {one for one in sample.models if truth(assumed, one) and within(total(objective[:2], one), *span)}
    found = ask(sample.formula, assume=assume)
    assert sample.values(found) in wanted if wanted else found is None
    sample.formula.minimise(sample.terms(objective))
    best = ask(sample.formula, assume=assume)
    assert (best and total(objective, sample.values(best))) == least(objective, wanted)


def watched(solver, formula):
    """Return the solver's reply, and the progress that it reported before."""
    progress = []
    return solvers.connect(solver)(Question(formula, watch=progress.append)), progress


WATCHED = pytest.mark.parametrize("solver", [*CPMPY, "cpmpy:scip", "cpmpy:ortools"])


@WATCHED
@settings(max_examples=20, phases=[Phase.generate])
@given(samples(most=2), terms)
def test_a_watched_search_reports_only_solutions_and_true_bounds(solver, sample, objective):
    if WINE and solver == "cpmpy:z3":
        pytest.skip("z3 hangs on Wine's own C++ runtime, though not on Microsoft's")
    sample.formula.minimise(sample.terms(objective))
    reply, progress = watched(solver, sample.formula)

    def values(found):
        return sample.values(sample.formula._read.assignment(found.assignment))

    optimum = least(objective, sample.models)
    assert (reply.assignment and total(objective, values(reply))) == optimum
    assert all(values(one) in sample.models for one in progress if one.assignment)
    assert optimum is None or all(one.least <= optimum for one in progress)


@WATCHED
def test_the_bound_rises_during_a_watched_search(solver):
    formula, random = Formula(), Random(1)
    count = 18 if solver == "cpmpy:z3" else 25  # z3 is slow on more, and HiGHS needs no search on fewer.
    chosen = list(formula.booleans("chosen", range(count)).values())
    for _ in range(3):
        formula.linear([(random.randint(1, 100), one) for one in chosen], low=24 * count)
    formula.minimise([(random.randint(1, 100), one) for one in chosen])
    reply, progress = watched(solver, formula)
    assert 0 < progress[-1].least <= formula.cost(reply.assignment)


def worth(tour):
    return sum(tail * 4**head for tail, head in pairwise([*tour, tour[0]]))


@SOLVERS
def test_solutions_are_listed_and_improved(solver):
    formula, ask = Formula(), connect(solver)
    nodes = range(4)
    arcs = formula.booleans("arc", permutations(nodes, 2))
    formula.circuit(arcs)
    assert len(list(ask.solutions(formula))) == 6
    formula.maximise((tail * 4**head, used) for (tail, head), used in arcs.items())
    rising = [sum(tail * 4**head for tail, head in one.chosen(arcs)) for one in ask.solutions(formula)]
    assert rising == sorted(set(rising))
    assert rising[-1] == max(map(worth, permutations(nodes)))


@SOLVERS
@pytest.mark.parametrize("weight", [10**7, 2**31])
def test_numbers_too_large_for_a_solver_are_still_exact(solver, weight):
    formula, ask = Formula(), connect(solver)
    first, second = formula.booleans("bit", range(2)).values()
    formula.linear([(weight, first), (weight + 1, second)], low=1)
    formula.minimise([(weight + 1, first), (weight, second)])
    assert ask(formula).chosen({"first": first, "second": second}) == ["second"]
    formula.linear([(weight, first), (weight + 1, second)], high=2 * weight)
    assert ask(formula, assume=[first, second]) is None


@SOLVERS
@pytest.mark.parametrize(("puzzle", "encoding"), [("tris", "grid"), ("pyramid", "element")])
def test_encodings_run_on_each(solver, puzzle, encoding):
    text = "2 3 0 0" if puzzle == "tris" else generate("pyramid", depth=1)
    assert check(puzzle, text, solve(puzzle, text, encoding=encoding, solver=solver, in_process=True).output)


def test_scip_lists_every_quotient():
    model = cp_model.CpModel()
    a = model.new_int_var(-3, 3, "a")
    c = model.new_int_var_from_domain(cp_model.Domain.from_values([-2, -1, 1, 2]), "c")
    q = model.new_int_var(-3, 3, "q")
    model.add_division_equality(q, a, c)
    found = {tuple(map(one.value, (a, c, q))) for one in connect("cpmpy:scip").solutions(model)}
    assert found == {(a, c, int(a / c)) for a in range(-3, 4) for c in (-2, -1, 1, 2)}


LISTING = """
from puzzlesat import Formula, connect
formula = Formula()
bits = formula.booleans("bit", range(6))
formula.exactly(2, bits.values())
print([one.chosen(bits) for one in connect("cpmpy:scip").solutions(formula)])
"""


def test_the_order_of_solutions_does_not_depend_on_the_hash_seed():
    command = [sys.executable, "-c", LISTING]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second


@pytest.mark.parametrize("name", ["rc2", "rc2:glucose4", "pysat:kissat404", "pysat:maplesat"])
def test_a_solver_that_does_not_work_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"cpmpy:{name} is refused"):
        connect(f"cpmpy:{name}")


def test_a_comparison_records_the_solver_and_its_version():
    found = compare("tris", "2 2 2 2", encodings="strip", solvers="cpmpy:highs", time_limit=60)
    assert (found.rows[0]["size"], found.rows[0]["solvers_used"]) == (24, "cpmpy:highs")
    assert "highspy" in json.loads(found.json())["environment"]["solver versions"]


def pigeons(holes):
    formula = Formula()
    seat = formula.booleans("seat", product(range(holes + 1), range(holes)))
    formula.extend([seat[pigeon, hole] for hole in range(holes)] for pigeon in range(holes + 1))
    formula.extend((-seat[a, h], -seat[b, h]) for h in range(holes) for a in range(holes + 1) for b in range(a))
    return formula


def test_a_budget_is_kept_or_a_note_says_that_it_is_not():
    formula, notes = pigeons(5), []
    ask = connect("cpmpy:z3")
    with pytest.raises(OutOfBudget):
        ask(formula, budget=1)
    assert ask(formula) is None
    assert connect("cpmpy:pumpkin", notify=notes.append)(formula, budget=1) is None
    assert len(notes) == 1
    assert "no budget" in notes[0]


@pytest.mark.parametrize("solver", ["cpmpy:exact"])
def test_a_solver_leaves_ctrl_c_to_its_caller(solver):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    assert connect(solver)(pigeons(2)) is None
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_highs_runs_though_the_caller_has_its_threads():
    highs = highspy.Highs()
    highs.resetGlobalScheduler(True)
    highs.setOptionValue("threads", 4)
    highs.run()
    assert check(
        "tris", "2 2 2 2", solve("tris", "2 2 2 2", encoding="strip", solver="cpmpy:highs", time_limit=60).output
    )


@pytest.mark.parametrize(
    ("solver", "advice"), [("cpmpy:z4", "Did you mean z3"), ("cpmpy:", "highs"), ("cpmpy:hexaly", "pip install")]
)
def test_a_bad_name_says_what_would_work(solver, advice):
    with pytest.raises(InputError, match=advice):
        connect(solver)


def test_a_missing_extra_is_named():
    done = cli("solve", "tris", "--solver", "cpmpy:z3", given="2 2 2 2", env=shadowing("cpmpy"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "puzzlesat[cpmpy]" in done.stderr


@SOLVERS
def test_a_nogood_needs_no_auxiliary_variables(solver):
    formula = Formula()
    formula.define(Nogood(formula.declare("x", range(2), range(3)), [0, 0]))
    assert solvers.connect(solver).prepare(Question(formula)) == (2, 1)
