"""Choose the items of the greatest total value whose weights fit the capacity.

puzzlesat solve examples/knapsack.py examples/knapsack.in --optimal
"""

import re
from itertools import compress
from typing import NamedTuple

from puzzlesat import Formula, Impossible

LARGER_IS_BETTER = True


class Knapsack(NamedTuple):
    capacity: int
    values: list[int]
    weights: list[int]


def read(text):
    """Read a line "n capacity", then n lines "value weight", or one of Pisinger's instances. A # starts a comment."""
    lines = [(at, re.findall(r'[^\s,;"]+', line.partition("#")[0])) for at, line in enumerate(text.split("\n"), 1)]
    lines = [(at, words) for at, words in lines if words]
    if not lines:
        raise ValueError('expected a line "n capacity", but the file has none')
    if lines[0][1][0].startswith("knapPI"):
        lines = from_pisingers(lines)
    n, capacity = pair(*lines[0], "n capacity")
    if n > 2 and len(lines) == n + 2 and len(lines[-1][1]) == n and {*lines[-1][1]} <= {"0", "1"}:
        lines.pop()  # Some collections end each file with a solution.
    items = [pair(*line, "value weight") for line in lines[1:]]
    if len(items) != n or n == 0:
        raise ValueError(f'line {lines[0][0]} announces {n} items, as "n capacity", and {len(items)} follow')
    return Knapsack(capacity, [value for value, _ in items], [weight for _, weight in items])


def from_pisingers(lines):
    """Convert a name, the lines "n N", "c C", "z Z" and "time T", and a line "index,value,weight,taken" per item."""
    if len(header := [words[-1] for _, words in lines if words[0] in ("n", "c")]) > 2:
        raise ValueError(f"the file has {len(header) // 2} instances; give one")
    return [(lines[0][0], header), *((at, words[1:-1]) for at, words in lines if words[0].isdecimal())]


def pair(at, words, names):
    if len(words) != 2 or not all(map(str.isdecimal, words)):
        raise ValueError(f'line {at} should be two whole numbers, "{names}", not {" ".join(words)[:40]!r}')
    return int(words[0]), int(words[1])


def read_answer(text):
    """Read a 1 for each item that is taken, and a 0 for each that is not."""
    return [int(word) for word in text.split()]


def write_answer(taken):
    return " ".join(str(int(flag)) for flag in taken)


def check(knapsack, taken):
    assert len(taken) == len(knapsack.values), f"there are {len(knapsack.values)} items, not {len(taken)}"
    assert {*taken} <= {0, 1}, "each item needs a 0 or a 1"
    weight = sum(compress(knapsack.weights, taken))
    assert weight <= knapsack.capacity, f"the items weigh {weight}, and the capacity is {knapsack.capacity}"


def size(knapsack, taken):
    return sum(compress(knapsack.values, taken))


def generate(random, *, items=8):
    """Make items whose values are close to their weights, so that a greedy choice is seldom the best."""
    weights = [random.randint(1, 20) for _ in range(items)]
    capacity = random.randint(sum(weights) // 4, sum(weights) * 3 // 4)
    return f"{items} {capacity}\n" + "".join(f"{weight + random.randint(0, 6)} {weight}\n" for weight in weights)


def solve(knapsack, ask):
    """Give each item a Boolean. One weighted sum is limited by the capacity, and another is maximised."""
    formula, items = Formula(), range(1, len(knapsack.values) + 1)
    take = formula.booleans("take", items, legend="item", meaning="the item is in the knapsack").values()

    with formula.rule("the items fit"):
        formula.linear(zip(knapsack.weights, take, strict=True), high=knapsack.capacity)
    formula.maximise(zip(knapsack.values, take, strict=True))

    def pin(taken):
        return [literal if flag else -literal for literal, flag in zip(take, taken, strict=True)]

    if assignment := ask(formula, pin=pin, objective_is_size=True):
        return [assignment.value(literal) for literal in take]
    raise Impossible("no choice of items fits")
