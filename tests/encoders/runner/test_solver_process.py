"""A solver in a child process answers as it would in this one, while the formulas change between questions."""

import pickle
import threading
from contextlib import closing
from itertools import product

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlesat import Ask, Formula, SolverFailed
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.backends.backend import Setup
from puzzlesat.encoders.runner.anytime import AnytimeOracle
from puzzlesat.encoders.runner.meter import SolverMeter
from puzzlesat.encoders.runner.replicas import Originals, Replicas
from puzzlesat.models.support.messages import ignore
from random_formulas import Sample, calls, domains


def ask_through_replicas(solver):
    backend, originals, replicas = solvers.connect(solver), Originals([]), Replicas([])
    return Ask(lambda question: backend(replicas.question(pickle.loads(pickle.dumps(originals.update_for(question))))))


@pytest.mark.usefixtures("deaf_to_ctrl_c")
@pytest.mark.parametrize("solver", ["minisat22", "cpsat"])
@settings(max_examples=25)
@given(st.lists(st.tuples(domains, st.lists(calls(), max_size=2)), min_size=2, max_size=2))
def test_replicas_follow_formulas_that_grow_in_a_loop_and_are_then_replaced(solver, drawn):
    ask = ask_through_replicas(solver)
    for sample in (Sample(*arguments) for arguments in drawn):
        formula, listed, banned = sample.formula, [], None
        for assignment in ask.solutions(formula, over=sample.variables[:3]):
            listed.append(tuple(map(assignment.value, sample.variables[:3])))
            if len(listed) == 2:
                banned = listed[-1][2]
                formula.clause(-formula.has_value(sample.variables[2], banned))
        later = {model[:3] for model in sample.models if model[2] != banned} - {*listed[:2]}
        assert sorted(listed[2:]) == sorted(later)
        formula.minimise([(1, sample.variables[3])])
        least = min((model[3] for model in sample.models if model[2] != banned), default=None)
        assert ((best := ask(formula)) and best.value(sample.variables[3])) == least


@pytest.fixture
def announced():
    return []


@pytest.fixture
def ask(announced):
    with closing(AnytimeOracle(SolverMeter("minisat22", True, Setup(), ignore), announced.append)) as oracle:
        yield Ask(oracle)


def test_one_process_answers_every_question_whatever_the_keys_of_the_variables(ask, announced):
    for _ in range(2):
        formula = Formula()
        lock = formula.booleans("lock", [threading.Lock() for _ in range(3)])  # These cannot be pickled.
        listed = [tuple(map(one.value, lock.values())) for one in ask.solutions(formula)]
        assert sorted(listed) == [*product((0, 1), repeat=3)]
    assert len({notice.solver_pid for notice in announced} - {None}) == 1


def test_a_solver_that_dies_with_no_solution_has_failed(ask):
    formula = Formula()
    formula.minimise([(1, formula.integer("x", 9))])
    formula.clause()
    before = {*psutil.Process().children()}
    assert ask(formula) is None
    (solver,) = {*psutil.Process().children()} - before
    solver.kill()
    with pytest.raises(SolverFailed, match="minisat22"):
        ask(formula)
    assert ask(formula) is None
