"""A plan is called shortest because each smaller depth was refuted, so no depth may lose a plan."""

from itertools import pairwise, product
from math import prod
from random import Random

import pytest

from puzzlesat import Ask, GaveUp, generate
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.pyramid import horn, optimal, perimeter
from puzzlesat.encoders.pyramid.pattern_db import buckets, table
from puzzlesat.encoders.pyramid.pattern_db.colourings import Perimeter
from puzzlesat.encoders.pyramid.pattern_db.patterns import patterns
from puzzlesat.encoders.pyramid.planning import WAIT, useful_moves
from puzzlesat.models.pyramid.generator import REPAINTS
from puzzlesat.models.pyramid.rules import COLOURS, REPAINT, SOLVED, TURNS, Pyramid, apply, inverse, replay
from support import parsed


class ThreeMoves(Pyramid):
    """With so few moves, the widest databases are small and brute force reaches any depth."""

    @property
    def moves(self):
        return {"x": TURNS["x"], "u": TURNS["u"], REPAINT: self.repaint}


def solved(repaint="random"):
    return parsed("pyramid", generate("pyramid", depth=0, repaint=repaint))._replace(colours=SOLVED)


def commuting():
    """Its repaint commutes with x, so one order of those two is wasteful and the other is not."""
    still = [position for position, source in enumerate(TURNS["x"]) if source == position]
    sources = dict(zip(still, still[1:] + still[:1], strict=True))
    return Pyramid(SOLVED, tuple(sources.get(position, position) for position in range(len(SOLVED))))


def minisat():
    return Ask(solvers.connect("minisat22"))


def rings(given, radius):
    """For each distance from SOLVED, the colourings that need just so many moves."""
    undoings = [inverse(move) for move in given.moves.values()]
    found, seen = [{SOLVED}], {SOLVED}
    for _ in range(radius):
        found.append({apply(inverse_move, colours) for inverse_move, colours in product(undoings, found[-1])} - seen)
        seen |= found[-1]
    return found


def plans(moves, wasteful, length):
    return [plan for plan in product(moves, repeat=length) if set(wasteful).isdisjoint(pairwise(plan))]


def solved_by(plan, moves, goal=SOLVED):
    for name in reversed(plan):
        goal = apply(inverse(moves[name]), goal)
    return goal


def pattern_number(colours, group):
    stickers = [colours[position] for position in group]
    return patterns(len(group)).index(tuple(map(stickers.index, stickers)))


@pytest.mark.parametrize("repaint", REPAINTS)
def test_forbidding_wasteful_pairs_puts_no_colouring_further_away(repaint):
    given = solved(repaint)
    moves, wasteful = useful_moves(given)
    for length, ring in enumerate(rings(given, 3)):
        assert ring <= {solved_by(plan, moves) for plan in plans(moves, wasteful, length)}


def test_the_databases_of_every_radius_match_brute_force():
    x_then_u = tuple(TURNS["x"][source] for source in TURNS["u"])  # so that pair is wasteful, and its reverse is not
    moves, wasteful = useful_moves(ThreeMoves(SOLVED, x_then_u))
    assert any((second, first) not in wasteful for first, second in wasteful)
    keys, filters = [horn.GROUPS[0], horn.GROUPS[1][:4]], [horn.GROUPS[2], horn.GROUPS[3][:3]]
    widths = [len(patterns(len(key))) for key in keys]
    widening = Perimeter(moves, wasteful)
    for radius in (1, 2, 3, 5, 6, 7, 8):
        ring = {solved_by(plan, moves) for plan in plans(moves, wasteful, radius)}
        for group, hashed in zip(filters, buckets.hash_tables(widening, radius, keys, filters), strict=True):
            expected = [set() for _ in range(prod(widths))]
            for colours in ring:
                first, second = (pattern_number(colours, key) for key in keys)
                expected[first * widths[1] + second].add(pattern_number(colours, group))
            assert [set(bucket) for bucket in hashed.split(buckets.END)[:-1]] == expected
        rows = zip(*table.pattern_columns(Perimeter(moves, wasteful).colourings(radius), table.GROUPS), strict=True)
        assert list(rows) == sorted(
            {tuple(pattern_number(colours, group) for group in table.GROUPS) for colours in ring}
        )


