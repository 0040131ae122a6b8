from contextlib import suppress
from itertools import islice, product
from random import Random

import pytest

from puzzlesat import Ask, GaveUp, check, generate, solve
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.xiangqi import ENCODINGS, sweep, walks
from puzzlesat.encoders.xiangqi.game import WAIT, Game
from puzzlesat.encoders.xiangqi.hopeless import last_move_exists
from puzzlesat.encoders.xiangqi.improve import bitboards
from puzzlesat.encoders.xiangqi.improve.beam import Beam
from puzzlesat.encoders.xiangqi.improve.bitboards import BIT, State, packed
from puzzlesat.encoders.xiangqi.improve.optimal import improve
from puzzlesat.encoders.xiangqi.improve.score import Score
from puzzlesat.encoders.xiangqi.improve.stages import Stage
from puzzlesat.encoders.xiangqi.improve.windows import shortened
from puzzlesat.encoders.xiangqi.jumps import guards, safe_cells
from puzzlesat.encoders.xiangqi.orders import ORDERS
from puzzlesat.models.support.errors import WrongAnswer
from puzzlesat.models.xiangqi.rules import BESIDE, CELLS, JUMPS, Board, Move
from support import board, example, inline, parsed, write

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
    while assignment := ask(game.formula, assume=[*game.position_literals(position, 1), -step.kind[WAIT]]):
        ours, knight, slime = (frozenset(assignment.chosen(family)) for family in game.positions[0])
        move = Move(*assignment.chosen(step.start.cell), *assignment.chosen(step.end.cell))
        after = Board(knight, ours - knight, slime)
        found.add((move, after))
        chosen = [step.start.cell[move.start], step.end.cell[move.end], *game.position_literals(after, 0)]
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
def test_wujie_is_an_answer_and_the_message_says_why(encoding):
    notes = []
    result = solve("xiangqi", example("xiangqi-hopeless.in"), encoding=encoding, notify=notes.append)
    assert check("xiangqi", example("xiangqi-hopeless.in"), result.output).size == 0
    assert result.solver_calls == 1
    assert "knight" in notes[0]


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
        assert len(posts) <= 3
        assert len(stranded) <= 1
        for cell in stranded:
            ways_out = [way for way in JUMPS[cell] if cut_off(guards(way, dirty), safe) <= stranded]
            assert ways_out
            assert all(len(guards(way, dirty)) <= 2 and way not in stranded for way in ways_out)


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
    assert len(shortest) <= len(direct)
    assert not start.after(*shortest).slimes


def test_optimal_gives_its_best_plan_at_the_time_limit(time_limit):
    def watch(so_far):
        if so_far.question.startswith("beam"):
            write("begun", "")

    text = generate("xiangqi", knights=10, rooks=0, slimes=60)
    result = solve("xiangqi", text, optimal=True, time_limit=time_limit, progress=watch)
    assert check("xiangqi", text, result.output).size == result.size <= solve("xiangqi", text).size
    assert not result.optimal
    assert result.lower_bound >= 60
    assert "above the lower bound" in result.message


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
        assert bitboards.octagon_size(bits) == sum(max(line) - min(line) + 1 for line in lines)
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
        moves = stage.find_moves(ask, State.of(start), BIT[target], BIT[post])
        assert (moves is not None) == ((target, post) in possible)
        assert moves is None or {target, post} <= start.after(*moves).pieces


def test_the_beam_respects_its_limit_and_is_deterministic():
    start = random_board(0, 3, 5, 12)

    def plan_under(limit):
        return Beam(minisat(), has_rooks=True).clear(start, Score(None), 3, limit)

    plan = plan_under(200)
    assert not start.after(*plan).slimes
    assert plan_under(200) == plan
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
    assert name == finder
    assert not start.after(*plan.moves).slimes
    assert len(start.slimes) < ask.lower_bound <= len(plan.moves)
