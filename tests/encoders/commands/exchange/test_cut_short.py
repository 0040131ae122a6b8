"""Exports of a chosen question, and the files of a run that the time limit, Ctrl-C or a crash cut short."""

import json
import os
from pathlib import Path

import pytest

from puzzlesat import Formula, GaveUp, InputError, check, decode, export, generate, solve
from puzzlesat.cli import main
from support import PATIENCE, board, cli, eventually, result_for, script, send, started, wait_for_work, write

CORNER = board("SS", "MM", "..M")  # It takes two stages, and some questions are refuted.
# The second question depends on the first one's reply. It is too hard for a SAT solver.
PIGEONS = """
from itertools import combinations, product
from puzzlesat import Formula
read = str.strip
def check(name, answer):
    return answer.strip() == "7"
def solve(name, ask, *, holes=20):
    first = Formula()
    x = first.integer("x", 9)
    first.equation([(3, x)], 21)
    seven = ask(first).value(x)
    formula = Formula()
    sits = formula.booleans("sits", product(range(21), range(holes)), at=seven)
    formula.extend([sits[pigeon, hole] for hole in range(holes)] for pigeon in range(21))
    for hole, (one, other) in product(range(holes), combinations(range(21), 2)):
        formula.clause(-sits[one, hole], -sits[other, hole])
    open("begun", "w").close()
    ask(formula, about="pigeons")
    return str(seven)
"""
# It asks about the bounds 0 to 2. The first attempt to write any file never ends.
SLOW_TO_WRITE = """
import os, time
from puzzlesat import Formula
from puzzlesat.encoders.formats.document import Document
def hang(document):
    open("begun", "w").close()
    time.sleep(60)
def solve(game, ask):
    if not os.path.exists("begun"):
        Document.content = hang
    formula = Formula()
    formula.clause()
    for bound in range(3):
        ask(formula, about=f"within {bound}", bound=bound)
    time.sleep(60)
"""
STUCK = "import time\nopen('begun', 'w').close()\ntime.sleep(60)"
STUCK_AFTER_A_PLAN = """
import time
from puzzlesat.encoders.xiangqi import sweep
SOLVER = sweep.SOLVER
def solve(board, ask):
    yield sweep.solve(board, ask)
    open("begun", "w").close()
    time.sleep(60)
"""
ASKS_ONCE = "import os\nfrom puzzlesat import Formula\ndef solve(game, ask):\n    ask(f := Formula())\n    "


def pigeons(*words):
    return ["export", write("pigeons.py", PIGEONS), write("in", "coop"), "--solver", "cadical195", *words]


def test_each_question_can_be_picked_and_is_the_one_that_all_writes():
    cli("export", "xiangqi", "--all", "questions", given=CORNER)
    for number in range(1, solve("xiangqi", CORNER).solver_calls + 1):
        formula = export("xiangqi", CORNER, question=number)
        assert formula == Path(f"questions/{number:04}.cnf").read_bytes()
        result = result_for(formula)
        assert "UNSAT" in result or check("xiangqi", CORNER, decode(formula, result).output)


@pytest.mark.parametrize("format", ["wcnf", "wcnf2022", "cpsat", "minizinc", "opb", "lp", "mps"])
def test_a_picked_question_is_the_one_that_all_writes_in_any_format(format):
    words = pigeons("--set", "holes=1", "--format", format)
    cli(*words, "--all", "questions")
    (first,) = Path("questions").glob("0001.*")
    assert cli(*words, "--question", 1).stdout == first.read_text()


@pytest.mark.parametrize("format", ["text", "html"])
def test_a_format_for_people_places_the_question_in_the_whole_run(format):
    calls = solve("xiangqi", CORNER).solver_calls
    assert f"question 1 of {calls}" in export("xiangqi", CORNER, question=1, format=format).decode()


@pytest.mark.parametrize(("number", "complaint"), [(0, "number"), (99, "no question 99: sweep asks"), ("1", "number")])
def test_a_question_out_of_range_is_refused(number, complaint):
    with pytest.raises(InputError, match=complaint):
        export("xiangqi", CORNER, question=number)


def test_a_picked_question_is_not_solved():
    assert "sits[7,0,0]" in cli(*pigeons("--question", 2)).stdout


def test_at_the_time_limit_the_question_goes_beside_an_existing_file():
    write("f.cnf", "mine")
    done = cli(*pigeons("--time-limit", 2 * PATIENCE, "-o", "f.cnf"))
    assert done.returncode == 0
    assert "question 2, pigeons" in done.stderr
    assert "f.partial.cnf" in done.stderr
    assert Path("f.cnf").read_text() == "mine"
    assert Path("f.partial.cnf").read_text() == cli(*pigeons("--question", 2)).stdout


def test_the_question_of_a_stuck_program_decodes(time_limit):
    formula = export("tris", "3 4 3 4", format="dimacs", solver=script(STUCK), time_limit=time_limit)
    assert b"(question 1)" in formula
    assert check("tris", "3 4 3 4", decode(formula, result_for(formula)).output)