@pytest.fixture
def few_buckets(monkeypatch):
    """Each database keeps its radius. The widest get shorter keys, or they would have millions of clauses."""
    for depth, shape in horn.DATABASES.items():
        if shape.radius > 6:
            monkeypatch.setitem(horn.DATABASES, depth, shape._replace(key_sizes=[3] * len(shape.key_sizes)))


def random_plan(random, moves, wasteful, length):
    plan = []
    while len(plan) < length:
        name = random.choice(list(moves))
        if not plan or (plan[-1], name) not in wasteful:
            plan.append(name)
    return plan


@pytest.mark.parametrize(
    ("planning", "settings", "kind", "deepest"),
    [
        (horn.HornPlanner, {}, ThreeMoves, max(horn.DATABASES)),
        (horn.HornPlanner, {}, Pyramid, 6),
        (perimeter.PerimeterPlanner, {}, ThreeMoves, max(perimeter.PERIMETERS)),
        (perimeter.PerimeterPlanner, {"leaf_rows": 1}, Pyramid, 4),
        (perimeter.PerimeterPlanner, {"radius": 2}, Pyramid, 4),
    ],
)
def test_each_depth_admits_the_plans_of_that_many_moves_or_fewer(few_buckets, planning, settings, kind, deepest):
    given, random, ask = kind(*commuting()), Random(0), minisat()
    planner = planning(given, **settings)
    for depth in range(deepest + 1):
        planner._deepen(depth)
        for length in [*range(depth), *[depth] * 12]:
            plan = random_plan(random, planner.moves, planner.wasteful, length)
            goal = SOLVED.translate(str.maketrans(COLOURS, "".join(random.sample(COLOURS, len(COLOURS)))))
            planner.pyramid = given._replace(colours=solved_by(plan, planner.moves, goal))
            padded = [WAIT] * (depth - length) + plan
            played = [planner.move[depth - step][name] for step, name in enumerate(padded)]
            no_failure = [-wire for wire in planner.tripwires]
            assert ask(planner.formula, assume=[*planner.start(depth), *played, *no_failure]), padded
            if length == depth and (cubes := planner.cubes(depth)):
                assert any(set(cube) <= set(played) for cube in cubes), plan


@pytest.mark.parametrize("encoding", [horn, perimeter], ids=["horn", "perimeter"])
def test_a_deep_plan_is_as_short_as_breadth_first_search(encoding):
    given, depth = ThreeMoves(*solved()), 10
    given = given._replace(colours=Random(0).choice(sorted(rings(given, depth)[-1])))
    ask = minisat()
    plan = encoding.solve(given, ask, free_moves=1)
    replay(given, plan)
    assert len(plan) == ask.lower_bound == depth


def test_a_refutation_that_skips_the_shorter_depths_still_covers_them():
    """An export asks for one depth alone, so that question must allow waiting."""
    given, questions = parsed("pyramid", generate("pyramid", depth=1)), []

    class Skipping(Ask):
        def __call__(self, formula, *, bound, **question):
            questions.append((formula, question["assume"], question["cubes"]))

    with pytest.raises(GaveUp):
        horn.solve(given, Skipping(None, bound=5), radius=0, free_moves=0)
    formula, assume, cubes = questions[-1]
    assert minisat()(formula, assume=assume, cubes=cubes)


@pytest.mark.parametrize("spare_moves", [0, 1, 2])
def test_improving_a_users_plan_ends_at_the_shortest(spare_moves):
    given, ask = parsed("pyramid", generate("pyramid", depth=3)), minisat()
    lengths = [len(plan) for _, plan in optimal.improve(given, "x" * (3 + spare_moves), ask)]
    assert lengths == ([3] if spare_moves else [])
    assert ask.lower_bound == 3
