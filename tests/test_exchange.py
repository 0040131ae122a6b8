import json
import lzma
import os
import re
import subprocess
from pathlib import Path

import drup
import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from puzzlesat import GaveUp, InputError, check, decode, export, generate, solve
from support import EXAMPLES, ROOT, board, cli, example, program, write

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


def result_for(formula):
    with Solver("glucose4", bootstrap_with=CNF(from_string=formula.decode())) as solver:
        if not solver.solve():
            return "s UNSATISFIABLE\n"
        return f"c a comment\ns SATISFIABLE\nv {' '.join(str(x) for x in solver.get_model() if x > 0)}\nv 0\n"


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


@pytest.mark.parametrize("encoding", ["perimeter", "binary", "onehot"])
def test_a_bound_means_that_many_moves_or_fewer(encoding):
    for bound in range(3, 6):
        formula = export("pyramid", generate("pyramid", depth=1), encoding=encoding, bound=bound)
        assert decode(formula, result_for(formula)).size <= bound


def test_a_bound_is_exported_without_solving_the_earlier_ones():
    assert export("pyramid", example("pyramid-depth9.in"), encoding="onehot", bound=9, solver="cmd:false")


@pytest.mark.parametrize("format", ["dimacs", "cpsat", "minizinc", "text"])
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
from puzzlesat import GaveUp, IntegerFormula
def solve(stock, ask):
    formula = IntegerFormula()
    formula.circuit(formula.booleans("arc", [(0, 1), (1, 0), (1, 2), (2, 3), (3, 2)]))
    assert ask(formula) is None
    raise GaveUp("as expected")
