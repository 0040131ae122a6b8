import csv
import json
import time
from itertools import combinations, product

import pytest

from homework import HOMEWORK, MISTAKES, WAYS
from puzzlesat import grade, solve
from puzzlesat.encoders.runner.job import Job
from puzzlesat.encoders.runner.reference import KnownAnswer, best_result
from puzzlesat.encoders.runner.supervisor import run
from puzzlesat.encoders.runner.verdict import judge_run
from support import PATIENCE, TINY, board, cli, write

KNAPSACK = HOMEWORK["knapsack"]
ROOMY, CROWDED, HOPELESS = KNAPSACK.best


def worst_verdict(homework, encoding):
    """As `grade` finds it, but in this process."""
    verdicts = []
    for instance, size in homework.best.items():
        reference = Job.read(homework.file(), instance, None, in_process=True)
        known = KnownAnswer.from_run(reference, best_result(reference, run, 10))
        assert known.size == size
        job = Job.read("puzzle.py", instance, encoding, in_process=True, to_the_end=True)
        verdicts.append(judge_run(job, run(job), known, by_size=True)[0])
    return min(verdicts, key=lambda verdict: verdict.rank)


@pytest.mark.parametrize(("name", "old", "new", "verdict"), MISTAKES)
def test_each_planted_mistake_is_caught(name, old, new, verdict):
    assert worst_verdict(HOMEWORK[name], HOMEWORK[name].file("mine.py", old, new)) == verdict


@pytest.mark.parametrize(("name", "way"), [*product(["knapsack", "job shop"], WAYS), ("colouring", "plain")])
def test_a_right_model_passes(name, way):
    assert worst_verdict(HOMEWORK[name], HOMEWORK[name].file("mine.py", way=way)) == "passed"


def test_a_worse_answer_that_is_promised_to_be_the_best_is_a_false_claim():
    mine = KNAPSACK.file("mine.py", "high=capacity", "high=capacity - 1", way="promised")
    assert worst_verdict(KNAPSACK, mine) == "false_claim"


def test_scores_give_partial_credit_in_every_output():
    tight = KNAPSACK.file("tight.py", "high=capacity", "high=capacity - 1")  # It finds 8 of 11, and then the best.
    loose = KNAPSACK.file("loose.py", "high=capacity", "high=capacity + 1")  # It is wrong on the first only.
    cases = [f"--cases={write(name, text)}" for name, text in [("a.in", ROOMY), ("b.in", CROWDED + "9 0\n")]]
    done = cli("grade", KNAPSACK.file(), tight, loose, write("lost.py", "def ("), *cases, "--json", "--csv=grades.csv")
    rows = json.loads(done.stdout)["grades"]
    runs = [row.pop("runs") for row in rows]
    figures = [[row[key] for key in ("verdict", "solved", "instances", "solver_calls", "score")] for row in rows]
    assert figures == [["suboptimal", 2, 2, 2, (8 / 11 + 1) / 2], ["wrong", 1, 2, 2, 0.5], ["failed", 0, 2, 0, 0]]
    assert {(one["size"], one["best_size"]) for one in runs[0]} == {(8, 11), (11, 11)}
    assert runs[2][1]["status"] == "skipped"
    with open("grades.csv", newline="") as sheet:
        assert [float(row["score"]) for row in csv.DictReader(sheet)] == [row["score"] for row in rows]


def test_a_run_that_the_time_limit_cuts_short_passes_with_the_score_of_its_answer():
    slow = write("slow.py", "import time\ndef solve(rows, ask):\n    yield [1, 0, 0, 0, 0]\n    time.sleep(99)")
    grades = grade(KNAPSACK.file(), slow, cases=ROOMY, time_limit=1.5 * PATIENCE)
    assert grades.passed
    assert "0.455" in str(grades)


def test_a_longer_plan_is_no_false_claim_if_the_time_limit_came_before_the_shortest(time_limit):
    def descends(pyramid, ask):
        yield "xX" + shortest
        write("begun", "")
        time.sleep(99)

    shortest = solve("pyramid", TINY["pyramid"]).output.strip()
    (row,) = grade("pyramid", descends, cases=TINY["pyramid"], time_limit=time_limit).grades
    assert (row["verdict"], row["score"]) == ("unfinished", 0)


# The bound of each is a pigeonhole problem: a clique, and tasks of one length on one machine.
@pytest.mark.parametrize(
    ("name", "instance"),
    [
        ("colouring", "".join(f"{a} {b}\n" for a, b in combinations(range(14), 2))),
        ("job shop", "".join(f"{job} 0 1\n" for job in range(14))),
    ],
    ids=["colouring", "job shop"],
)
def test_a_right_model_that_is_too_slow_to_prove_its_optimum_passes(name, instance):
    quick = write("quick.py", "def solve(rows, ask): return range(14)")
    (row,) = grade(HOMEWORK[name].file(), "default", cases=instance, reference=quick, time_limit=2 * PATIENCE).grades
    assert (row["verdict"], row["score"]) == ("passed", 1)
    assert "time limit" in row["runs"][0]["message"]


def test_the_best_answer_may_be_a_students_and_a_later_one():
    puzzle, notes = KNAPSACK.file(), []
    tight = KNAPSACK.file("tight.py", "high=capacity", "high=capacity - 1")
    rows = grade(puzzle, [tight, "default"], cases=ROOMY, reference=tight, jobs=1, notify=notes.append).grades
    assert [row["verdict"] for row in rows] == ["suboptimal", "passed"]
    assert "is not the best" in notes[0]


@pytest.mark.parametrize(("optimal", "verdict"), [(False, "passed"), (True, "suboptimal")])
def test_a_puzzle_that_accepts_any_answer_is_judged_by_size_only_on_request(optimal, verdict):
    def roomy(stock, ask):
        from puzzlesat import Tiling

        return Tiling([[1, 2, 3, 0], [4, 0, 5, 0], [6, 7, 8, 0]])

    grades = grade("tris", roomy, cases="8 0 0 0", optimal=optimal)
    assert (grades.grades[0]["verdict"], grades.grades[0]["score"]) == (verdict, 0.75 if optimal else 1)


def test_a_true_impossible_scores_in_full():
    never = write("never.py", "import puzzlesat\ndef solve(board, ask):\n    raise puzzlesat.Impossible")
    (row,) = grade("xiangqi", never, cases=[board("S.C"), board("S.C", "C.M")], optimal=True).grades
    assert (row["solved"], row["score"]) == (1, 0.5)
