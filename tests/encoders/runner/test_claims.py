"""A claim from a user's encoding or an outside program is audited before it is printed."""

import json
import shlex
import sys
import time
from pathlib import Path

import pytest

from puzzlesat import Formula, GaveUp, Impossible, SolverFailed, check, compare, decode, export, generate, solve
from puzzlesat.encoders.runner import claims
from puzzlesat.encoders.runner.result import Result, RunStatus
from support import EXAMPLES, TINY, cli, not_on_windows, result_for, write

REPAINTED = next(
    text
    for text in (generate("pyramid", depth=1, repaint="two-turns", seed=seed) for seed in range(99))
    if check("pyramid", text, "*")
)
ONLY_RAISES = "from puzzlesat import Impossible\ndef solve(instance, ask):\n    raise Impossible('so I say')"


@pytest.fixture
def too_much():
    """The tutorial's encoding that forbids the repaint."""
    source = (EXAMPLES / "my_encoding.py").read_text()
    forbidding = '    formula.extend([-step["*"]] for step in move)\n    assignment = ask'
    return write("too_much.py", source.replace("    assignment = ask", forbidding))


@pytest.fixture
def liar():
    return f"cmd:{shlex.quote(sys.executable)} -S " + str(write("liar.py", "print('s UNSATISFIABLE')"))


@pytest.fixture
def no_time_to_audit(monkeypatch):
    timed_out = Result("any", "any", None, 0, RunStatus.TIMEOUT)
    monkeypatch.setattr(claims, "_search_for_counterexample", lambda *_: timed_out)


@pytest.mark.parametrize("options", [{}, {"optimal": True}, {"in_process": True}, {"bound": 3}, {"proof": "proofs"}])
def test_a_false_optimum_is_refuted(too_much, options):
    with pytest.raises(SolverFailed, match=r"too_much.py claims that its answer of 2 moves is optimal.*1 move: '\*'"):
        solve("pyramid", REPAINTED, encoding=too_much, **options)
    assert not Path("proofs").exists()


def test_a_false_lower_bound_is_refuted_though_the_run_gave_up(too_much):
    with pytest.raises(SolverFailed, match="no plan of 1 move or fewer"):
        solve("pyramid", REPAINTED, encoding=too_much, bound=1)


def test_a_plan_claims_to_be_shortest_unless_there_is_a_bound():
    def padded(pyramid, ask):
        return "*xX"

    with pytest.raises(SolverFailed, match="3 moves is optimal"):
        solve("pyramid", REPAINTED, encoding=padded)
    assert solve("pyramid", REPAINTED, encoding=padded, bound=3).size == 3


@pytest.mark.parametrize(("ruled_out", "error"), [(0, GaveUp), (1, SolverFailed)])
def test_a_longer_plan_is_withheld_at_the_time_limit_and_only_a_false_bound_is_blamed(ruled_out, error, time_limit):
    def descends(pyramid, ask):
        ask.rule_out(ruled_out)
        yield "*xX"
        write("begun", "")
        time.sleep(99)

    with pytest.raises(error) as raised:
        solve("pyramid", REPAINTED, encoding=descends, optimal=True, time_limit=time_limit)
    assert raised.value.result.output is None


def test_a_true_claim_is_confirmed():
    result = solve("pyramid", TINY["pyramid"], encoding=EXAMPLES / "my_encoding.py", optimal=True)
    assert (result.optimal, result.claimant) == (True, "")


@pytest.mark.parametrize("puzzle", TINY)
def test_a_false_impossible_exits_5(puzzle):
    with pytest.raises(SolverFailed):
        solve(puzzle, TINY[puzzle], encoding=write("mine.py", ONLY_RAISES))


def test_the_command_prints_no_false_claim():
    done = cli("solve", "tris", "--json", "--encoding", write("mine.py", ONLY_RAISES), given="3 4 3 4")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (5, "wrong")


