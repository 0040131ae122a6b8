import csv
import json
import os
import signal
import subprocess
from functools import cache
from pathlib import Path

import pytest

from puzzlesat import (
    GaveUp,
    Impossible,
    InputError,
    SolverFailed,
    WrongAnswer,
    compare,
    connect,
    generate,
    grade,
    solve,
)
from puzzlesat.encoders.formula.arguments import argument_checking
from puzzlesat.models import loader
from support import COMMAND, EXAMPLES, PATIENCE, board, cli, eventually, send, started, write

PLAIN = {"tris": "tris_encoding.py", "pyramid": "my_encoding.py", "xiangqi": "xiangqi_encoding.py"}
QUEENS = EXAMPLES / "queens.py"

# For each rule of a plain encoding, a slip that says too little and one that says too much.
SLIPS = [
    ("tris", "formula.exactly(getattr(stock, kind)", "formula.at_most(getattr(stock, kind)"),
    ("tris", ", [(0, 0), (1, 0)]]", "]"),
    ("tris", "formula.exactly(1, [-covered[cell],", "formula.at_most(1, [-covered[cell],"),
    ("tris", "formula.exactly(1, [-covered[cell],", "formula.exactly(1, ["),
    ("tris", "formula.exactly(2, [covered[near]", "formula.at_least(2, [covered[near]"),
    ("tris", "beside[cell]], when=covered[cell])", "beside[cell]])"),
    ("tris", "formula.extend([(-nw, -se, ne, sw), (-ne, -sw, nw, se)])", "pass"),
    ("tris", "(-nw, -se, ne, sw), (-ne, -sw, nw, se)", "(-nw, -se), (-ne, -sw)"),
    ("tris", "formula.circuit(", "("),
    ("tris", " | {(cell, cell): -covered[cell] for cell in covered}", ""),
    ("pyramid", "enumerate(pyramid.colours)", "enumerate(pyramid.colours[:9])"),
    ("pyramid", "formula.clause(has[0, position, colour])", "formula.clause(has[min(depth, 1), position, colour])"),
    ("pyramid", "formula.exactly(1, move[step]", "formula.at_most(1, move[step]"),
    ("pyramid", "formula.exactly(1, move[step]", "formula.clause(-move[step]['W']); formula.exactly(1, move[step]"),
    ("pyramid", "product(range(depth), moves, POSITIONS", "product(range(depth), 'xuvwXUVW', POSITIONS"),
    ("pyramid", "moves[name][position]", "moves[name].index(position) if name == '*' else moves[name][position]"),
    ("pyramid", "if FACES[position] == face:", "if FACES[position] == face and position % 2:"),
    ("pyramid", "painted[colour])", "*[painted[colour]] * (colour == 'abcd'['XUVW'.index(face)]))"),
    ("xiangqi", "for kind in KINDS])", "for kind in KINDS[1:]])"),
    ("xiangqi", "formula.clause(*(moved[piece] for piece in PIECES))", "pass"),
    ("xiangqi", "formula.clause(*(moved[piece] for piece in PIECES))", "formula.clause(moved['knight'])"),
    ("xiangqi", "(a[1] - b[1])) == 2]", "(a[1] - b[1])) in (2, 4)]"),
    ("xiangqi", "(a[1] - b[1])) == 2]", "(a[1] - b[1])) == 2 and b != (a[0] + 2, a[1] + 1)]"),
    ("xiangqi", "swap = [met[piece] for piece in PIECES]", "swap = []"),
    ("xiangqi", 'now[over, "empty"])', 'now[over, "empty"], now[over, "slime"])'),
    ("xiangqi", 'now[over, "empty"])', '-now[over, "slime"])'),
    ("xiangqi", "formula.extend((*slides", 'formula.clause(*slides, -met["slime"]); formula.extend((*slides'),
    ("xiangqi", 'product(CELLS, (*PIECES, "slime"))', "product(CELLS, PIECES)"),
    ("xiangqi", "formula.clause(start[cell], end[cell], -now", "formula.clause(end[cell], -now"),
    ("xiangqi", ", (-start[cell], *swap)):", ",):"),
    ("xiangqi", "abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1", "max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1"),
    ("xiangqi", '[length][cell, "slime"]] for cell in CELLS', '[length][cell, "slime"]] for cell in board.slimes'),
    ("xiangqi", "len(board.knights | board.rooks) < 3", "len(board.rooks) < 2"),
]


def slipped(path, old, new):
    source = Path(path).read_text()
    assert old in source
    return source.replace(old, new)


@cache
def known(puzzle, instance):
    """By the built-in encodings, in this process: the least size, or None if there is no answer."""
    rules = loader.outline(puzzle)
    try:
        result = solve(puzzle, rules.write_instance(instance), optimal=True, in_process=True)
    except Impossible:
        return None
    return None if rules.is_no_answer(rules.read_answer(result.output)) else result.size


