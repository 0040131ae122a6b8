"""A time limit or Ctrl-C loses no solution, however the encoding asks for its solutions."""

import time
from contextlib import closing
from itertools import product
from pathlib import Path
from textwrap import dedent, indent

import psutil
import pytest

import puzzlesat
from knapsacks import BONUS, MOST, knapsack, model_in, solved
from puzzlesat import Formula, GaveUp
from puzzlesat.encoders.backends.backend import Backend, Setup, Solver
from puzzlesat.encoders.formula.question import Question, Reply, Satisfiability
from puzzlesat.encoders.formula.variables import Assignment
from puzzlesat.encoders.runner.anytime import AnytimeOracle
from puzzlesat.encoders.runner.events import Undecoded
from puzzlesat.encoders.runner.meter import SolverMeter
from puzzlesat.models.support.messages import ignore
from support import CPMPY, eventually, send, started, wait_for_work, write

# Seating the most of 15 pigeons in 14 holes is easy, but a SAT solver cannot prove that it is the most.
PIGEONS = """
from itertools import combinations, product
from puzzlesat import Formula, Impossible

LARGER_IS_BETTER = True
read = size = int

def check(holes, answer):
    return int(answer) <= holes

def solve(holes, ask):
    formula = Formula()
    sits = formula.booleans("sits", product(range(holes + 1), range(holes)))
    seated = formula.booleans("seated", range(holes + 1))
    for pigeon in seated:
        formula.clause(-seated[pigeon], *(sits[pigeon, hole] for hole in range(holes)))
    for hole, (a, b) in product(range(holes), combinations(seated, 2)):
        formula.clause(-sits[a, hole], -sits[b, hole])
    formula.maximise([(1, one) for one in seated.values()])
    ask(Formula())  # This loads the solver.
    open("begun", "w").close()
    assignment = ask(formula, objective_is_size=True)
    assert not assignment.optimal
    ask.rule_out(1)
    return str(len(assignment.chosen(seated)))
"""
BLIND = {"cpsat.linearization_level": 0, "cpsat.cp_model_presolve": False, "cpsat.symmetry_level": 0}


def seat_pigeons(source=PIGEONS, **options):
    """Solve for 14 holes. The time limit passes once the search has computed for a second, however long that takes."""

    def watch(_):
        if Path("searching").exists() and not Path("begun").exists():
            wait_for_work(psutil.Process(), 1)
            write("begun", "")

    return puzzlesat.solve(write("pigeons.py", source.replace("begun", "searching")), "14", progress=watch, **options)


@pytest.mark.parametrize(("solver", "settings"), [("cadical195", {}), ("cpsat", BLIND)])
def test_a_time_limit_keeps_the_best_solution_and_no_later_claim(solver, settings, time_limit):
    result = seat_pigeons(solver=solver, settings=settings, optimal=True, time_limit=time_limit)
    assert (result.size, result.upper_bound, result.optimal, result.reason) == (14, 15, False, "cut_short")
    assert "time limit" in result.message


def test_an_encoding_may_ask_again_to_decode_a_search_that_was_cut_short(time_limit):
    again = "formula.maximise([])\n    assignment = ask(formula, assume=[*filter(assignment.holds, seated.values())])"
    source = PIGEONS.replace("ask.rule_out(1)", again)
    result = seat_pigeons(source, solver="cadical195", optimal=True, time_limit=time_limit)
    assert (result.size, result.optimal, result.reason) == (14, False, "cut_short")


def pigeons_ending_with(ending):
    return PIGEONS[: PIGEONS.index("    assignment = ask(")] + indent(dedent(ending), "    ")


