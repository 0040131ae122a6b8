"""Fill a grid so that each row, column and box has each digit once."""

from itertools import product
from math import isqrt

from puzzlesat import Formula, Impossible

SOLVER = "cadical195"


def read(text):
    """Rows of 4 or 9 characters, with a dot for a blank. Gives the digit at each (row, column), or 0."""
    rows = text.replace(" ", "").replace(".", "0").split()
    if len(rows) not in (4, 9) or any(len(row) != len(rows) for row in rows):
        raise ValueError("expected 4 rows of 4 cells, or 9 rows of 9")
    grid = {(r, c): int(digit) for r, row in enumerate(rows, 1) for c, digit in enumerate(row, 1)}
    if max(grid.values()) > len(rows):
        raise ValueError(f"the digits go up to {len(rows)}")
    return grid


read_answer = read


def write_answer(grid):
    return "\n".join("".join(str(grid[r, c] or ".") for c in digits(grid)) for r in digits(grid))


def digits(grid):
    return range(1, isqrt(len(grid)) + 1)


def houses(grid):
    """The cells of each row, column and box."""
    side = isqrt(len(digits(grid)))
    for n in digits(grid):
        yield f"row {n}", [(r, c) for r, c in grid if r == n]
        yield f"column {n}", [(r, c) for r, c in grid if c == n]
        yield f"box {n}", [(r, c) for r, c in grid if ((r - 1) // side, (c - 1) // side) == divmod(n - 1, side)]


def check(clues, grid):
    assert grid.keys() == clues.keys(), "the grid has another size"
    for cell, clue in clues.items():
        assert clue in (0, grid[cell]), f"the clue at {cell} has changed"
    for name, cells in houses(grid):
        assert {grid[cell] for cell in cells} == set(digits(grid)), f"{name} lacks a digit"


def generate(random, *, side=3, clues=0.5):
    """A share of the cells of a full grid, so there may be several answers."""
    n = side * side
    digit = random.sample(range(1, n + 1), n)
    full = {(r + 1, c + 1): digit[(r * side + r // side + c) % n] for r, c in product(range(n), repeat=2)}
    return write_answer({cell: full[cell] if random.random() < clues else 0 for cell in full})


def solve(clues, ask):
    """A Boolean for each cell and digit."""
    formula = Formula()
    has = {cell: formula.booleans("has", digits(clues), at=cell, legend="row, column, digit") for cell in clues}

    with formula.rule("the clues stay"):
        formula.extend([has[cell][clue]] for cell, clue in clues.items() if clue)
    with formula.rule("a cell has one digit"):
        for cell in clues:
            formula.exactly(1, has[cell].values())
    with formula.rule("a row, column or box has each digit once"):
        for (_, cells), digit in product(houses(clues), digits(clues)):
            formula.exactly(1, [has[cell][digit] for cell in cells])

    for assignment in ask.solutions(formula, pin=lambda grid: [has[cell][grid[cell]] for cell in grid]):
        yield {cell: assignment.chosen(has[cell])[0] for cell in clues}
    raise Impossible("the clues fit no other grid")