def is_caught_on(puzzle, instance, encoding):
    least, ask = known(puzzle, instance), connect("cadical195")
    ask.bound = least
    options = {"longest": least or 1} if puzzle == "xiangqi" else {}
    try:
        with argument_checking(False, print):
            loader.outline(puzzle).check(instance, encoding(instance, ask, **options))
    except WrongAnswer:
        return True
    except (GaveUp, Impossible):
        return least is not None
    return least is not None and ask.lower_bound > least


@pytest.mark.parametrize(("puzzle", "old", "new"), [*SLIPS, *((puzzle, "", "") for puzzle in PLAIN)])
def test_a_puzzles_own_instances_catch_each_slip_and_pass_the_right_encoding(puzzle, old, new):
    exec(slipped(EXAMPLES / PLAIN[puzzle], old, new), encoding := {})
    instances = loader.outline(puzzle).tiny_instances()
    if not old:  # to refute one that has no answer takes long, and can show nothing here
        instances = [instance for instance in instances if known(puzzle, instance) is not None]
    assert any(is_caught_on(puzzle, instance, encoding["solve"]) for instance in instances) == bool(old)


def test_a_class_gets_a_line_each_with_the_smallest_instance_and_a_command_that_explains_it():
    os.mkdir("students"), os.mkdir("boards")
    for n in (10, 5, 3):
        write(f"boards/{n}.in", f"{n}\n")
    first_only = slipped(QUEENS, "        yield ", "        return ")
    handed_in = {
        "right": first_only,
        "=weak; one": slipped(QUEENS, "product((1, -1), range", "product((1,), range"),
        "strong": slipped(QUEENS, "row + slope * column == shift", "row + slope * column >= shift"),
        "syntax": "def solve(:",
        "imports": "import no_such_module",
        "crash": "def solve(n, ask):\n    return 1 / 0",
        "idle": "import puzzlesat\ndef solve(n, ask):\n    raise puzzlesat.GaveUp('no idea')",
    }
    for name, source in handed_in.items():
        write(f"students/{name}.py", source)
    done = cli("grade", QUEENS, "students", "--cases=boards", "--json", "--csv=grades.csv", "-ofailures", "--jobs=2")
    rows = json.loads(done.stdout)["grades"]
    assert done.returncode == 1
    assert {Path(row["encoding"]).stem: (row["verdict"], row["instance"]) for row in rows} == {
        "right": ("passed", None),
        "=weak; one": ("wrong", "3\n"),
        "strong": ("false_claim", "5\n"),
        "syntax": ("failed", None),
        "imports": ("failed", None),
        "crash": ("failed", "3\n"),
        "idle": ("unfinished", "5\n"),
    }
    with open("grades.csv", newline="") as sheet:
        as_text = [
            {key: "" if value is None else str(value) for key, value in row.items() if key != "runs"} for row in rows
        ]
        assert list(csv.DictReader(sheet)) == as_text
    assert Path("failures/strong.in").read_text() == "5\n"
    assert not Path("failures/right.in").exists()


@pytest.mark.skipif(os.name != "posix", reason="the command is for a POSIX shell")
def test_the_command_that_is_printed_runs_as_it_stands():
    mine = write("it's $mine.py", slipped(EXAMPLES / PLAIN["pyramid"], "formula.at_most(1, painted.values())", "pass"))
    *_, command = str(grade("pyramid", mine, cases=generate("pyramid", depth=1))).splitlines()
    shell = command.replace("| puzzlesat ", f"| {' '.join(COMMAND)} ")
    assert "gave a wrong answer" in subprocess.run(shell, shell=True, capture_output=True, text=True).stdout


def test_false_claims_of_each_kind():
    def detour(pyramid, ask):
        return "xX"

    def hopeless(board, ask):
        raise Impossible("so it seems")

    def boastful(stock, ask):
        from puzzlesat import Tiling

        ask.rule_out(9)
        return Tiling([[1, 2, 3], [4, 0, 5], [6, 7, 8]])

    trials = [
        ("pyramid", detour, generate("pyramid", depth=0)),
        ("xiangqi", hopeless, board("S.C", "C.M")),
        ("tris", boastful, "8 0 0 0"),
    ]
    for puzzle, encoding, text in trials:
        assert [row["verdict"] for row in grade(puzzle, encoding, cases=text).grades] == ["false_claim"]


def test_giving_up_where_there_is_no_answer_passes_and_one_that_hangs_is_not_tried_for_ever():
    idle = write("idle.py", "import puzzlesat\ndef solve(board, ask):\n    raise puzzlesat.GaveUp('no idea')")
    assert grade("xiangqi", idle, cases=board("S.C")).passed
    hanging = write("hanging.py", "def solve(n, ask):\n    open(f'{n}.tried', 'w')\n    while True: pass")
    (row,) = grade(QUEENS, hanging, cases=["1", "4", "5", "6", "7"], time_limit=1.5 * PATIENCE, jobs=1).grades
    assert (row["verdict"], row["instance"]) == ("unfinished", "1\n")
    assert not os.path.exists("7.tried")


def test_a_users_puzzle_brings_the_instances_of_its_generator():
    puzzle = write("small.py", slipped(QUEENS, "most=10", "most=4"))
    assert "4 instances" in grade(puzzle, "default").grades[0]["message"]


