"""CP-SAT's parameters, the model that it gets, and integers at the edge of its arithmetic."""

import subprocess
import sys
from itertools import pairwise, product
from random import Random

import pytest
from ortools.sat.python import cp_model

from puzzlesat import Formula, GaveUp, InputError, connect
from puzzlesat.encoders.backends import cpsat
from puzzlesat.encoders.tris import pump
from puzzlesat.models.tris.rules import Stock
from support import cli, only_on_linux


@pytest.mark.parametrize("gap", [{"cpsat.relative_gap_limit": 0.01}, {"cpsat.absolute_gap_limit": 1000}], ids=str)
@pytest.mark.parametrize("seed", range(5))
def test_a_gap_limit_gives_no_false_optimum_beside_a_huge_term(gap, seed):
    random, formula = Random(seed), Formula()
    weights = [random.randint(1, 9) for _ in range(9)]
    values = [2**58, *(random.randint(1, 5) for _ in range(8))]
    taken = list(formula.booleans("taken", range(9)).values())
    formula.linear(zip(weights, taken, strict=True), high=20)
    formula.maximise(zip(values, taken, strict=True))

    def total(numbers, choice):
        return sum(number for number, is_taken in zip(numbers, choice, strict=True) if is_taken)

    best = max(total(values, choice) for choice in product((0, 1), repeat=9) if total(weights, choice) <= 20)
    assert total(values, map(connect("cpsat", settings=gap)(formula).holds, taken)) == best


def test_a_near_miss_among_small_numbers_gives_up():
    formula = Formula()
    taken = list(formula.booleans("taken", range(9)).values())
    formula.linear(enumerate(taken, 3), high=20)
    formula.maximise(enumerate(taken, 5))
    with pytest.raises(GaveUp):
        connect("cpsat", settings={"cpsat.absolute_gap_limit": 1000, "full_presolve": "off"})(formula)


def test_a_parameter_that_would_abort_exits_2():
    done = cli("solve", "tris", "--set", "cpsat.output_drat_proof=true", given="2 2 2 2")
    assert done.returncode == 2
    assert "--proof" in done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("check_drat_proof", "true"),
        ("output_lrat_proof", "true"),
        ("debug_crash_on_bad_hint", "true"),
        ("disable_constraint_expansion", "true"),
        ("use_optional_variables", "true"),
        ("use_exact_lp_reason", "f"),
        ("cut_max_active_count_value", "0"),
        ("subsolver_params", '{name: "mine" output_drat_proof: true}'),
        ("subsolvers", "[] output_drat_proof: true"),
    ],
)
def test_an_unsafe_parameter_is_refused(name, value):
    with pytest.raises(InputError, match=r"cpsat\.\w+ cannot be"):
        connect("cpsat", settings={f"cpsat.{name}": value})


def test_an_unsafe_parameter_may_be_given_its_default():
    assert connect("cpsat", settings={"cpsat.output_drat_proof": False})(Formula())


@only_on_linux("forks for a search")
def test_a_crash_under_a_users_parameters_spares_the_caller():
    """The caller is a new process, since only one without threads can fork."""
    steps = [
        "import os, puzzlesat",
        "from puzzlesat.encoders.backends import cpsat",
        "ask = puzzlesat.connect('cpsat', settings={'cpsat.linearization_level': 2})",
        "cpsat.responses_to = lambda *_: os._exit(9)",
        "ask(puzzlesat.Formula())",
    ]
    done = subprocess.run([sys.executable, "-c", "; ".join(steps)], capture_output=True, text=True)
    assert "SolverFailed: cpsat" in done.stderr


def test_integers_whose_domains_overflow_together_are_solved_and_listed():
    formula, ask = Formula(), connect("cpsat")
    numbers = list(formula.integers("n", range(9), range(2**60 + 1)).values())
    for smaller, larger in pairwise(numbers):
        formula.linear([(1, larger), (-1, smaller)], 2**57, 2**57)
    assert [*map(ask(formula).value, numbers)] == [place * 2**57 for place in range(9)]
    assert len(list(ask.solutions(formula))) == 1
    formula.maximise([(1, numbers[3])])
    assert ask(formula).value(numbers[3]) == 3 * 2**57
    formula.linear([(1, numbers[0])], low=1)
    assert ask(formula) is None


@pytest.fixture
def searches(monkeypatch):
    """Record the model's text and the parameters of each search that CP-SAT starts."""
    started, responses = [], cpsat.responses_to

    def recorded(text, parameters, *rest, **options):
        started.append((text, parameters))
        return responses(text, parameters, *rest, **options)

    monkeypatch.setattr(cpsat, "responses_to", recorded)
    return started


def test_presolve_refutes_a_parity_over_wide_integers():
    formula = Formula()
    x, y, z = formula.integers("n", "xyz", 10**9).values()
    formula.equation([(1, x), (-2, y)], 0)
    formula.equation([(1, x), (-2, z)], 1)
    assert connect("cpsat")(formula) is None


