"""A tiny knapsack as a puzzle, with encodings in each modelling language."""

from itertools import product
from types import SimpleNamespace

import puzzlesat
from puzzlesat import Formula, Impossible

ITEMS = [(3, 4), (4, 5), (2, 3), (5, 8), (1, 1)]  # weight and value
CAPACITY, BONUS = 9, 100


def worth(picked):
    return sum(value for (_, value), is_picked in zip(ITEMS, picked, strict=True) if is_picked)


def fits(picked):
    return sum(weight for (weight, _), is_picked in zip(ITEMS, picked, strict=True) if is_picked) <= CAPACITY


MOST = max(map(worth, filter(fits, product((0, 1), repeat=len(ITEMS)))))


def knapsack(sign=1, **parts):
    """Return a puzzle whose size is BONUS plus the worth, which is maximised, or BONUS minus it, which is minimised."""
    rules = {
        "read": int,
        "check": lambda _, answer: fits(map(int, answer.split())),
        "size": lambda bonus, answer: bonus + sign * worth(map(int, answer.split())),
        "LARGER_IS_BETTER": sign > 0,
    }
    return SimpleNamespace(**rules | parts)


def model_in(language, sign, constant):
    weights, values = [weight for weight, _ in ITEMS], [sign * value for _, value in ITEMS]
    if language == "formula":
        model = Formula()
        pick = list(model.booleans("pick", range(len(ITEMS))).values())
        model.linear(list(zip(weights, pick, strict=True)), high=CAPACITY)
        one = model.integer("one", range(1, 2))
        (model.maximise if sign > 0 else model.minimise)([*zip(values, pick, strict=True), (constant, one)])
        return model, pick
    if language == "cp_model":
        from ortools.sat.python import cp_model  # These imports are slow, and a run may be a new interpreter.

        model = cp_model.CpModel()
        pick = [model.new_bool_var(f"pick{item}") for item in range(len(ITEMS))]
    else:
        import cpmpy

        model, pick = cpmpy.Model(), list(cpmpy.boolvar(len(ITEMS)))
    model.add(sum(weight * one for weight, one in zip(weights, pick, strict=True)) <= CAPACITY)
    objective = constant + sum(value * one for value, one in zip(values, pick, strict=True))
    (model.maximize if sign > 0 else model.minimize)(objective)
    return model, pick


def encoding(sign=1, language="formula", lists=False, error=0, promises=True):
    def solve(bonus, ask):
        model, pick = model_in(language, sign, bonus + error)
        if lists:
            found = ask.solutions(model, objective_is_size=promises)
        else:
            found = filter(None, [ask(model, objective_is_size=promises)])
        for assignment in found:
            yield " ".join(str(assignment.value(one)) for one in pick)
        raise Impossible("nothing fits")

    return solve


def solved(sign=1, options=(), **style):
    options = {"optimal": True} | dict(options)
    return puzzlesat.solve(knapsack(sign), str(BONUS), encoding=encoding(sign, **style), **options)
