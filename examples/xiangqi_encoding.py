"""Xiangqi by knights' jumps alone, for boards that a few of those can clear. The rooks stand still, as guards."""

from itertools import product

from puzzlesat import Formula, GaveUp, Move, Plan

SOLVER = "cadical195"
CELLS = list(product(range(1, 11), range(1, 10)))
JUMPS = [Move(a, b) for a, b in product(CELLS, repeat=2) if abs((a[0] - b[0]) * (a[1] - b[1])) == 2]
BESIDE = {a: [b for b in CELLS if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1] for a in CELLS}


def plan_of(length, board, ask):
    formula = Formula()
    free = [cell for cell in CELLS if cell not in board.rooks]
    jumps = [jump for jump in JUMPS if board.rooks.isdisjoint(jump)]
    knight = formula.booleans("knight", product(range(length + 1), free), legend="moves played, cell")
    slime = formula.booleans("slime", product(range(length + 1), free), legend="moves played, cell")
    steps = [formula.booleans("jump", jumps, at=t, legend="moves played, from, to") for t in range(length)]

    with formula.rule("the board starts as given"):
        formula.extend([knight[0, cell] if cell in board.knights else -knight[0, cell]] for cell in free)
        formula.extend([slime[0, cell]] for cell in board.slimes)
    with formula.rule("no slime is left at the end"):
        formula.extend([-slime[length, cell]] for cell in free)
    for t, step in enumerate(steps):
        with formula.rule("one knight jumps, to a cell that has none"):
            formula.exactly(1, step.values())
            for (start, end), made in step.items():
                effects = knight[t, start], -knight[t, end], -knight[t + 1, start], knight[t + 1, end]
                formula.extend((-made, effect) for effect in effects)
        with formula.rule("the other knights and slimes stay"):
            for cell in free:
                arrivals = [made for jump, made in step.items() if jump.end == cell]
                formula.clause(-knight[t + 1, cell], knight[t, cell], *arrivals)
                formula.clause(-knight[t, cell], knight[t + 1, cell], *(step[j] for j in jumps if j.start == cell))
                formula.clause(-slime[t, cell], slime[t + 1, cell], *arrivals)
        with formula.rule("a capture breeds on the empty cells beside it"):
            for (_, end), made in step.items():
                for near in set(BESIDE[end]) - board.rooks:
                    formula.clause(-made, -slime[t, end], knight[t + 1, near], slime[t + 1, near])

    assignment = ask(formula, about=f"{length} jumps")
    return assignment and Plan(tuple(assignment.chosen(step)[0] for step in steps))


def solve(board, ask, *, longest=6):
    for length in range(1, longest + 1):
        if plan := plan_of(length, board, ask):
            return plan
    raise GaveUp(f"no {longest} jumps clear the board")