def test_a_formula_of_clauses_gets_the_default_parameters(searches):
    formula = Formula()
    formula.clause(*formula.booleans("b", range(3)).values())
    connect("cpsat")(formula)
    default_seed = cp_model.CpSolver().parameters.random_seed
    assert searches[0][1] == {"random_seed": default_seed, "catch_sigint_signal": "false", "num_workers": 1}


@pytest.mark.parametrize("settings", [{}, {"full_presolve": "off"}], ids=str)
def test_conditional_tables_are_listed_in_one_search(searches, settings):
    formula = Formula()
    x, y = formula.integers("n", "xy", 4).values()
    rows = [row for row in product(range(5), repeat=2) if sum(row) % 3]
    formula.table([x, y], rows, when=formula.boolean("on"))
    assert len(list(connect("cpsat", settings=settings).solutions(formula))) == 25 + len(rows)
    assert len(searches) == 2  # The first solution has a search of its own.


def test_a_conditional_remainder_is_listed_in_one_search(searches):
    model = cp_model.CpModel()
    dividend = model.new_int_var_from_domain(cp_model.Domain.from_values([7, 9000]), "dividend")
    divisor = model.new_int_var(1, 2, "divisor")
    model.add_modulo_equality(0, dividend, divisor).only_enforce_if(model.new_bool_var("on"))
    assert len(list(connect("cpsat").solutions(model))) == 4 + 3
    assert len(searches) == 2


def steered_model():
    model = cp_model.CpModel()
    x, y = model.new_int_var(0, 9, "x"), model.new_int_var(0, 9, "y")
    model.add_all_different([2 * x, y])
    model.add_hint(x, 7)
    model.add_decision_strategy([y], cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    return model, x


@pytest.mark.parametrize("hints", [True, False])
@pytest.mark.parametrize("is_restated", [True, False])
def test_a_models_hint_and_strategy_reach_the_solver_unless_hints_are_off(searches, hints, is_restated):
    model, x = steered_model()
    connect("cpsat", settings={"hints": hints})(model, assume=[x >= 2] if is_restated else [])
    given = cp_model.CpModel().proto
    given.parse_text_format(searches[0][0])
    assert (len(given.variables) > 2) == is_restated
    assert list(given.solution_hint.values) == [7] * hints
    assert [one.domain_reduction_strategy for one in given.search_strategy] == [cp_model.SELECT_MAX_VALUE] * hints


def test_a_models_own_proto_is_not_used_without_one_of_its_rules():
    model = cp_model.CpModel()
    model.add(model.new_int_var(0, 3, "x") >= 5).with_name("too large")
    assert connect("cpsat")(model) is None
    assert connect("cpsat", settings={"without": "too large"})(model)


@pytest.mark.parametrize("settings", [{}, {"globals": "decompose"}], ids=str)
def test_a_model_that_was_solved_as_written_keeps_its_constraints_in_later_questions(settings):
    (model, x), ask = steered_model(), connect("cpsat", settings=settings)
    model.add(x >= 8)
    assert ask(model).value(x) >= 8
    model.add(x != 9)
    assert ask(model).value(x) == 8
    assert ask(model, assume=[x <= 7]) is None
    assert [found.value(x) for found in ask.solutions(model, over=[x])] == [8]


RISKY = {
    "a large sum": lambda model, x, b: model.add(2**28 * x + b >= 2**30),
    "a large domain": lambda model, x, b: model.add_max_equality(4, [x, -model.new_int_var(0, 2**30, "y")]),
    "a large objective": lambda model, x, b: (model.add(x >= 4), model.minimize(2**28 * x)),
    "a conditional product": lambda model, x, b: model.add_multiplication_equality(16, [x, x]).only_enforce_if(b),
    "a conditional maximum": lambda model, x, b: model.add_max_equality(4, [x, 2]).only_enforce_if([b, b]),
    "a reservoir": lambda model, x, b: model.add_reservoir_constraint([x, 4], [-1, 1], 0, 1),
}


@pytest.mark.parametrize("add_risky", RISKY.values(), ids=RISKY)
def test_a_model_that_is_unsafe_as_written_is_restated_whole(searches, add_risky):
    model = cp_model.CpModel()
    x, b = model.new_int_var(0, 9, "its_own_name"), model.new_bool_var("b")
    model.minimize(x)
    add_risky(model, x, b)
    model.add(b == 1)
    assert connect("cpsat")(model).value(x) == 4
    assert "its_own_name" not in searches[0][0]


def test_pump_skips_presolve(searches):
    pump.solve(Stock(2, 2, 2, 2), connect("cpsat", settings=pump.SETTINGS))
    assert searches[0][1]["cp_model_presolve"] == "false"