"""
    assert "UNSATISFIABLE" in gecode("tris", "2 2 2 2", {"encoding": write("mine.py", source)})


def test_the_listing_counts_each_rule_and_can_print_everything():
    brief, full = (export("tris", "3 4 3 4", format="text", full=flag).decode() for flag in (False, True))
    counts = [int(count) for count in re.findall(r": (\d+) constraints?\n", brief)]
    assert f"{sum(counts)} constraints" in brief.splitlines()[1]
    assert full.count("\n      ") == sum(counts) > brief.count("\n      ") and "more)" not in full


def test_all_questions_are_written_with_their_verdicts_and_any_model_decodes():
    assert cli("export", "xiangqi", "--all", "questions", given=board("S..C", "", "C.M")).returncode == 0
    questions = json.loads(Path("questions/index.json").read_text())["questions"]
    assert len(questions) > 1
    for question in questions:
        formula = Path("questions", question["file"]).read_bytes()
        result = result_for(formula)
        assert ("UNSAT" in result) == (question["verdict"] == "unsat")
        assert "UNSAT" in result or decode(formula, result).size


def test_a_folder_loses_only_what_an_earlier_run_put_there():
    cli("export", "pyramid", "--all", "questions", given=PYRAMID)
    write("questions/notes.txt", "mine")
    cli("export", "pyramid", "--all", "questions", given=generate("pyramid", depth=1))
    assert sorted(os.listdir("questions")) == ["0001.cnf", "0002.cnf", "index.json", "notes.txt"]
    write("questions/index.json", "mine")
    assert cli("export", "pyramid", "--all", "questions", given=PYRAMID).returncode == 2
    assert Path("questions/index.json").read_text() == "mine"


def test_an_outside_unsatisfiable_is_only_a_claim():
    with pytest.raises(GaveUp, match=r"claims.*no plan of 2 moves or fewer"):
        decode(export("pyramid", PYRAMID, bound=2), "UNSAT\n")


def test_decode_refuses_what_does_not_belong():
    formula = export("pyramid", PYRAMID)
    right = result_for(formula)
    for given, result, cause in [
        (formula, result_for(export("pyramid", generate("pyramid", depth=3, seed=1))), "does not belong"),
        (formula, result_for(export("pyramid", PYRAMID, bound=4)), "does not belong"),
        (formula, "c found 'p cnf 5 5' header\ns UNSATISFIABLE", "does not belong"),
        (formula, "", "no verdict"),
        (formula, "SATISFIABLE", "no model"),
        (right, formula, "line 2"),
        (formula[:-20], right, "clauses|expected a clause"),
        (b"p cnf 1 1\n1 0", right, "no puzzlesat header"),
        (formula.replace(b'"seed": 0', b'"seed": "0"'), right, "damaged"),
        (formula.replace(b'"format_version": 1', b'"format_version": 99'), right, "version is 99"),
        (formula.replace(b"move[", b"turn["), right, "does not match"),
    ]:
        with pytest.raises(InputError, match=cause):
            decode(given, result)


def test_decode_runs_a_users_encoding_only_when_it_is_named():
    mine = str(EXAMPLES / "my_encoding.py")
    formula = export("pyramid", PYRAMID, encoding=mine)
    with pytest.raises(InputError, match="--encoding"):
        decode(formula, result_for(formula))
    assert decode(formula, result_for(formula), encoding=mine).size == 3


@pytest.mark.parametrize("name", ["tris", "pyramid", "xiangqi"])
def test_formulas_stored_in_format_1_still_decode(name):
    formula = lzma.decompress((ROOT / f"tests/stored/{name}-format1.cnf.xz").read_bytes())
    assert decode(formula, result_for(formula)).status == "solved"


def proofs(folder):
    entries = json.loads(Path(folder, "index.json").read_text())["questions"]
    return [tuple(Path(folder, entry[part]).read_text() for part in ("formula", "proof")) for entry in entries]


def refutes(formula, proof):
    bare = "".join(line for line in formula.splitlines(keepends=True) if not line.startswith("c"))
    return drup.check_proof_from_strings(bare, proof).outcome == drup.Outcome.VALID


@pytest.mark.parametrize(
    ("words", "text", "code", "count"),
    [
        ("pyramid", generate("pyramid", depth=6), 0, 6),
        ("pyramid --bound 1 --solver kissat404 --encoding onehot", PYRAMID, 4, 2),
        ("xiangqi", example("xiangqi-hopeless.in"), 0, 1),
        ("xiangqi --encoding route", board("SMM"), 0, 1),
        ("tris --encoding grid-cuts", "1 0 0 3", 3, 1),
        ("tris", "3 4 3 4", 0, 0),
        ("tris", "1 0 0 3", 3, 0),
        ("tris --encoding grid-cuts --bound 47", "3 4 3 4", 4, 1),
    ],
)
def test_each_negative_claim_has_a_proof_that_checks(words, text, code, count):
    assert cli("solve", *words.split(), "--proof", "proofs", given=text).returncode == code
    assert [refutes(*pair) for pair in proofs("proofs")] == [True] * count
    assert "on trust" in Path("proofs/README.txt").read_text()


def test_a_claim_without_a_proof_is_named():
    run = cli("solve", "tris", "--optimal", "--proof", "proofs", given="3 4 3 4")
    for note in (run.stderr, Path("proofs/README.txt").read_text()):
        assert 'no proof of "no tiling of area 47 or less"' in note
    assert "no proof of" not in cli("solve", "pyramid", "--proof", "proofs", given=PYRAMID).stderr


def test_an_export_does_not_replace_proofs():
    solve("pyramid", PYRAMID, proof="proofs")
    before = proofs("proofs")
    assert cli("export", "pyramid", "--all", "proofs", given=PYRAMID).returncode == 2
    assert proofs("proofs") == before


def test_a_file_in_the_way_of_the_proofs_is_found_before_solving():
    write("README.txt", "mine")
    write("telltale.py", "def solve(pyramid, ask):\n    open('ran', 'w').close()\n    return ''")
    with pytest.raises(InputError, match="in the way"):
        solve("pyramid", PYRAMID, encoding=Path("telltale.py"), proof=".")
    assert not Path("ran").exists()


def test_a_damaged_proof_fails():
    solve("pyramid", generate("pyramid", depth=4), proof="proofs")
    formula, proof = proofs("proofs")[-1]
    lemmas = proof.splitlines(keepends=True)
    assert refutes(formula, proof) and not refutes(formula, "".join(lemmas[len(lemmas) // 2 :]))


def test_a_proof_of_an_integer_formula_is_declined():
    with pytest.raises(InputError, match="perimeter"):
        solve("pyramid", PYRAMID, encoding="element", proof="proofs")
    assert not Path("proofs").exists()
