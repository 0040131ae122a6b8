"""A conclusion rests on measured figures alone, whichever way sizes compare."""

import csv
from itertools import combinations
from math import sqrt
from pathlib import Path
from random import Random

import pytest
from stored_comparisons import figures, made_up, table, timed

from puzzlesat import Comparison, InputError, compare
from support import cli, write

TIMEOUT = {"status": "timeout", "size": None, "seconds": 10}
LARGER = {"puzzle": "mine.py", "larger_is_better": True, "optimal": True}


def sized(settings, **sizes):
    """A comparison in which each variant has these sizes. None is a timeout."""
    runs = [
        (name, place, TIMEOUT if size is None else {"size": size})
        for name, found in sizes.items()
        for place, size in enumerate(found)
    ]
    return Comparison.read(made_up(runs, **{"puzzle": "mine.py"} | settings))


@pytest.mark.parametrize("optimal", [False, True])
@pytest.mark.parametrize("status", ["crashed", "timeout", "memout", "gave_up"])
def test_no_ratio_is_given_to_a_variant_that_solved_nothing(status, optimal):
    failure = {"status": status, "size": None, "message": "the reason"}
    runs = [(name, n, fields) for name, fields in (("a", {}), ("b", failure)) for n in range(3)]
    found = Comparison.read(made_up(runs, optimal=optimal))
    assert not figures(found)
    assert f"solved nothing (3 {status}): the reason" in found.conclusion
    assert "only a / s solved 0, 1, 2" in found.conclusion
    assert "cannot tell" not in found.conclusion


def test_the_time_ratio_does_not_depend_on_the_limit_and_the_widest_gap_is_named():
    runs = [("a", n, {"seconds": 1}) for n in range(3)] + [("b", 0, {"seconds": 2}), ("b", 1, {"seconds": 8})]
    short, long = (Comparison.read(made_up([*runs, ("b", 2, TIMEOUT)], time_limit=limit)) for limit in (10, 1000))
    assert short.conclusion == long.conclusion
    assert figures(short)[0] == 0.25
    assert "widest on 1:" in short.conclusion


@pytest.mark.parametrize(("settings", "best", "ratio"), [({"optimal": True}, 10, 0.5), (LARGER, 40, 2)])
def test_size_ratios_cover_only_real_answers(settings, best, ratio):
    found = sized(settings, b=[20, 20, None], a=[best, best, 7])
    assert figures(found)[0] == ratio
    assert [(name, float(cells[1])) for name, cells in table(found).items()] == [("a / s", 1), ("b / s", 1 / ratio)]


@pytest.mark.parametrize(("settings", "order"), [({"optimal": True}, "abc"), (LARGER, "cba")])
def test_a_size_of_0_is_ranked_but_gives_no_ratio(settings, order):
    found = sized(settings, b=[3, 0, 0], c=[9, 4, 0], a=[0, 0, 0])
    assert "".join(name[0] for name in table(found)) == order
    assert not figures(found)
    found.write(figures=".")


@pytest.mark.parametrize(("larger", "is_worse"), [(False, True), (True, False)])
def test_the_quickest_variant_is_not_called_best_without_its_worse_answers(larger, is_worse):
    runs = [(name, 0, {"seconds": time, "size": size}) for name, time, size in (("a", 1, 9), ("b", 2, 9), ("c", 3, 5))]
    found = Comparison.read(made_up(runs, larger_is_better=larger))
    assert ("answers are worse: c / s" in found.conclusion) == is_worse


def test_fractions_keep_their_digits_and_are_equal_within_a_millionth():
    fractions = {"optimal": True, "whole_sizes": False}
    assert table(sized(fractions, a=[sqrt(2)]))["a / s"][4] == "1.414214"
    assert "equal size" in sized(fractions, a=[0.3], b=[0.1 + 0.2]).conclusion
    runs = [("a", 0, {"size": 0.3}), ("b", 0, {"size": 0.1 + 0.2, "lower_bound": 0.1 + 0.2})]
    assert not Comparison.read(made_up(runs, **fractions)).problems


