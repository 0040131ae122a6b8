from itertools import product

import pytest

from puzzlesat import GaveUp, Impossible, generate, solve
from puzzlesat.encoders.backends import sat
from puzzlesat.encoders.pyramid import ENCODINGS
from puzzlesat.encoders.pyramid.horn import GROUPS
from puzzlesat.encoders.pyramid.pattern_db import buckets, colourings
from puzzlesat.encoders.pyramid.planning import useful_moves
from puzzlesat.models.pyramid.generator import REPAINTS
from puzzlesat.models.pyramid.net import FACE_OF
from puzzlesat.models.pyramid.rules import SOLVED, TURNS, Pyramid, apply, mismatches
from puzzlesat.models.pyramid.search import distance
from support import example, inline, parsed

CYCLES = {
    "x": "1-5-21 2-4-13 3-14-12 6-28-11 7-22-36 8-23-34 9-15-33 10-16-29",
    "u": "4-19-29 5-27-28 6-26-22 7-32-21 8-31-13 14-18-30 15-17-24 16-25-23",
    "v": "1-32-6 2-31-16 3-35-17 4-34-25 5-36-26 7-11-27 8-10-19 9-20-18",
    "w": "1-22-27 2-23-19 10-13-25 11-21-26 12-24-20 28-32-36 29-31-34 30-35-33",
}


def pyramid(depth, repaint="random", seed=0):
    return parsed("pyramid", generate("pyramid", depth=depth, repaint=repaint, seed=seed))


@pytest.mark.parametrize("face", CYCLES)
def test_the_turns_derived_from_the_net_match_the_table(face):
    cycles = [[int(number) - 1 for number in cycle.split("-")] for cycle in CYCLES[face].split()]
    source = {cycle[place]: cycle[place - 1] for cycle in cycles for place in range(3)}
    assert TURNS[face] == tuple(source.get(position, position) for position in range(36))
    assert [TURNS[face][position] for position in TURNS[face.upper()]] == list(range(36))
    assert FACE_OF == "XXXXXUVVVVVXXXUUUVVVXUUUUUVWWWWWWWWW"


@pytest.mark.parametrize("depth", range(5))
def test_the_checkers_search_agrees_with_trying_every_plan(depth):
    given = pyramid(depth, "swap")
    reached, length = {given.colours}, 0
    while all(map(mismatches, reached)):
        reached, length = {apply(move, colours) for move, colours in product(given.moves.values(), reached)}, length + 1
    assert distance(given, 6) == length == depth


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("repaint", REPAINTS)
def test_every_encoding_finds_a_shortest_plan(encoding, repaint):
    for depth in range(5):
        assert len(inline("pyramid", pyramid(depth, repaint, seed=depth), encoding)) == depth


@pytest.mark.parametrize("encoding", ["horn", "perimeter"])
@pytest.mark.parametrize("repaint", REPAINTS)
def test_the_pattern_databases_lose_no_plan(encoding, repaint):
    for depth in (5, 6, 7, 8, 9):
        assert len(inline("pyramid", pyramid(depth, repaint), encoding)) == depth


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_repaint_that_no_move_may_follow_loses_no_plan(encoding):
    """Flipping every edge commutes with each turn and undoes itself, so it is only ever the last move."""
    flips = {2: 8, 11: 32, 13: 14, 16: 17, 19: 34, 23: 29}
    flips |= {other: one for one, other in flips.items()}
    given = Pyramid(SOLVED, tuple(flips.get(at, at) for at in range(len(SOLVED))))
    moves, wasteful = useful_moves(given)
    assert all(("*", then) in wasteful for then in moves)
    for name in "x*uVxwU" if encoding in ("horn", "perimeter") else "x*u":
        given = given._replace(colours=apply(moves[name], given.colours))
        assert len(inline("pyramid", given, encoding)) == distance(given, limit=7)


def test_a_deep_plan_is_found_by_a_solver_that_forgets(monkeypatch):
    monkeypatch.setattr(sat, "_MANY_CUBES", 5)
    monkeypatch.setattr(sat, "_CONFLICTS_PER_SELECTOR", 200)
    assert len(inline("pyramid", pyramid(10), "perimeter")) == 10


@pytest.mark.parametrize("encoding", ["horn", "perimeter"])
def test_workers_share_the_cubes(encoding):
    text = generate("pyramid", depth=8, repaint="shift")
    result = solve("pyramid", text, encoding=encoding, workers=2, settings={"radius": 3, "free_moves": 2})
    assert (result.size, result.optimal) == (8, True)


def test_numpy_fills_the_same_database(monkeypatch):
    def tables():
        moves, wasteful = useful_moves(pyramid(0))
        return buckets.hash_tables(colourings.Perimeter(moves, wasteful), 4, GROUPS[:2], GROUPS[2:4])

    plain = tables()
    monkeypatch.setattr(buckets, "_NUMPY_PAYS_FROM", 0)
    assert tables() == plain
    assert all(map(any, plain))


def plans_by_brute_force(given, depth):
    reached = {"": given.colours}
    for _ in range(depth):
        reached = {plan + name: apply(move, at) for plan, at in reached.items() for name, move in given.moves.items()}
    return sorted(plan for plan, colours in reached.items() if not mismatches(colours))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_all_plans_are_those_of_brute_force(encoding):
    texts = [generate("pyramid", depth=seed % 5, repaint=kind, seed=seed) for seed, kind in enumerate(REPAINTS)]
    a_turn = " ".join(str(source + 1) for source in TURNS["x"])  # so * is x, which the encodings else leave out
    texts += [f"{generate('pyramid', depth=4, repaint='identity', seed=2).split()[0]} {a_turn}"]
    for text in [*texts, generate("pyramid", depth=3, repaint="two-turns", seed=4)]:
        result = solve("pyramid", text, encoding=encoding, all_answers=True)
        assert result.output.splitlines() == plans_by_brute_force(parsed("pyramid", text), result.size)
    assert result.output.split() == ["*vu", "wVu"]


def test_the_bound_ends_the_search_with_what_was_proved():
    with pytest.raises(GaveUp, match="no plan of 4 moves or fewer") as raised:
        solve("pyramid", example("pyramid"), bound=4)
    assert raised.value.result.lower_bound == 5


def test_colours_in_the_wrong_orbits_are_impossible_with_no_solver():
    colours = SOLVED[6] + SOLVED[1:7] + SOLVED[0] + SOLVED[8:]  # a tip and a centre exchanged
    with pytest.raises(Impossible, match="orbit") as raised:
        solve("pyramid", f"{colours} {' '.join(map(str, range(1, 37)))}")
    assert raised.value.result.solver_calls == 0
