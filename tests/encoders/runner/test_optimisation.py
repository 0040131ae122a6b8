"""Sizes that are fractions or better when larger, and objectives that are the size."""

from pathlib import Path
from types import SimpleNamespace

import pytest

import puzzlesat
from knapsacks import BONUS, ITEMS, MOST, encoding, knapsack, model_in, solved
from puzzlesat import GaveUp, Impossible, InputError, SolverFailed


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("solver", "language"),
    [("cpsat", "cp_model"), ("cpsat", "formula"), ("cadical195", "cpmpy"), ("kissat404", "formula")],
)
def test_the_solvers_optimum_is_the_runs(solver, language, sign, lists):
    result = solved(sign, {"solver": solver}, language=language, lists=lists)
    best = BONUS + sign * MOST
    assert (result.size, result.optimal) == (best, True)
    assert (result.lower_bound, result.upper_bound) == ((0, best) if sign > 0 else (best, None))


@pytest.mark.parametrize("solver", ["cpmpy:highs", "cpmpy:exact"])
def test_a_solver_behind_cpmpy_proves_the_optimum(solver):
    assert solved(options={"solver": solver}).upper_bound == BONUS + MOST


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("solver", "language"), [("cpsat", "cp_model"), ("minisat22", "formula")])
def test_the_bound_limits_the_objective_and_is_never_taken_for_impossible(solver, language, sign, lists):
    best, options = BONUS + sign * MOST, {"solver": solver, "optimal": False}
    assert solved(sign, options | {"bound": best}, language=language, lists=lists).size == best
    with pytest.raises(GaveUp) as raised:
        solved(sign, options | {"bound": best + sign}, language=language, lists=lists)
    assert raised.value.result.proved_bound == best


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("error", [50, -50])
def test_a_broken_promise_is_a_failure_with_both_numbers(sign, error, lists):
    with pytest.raises(SolverFailed, match=r"objective_is_size=True, but its answer has size \d+, .* of \d+"):
        solved(sign, error=error, lists=lists)


@pytest.mark.parametrize(
    ("puzzle", "sign", "cause"),
    [
        (knapsack(1), -1, "the model minimises"),
        (knapsack(-1), 1, "the model maximises"),
        (knapsack(WHOLE_SIZES=False), 1, "WHOLE_SIZES"),
        (knapsack(-1, size=None), -1, "needs a function size"),
    ],
)
def test_a_promise_that_cannot_hold_is_refused(puzzle, sign, cause):
    with pytest.raises(InputError, match=cause):
        puzzlesat.solve(puzzle, "100", encoding=encoding(sign))


@pytest.mark.parametrize("lists", [False, True])
def test_without_the_promise_a_run_says_how_to_claim_the_optimum(lists):
    result = solved(promises=False, lists=lists)
    assert (result.size, result.optimal, result.upper_bound) == (BONUS + MOST, False, None)
    assert "objective_is_size=True" in result.message


def test_the_size_of_the_cnf_includes_the_objective():
    first = solved(options={"solver": "minisat22", "optimal": False}, lists=True)
    assert solved(options={"solver": "minisat22"}).constraints > first.constraints


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize("bound", [None, BONUS + MOST - 1])
def test_an_export_decodes(bound, lists):
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    own = {"encoding": encoding(lists=lists)}
    exported = puzzlesat.export(knapsack(), str(BONUS), format="wcnf", bound=bound, **own).decode()
    model = RC2(WCNF(from_string=exported)).compute()
    result = puzzlesat.decode(exported, f"s OPTIMUM FOUND\nv {' '.join(map(str, model))} 0\n", puzzle=knapsack(), **own)
    assert (result.size, result.optimal) == (BONUS + MOST, False)


def numbers(**parts):
    """Return a puzzle that accepts any number as an answer, whose size it is."""
    return SimpleNamespace(**{"read": str, "check": lambda _, answer: True, "size": lambda text: float(text)} | parts)


@pytest.mark.parametrize(("larger", "ruled_out", "best"), [(False, 1.2500004, 1.25), (True, 2.5, 2.5)])
def test_ruling_out_a_fraction_makes_it_the_bound(larger, ruled_out, best):
    def solve(_, ask):
        yield from ("1.5", "2.5", "1.25")
        ask.rule_out(ruled_out)

    puzzle = numbers(WHOLE_SIZES=False, LARGER_IS_BETTER=larger)
    result = puzzlesat.solve(puzzle, "x", encoding=solve, optimal=True)
    assert (result.size, result.optimal, result.proved_bound) == (best, True, ruled_out)
    assert puzzlesat.solve(puzzle, "x", encoding=solve, bound=1.75 if larger else 1.3).size == best


def test_an_answer_above_the_upper_bound_refutes_it():
    def solve(_, ask):
        ask.rule_out(5)
        return "7"

    with pytest.raises(SolverFailed, match="no answer of size 5 or more"):
        puzzlesat.solve(numbers(size=int, LARGER_IS_BETTER=True), "x", encoding=solve)


@pytest.mark.parametrize(
    ("size", "is_whole"), [(1.5, True), (-1, True), (True, True), ("3", True), (float("nan"), False), (-0.5, False)]
)
def test_a_size_of_another_kind_is_the_puzzles_fault(size, is_whole):
    with pytest.raises(SolverFailed, match="size returned"):
        puzzlesat.check(numbers(size=lambda answer: size, WHOLE_SIZES=is_whole), "x", "1")


def test_an_export_and_a_proof_follow_the_direction_of_the_sizes():
    def descend(bonus, ask):
        for least in range(bonus + MOST + 2, bonus, -1):
            formula, pick = model_in("formula", 1, 0)
            formula.linear([(value, one) for (_, value), one in zip(ITEMS, pick, strict=True)], low=least - bonus)
            if assignment := ask(formula, bound=least):
                return " ".join(str(assignment.value(one)) for one in pick)
        raise Impossible("nothing fits")

    exported = puzzlesat.export(knapsack(), str(BONUS), encoding=descend, format="wcnf", bound=BONUS + MOST)
    assert f'"refutes": {BONUS + MOST},'.encode() in exported
    assert puzzlesat.solve(knapsack(), str(BONUS), encoding=descend, proof="proofs").optimal
    assert f"no answer of size {BONUS + MOST + 1} or more" in Path("proofs/README.txt").read_text()
