import bz2
import gzip
import json
import lzma
import os
import re
import subprocess
from pathlib import Path

import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from puzzlesat import check, decode, export, generate, solve
from support import ENCODINGS, EXAMPLES, TINY, board, cli, example, program, result_for, write

PYRAMID = generate("pyramid", depth=3)
CORNER = board("S.C", "C.M", "..S")
OF_CLAUSES = [
    ("tris", "3 4 3 4", {"encoding": "grid-cuts"}),
    ("tris", "3 4 3 4", {"encoding": "grid-cuts", "bound": 48}),
    ("pyramid", example("pyramid"), {}),
    ("pyramid", PYRAMID, {"encoding": "binary", "bound": 3}),
    ("pyramid", PYRAMID, {"encoding": "onehot"}),
    ("xiangqi", example("xiangqi.in"), {}),
    ("xiangqi", example("xiangqi"), {"encoding": "horizon", "bound": 6}),
]
# With the optimum, if there is an objective.
OF_INTEGERS = [
    ("tris", "3 4 3 4", {}, None),
    ("tris", "2 2 2 2", {"encoding": "grid"}, None),
    ("tris", "2 2 2 2", {"encoding": "grid-flow"}, None),
    ("tris", "3 4 3 4", {"encoding": "strip"}, 12),
    ("pyramid", PYRAMID, {"encoding": "element"}, None),
]
UNSATISFIABLE = [("tris", "3 4 3 4", {"encoding": "grid", "bound": 47}), ("pyramid", PYRAMID, {"bound": 2})]


@pytest.mark.parametrize(("puzzle", "text", "options"), OF_CLAUSES, ids=range(len(OF_CLAUSES)))
@pytest.mark.parametrize("solver", ["cadical", "minisat"])
def test_dimacs_goes_through_a_real_solver_and_back(puzzle, text, options, solver):
    formula = export(puzzle, text, format="dimacs", **options)
    Path("f.cnf").write_bytes(formula)
    with open("result", "w") as result:
        words = ["--strict", "f.cnf"] if solver == "cadical" else ["f.cnf", "model"]
        assert subprocess.run([program(solver), *words], stdout=result).returncode == 10
    assert check(puzzle, text, cli("decode", "f.cnf", "result" if solver == "cadical" else "model").stdout)
    named = re.findall(rb"^c var (\d+) \S+$", formula, re.MULTILINE)
    assert list(map(int, named)) == list(range(1, int(re.search(rb"p cnf (\d+)", formula)[1]) + 1))


@pytest.mark.parametrize("encoding", ["horn", "perimeter", "binary", "onehot"])
def test_a_bound_means_that_many_moves_or_fewer(encoding):
    for bound in range(3, 6):
        formula = export("pyramid", generate("pyramid", depth=1), encoding=encoding, bound=bound)
        assert decode(formula, result_for(formula)).size <= bound


def test_a_bound_is_exported_without_solving_the_earlier_ones():
    assert export("pyramid", example("pyramid-depth9.in"), encoding="onehot", bound=9, solver="cmd:false")


@pytest.mark.parametrize("format", ["dimacs", "wcnf", "cpsat", "minizinc", "text", "html"])
def test_exports_are_the_same_from_run_to_run(format):
    runs = [
        cli("export", "xiangqi", "--format", format, given=CORNER, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    ]
    assert runs[0].stdout == runs[1].stdout != ""


@pytest.mark.parametrize("binary", [False, True])
def test_the_public_or_tools_api_solves_the_proto_to_the_same_verdict(binary):
    from ortools.sat import cp_model_pb2
    from ortools.sat.python import cp_model

    def outcome(puzzle, text, options):
        exported = export(puzzle, text, format="cpsat", binary=binary, **options)
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        as_text = str(cp_model_pb2.CpModelProto.FromString(exported)) if binary else exported.decode()
        assert model.proto.parse_text_format(as_text)
        solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
        return solver.solve(model), solver.objective_value

    for *case, optimum in OF_INTEGERS:
        assert outcome(*case) == (cp_model.OPTIMAL, optimum or 0)
    assert [outcome(*case)[0] for case in UNSATISFIABLE] == [cp_model.INFEASIBLE] * 2


def gecode(puzzle, text, options):
    Path("model.mzn").write_bytes(export(puzzle, text, format="minizinc", **options))
    command = [program("minizinc"), "--solver", "gecode", "--random-seed", "1", "model.mzn"]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=100).stdout


@pytest.mark.parametrize("case", [*OF_INTEGERS, (*OF_CLAUSES[3], None)], ids=range(len(OF_INTEGERS) + 1))
def test_minizinc_models_run_on_gecode(case):
    *case, optimum = case
    printed = gecode(*case)
    assert "----------" in printed
    assert optimum is None or (re.search(rf"length_v\d+ = {optimum};", printed) and "==========" in printed)


def test_gecode_refutes_what_we_refute():
    assert "UNSATISFIABLE" in gecode(*UNSATISFIABLE[1])
    # Two small loops would do, so only the circuit makes this one unsatisfiable.
    source = """
from puzzlesat import Formula, GaveUp
def solve(stock, ask):
    formula = Formula()
    formula.circuit(formula.booleans("arc", [(0, 1), (1, 0), (1, 2), (2, 3), (3, 2)]))
    assert ask(formula) is None
    raise GaveUp("as expected")
"""
    assert "UNSATISFIABLE" in gecode("tris", "2 2 2 2", {"encoding": write("mine.py", source)})


