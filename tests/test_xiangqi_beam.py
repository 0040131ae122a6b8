from itertools import islice, product
from random import Random

import pytest

from puzzlesat import Ask
from puzzlesat.encoders import solvers
from puzzlesat.encoders.xiangqi import bitboards
from puzzlesat.encoders.xiangqi.beam import Beam
from puzzlesat.encoders.xiangqi.bitboards import BIT, State, packed
from puzzlesat.encoders.xiangqi.optimal import improve
from puzzlesat.encoders.xiangqi.orders import ORDERS
from puzzlesat.encoders.xiangqi.score import Score
from puzzlesat.encoders.xiangqi.stages import Stage
from puzzlesat.models.xiangqi.rules import BESIDE, CELLS, JUMPS
from support import inline
from test_xiangqi import minisat, random_board, successors


@pytest.mark.parametrize("size", [1, 2, 3, 10, 45, 90])
def test_bitboards_agree_with_sets_of_cells(size):
    for seed in range(30):
        cells = set(Random(seed).sample(CELLS, size))
        bits, ends = packed(cells), [near for cell in cells for near in BESIDE[cell]]
        assert bitboards.beside(bits) == packed(set(ends))
        assert bitboards.beside_two(bits) == packed({cell for cell in ends if ends.count(cell) > 1})
        assert bitboards.a_jump_from(bits) == packed({far for cell in cells for far in JUMPS[cell]})
        assert bitboards.edges_leaving(bits) == (leaving := sum(cell not in cells for cell in ends))
        assert bitboards.edges_touching(bits) == (len(ends) + leaving) / 2
        lines = zip(*((x, y, x + y, x - y) for x, y in cells), strict=True)
        assert bitboards.girth(bits) == sum(max(line) - min(line) + 1 for line in lines)
        assert all(bitboards.shadow(bits, o.down, o.right) == packed(o.shadow(cells)) for o in ORDERS)


@pytest.mark.parametrize("counts", [(1, 2, 5), (2, 3, 30), (6, 0, 60), (4, 8, 12)], ids=str)
def test_a_state_moves_as_the_checkers_board_does(counts):
    start = random_board(1, *counts)
    state, moves = State.of(start), dict(successors(start))
    assert all(state.after([move]) == State.of(after) for move, after in moves.items())
    slid = {move.end for move in moves if move.start in start.rooks} - start.pieces
    empty = packed(set(CELLS) - start.pieces - start.slimes)
    assert bitboards.a_slide_from(packed(start.rooks), empty) & ~state.ours == packed(slid)


@pytest.mark.parametrize(("knights", "rooks"), [(4, 0), (1, 3), (2, 2)])
def test_a_stage_reaches_just_the_goals_that_two_moves_can(knights, rooks):
    start, stage, ask = random_board(2, knights, rooks, 25), Stage(2, rooks > 0), minisat()
    quiet = [after for _, after in successors(start) if after.slimes == start.slimes and after != start]
    possible = {(move.end, post) for middle in quiet for move, after in successors(middle) for post in after.pieces}
    for target, post in product(sorted(start.slimes), sorted(set(CELLS) - start.slimes)):
        moves = stage.reach(ask, State.of(start), BIT[target], BIT[post])
        assert (moves is not None) == ((target, post) in possible)
        assert moves is None or {target, post} <= start.after(*moves).pieces


def test_the_beam_keeps_under_its_limit_and_repeats_itself():
    start = random_board(0, 3, 5, 12)

    def plan_under(limit):
        return Beam(minisat(), has_rooks=True).clear(start, Score(None), 3, limit)

    plan = plan_under(200)
    assert not start.after(*plan).slimes and plan_under(200) == plan
    assert plan_under(len(start.slimes)) is None


@pytest.mark.parametrize(
    ("counts", "finder", "share"),
    [((10, 0, 60), "beam", 0.85), ((2, 4, 20), "beam", 0.85), ((2, 2, 30), "beam", 0.95), ((2, 1, 87), "sweep", 1)],
    ids=str,
)
def test_optimal_shortens_the_first_plan_within_so_many_questions(counts, finder, share):
    start, backends, questions = random_board(1, *counts), {}, iter(range(20_000))

    def oracle(question):
        assert next(questions, None) is not None, "nothing was shortened"
        name = question.solver or "minisat22"
        return (backends.get(name) or backends.setdefault(name, solvers.connect(name)))(question)

    first, ask = inline("xiangqi", start, "sweep"), Ask(oracle)
    ask.rule_out(len(start.slimes) - 1)
    better = (found for found in improve(start, first, ask) if len(found[1].moves) < share * len(first.moves))
    [(name, plan)] = islice(better, 1)
    assert name == finder and not start.after(*plan.moves).slimes
    assert len(start.slimes) < ask.lower_bound <= len(plan.moves)