@pytest.mark.parametrize(("upper_bound", "problems"), [(None, 0), (10, 0), (9, 1)])
def test_a_larger_answer_refutes_an_upper_bound_in_another_file(upper_bound, problems):
    claim = made_up([("a", 0, {"size": 8, "upper_bound": upper_bound})], "a.json", **LARGER)
    found = Comparison.read(claim, made_up([("b", 0, {"size": 10})], **LARGER))
    assert sum("no answer is larger than 9" in line for line in found.problems) == len(found.problems) == problems
    assert Comparison.read(write("both.json", found.json())).problems == found.problems


def test_files_that_disagree_on_the_direction_are_not_joined():
    with pytest.raises(InputError, match="whether a larger size is better"):
        Comparison.read(made_up([("a", 0, {})], "a.json", **LARGER), made_up([("a", 0, {})], puzzle="mine.py"))


def test_a_joined_run_keeps_the_upper_bound_that_it_had_at_the_shorter_limit():
    late = {
        "size": 9,
        "upper_bound": 9,
        "optimal": True,
        "seconds": 50,
        "trace": [[1, 4, None], [2, 5, 12], [50, 9, 9]],
    }
    lax = made_up([("long", 0, late)], "lax.json", time_limit=60, **LARGER)
    Comparison.read(made_up([("short", 0, {"size": 6})], **LARGER), lax).write(report="r.html")
    assert "5\n(≤ 12)" in Path("r.html").read_text("utf-8")