def test_what_counting_proves_needs_no_audit():
    with pytest.raises(Impossible, match=r"^impossible: the pieces"):
        solve("tris", "1 0 0 0", encoding=write("mine.py", ONLY_RAISES))


@pytest.mark.parametrize("puzzle", ["tris", "xiangqi"])
def test_a_bound_is_tested_against_the_search_for_the_smallest_answer(puzzle):
    least = solve(puzzle, TINY[puzzle], optimal=True).size

    def ruling_out(size):
        def encoding(instance, ask):
            ask.rule_out(size)
            raise GaveUp("tired")

        return encoding

    with pytest.raises(SolverFailed, match="which is false"):
        solve(puzzle, TINY[puzzle], encoding=ruling_out(least))
    with pytest.raises(GaveUp, match="Proved so far"):
        solve(puzzle, TINY[puzzle], encoding=ruling_out(least - 1))


def test_an_undecided_claim_is_attributed_to_its_author(too_much, no_time_to_audit):
    result = solve("pyramid", REPAINTED, encoding=too_much, optimal=True)
    assert result.message == "2 moves is optimal, according to too_much.py (not confirmed)"
    with pytest.raises(Impossible, match=r"according to mine\.py"):
        solve("tris", TINY["tris"], encoding=write("mine.py", ONLY_RAISES))


@pytest.mark.parametrize(
    ("puzzle", "encoding"),
    [("tris", "pump"), ("tris", "grid"), ("pyramid", "binary"), ("xiangqi", "route"), ("xiangqi", "sweep")],
)
def test_a_program_that_always_says_unsatisfiable_is_named(liar, puzzle, encoding):
    text = REPAINTED if puzzle == "pyramid" else TINY[puzzle]
    with pytest.raises(SolverFailed, match=r"liar\.py"):
        solve(puzzle, text, encoding=encoding, solver=liar, bound=2 if puzzle == "pyramid" else None)


def test_compare_counts_a_false_claim_as_wrong():
    comparison = compare("tris", ["3 4 3 4"], encodings=[write("mine.py", ONLY_RAISES)])
    assert [row["status"] for row in comparison.rows] == ["wrong"]


def test_decode_refutes_a_false_unsatisfiable():
    with pytest.raises(SolverFailed, match="outside solver claims that there is no plan of 2 moves"):
        decode(export("pyramid", REPAINTED, bound=2), "UNSAT\n")


def test_decode_prints_a_legal_plan_without_its_false_bound(too_much):
    formula = export("pyramid", REPAINTED, encoding=too_much)
    result = decode(formula, result_for(formula), encoding=too_much)
    assert (result.size, result.optimal) == (2, False)


class PickOne:
    def read(self, text):
        return text

    def check(self, instance, answer):
        assert answer in "abc"


def one_of_three():
    formula = Formula()
    picked = formula.booleans("picked", "abc")
    formula.exactly(1, picked.values())
    return formula, picked


def constant_costs(instance, ask):
    formula, picked = one_of_three()
    formula.minimise([(0, variable) for variable in picked.values()])
    for assignment in ask.solutions(formula):
        yield assignment.chosen(picked)[0]


def abandoned_list(instance, ask):
    formula, picked = one_of_three()
    yield next(ask.solutions(formula)).chosen(picked)[0]
    ask(formula, assume=picked.values())


def refuted_bound(instance, ask):
    formula, picked = one_of_three()
    yield ask(formula).chosen(picked)[0]
    ask(formula, assume=picked.values(), bound=0)


@pytest.mark.parametrize("encoding", [constant_costs, abandoned_list, refuted_bound])
def test_one_answer_of_three_is_not_called_unique(encoding):
    result = solve(PickOne(), "any", encoding=encoding, all_answers=True)
    assert result.message.startswith("1 answer; ")


@not_on_windows("opens a dialog when a program aborts")
def test_a_puzzle_that_aborts_on_import_is_said_to_crash():
    with pytest.raises(SolverFailed, match="crashed"):
        compare(write("aborts.py", "import faulthandler, os\nfaulthandler.disable()\nos.abort()"), ["1"])
