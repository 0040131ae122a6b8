"""Measure the cost of stating a model in puzzlesat, in PySAT and in CPMpy.

Run this file with the name of a function in WAYS to solve one Sudoku in that way.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product
from random import Random

Cell = tuple[int, int]
Grid = dict[Cell, int]
Way = Callable[[], Grid]

SIDE, SOLVER = 5, "cadical195"
N = SIDE * SIDE
CELLS = list(product(range(N), range(N)))
HOUSES = [
    *([(row, column) for column in range(N)] for row in range(N)),
    *([(row, column) for row in range(N)] for column in range(N)),
    *(list(product(range(r, r + SIDE), range(c, c + SIDE))) for r, c in product(range(0, N, SIDE), repeat=2)),
]
CLUES: Grid = {(r, c): (r * SIDE + r // SIDE + c) % N for r, c in Random(0).sample(CELLS, len(CELLS) * 3 // 5)}


def exact_covers(has: Mapping[tuple[Cell, int], int]) -> Iterator[list[int]]:
    yield from ([has[cell, digit] for digit in range(N)] for cell in CELLS)
    yield from ([has[cell, digit] for cell in house] for house, digit in product(HOUSES, range(N)))


def pysat() -> Grid:
    from pysat.solvers import Solver

    has, solver = {key: number for number, key in enumerate(product(CELLS, range(N)), 1)}, Solver(SOLVER)
    for group in exact_covers(has):
        solver.add_clause(group)
        for first, second in combinations(group, 2):
            solver.add_clause((-first, -second))
    solver.append_formula([has[clue]] for clue in CLUES.items())
    solver.solve()
    return dict(key for key, literal in zip(has, solver.get_model(), strict=True) if literal > 0)


def clauses() -> Grid:
    from puzzlesat import Formula, connect

    formula = Formula()
    has = formula.booleans("has", product(CELLS, range(N)))
    for group in exact_covers(has):
        formula.clause(*group)
        for first, second in combinations(group, 2):
            formula.clause(-first, -second)
    formula.extend([has[clue]] for clue in CLUES.items())
    found = connect(SOLVER)(formula)
    assert found
    return dict(found.chosen(has))


def cpmpy() -> Grid:
    from cpmpy import AllDifferent, Model, intvar

    digit = intvar(0, N - 1, shape=(N, N))
    model = Model([AllDifferent([digit[cell] for cell in house]) for house in HOUSES])
    model += [digit[cell] == clue for cell, clue in CLUES.items()]
    model.solve(f"pysat:{SOLVER}")
    return {cell: digit[cell].value() for cell in CELLS}


def integers() -> Grid:
    from puzzlesat import Formula, connect

    formula = Formula()
    digit = formula.integers("digit", CELLS, range(N))
    for house in HOUSES:
        formula.all_different(digit[cell] for cell in house)
    formula.extend([formula.has_value(digit[cell], clue)] for cell, clue in CLUES.items())
    found = connect(SOLVER, settings={"integer": "direct"})(formula)
    assert found
    return {cell: found.value(digit[cell]) for cell in CELLS}


def cp_model() -> Grid:
    from ortools.sat.python.cp_model import CpModel

    from puzzlesat import connect

    model = CpModel()
    digit = {cell: model.new_int_var(0, N - 1, "") for cell in CELLS}
    for house in HOUSES:
        model.add_all_different(digit[cell] for cell in house)
    for cell, clue in CLUES.items():
        model.add(digit[cell] == clue)
    found = connect(SOLVER, settings={"integer": "direct"})(model)
    assert found
    return {cell: found.value(digit[cell]) for cell in CELLS}


WAYS: dict[Way, tuple[str, Way | None]] = {  # Each has a title, and the peer that it is compared with.
    pysat: ("PySAT, clause by clause", None),
    clauses: ("`formula.clause`, the same clauses", pysat),
    cpmpy: ("CPMpy, with `AllDifferent`", None),
    integers: ("`formula.all_different`", cpmpy),
    cp_model: ("`cp_model`, with `add_all_different`", cpmpy),
}


def beside_peers() -> str:
    from processes import measured
    from tables import megabytes, seconds, table

    rounds = [{way: measured(sys.executable, __file__, way.__name__) for way in WAYS} for _ in range(5)]
    best = {way: min((runs[way] for runs in rounds), key=lambda run: run.seconds) for way in WAYS}
    rows = []
    for way, (title, peer) in WAYS.items():
        ratio = f"{best[way].seconds / best[peer].seconds:.2f} of {WAYS[peer][0].partition(',')[0]}'s" if peer else ""
        rows.append([title, seconds(best[way].seconds), ratio, megabytes(best[way].megabytes)])
    return table(["stated in", "time", "ratio", "memory"], rows)


if __name__ == "__main__":
    grid = globals()[sys.argv[1]]()
    assert CLUES.items() <= grid.items()
    assert all(sorted(grid[cell] for cell in house) == list(range(N)) for house in HOUSES)