LATE_DECODERS = {
    "unpacks": """
        *_, best = ask.solutions(formula, objective_is_size=True)
        ask.rule_out(15)
        return str(len(best.chosen(seated)))""",
    "yields early and late": """
        yield "1"
        *_, best = ask.solutions(formula)
        yield str(len(best.chosen(seated)))
        raise Impossible("there is no other")""",
    "edits": """
        for best in ask.solutions(formula):
            formula.linear([(1, one) for one in seated.values()], low=len(best.chosen(seated)) + 1)
        return str(len(best.chosen(seated)))""",
    "edits, and yields at the end": """
        for best in ask.solutions(formula):
            formula.linear([(1, one) for one in seated.values()], low=len(best.chosen(seated)) + 1)
        yield str(len(best.chosen(seated)))""",
    "tightens a bound of its own": """
        formula.maximise([])
        while found := ask(formula):
            best = len(found.chosen(seated))
            formula.linear([(1, one) for one in seated.values()], low=best + 1)
        ask.rule_out(best + 1)
        return str(best)""",
    "asks for ever more, with a budget": """
        formula.maximise([])
        for least in range(holes - 2, holes + 2):
            if ask(formula, assume=[*seated.values()][:least], budget=10**9):
                best = least
        return str(best)""",
    "goes on to more hard questions": """
        formula.maximise([])
        for least in (holes, holes + 1, holes + 1, holes + 1):
            if ask(formula, assume=[*seated.values()][:least]):
                best = least
        return str(best)""",
    "optimises with a budget": """
        return str(len(ask(formula, assume=[*seated.values()][:holes], budget=10**9).chosen(seated)))""",
    "lists with no objective": """
        formula.maximise([])
        formula.extend([seated[pigeon]] for pigeon in range(holes))
        return str(max(len(one.chosen(seated)) for one in ask.solutions(formula, over=seated.values())))""",
    "checks an optimum": """
        formula.maximise([(1, seated[pigeon]) for pigeon in range(holes)])
        first = ask(formula)
        formula.maximise([])
        return str(len((ask(formula, assume=seated.values()) or first).chosen(seated)))""",
    "has a second objective": """
        yield "1"
        first = ask(formula)
        formula.minimise([(1, one) for one in seated.values()])
        second = ask(formula)
        assert not second.optimal
        yield str(len(second.chosen(seated)))""",
    "lists under a second objective": """
        *_, first = ask.solutions(formula)
        formula.minimise([(1, one) for one in seated.values()])
        *_, second = ask.solutions(formula)
        return str(len(second.chosen(seated)))""",
    "has a second formula": """
        first = ask(formula)
        other = Formula()
        x = other.integer("x", range(14, 15))
        other.minimise([(1, x)])
        return str(ask(other).value(x))""",
    "finds nothing for a second objective": """
        formula.maximise([(1, seated[pigeon]) for pigeon in range(holes)])
        first = ask(formula)
        second = ask(formula, assume=seated.values())
        return str(len((second or first).chosen(seated)))""",
    "lists after an optimum": """
        formula.maximise([(1, seated[pigeon]) for pigeon in range(holes)])
        first = ask(formula)
        formula.maximise([(1, one) for one in seated.values()])
        better = [first, *ask.solutions(formula, assume=[*seated.values()][:holes])]
        return str(len(better[-1].chosen(seated)))""",
}


@pytest.mark.parametrize(
    ("style", "solver"),
    [
        *product(LATE_DECODERS, ["cadical195", "cpsat"]),
        ("goes on to more hard questions", "lingeling"),  # No budget can stop it.
    ],
)
def test_a_time_limit_keeps_the_solution_of_an_encoding_that_decodes_late(style, solver, time_limit):
    source, settings = pigeons_ending_with(LATE_DECODERS[style]), BLIND if solver == "cpsat" else {}
    result = seat_pigeons(source, solver=solver, settings=settings, optimal=True, time_limit=time_limit)
    assert (result.size, result.optimal, result.reason) == (14, False, "cut_short")
    assert "time limit" in result.message


def test_a_time_limit_waits_for_an_encoding_that_is_decoding(time_limit):
    def solve(bonus, ask):
        formula, pick = model_in("formula", 1, bonus)
        formula.maximise([])
        first = ask(formula, assume=pick[:1])
        write("begun", "")
        time.sleep(0.2)
        return " ".join(str(first.value(one)) for one in pick)

    options = {"solver": "minisat22", "optimal": True, "time_limit": time_limit}
    assert puzzlesat.solve(knapsack(), str(BONUS), encoding=solve, **options).size > BONUS


def decodes_last(bonus, ask):
    formula, pick = model_in("formula", 1, bonus)
    for best in ask.solutions(formula, objective_is_size=True):  # noqa: B007
        write("begun", "")
    return " ".join(str(best.value(one)) for one in pick)


