"""The knapsack, the job shop and the DIMACS puzzle agree with brute force, and read their public file formats."""

import runpy
from itertools import compress, permutations, product
from random import Random

import pytest

from puzzlesat import Impossible, solve
from support import EXAMPLES, example

PUZZLES = {name: runpy.run_path(str(EXAMPLES / f"{name}.py")) for name in ("knapsack", "job_shop", "dimacs")}
SOLVERS = pytest.mark.parametrize("solver", ["cpsat", "cadical195"])


def generated(puzzle, **options):
    return [PUZZLES[puzzle]["generate"](Random(seed), **options) for seed in range(4)]


def solved(puzzle, text, **options):
    return solve(EXAMPLES / f"{puzzle}.py", text, in_process=True, **options)


@SOLVERS
@pytest.mark.parametrize("text", [example("knapsack.in"), "2 1\n5 2\n6 3", "2 0\n0 0\n4 0", *generated("knapsack")])
def test_the_knapsack_has_the_greatest_value(solver, text):
    capacity, values, weights = PUZZLES["knapsack"]["read"](text)
    fitting = [one for one in product((0, 1), repeat=len(values)) if sum(compress(weights, one)) <= capacity]
    result = solved("knapsack", text, solver=solver, optimal=True)
    assert (result.size, result.optimal) == (max(sum(compress(values, one)) for one in fitting), True)


def least_makespan(shop):
    """Try each order of the jobs' turns, in which a job starts its next step as early as it can."""
    makespans = []
    for turns in set(permutations(job for job, _ in shop.machine)):
        done, job_ends, machine_ends = {}, {}, {}
        for job in turns:
            step = job, done.get(job, 0)
            machine, done[job] = shop.machine[step], step[1] + 1
            start = max(job_ends.get(job, 0), machine_ends.get(machine, 0))
            job_ends[job] = machine_ends[machine] = start + shop.duration[step]
        makespans.append(max(job_ends.values()))
    return min(makespans)


@SOLVERS
@pytest.mark.parametrize("machines", ["no-overlap", "orders"])
@pytest.mark.parametrize("text", ["2 3\n0 9 1 0 2 0\n1 3 0 0 2 4", *generated("job_shop", jobs=4, machines=2)[:3]])
def test_the_job_shop_has_the_least_makespan(solver, machines, text):
    result = solved("job_shop", text, solver=solver, optimal=True, settings={"machines": machines})
    assert (result.size, result.optimal) == (least_makespan(PUZZLES["job_shop"]["read"](text)), True)


@pytest.mark.parametrize("text", [example("dimacs.cnf"), "p cnf 3 1\n2 0", *generated("dimacs", variables=6, ratio=4)])
def test_a_dimacs_file_has_all_of_its_models(text):
    variables, clauses = PUZZLES["dimacs"]["read"](text)
    models = [one for one in product(*((-n, n) for n in variables)) if all({*one} & {*clause} for clause in clauses)]
    answers = solved("dimacs", text, all_answers=True).answers
    assert sorted(tuple(PUZZLES["dimacs"]["read_answer"](one)) for one in answers) == models


def test_a_dimacs_file_with_an_empty_clause_is_impossible():
    with pytest.raises(Impossible):
        solved("dimacs", "p cnf 2 2\n1 0\n0")


KNAPSACK, SHOP, CNF = "3 9\n4 5\n6 7\n1 2", "2 2\n0 3 1 4\n1 5 0 6", "p cnf 3 2\n1 -2 0\n2 3 0"
PLUSES = " +++++++++++++++++++++++++++++\n"
PISINGER = "knapPI_1_3_10_1\nn 3\nc 9\nz 7\ntime 0.00\n1,4,5,0\n2,6,7,1\n3,1,2,1\n-----\n\n"
TAILLARD = "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound\n 2 2 123 456 11 9\n"


@pytest.mark.parametrize(
    ("puzzle", "plain", "text"),
    [
        ("knapsack", KNAPSACK, KNAPSACK + "\n1 0 1 \n"),
        ("knapsack", KNAPSACK, "# mine\n\n3,9\n4;5\n 6\t7 # heavy\n\n1, 2,\n"),
        ("knapsack", KNAPSACK, PISINGER),
        ("job_shop", SHOP, "2 2\n3 4\n5 6\n1 2\n2 1\n"),
        ("job_shop", SHOP, f"#{PLUSES}# instance a2\n#{PLUSES}{SHOP}"),
        (
            "job_shop",
            SHOP,
            f"{PLUSES}\n instance a2\n\n{PLUSES} Our 2x2 instance (Table 1, number 3)\n{SHOP}\n{PLUSES}",
        ),
        ("job_shop", SHOP, f" 2x2 instance from a friend\n{SHOP}"),
        ("job_shop", SHOP, TAILLARD + "Times\n 3 4\n 5 6\nMachines\n 1 2\n 2 1\n"),
        ("dimacs", CNF, "c\np cnf 3  2 \n 1 -2 0\n2 3 0\n%\n0\n\n"),
        ("dimacs", CNF, "p cnf 3 2\n1\nc 100% a comment\n-2 0 2\t3\n0"),
        ("dimacs", CNF, "p cnf 3 2\n1 -2 0 2 3"),
        ("dimacs", CNF, CNF + "\n0\n"),
    ],
)
def test_a_file_reads_the_same_in_each_public_form(puzzle, plain, text):
    assert PUZZLES[puzzle]["read"](text) == PUZZLES[puzzle]["read"](plain)


@pytest.mark.parametrize(
    ("puzzle", "text", "cause"),
    [
        ("knapsack", "", "has none"),
        ("knapsack", "2 9\n4 5\n6 7\n1 0", "line 1 announces 2 items.*and 3"),
        ("knapsack", PISINGER * 2, "2 instances; give one"),
        ("knapsack", PISINGER.replace("2,6,7", "2,6.5,7"), "line 7 .*whole numbers"),
        ("knapsack", PISINGER.replace("2,6,7", "2,,7"), "line 7 .*whole numbers"),
        ("knapsack", "2 9\n4 5\n6.5 7", "line 3 .*whole numbers"),
        ("knapsack", "2\n1 4 5\n2 6 7\n9", 'line 1 .*"n capacity"'),
        ("job_shop", "", "line 1"),
        ("job_shop", f"{SHOP}\n{SHOP}", "one instance"),
        ("job_shop", "2 2\n1 3 2 4\n2 5 1 6", "line 2 names a machine"),
        ("job_shop", "2 2\n0 3 1 4\n1 5 0", "line 3 has 3 numbers"),
        ("job_shop", "2 2\n0 3 1 -4\n1 5 0 6", "line 2 .*whole numbers"),
        ("dimacs", "c\np wcnf 3 2 9\n9 1 0", "line 2 should be"),
        ("dimacs", "p cnf 3 2\n1 4 0\n2 0", "line 2 has '4'"),
        ("dimacs", "p cnf 3 2\n1 -2 0", "announces 2 clauses, and 1"),
    ],
)
def test_a_wrong_file_gets_its_cause_and_its_line(puzzle, text, cause):
    with pytest.raises(ValueError, match=cause):
        PUZZLES[puzzle]["read"](text)
