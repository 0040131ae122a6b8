import time

import pytest
from pysat.formula import WCNF

from homework import HOMEWORK, WAYS
from puzzlesat import Formula, explain, solve
from support import TINY, write

JOB_SHOP = HOMEWORK["job shop"]
TASKS, BEST = next(iter(JOB_SHOP.best)), "0 3 3 0"
DOMAINS = "each integer stays within its domain"
LARGEST = """LARGER_IS_BETTER = True
read = int
def check(n, answer): assert int(answer) <= n
def size(answer): return int(answer)
"""


def explained(old, new, way="plain", **options):
    mine = JOB_SHOP.file("mine.py", old, new, way=way)
    return explain(JOB_SHOP.file(), TASKS, encoding=mine, answer=BEST, **options)


def blamed(found):
    return {one["rule"] for one in found.violated}


@pytest.mark.parametrize("solver", ["minisat22", "cpsat"])
@pytest.mark.parametrize("way", WAYS)
def test_a_rule_that_forbids_the_better_answer_is_named(way, solver):
    found = explained("low=times[t - 1]", "low=times[t - 1] + 1", way, solver=solver)
    assert found.finding == ("false_claim" if "promised" in way else "suboptimal")
    assert "order" in found.conflict
    assert blamed(found) == {"order"}
    assert not found.advice


def test_the_rule_is_named_when_larger_is_better():
    knapsack = HOMEWORK["knapsack"]
    mine = knapsack.file("mine.py", "high=capacity", "high=capacity - 1")
    found = explain(knapsack.file(), next(iter(knapsack.best)), encoding=mine)
    assert (found.finding, blamed(found)) == ("suboptimal", {"weight"})


@pytest.mark.parametrize("way", ["plain", "solutions"])
@pytest.mark.parametrize(
    ("old", "new", "variable"),
    [
        ("range(sum(times))", "range(1, sum(times))", "start"),
        ("range(sum(times))", "range(0, sum(times), 2)", "start"),
        ("range(2 * sum(times))", "range(7)", "end"),
        ("range(2 * sum(times))", "range(20, 30)", "end"),
    ],
)
def test_a_domain_that_is_the_cause_is_named(old, new, variable, way):
    found = explained(old, new, way)
    assert "The cause is a domain" in found.advice
    assert variable in next(one["constraint"] for one in found.violated if one["rule"] == DOMAINS)


@pytest.mark.parametrize("way", ["plain", "solutions"])
def test_an_objective_that_is_the_cause_is_named(way):
    found = explained("minimise([(1, end)])", "minimise([(1, end), (9, x[2])])", way)
    assert found.finding == "suboptimal"
    assert "Look at the objective" in found.advice


@pytest.mark.parametrize("way", ["plain", "solutions"])
def test_a_maximised_objective_is_shown_as_it_was_stated(way):
    knapsack = HOMEWORK["knapsack"]
    mine = knapsack.file("mine.py", "maximise(zip(values, x))", "maximise([(7, x[2])])", way=way)
    found = explain(knapsack.file(), next(iter(knapsack.best)), encoding=mine, answer="1 1 0 0 0")
    assert found.violated[0]["constraint"].startswith("7 pack[2] >= ")


def test_a_model_that_never_asks_for_a_better_answer_is_told_so_unless_a_bound_accepts_it():
    slip = "formula.minimise([(1, end)])", "formula.equation([(1, x[0])], 2)"
    assert "Give the formula an objective" in explained(*slip).advice
    assert explained(*slip, bound=30).finding == "right"


def test_a_wcnf_whose_soft_clauses_need_auxiliary_variables_is_explained():
    def solve(_, ask):
        model = WCNF()
        model.extend([[1, 2], [-1, -2], [1]], weights=[9, 9, 1])  # Its last clause prefers the smaller answer.
        assignment = ask(model, pin=lambda answer: [int(answer), int(answer) - 3])
        return "1" if assignment.holds(1) else "2"

    found = explain(write("pick.py", LARGEST), "2", encoding=solve, answer="2")
    assert found.finding == "suboptimal"
    assert "Look at the objective" in found.advice


def test_no_rule_is_a_suspect_if_the_objective_alone_is_at_fault():
    def solve(_, ask):
        formula = Formula()
        x, y = formula.integer("x", range(1, 3)), formula.integer("y", range(1, 3))
        with formula.rule("y is at most x"):
            formula.linear([(1, y), (-1, x)], high=0)
        formula.minimise([(2, x), (-1, y)])  # Without the rule, this happens to choose the best y.
        return str(ask(formula, pin=lambda _: [formula.has_value(x, 2), formula.has_value(y, 2)]).value(y))

    found = explain(write("pick.py", LARGEST), "2", encoding=solve, answer="2")
    assert (found.finding, found.suspects) == ("suboptimal", ())


def test_a_domain_that_only_repeats_the_rules_is_not_blamed():
    def solve(_, ask):
        formula = Formula()
        x, room = formula.integer("x", range(1, 3)), formula.integer("room", range(2))
        with formula.rule("x fits"):
            formula.linear([(1, x), (-1, room)], high=0)
        with formula.rule("the room is small"):
            formula.linear([(3, room)], high=4)
        formula.maximise([(1, x)])
        return str(ask(formula, pin=lambda answer: [formula.has_value(x, int(answer))]).value(x))

    found = explain(write("pick.py", LARGEST), "2", encoding=solve, answer="2")
    assert blamed(found) == {"x fits", "the room is small"}


@pytest.mark.parametrize(("bound", "finding"), [(None, "unfinished"), (20, "right")])
def test_a_longer_plan_is_no_mistake_at_the_time_limit_or_within_a_bound(bound, finding, time_limit):
    def descends(pyramid, ask):
        yield "xX" + shortest
        if bound is None:
            write("begun", "")
            time.sleep(99)

    shortest = solve("pyramid", TINY["pyramid"]).output.strip()
    assert explain("pyramid", TINY["pyramid"], encoding=descends, bound=bound, time_limit=time_limit).finding == finding
