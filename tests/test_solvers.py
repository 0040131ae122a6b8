import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from puzzlesat import InputError, SolverFailed, catalog, check, export, generate, solve
from support import EXAMPLES, ROOT, board, cli, example, inline, parsed, program, write

REQUIRED = ["cpsat", "cadical195", "cadical300", "kissat404", "glucose42", "minisat22"]
TINY = {"tris": "2 2 2 2", "pyramid": generate("pyramid", depth=4), "xiangqi": board("S.C", "C.M")}
ENCODINGS = [
    (puzzle, name, details)
    for puzzle, entry in catalog()["puzzles"].items()
    for name, details in entry["details"].items()
]
OF_CLAUSES = [(puzzle, name) for puzzle, name, details in ENCODINGS if details["solver"] != "cpsat"]


def script(source):
    return f"cmd:{shlex.quote(sys.executable)} {write('solver.py', source)}"


@pytest.mark.parametrize(("puzzle", "encoding"), OF_CLAUSES)
def test_a_clause_encoding_runs_on_every_solver(puzzle, encoding):
    assert set(REQUIRED) <= set(catalog()["solvers"])
    for solver in catalog()["solvers"]:
        assert inline(puzzle, parsed(puzzle, TINY[puzzle]), encoding, solver)


@pytest.mark.parametrize(("puzzle", "encoding"), OF_CLAUSES)
@pytest.mark.parametrize("command", ["cadical -q", "minisat", "minisat {input} {output}"])
def test_a_clause_encoding_runs_on_outside_programs(puzzle, encoding, command):
    program(command.split()[0])
    assert check(puzzle, TINY[puzzle], solve(puzzle, TINY[puzzle], encoding=encoding, solver=f"cmd:{command}").output)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("print('s SATISFIABLE\\nv 1 -2 0')", "leaves clause"),
        ("print('s SATISFIABLE')", "no model"),
        ("print('hello')", "no verdict"),
        ("print('s UNSATISFIABLE'); raise SystemExit(10)", "exit code was 10"),
        ("import os; print('s UNSATISFIABLE', flush=True); os.kill(os.getpid(), 9)", "was killed"),
    ],
)
def test_an_outside_solver_is_not_believed(source, complaint):
    with pytest.raises(SolverFailed, match=complaint):
        solve("pyramid", example("pyramid"), solver=script(source))


def test_a_command_runs_without_a_shell():
    done = cli("solve", "pyramid", "--solver", script("") + " ; touch made $(touch made)", given=example("pyramid"))
    assert done.returncode == 5 and not Path("made").exists()


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"solver": "kisat404"}, "Did you mean kissat404"),
        ({"encoding": "grid_cut"}, "Did you mean grid-cuts"),
        ({"encoding": "sweep"}, "encodes xiangqi"),
        ({"encoding": "grid-cuts", "solver": "cmd:no-such-program"}, "cannot run"),
        ({"solver": "cmd:"}, "needs a command"),
        ({"time_limit": float("nan")}, "above 0"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_choice_says_what_would_work(options, advice):
    with pytest.raises(InputError, match=advice):
        solve("tris", "2 2 2 2", **options)


@pytest.mark.parametrize(("puzzle", "name", "details"), ENCODINGS, ids=[name for _, name, _ in ENCODINGS])
def test_a_changed_copy_of_a_built_in_loads(puzzle, name, details):
    write("mine.py", Path(details["file"]).read_text() + "\nprint('not part of the answer')\n")
    done = cli("solve", puzzle, "--encoding", "mine.py", given=TINY[puzzle])
    assert check(puzzle, TINY[puzzle], done.stdout) and "not part" in done.stderr


def test_the_tutorials_encoding_is_the_example_and_works():
    path = EXAMPLES / "my_encoding.py"
    assert path.read_text() in (ROOT / "docs/tutorial.md").read_text()
    result = json.loads(cli("solve", "pyramid", "--encoding", path, "--json", given=TINY["pyramid"]).stdout)
    assert result["optimal"] and check("pyramid", TINY["pyramid"], result["output"])
    assert b"each face ends with one colour" in export("pyramid", TINY["pyramid"], encoding=str(path), format="text")


@pytest.mark.parametrize(
    ("source", "code", "complaint"),
    [
        ("def solve(:", 2, "mine.py, line 1"),
        ("\nimport no_such_module", 2, "mine.py, line 2"),
        ("x = 1", 2, "no function solve"),
        ("def solve(instance, ask):\n    return 1 / 0", 5, "mine.py, line 2: ZeroDivisionError"),
        ("def solve(instance, ask):\n    return 'x'", 5, "wrong answer"),
        ("def solve(instance, ask):\n    pass", 5, "NoneType"),
        ("import os\ndef solve(instance, ask):\n    os.kill(os.getpid(), 9)", 5, "was killed"),
    ],
)
def test_a_faulty_encoding_is_reported_in_a_line(source, code, complaint):
    done = cli("solve", "pyramid", "--encoding", write("mine.py", source), given=example("pyramid"))
    assert (done.returncode, done.stdout) == (code, "") and complaint in done.stderr


def test_a_false_wujie_is_never_printed():
    source = "from puzzlesat import Impossible\ndef solve(board, ask):\n    raise Impossible('so I say')"
    with pytest.raises(SolverFailed, match="wrong answer"):
        solve("xiangqi", example("xiangqi"), encoding=write("mine.py", source))


def test_optimal_shortens_a_users_long_pyramid_plan():
    mine = write("mine.py", "def solve(pyramid, ask):\n    return 'x*XvUU'")
    assert not solve("pyramid", example("pyramid"), encoding=mine).optimal
    result = solve("pyramid", example("pyramid"), encoding=mine, optimal=True)
    assert (result.size, result.optimal) == (5, True)


def test_the_rest_works_where_or_tools_cannot_be_imported(tmp_path):
    write("ortools.py", "raise ImportError('broken')")
    broken = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    assert cli("solve", "pyramid", given=example("pyramid"), **broken).returncode == 0
    done = cli("solve", "tris", given="2 2 2 2", **broken)
    assert done.returncode == 5 and "could not be imported" in done.stderr