def test_the_listing_counts_each_rule_and_can_print_everything():
    brief, full = (export("tris", "3 4 3 4", format="text", full=flag).decode() for flag in (False, True))
    counts = [int(count) for count in re.findall(r": (\d+) constraints?\n", brief)]
    assert f"{sum(counts)} constraints\n" in brief
    assert full.count("\n      ") == sum(counts) > brief.count("\n      ")
    assert "more)" not in full


def test_all_questions_are_written_with_their_verdicts_and_any_model_decodes():
    assert cli("export", "xiangqi", "--all", "questions", given=board("S..C", "", "C.M")).returncode == 0
    questions = json.loads(Path("questions/index.json").read_text())["questions"]
    assert len(questions) > 1
    for question in questions:
        formula = Path("questions", question["file"]).read_bytes()
        result = result_for(formula)
        assert ("UNSAT" in result) == (question["verdict"] == "unsat")
        assert "UNSAT" in result or decode(formula, result).size


def test_the_questions_of_the_search_for_a_shorter_plan_are_written_and_decode():
    text = generate("xiangqi", knights=30, rooks=30, slimes=6)
    assert cli("export", "xiangqi", "--optimal", "--all", "questions", given=text).returncode == 0
    questions = json.loads(Path("questions/index.json").read_text())["questions"]
    assert any(question["question"].startswith("relaxation") for question in questions)
    stage = next(one for one in questions if one["question"].startswith("beam") and one["verdict"] == "sat")
    formula = Path("questions", stage["file"]).read_bytes()
    assert check("xiangqi", text, decode(formula, result_for(formula)).output)


def test_a_folder_loses_only_what_an_earlier_run_put_there():
    cli("export", "pyramid", "--all", "questions", given=PYRAMID)
    write("questions/notes.txt", "mine")
    cli("export", "pyramid", "--all", "questions", given=generate("pyramid", depth=1))
    assert sorted(os.listdir("questions")) == ["0001.cnf", "0002.cnf", "index.json", "notes.txt"]
    write("questions/index.json", "mine")
    assert cli("export", "pyramid", "--all", "questions", given=PYRAMID).returncode == 2
    assert Path("questions/index.json").read_text() == "mine"


@pytest.mark.parametrize(("puzzle", "encoding"), ENCODINGS)
def test_every_encoding_goes_out_as_dimacs_and_comes_back(puzzle, encoding):
    settings = {"amo": "product", "count": "totalizer", "integer": "log" if encoding == "pump" else "order"}
    for chosen in ({}, settings):
        text = {"strip": "8 0 0 0", "route": example("xiangqi")}.get(encoding, TINY[puzzle])
        formula = export(puzzle, text, encoding=encoding, format="dimacs", settings=chosen)
        result = decode(formula, result_for(formula))
        assert check(puzzle, text, result.output)
        assert result.settings == chosen


def test_wcnf_keeps_the_objective_and_dimacs_says_that_it_does_not():
    notes = []
    formula = export("tris", "2 2 2 2", encoding="strip", format="dimacs", notify=notes.append)
    assert b"dropped" in formula
    assert any("wcnf keeps it" in note for note in notes)
    weighted = export("xiangqi", board("S.C", "...M", "C"), encoding="route", format="wcnf")
    with RC2(WCNF(from_string=weighted.decode())) as solver:
        model, cost = solver.compute(), solver.cost
    bits = "".join("01"[literal > 0] for literal in model)
    assert decode(weighted, f"o {cost}\ns OPTIMUM FOUND\nv {bits}\n").size


def test_an_export_says_which_question_it_is_and_what_it_lacks():
    done = cli("export", "xiangqi", "--format", "text", given=CORNER)
    calls = solve("xiangqi", CORNER).solver_calls
    assert all(f"question {calls} of {calls}" in said for said in (done.stderr, done.stdout.splitlines()[0]))
    for options in (["--encoding=grid-cuts"], ["--encoding=grid", "--set=without=one-cycle", "--format=dimacs"]):
        done = cli("export", "tris", "--bound", 48, *options, given="3 4 3 4")
        assert "relaxation" in done.stderr
        assert "relaxation" in done.stdout


def test_the_page_names_the_judges_answer_for_no_solution():
    assert b"so the answer is WuJie" in export("xiangqi", example("xiangqi-hopeless.in"), format="html")


def test_a_puzzles_own_encoding_is_not_named_in_the_title():
    title = export(EXAMPLES / "queens.py", "4", format="text", settings={"amo": "ladder"}).splitlines()[0]
    assert b"queens.py amo=ladder, " in title


@pytest.mark.parametrize(("suffix", "library"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_a_file_is_packed_as_its_suffix_says(suffix, library):
    packed = Path(f"f.cnf{suffix}")
    cli("export", "pyramid", "-o", packed, given=PYRAMID)
    plain = library.decompress(packed.read_bytes())
    assert plain == export("pyramid", PYRAMID)
    write("result", result_for(plain))
    assert check("pyramid", PYRAMID, cli("decode", packed, "result").stdout)
    packed.write_bytes(packed.read_bytes()[:-40])
    assert "damaged" in cli("decode", packed, "result").stderr
    packed.write_bytes(plain)  # as release 1.0.0 wrote it
    assert check("pyramid", PYRAMID, cli("decode", packed, "result").stdout)


@pytest.mark.parametrize("name", ["f.smt2", "f.FZN", "f.fzn.gz"])
def test_a_suffix_of_another_format_is_refused(name):
    assert cli("export", "pyramid", "-o", name, given=PYRAMID).returncode == 2
    assert not os.listdir()
