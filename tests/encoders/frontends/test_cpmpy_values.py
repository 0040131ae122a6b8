"""A solution of a CPMpy model can be read through the assignment, or through CPMpy's own `value()`."""

from itertools import product

import numpy
import pytest
from ortools.sat.python.cp_model import CpModel

from puzzlesat import Formula, InputError, connect, save

cp = pytest.importorskip("cpmpy")


@pytest.fixture
def ask():
    return connect("minisat22")


def test_an_array_or_an_expression_has_a_value(ask):
    x, b = cp.intvar(0, 9, shape=(2, 2)), cp.boolvar()
    assignment = ask(cp.Model(x == cp.cpm_array([[1, 2], [0, 7]]), b))
    assert assignment.value(x).tolist() == [[1, 2], [0, 7]]
    assert assignment.value(x[0] * 2 + 1).tolist() == [3, 5]
    assert assignment.value([cp.sum(x), cp.max(x) - b, x[1, 1] // 2, ~b, 4]) == [10, 6, 3, 0, 4]
    assert assignment.holds(b & (cp.sum(x) == 10) & cp.AllDifferent(x))
    with pytest.raises(InputError, match="no value"):
        assignment.value(x[0, 0] // x[1, 0])


def test_the_variables_have_the_solution_until_a_question_has_none(ask):
    x, b = cp.intvar(0, 9, shape=2), cp.boolvar()
    model = cp.Model(x[0] + 2 == x[1], ~b, maximize=cp.sum(x))
    ask(model)
    save(model, "model.cnf")
    assert (x.value().tolist(), model.objective_value()) == ([7, 9], 16)
    assert b.value() is False
    assert ask(model, assume=[b]) is None
    assert x.value().tolist() == [None, None]
    ask(model)
    model += x[0] > 7
    assert not list(ask.solutions(model))
    assert b.value() is None


def test_each_solution_is_stored_and_an_earlier_assignment_keeps_its_own(ask):
    x = cp.intvar(1, 3)
    found = [(x.value(), assignment) for assignment in ask.solutions(cp.Model(x != 2))]
    assert sorted(value for value, _ in found) == [1, 3]
    assert [assignment.value(x * x) for _, assignment in found[::-1]] == [value**2 for value, _ in found[::-1]]
    assert x.value() == found[-1][0]


def test_a_boolean_of_a_formula_is_not_read_as_a_constant(ask):
    for model in (cp.Model(), CpModel()):
        with pytest.raises(InputError, match="variable"):
            ask(model).value(Formula().boolean("b"))


@pytest.mark.parametrize(
    "compare",
    [
        lambda x: sum(x) <= 1,
        lambda x: sum(x * numpy.array([3, -2])) == 1,
        lambda x: x[0] - x[1] > 1,
        lambda x: -x[0] != 2 * x[1] + 1,
        lambda x: (x[0] + 1) * 2 >= x[0] - (x[1] - 3),
    ],
)
def test_a_comparison_of_sums_can_be_assumed(ask, compare):
    x = cp.intvar(-2, 2, shape=2)
    found = [tuple(x.value()) for _ in ask.solutions(cp.Model(), over=x, assume=[compare(x)])]
    assert sorted(found) == [pair for pair in product(range(-2, 3), repeat=2) if compare(numpy.array(pair))]


def test_the_models_status_follows_the_last_question(ask):
    x = cp.intvar(0, 3)
    model = cp.Model(x >= 1)
    ask(model)
    assert model.status().exitstatus.name == "FEASIBLE"
    model.minimize(x)
    ask(model)
    assert model.status().exitstatus.name == "OPTIMAL"
    ask(model, assume=[x == 0])
    assert model.status().exitstatus.name not in ("FEASIBLE", "OPTIMAL")


def test_namesakes_with_different_bounds_are_refused_wherever_they_meet(ask):
    x, y = cp.intvar(0, 3, name="v"), cp.intvar(2, 9, name="v")
    for model, assume in [(cp.Model(x + y >= 1), []), (cp.Model(x >= 0, minimize=y), []), (cp.Model(x >= 0), [y == 7])]:
        with pytest.raises(InputError, match="two CPMpy variables are named v"):
            ask(model, assume=assume)


def test_namesakes_with_the_same_bounds_are_one_variable_as_in_cpmpy(ask):
    x, y = cp.intvar(0, 3, name="v"), cp.intvar(0, 3, name="v")
    assert ask(cp.Model(x >= 2, minimize=y)).value(y) == 2
