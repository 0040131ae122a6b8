"""Each question reads the model as it stands, however it was edited since the last."""

from itertools import islice, product
from unittest.mock import Mock

import cpmpy as cp
import pytest
from ortools.sat.python import cp_model

import puzzlesat
from puzzlesat import Formula, InputError
from puzzlesat.encoders.cnf.lowering import Lowering
from puzzlesat.encoders.frontends.proto_constraints import ProtoConstraints
from puzzlesat.encoders.frontends.proto_text import ProtoText


@pytest.fixture(params=["cpsat", "minisat22"])
def ask(request):
    return puzzlesat.connect(request.param)


def test_a_new_bound_of_a_cpmpy_variable_is_seen(ask):
    x = cp.intvar(0, 9)
    model = cp.Model(maximize=x)
    assert ask(model).value(x) == 9
    x.ub = 4
    assert ask(model).value(x) == 4


def test_a_cpmpy_constraint_that_is_edited_in_place_is_seen(ask):
    x = cp.intvar(0, 9)
    model = cp.Model(limit := x <= 7, maximize=x)
    assert ask(model).value(x) == 7
    limit.update_args([x, 2])
    assert ask(model).value(x) == 2


@pytest.mark.parametrize("language", ["cp_model", "cpmpy"])
def test_a_domain_that_is_narrowed_inside_the_loop_holds_from_then_on(ask, language):
    if language == "cpmpy":
        x, y = cp.intvar(0, 4), cp.intvar(0, 4)
        model = cp.Model(x != y)
    else:
        model = cp_model.CpModel()
        x, y = model.new_int_var(0, 4, "x"), model.new_int_var(0, 4, "y")
        model.add(x != y)
    found = []
    for solution in ask.solutions(model):
        found.append((solution.value(x), solution.value(y)))
        if language == "cpmpy":
            x.ub = 1
        else:
            model.proto.variables[x.index].domain[1] = 1
    narrowed = {pair for pair in product(range(2), range(5)) if pair[0] != pair[1]}
    assert sorted(found[1:]) == sorted(narrowed - {found[0]})


def test_an_assumption_that_is_added_inside_the_loop_holds_from_then_on(ask):
    model = cp_model.CpModel()
    bits = [model.new_bool_var(name) for name in "abc"]
    found = []
    for solution in ask.solutions(model):
        found.append(tuple(map(solution.value, bits)))
        model.add_assumption(bits[0])
    assert set(found[1:]) == set(product([1], (0, 1), (0, 1))) - {found[0]}


def enter_a_rule(formula, x):
    with formula.rule("nothing"):
        pass


@pytest.mark.parametrize(
    "edit",
    [
        enter_a_rule,
        lambda formula, x: formula.boolean("unused"),
        lambda formula, x: formula.has_value(x, formula.variables),
        lambda formula, x: formula.linear([(1, x)], low=0),
    ],
)
def test_an_edit_that_cuts_nothing_off_still_leads_to_the_optimum(ask, edit):
    formula, found = Formula(), []
    x = formula.integer("x", 9)
    formula.maximise([(1, x)])
    for solution in islice(ask.solutions(formula), 50):
        found.append(solution.value(x))
        edit(formula, x)
    assert len(found) < 50
    assert found[-1] == 9


def test_a_new_objective_inside_the_loop_is_the_one_that_is_optimised(ask):
    formula = Formula()
    x = formula.integer("x", 9)
    formula.maximise([(1, x)])
    for solution in ask.solutions(formula):
        last = solution.value(x)
        formula.minimise([(1, x)])
    assert last == 0


def test_a_formula_that_grows_inside_the_loop_is_lowered_once(monkeypatch):
    lowerings, start = [], Lowering.__init__
    monkeypatch.setattr(Lowering, "__init__", lambda *arguments: lowerings.append(start(*arguments)))
    formula, found = Formula(), []
    pair = list(formula.integers("x", range(2), 4).values())
    for solution in puzzlesat.connect("minisat22").solutions(formula, over=pair):
        found.append(tuple(map(solution.value, pair)))
        formula.equation([(1, formula.integer("copy", 4, at=len(found))), (-1, pair[0])], 0)
    assert sorted(found) == list(product(range(5), repeat=2))
    assert len(lowerings) == 1


@pytest.mark.parametrize("solver", ["minisat22", "glucose4", "cadical195"])
def test_cubes_do_not_stand_in_for_a_rule_that_is_left_out(solver):
    formula = Formula()
    a, b = formula.booleans("b", "ab").values()
    with formula.rule("a or b", id="either"):
        formula.clause(a, b)
    assert puzzlesat.connect(solver, settings={"without": "either"})(formula, assume=[-a, -b], cubes=[[a], [b]])


@pytest.mark.parametrize(("factor", "optimum"), [(10, 30), (-10, -30), (0, 3)])
def test_an_objective_is_scaled_as_its_proto_says(factor, optimum):
    model = cp_model.CpModel()
    model.minimize(model.new_int_var(2, 9, "x") + 1)
    model.proto.objective.scaling_factor = factor
    puzzlesat.save(model, "model.pbtxt")
    saved, solver = cp_model.CpModel(), cp_model.CpSolver()
    with open("model.pbtxt") as file:
        saved.proto.parse_text_format(file.read())
    solver.solve(saved)
    assert solver.objective_value == optimum


def test_a_variable_of_a_cp_model_that_is_newer_than_the_question_has_no_value(ask):
    model = cp_model.CpModel()
    model.new_bool_var("early")
    with pytest.raises(InputError, match="late was made after"):
        ask(model).value(model.new_int_var(0, 9, "late"))


def test_a_model_is_read_once_for_each_turn_of_a_loop_that_edits_it(monkeypatch):
    readings, read = [], ProtoText.of
    monkeypatch.setattr(ProtoText, "of", lambda proto: readings.append(proto) or read(proto))
    model = cp_model.CpModel()
    x = model.new_int_var(1, 20, "x")
    for solution in puzzlesat.connect("minisat22").solutions(model):
        model.add(x != solution.value(x))
    assert 20 <= len(readings) <= 22


def test_a_cpmpy_variable_keeps_the_last_solution_after_a_loop_that_edits_the_model(ask):
    x = cp.intvar(0, 3)
    model = cp.Model(x >= 1)
    for _ in ask.solutions(model):
        last = x.value()
        model += x != last
    assert x.value() == last


def test_a_model_whose_translation_was_interrupted_is_translated_afresh(monkeypatch):
    model, ask = cp_model.CpModel(), puzzlesat.connect("minisat22")
    b = model.new_bool_var("b")
    ask(model)
    model.add_bool_and([b, ~b])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ProtoConstraints, "bool_and", Mock(side_effect=KeyboardInterrupt))
        ask(model)
    assert ask(model) is None