@pytest.mark.parametrize("flags", [[], ["--in-process"]], ids=str)
def test_ctrl_c_writes_the_question(flags):
    with started(*pigeons("-o", "f.cnf", *flags)) as process:
        eventually(Path("begun").exists)
        wait_for_work(process, 0.2)
        send(process)
        assert process.wait(timeout=30) == 130
    assert "sits[7,0,0]" in Path("f.cnf").read_text()


def test_the_time_limit_is_a_timeout_in_the_callers_process_too():
    def ask_for_ever(game, ask):
        while True:
            ask(Formula())

    with pytest.raises(GaveUp) as raised:
        solve("tris", "2 2 2 2", encoding=ask_for_ever, solver="minisat22", time_limit=0.05, in_process=True)
    assert raised.value.result.status == "timeout"


def test_a_folder_that_is_cut_short_goes_beside_an_earlier_one():
    cli(*pigeons("--all", "questions", "--set", "holes=1"))
    before = Path("questions/0002.cnf").read_bytes()
    assert cli(*pigeons("--all", "questions", "--time-limit", 2 * PATIENCE)).returncode == 0
    assert Path("questions/0002.cnf").read_bytes() == before
    index = json.loads(Path("questions.partial/index.json").read_text())
    assert [question["verdict"] for question in index["questions"]] == ["sat", "unknown"]


def test_the_questions_of_an_optimal_run_are_written_at_its_time_limit(time_limit):
    words = ["export", "xiangqi", write("in", CORNER), "--encoding", write("mine.py", STUCK_AFTER_A_PLAN), "--optimal"]
    assert main([*words, "--all", "questions", f"--time-limit={time_limit}"]) == 0
    assert json.loads(Path("questions/index.json").read_text())["questions"][-1]["verdict"] == "sat"


def test_an_instance_of_a_folder_that_is_cut_short_replaces_no_file(time_limit):
    os.mkdir("cases"), os.mkdir("out"), write("cases/a.in", CORNER), write("out/a.cnf", "mine")
    words = ["export", "xiangqi", "cases", "-o", "out", "--overwrite", "--solver", script(STUCK)]
    main([*words, f"--time-limit={time_limit}"])
    assert sorted(os.listdir("out")) == ["a.cnf", "a.partial.cnf"]
    assert Path("out/a.cnf").read_text() == "mine"


@pytest.mark.parametrize("crash", ["1 / 0", "f.clause(0)", "os._exit(1)"])
def test_the_question_of_a_crashed_encoding_replaces_no_file(crash):
    os.mkdir("cases"), write("cases/a.in", CORNER), write("f.cnf", "mine"), write("a.cnf", "mine")
    assert main(["export", "xiangqi", "cases/a.in", "--all", "questions"]) == 0
    index = Path("questions/index.json").read_text()
    words = ["export", "xiangqi", "--encoding", write("mine.py", ASKS_ONCE + crash)]
    for rest in ("cases/a.in -o f.cnf", "cases -o . --overwrite", "cases/a.in --all questions"):
        assert main([*words, *rest.split()]) == 0
    assert [Path(name).read_text() for name in ("f.cnf", "a.cnf", "questions/index.json")] == ["mine", "mine", index]
    beside = ("f.partial.cnf", "a.partial.cnf", "questions.partial/0001.cnf")
    assert all("p cnf" in Path(name).read_text() for name in beside)


def test_a_whole_run_with_a_wrong_answer_replaces_the_earlier_export():
    write("f.cnf", "earlier")
    encoding = write("mine.py", ASKS_ONCE + "return 'x'")
    assert main(["export", "xiangqi", write("in", CORNER), "--encoding", encoding, "-o", "f.cnf"]) == 0
    assert "p cnf" in Path("f.cnf").read_text()


@pytest.mark.parametrize("flags", [[], ["--optimal"]], ids=str)
def test_proofs_that_are_cut_short_go_beside_earlier_ones(flags):
    words = ["solve", "pyramid", write("in", generate("pyramid", depth=3)), "--proof", "proofs"]
    assert main([*words, "--encoding", "binary"]) == 0
    before = sorted(os.listdir("proofs"))
    slow = write("slow.py", "def solve(pyramid, ask):\n    while True: pass")
    assert main([*words, "--encoding", slow, "--time-limit=0.2", *flags]) == 4
    assert sorted(os.listdir("proofs")) == before
    assert Path("proofs.partial/index.json").exists()


@pytest.mark.parametrize("choice", [{"question": 3}, {"bound": 2}], ids=str)
def test_a_time_limit_while_the_chosen_question_is_written_does_not_lose_it(choice, time_limit):
    options, notes = {"encoding": write("slow.py", SLOW_TO_WRITE), **choice}, []
    formula = export("xiangqi", CORNER, time_limit=time_limit, notify=notes.append, **options)
    assert b"within 2 (question 3)" in formula
    assert any("which was being written" in note for note in notes)


def test_a_question_for_a_smaller_bound_never_stands_in_for_the_chosen_one():
    with pytest.raises(GaveUp, match="time limit"):
        export("xiangqi", CORNER, encoding=write("slow.py", SLOW_TO_WRITE), bound=3, time_limit=0.5)


def test_a_time_limit_before_any_question_gives_up():
    with pytest.raises(GaveUp, match="time limit"):
        export(
            "xiangqi", CORNER, encoding=write("slow.py", "def solve(game, ask):\n    while True: pass"), time_limit=0.2
        )
