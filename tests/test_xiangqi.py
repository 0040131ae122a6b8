from contextlib import suppress
from itertools import product
from random import Random

import pytest

from puzzlesat import Ask, GaveUp, check, generate, solve
from puzzlesat.encoders import solvers
from puzzlesat.encoders.xiangqi import ENCODINGS, sweep, walks
from puzzlesat.encoders.xiangqi.game import WAIT, Game
from puzzlesat.encoders.xiangqi.hopeless import last_move_exists
from puzzlesat.encoders.xiangqi.jumps import guards, safe_cells
from puzzlesat.encoders.xiangqi.orders import ORDERS
from puzzlesat.encoders.xiangqi.windows import shortened
from puzzlesat.models.errors import WrongAnswer
from puzzlesat.models.xiangqi.rules import CELLS, JUMPS, Board, Move
from support import board, example, inline, parsed

SEVEN_MOVES = board("SS", "MM", "..M")


def minisat():
    return Ask(solvers.connect("minisat22"))


def random_board(seed, knights, rooks, slimes):
    return parsed("xiangqi", generate("xiangqi", seed=seed, knights=knights, rooks=rooks, slimes=slimes))


def successors(position):
    for move in map(Move._make, product(position.pieces, CELLS)):
        with suppress(WrongAnswer):
            yield move, position.after(move)


@pytest.mark.parametrize(("knights", "rooks", "slimes"), [(1, 2, 5), (2, 3, 30), (1, 4, 60), (4, 8, 12), (2, 1, 87)])
def test_the_formula_has_exactly_the_checkers_moves_and_effects(knights, rooks, slimes):
    position, game, ask = random_board(slimes, knights, rooks, slimes), Game(), minisat()
    game.unroll(1)
    step, found = game.steps[1], set()
    while assignment := ask(game.formula, assume=[*game.showing(position, 1), -step.kind[WAIT]]):
        ours, knight, slime = (frozenset(assignment.chosen(family)) for family in game.positions[0])
        move = Move(*assignment.chosen(step.start.cell), *assignment.chosen(step.end.cell))
        after = Board(knight, ours - knight, slime)
        found.add((move, after))
        chosen = [step.start.cell[move.start], step.end.cell[move.end], *game.showing(after, 0)]
        game.formula.clause(*(-literal for literal in chosen))
    # The formula has the knight start every swap, and leaves out swaps of like pieces.
    legal = {(move, after) for move, after in successors(position) if move.end not in position.knights}
    assert found == {(move, after) for move, after in legal if after != position}


@pytest.mark.parametrize(
    "rows", [("SC", "C.M"), ("SC", "C.C", "M"), ("S.C", "C.M"), ("S", "C.M", ".M"), (".SC", "MC", "M")]
)
def test_horizon_is_as_short_as_breadth_first_search(rows):
    start = parsed("xiangqi", board(*rows))
    reached, depth = {start}, 0
    while depth < 3 and all(position.slimes for position in reached):
        reached = {after for position in reached for _, after in successors(position) if len(after.slimes) <= 2 - depth}
        depth += 1
    if any(not position.slimes for position in reached):
        assert len(inline("xiangqi", start, "horizon").moves) == depth
    else:
        with pytest.raises(GaveUp):
            inline("xiangqi", start, "horizon", bound=3)


def test_a_last_move_exists_exactly_with_a_knight_and_three_pieces():
    for knights, rooks in [*product(range(4), range(4)), (0, 89), (1, 88)]:
        assert last_move_exists(knights, knights + rooks, minisat()) == (knights > 0 and knights + rooks >= 3)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_wujie_is_an_answer_with_its_reason(encoding):
    notes = []
    result = solve("xiangqi", example("xiangqi-hopeless.in"), encoding=encoding, notify=notes.append)
    assert check("xiangqi", example("xiangqi-hopeless.in"), result.output).size == 0
    assert result.solver_calls == 1 and "knight" in notes[0]


def stages():
    return [(order, target, order.onward(target)) for order in ORDERS for target in order.cells]


def within_a_walk(post, safe):
    reached = {post}
    for _ in range(walks.LONGEST):
        reached |= {far for cell in reached if cell in safe or cell == post for far in JUMPS[cell]}
    return reached


def cut_off(posts, safe):
    return {cell for post in posts for cell in set(CELLS) - within_a_walk(post, safe)}


def test_every_stage_of_every_order_can_be_won_by_three_pieces_from_anywhere():
    """Each post is a walk away from every cell but one at most; from that one, two helpers free a piece."""
    for _, target, dirty in stages():
        posts, safe = [*guards(target, dirty), target], safe_cells(target, dirty)
        stranded = cut_off(posts, safe)
        assert len(posts) <= 3 and len(stranded) <= 1
        for cell in stranded:
            ways_out = [way for way in JUMPS[cell] if cut_off(guards(way, dirty), safe) <= stranded]
            assert ways_out and all(len(guards(way, dirty)) <= 2 and way not in stranded for way in ways_out)


def test_the_walks_alone_win_every_stage_and_keep_the_clean_cells_clean():
    sweeper, random = sweep.Sweep(minisat(), horizon=0), Random(0)
    for order, target, dirty in stages():
        stranded = cut_off([*guards(target, dirty), target], safe_cells(target, dirty))
        others = [cell for cell in CELLS if cell != target and cell not in stranded]
        crew = frozenset([*stranded, *random.sample(others, 3 - len(stranded))])
        before = Board(crew, frozenset(), frozenset(dirty - crew))
        assert before.after(*sweeper.stage(before, order)).slimes <= dirty - {target}


@pytest.mark.parametrize("seed", range(24))
def test_sweep_wins_random_boards(seed):
    knights = 1 + seed % 3
    rooks, slimes = 3 - knights + seed // 16 * 5, (1, 4, 30, 80)[seed % 4]
    assert 0 < len(inline("xiangqi", random_board(seed, knights, rooks, slimes), "sweep").moves) < 400


@pytest.mark.parametrize("counts", [(1, 2, 1), (3, 0, 87), (5, 20, 10)], ids=str)
def test_route_wins_random_boards(counts):
    assert inline("xiangqi", random_board(0, *counts), "route").wins


def test_no_encoding_beats_the_proved_optimum():
    result = solve("xiangqi", SEVEN_MOVES, optimal=True)
    assert (result.size, result.optimal) == (7, True)
    lengths = {name: len(inline("xiangqi", parsed("xiangqi", SEVEN_MOVES), name).moves) for name in ENCODINGS}
    assert min(lengths.values()) == lengths["horizon"] == 7


def test_windows_take_the_detours_out_of_a_plan():
    start = random_board(3, 1, 2, 1)
    direct = inline("xiangqi", start, "sweep").moves
    swap = Move(min(start.knights), min(start.rooks))
    *_, shortest = shortened(start, [swap, swap, *direct], Game(), minisat(), width=6, budget=500)
    assert len(shortest) <= len(direct) and not start.after(*shortest).slimes


def test_optimal_gives_its_best_plan_at_the_time_limit():
    text = generate("xiangqi", knights=10, rooks=0, slimes=60)
    result = solve("xiangqi", text, optimal=True, time_limit=4)
    assert check("xiangqi", text, result.output).size == result.size <= solve("xiangqi", text).size
    assert not result.optimal and result.lower_bound >= 60 and "above the lower bound" in result.message