def test_a_puzzles_direction_and_fractions_reach_the_stored_results():
    puzzle = """
LARGER_IS_BETTER, WHOLE_SIZES = True, False
def read(text): return int(text)
def check(most, answer): return int(answer) <= most
def size(answer): return int(answer) / 7
def solve(most, ask, *, gap=0):
    yield "1"
    ask.rule_out(most / 7)
    yield str(most - gap)
"""
    compare(write("up.py", puzzle), "9", settings={"gap": [3, 0]}, optimal=True, results="r.json", csv="r.csv", jobs=2)
    Path("up.py").unlink()
    found = Comparison.read("r.json")
    assert [(row["size"], row["upper_bound"]) for row in found.rows] == [(6 / 7, 9 / 7), (9 / 7, 9 / 7)]
    assert list(table(found)) == ["default / no solver gap=0", "default / no solver gap=3"]
    first = next(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert (float(first["upper_bound"]), first["larger_is_better"]) == (9 / 7, "True")


@pytest.mark.parametrize(("solver", "changed"), [("cpsat", False), ("cadical195", True)])
def test_a_setting_that_changed_nothing_gives_no_best_variant(solver, changed):
    amo = {"amo": ["pairwise", "ladder"]}
    found = compare("tris", "3 4 3 4", encodings="pump", solvers=solver, settings=amo, time_limit=60, jobs=2)
    assert ("amo changed nothing" in found.conclusion) != changed
    assert ("The best variant" in found.conclusion) == changed


def test_the_best_variant_is_compared_with_the_first_that_really_differs():
    ways = {"amo=auto": (1, 50), "amo=pairwise": (1.1, 50), "amo=ladder": (4, 60)}
    runs = [("a", 0, {"settings": way, "seconds": time, "constraints": size}) for way, (time, size) in ways.items()]
    found = Comparison.read(made_up(runs))
    assert "ties with a / s amo=pairwise" in found.conclusion
    assert figures(found) == [0.25]


def test_a_parameter_that_changes_only_the_time_has_changed_something():
    runs = [("a", 0, {"settings": f"k={time}", "seconds": time}) for time in (1, 5)]
    assert "changed nothing" not in Comparison.read(made_up(runs)).conclusion


def test_a_setting_that_changed_only_the_formula_of_an_unsolved_run_has_changed_something():
    runs = [("a", 0, {"settings": f"k={k}"}) for k in (1, 2)]
    runs += [("a", 1, TIMEOUT | {"settings": f"k={k}", "variables": k}) for k in (1, 2)]
    assert "changed nothing" not in Comparison.read(made_up(runs)).conclusion


def test_a_refuted_runs_own_message_is_not_given_as_the_reason():
    runs = [("a", 0, {}), ("b", 0, {"size": 11, "lower_bound": 11, "message": "size 11 is proved optimal"})]
    assert "(1 wrong): another run's answer refutes" in Comparison.read(made_up(runs)).conclusion


def test_variants_that_asked_no_solver_stay_apart():
    runs = [("a", 0, {"solver": name, "solver_chosen": True, "solvers_used": "", "solver_calls": 0}) for name in "xy"]
    found = Comparison.read(made_up(runs))
    assert list(table(found)) == [f"a / no solver ({name} was never asked)" for name in "xy"]
    assert "--solver changed nothing" in found.conclusion


def test_encodings_and_solvers_take_commas_unless_a_file_has_them_in_its_name():
    odd = write("a,b.py", "from puzzlesat.encoders.tris.pump import *")
    names = ["--encoding=pump, strip", f"--encoding={odd}", "--solver=minisat22,cmd:false a,b"]
    cli("compare", "tris", write("in", "1 0 1 0"), *names, "--jobs=2", "-o", "r.json")
    runs = [(row["encoding"], row["solver"]) for row in Comparison.read("r.json").rows]
    assert runs == [(name, solver) for name in ("pump", "strip", odd) for solver in ("minisat22", "cmd:false a,b")]


def test_a_page_shows_crashes_first_and_its_names_cover_no_point(page):
    random = Random(0)
    runs = [(name, f"instance-{n}.in", {"seconds": random.uniform(0.1, 9)}) for name in "ab" for n in range(40)]
    Comparison.read(made_up([*runs, ("c", 0, {"status": "crashed", "message": "why"})])).write(report="r.html")
    page.goto(Path("r.html").resolve().as_uri())
    assert page.locator(".mishaps").bounding_box()["y"] < page.locator("table").first.bounding_box()["y"]
    boxes = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"
    names = page.locator("svg text", has_text="instance-").evaluate_all(boxes)
    points = page.locator("svg a").evaluate_all(boxes)
    assert names
    assert len(points) > 30
    for one, other in [*combinations(names, 2), *((name, point) for name in names for point in points)]:
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1


def test_the_terminal_explains_its_columns():
    terms = [line.split("  ")[0] for line in str(timed(a=[1])).splitlines()]
    assert {"PAR-2", "answer"} <= set(terms)


def test_a_single_run_is_not_counted_as_one_of_one():
    conclusion = sized({}, a=[5], b=[4]).conclusion
    assert "its only run" in conclusion
    assert "1 of" not in conclusion


@pytest.mark.parametrize(("last", "reading"), [(90, "the smallest is best"), (None, "not comparable")])
def test_median_sizes_are_compared_only_over_the_same_instances(last, reading):
    assert reading in str(sized({"optimal": True}, a=[10, 80], b=[20, last]))


def test_a_crash_is_reported_without_repeating_the_encodings_name():
    crash = {"status": "crashed", "size": None, "message": "b failed: the reason"}
    found = Comparison.read(made_up([("a", 0, {}), ("b", 0, crash)]))
    assert "(1 crashed): the reason" in found.conclusion
    assert found.mishaps == ["b / s: the reason"]


def test_a_ratio_close_to_1_does_not_read_as_a_tie():
    found = sized({"optimal": True}, a=[10_000, 20_000], b=[10_002, 20_004])
    assert figures(found) == [0.9998] * 3
    assert "1.0002" in str(found)