@pytest.mark.parametrize("solver", ["cadical195", "cpsat"])
@pytest.mark.parametrize("forks", [True, False])
def test_an_encoding_that_decodes_only_its_last_solution_proves_the_optimum(solver, forks, monkeypatch):
    if not forks:  # The solver's process is then sent the whole formula, as on Windows and macOS.
        monkeypatch.setattr("threading.active_count", lambda: 2)
    options = {"encoding": decodes_last, "solver": solver, "optimal": True, "in_process": not forks}
    result = puzzlesat.solve(knapsack(), str(BONUS), **options)
    assert (result.size, result.optimal) == (BONUS + MOST, True)


def test_a_time_limit_ends_the_solutions_of_a_run_in_process(monkeypatch):
    monkeypatch.setattr("puzzlesat.encoders.runner.worker.perf_counter", lambda: 1000 * Path("begun").exists())
    options = {"solver": "cadical195", "optimal": True, "in_process": True, "time_limit": 100}
    result = puzzlesat.solve(knapsack(), str(BONUS), encoding=decodes_last, **options)
    assert (result.status, result.optimal, result.reason) == ("solved", False, "cut_short")


def test_an_encoding_that_yields_each_solution_needs_no_child_process(monkeypatch):
    monkeypatch.delattr("puzzlesat.encoders.runner.anytime.SolverProcess")
    assert solved(options={"solver": "cadical195", "in_process": True}, lists=True).size == BONUS + MOST


def test_a_run_that_is_killed_while_it_optimises_reports_the_clauses_of_its_bounds(time_limit):
    with pytest.raises(GaveUp) as raised:
        seat_pigeons(solver="cadical195", time_limit=time_limit)
    assert raised.value.result.variables > 15 * 14 + 15


class Wanderer(Backend):
    """Like HiGHS, it reports solutions that are worse than an earlier one."""

    def solve(self, question):
        for value in (5, 2, 7):
            question.watch(Reply(Satisfiability.UNKNOWN, Assignment([value]), conflicts=10 * value))
        return Reply(Satisfiability.UNKNOWN, least=1)


def test_a_search_that_is_cut_short_returns_its_best_solution_and_not_its_last():
    formula = Formula()
    formula.minimise([(1, formula.integer("x", 9))])
    meter = SolverMeter("wanderer", True, Setup(), ignore)
    meter.backends["wanderer"] = Wanderer("wanderer", Solver("", Wanderer), Setup())
    with closing(AnytimeOracle(meter, ignore)) as oracle:
        reply = oracle(Question(formula))
    assert (reply.assignment.value(1), reply.conflicts, reply.least) == (2, 70, 1)


@pytest.mark.parametrize("flags", [[], ["--in-process"]], ids=str)
@pytest.mark.parametrize("source", [PIGEONS, pigeons_ending_with(LATE_DECODERS["unpacks"])], ids=["ask", "solutions"])
def test_ctrl_c_keeps_the_best_solution(source, flags):
    words = ["solve", write("pigeons.py", source), write("in", "14"), "--optimal", "--solver", "minisat22"]
    with started(*words, *flags) as process:
        eventually(Path("begun").exists)
        wait_for_work(process, 0.3)
        send(process)
        output, errors = process.communicate(timeout=20)
    assert output == "14\n"
    assert "not proved optimal: it was interrupted" in errors


@pytest.mark.usefixtures("deaf_to_ctrl_c")
@pytest.mark.parametrize("promises", [False, True])
@pytest.mark.parametrize("solver", [*CPMPY, "cpmpy:scip"])
def test_ctrl_c_keeps_the_first_solution_of_a_solver_behind_cpmpy(solver, promises, monkeypatch):
    def press_ctrl_c(exists, pid=None):
        if pid:  # The search has just reported its first solution.
            raise KeyboardInterrupt
        return Undecoded(exists)

    monkeypatch.setattr("puzzlesat.encoders.runner.anytime.Undecoded", press_ctrl_c)
    result = solved(options={"solver": solver, "in_process": True}, promises=promises)
    assert (result.status, result.reason) == ("solved", "interrupted")
    assert result.size < BONUS + MOST