def test_what_is_no_students_fault_stops_the_grading():
    bare = write("bare.py", "read = int\ndef check(n, answer): pass")
    with pytest.raises(InputError, match="--cases"):
        grade(bare, QUEENS)
    with pytest.raises(InputError, match="--reference"):
        grade(bare, QUEENS, cases="4")
    with pytest.raises(InputError, match=r"instance 1.*four"):
        grade(QUEENS, "default", cases="four")
    with pytest.raises(InputError, match=r"absent\.py"):
        grade(QUEENS, "absent.py")
    with pytest.raises(SolverFailed, match="the reference went wrong"):
        grade(QUEENS, "default", cases="4", reference=lambda n, ask: "1 2 3 4")


@pytest.mark.parametrize(("answer", "verdict"), [("'1 2 3 4'", "wrong"), ("1 / 0", "failed"), ("'2 4 1 3'", "passed")])
def test_an_encoding_that_is_its_own_reference_gets_a_grade(answer, verdict):
    mine = write("mine.py", f"def solve(n, ask): return {answer}")
    assert grade(QUEENS, mine, cases="4", reference=mine).grades[0]["verdict"] == verdict


def test_an_interruption_of_the_reference_is_reported_and_writes_nothing():
    slow = write("slow.py", "import time\ndef solve(n, ask): open('begun', 'w'), time.sleep(600)")
    with started("grade", QUEENS, "default", "--reference", slow, "--time-limit=600", "--csv=grades.csv") as process:
        eventually(Path("begun").exists)
        send(process, signal.SIGINT)
        _, notes = process.communicate(timeout=PATIENCE)
    assert process.returncode == 130
    assert "nothing is graded" in str(notes)
    assert not Path("grades.csv").exists()


def test_a_helper_gets_no_line_and_a_student_who_gets_none_is_named():
    right = "from util import ANSWER\ndef solve(n, ask): return ANSWER"
    handed_in = {"ann/mine.py": right, "ann/util.py": "ANSWER = '1'", "bob/util.py": "def slove(n, ask): pass"}
    for name, source in (
        handed_in | {"carl/src/mine.py": "def solve(n, ask): return '1'", "dora.py.txt": right, "README.txt": ""}
    ).items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        write(Path("class", name), source)
    notes = []
    rows = grade(QUEENS, "class", cases="1", notify=notes.append).grades
    verdicts = {Path(row["encoding"]).as_posix(): row["verdict"] for row in rows}
    assert verdicts == {
        "class/ann/mine.py": "passed",
        "class/bob/util.py": "failed",
        "class/carl/src/mine.py": "passed",
    }
    assert "dora" in notes[0]
    assert "README" not in notes[0]


def test_a_reference_that_a_checked_answer_refutes_is_reported():
    never = write("never.py", "import puzzlesat\ndef solve(n, ask):\n    raise puzzlesat.Impossible")
    notes = []
    grade(QUEENS, "default", cases=["3", "4"], reference=never, notify=notes.append)
    (note,) = notes
    assert "the reference is wrong" in note
    assert "instance 2" in note


def test_a_template_does_not_hide_the_students_folders():
    wrong = "def solve(n, ask): return '1 1 1 1'"
    handed_in = ["template.py", "ann/src/mine.py", "bob/src/mine.py"]
    for name in handed_in:
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        write(Path("class", name), wrong)
    assert len(grade(QUEENS, "class", cases="4", failures="out").grades) == len(handed_in)
    assert sorted(os.listdir("out")) == ["ann-src-mine.in", "bob-src-mine.in", "template.in"]


def test_a_false_claim_does_not_pass_because_the_reference_makes_it_too():
    never = write("never.py", "import puzzlesat\ndef solve(n, ask):\n    raise puzzlesat.Impossible")
    rows = grade(QUEENS, [never, "default"], cases="4", reference=never, jobs=1).grades
    assert [row["verdict"] for row in rows] == ["false_claim", "passed"]


def test_a_students_escape_codes_reach_no_output():
    student = write("ann.py", r"def solve(n, ask): raise ValueError('\x1b[2J\x9b31m\x07')")
    grades = grade(QUEENS, student, cases="4")
    assert set("\x1b\x9b\x07").isdisjoint(grades.csv() + grades.json() + str(grades))


CHATTY = r"""
import os
def solve(n, ask):
    print("one\ntwo\x1b[2J")
    os.write(1, b"native\x07\rno line feed")
    return "1"
"""


@pytest.mark.parametrize("command", ["grade", "compare"])
def test_what_an_encoding_prints_is_marked_with_its_name_and_stays_text(command, capfd):
    ann = write("ann.py", CHATTY)
    grade(QUEENS, ann, cases="1") if command == "grade" else compare(QUEENS, ["1"], encodings=[ann])
    lines = ["one", r"two\x1b[2J", r"native\x07", "no line feed"]
    assert capfd.readouterr().err.splitlines() == [f"[ann.py] {line}" for line in lines]
