import pickle
import subprocess
from pathlib import Path

import pytest

from puzzlesat import GaveUp, InputError, SolverFailed, catalog, check, export, generate, solve
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.backends.external import parse
from support import (
    CRASHING,
    ENCODINGS,
    TINY,
    WINDOWS,
    cli,
    example,
    inline,
    parsed,
    program,
    script,
    shadowing,
    write,
)

KILLED = "exit code" if WINDOWS else "was killed"  # Windows cannot tell the one from the other
REQUIRED = ["cpsat", "cadical195", "cadical300", "kissat404", "glucose42", "minisat22"]
SMALLEST = {"route": example("xiangqi"), "element": generate("pyramid", depth=2)}  # some pairs are slow
OUTSIDE = [
    *("cadical", "cadical -q", "minisat", "minisat -verb=0 {input} {output}", "picosat -v", "cryptominisat5 --verb 0"),
    *("clasp", "clasp -V0 2", "cryptominisat5 --maxsol 3"),
]
PIGEONS = """
from itertools import product
from puzzlesat import Formula
def solve(stock, ask):
    formula = Formula()
    sits = formula.booleans("sits", product(range(16), range(15)))
    formula.extend([sits[pigeon, hole] for hole in range(15)] for pigeon in range(16))
    for hole in range(15):
        formula.at_most(1, [sits[pigeon, hole] for pigeon in range(16)])
    ask(formula, bound=30)
"""


@pytest.mark.parametrize(("puzzle", "encoding"), ENCODINGS)
def test_every_encoding_runs_on_every_solver(puzzle, encoding):
    assert set(REQUIRED) <= set(catalog()["solvers"])
    text = SMALLEST.get(encoding, "2 3 0 0" if puzzle == "tris" else TINY[puzzle])
    for solver in REQUIRED if encoding == "route" else catalog()["solvers"]:
        if solver not in CRASHING:
            assert inline(puzzle, parsed(puzzle, text), encoding, solver) is not None


@pytest.mark.parametrize(("puzzle", "encoding"), ENCODINGS)
def test_every_encoding_runs_on_an_outside_program(puzzle, encoding):
    text = SMALLEST.get(encoding, "2 3 0 0" if puzzle == "tris" else TINY[puzzle])
    assert check(puzzle, text, solve(puzzle, text, encoding=encoding, solver=f"cmd:{program('cadical')} -q").output)


@pytest.mark.parametrize("command", OUTSIDE)
@pytest.mark.parametrize("depth", [0, 2])
def test_outside_programs_are_read_as_they_really_print(command, depth):
    program(command.split()[0])
    assert solve("pyramid", generate("pyramid", depth=depth), solver=f"cmd:{command}").size == depth


@pytest.mark.parametrize("command", ["clasp 0", "picosat --all", "cryptominisat5 --maxsol 99"])
def test_a_list_of_every_model_gives_one(command):
    program(command.split()[0])
    assert solve("pyramid", generate("pyramid", depth=1), encoding="binary", solver=f"cmd:{command}").size == 1


@pytest.mark.parametrize(
    "command",
    [
        "cadical -c 5",
        "cadical -q -t 1",
        "clasp --time-limit=1",
        "cryptominisat5 --maxconfl 5",
        "picosat -l 5",
        "minisat -cpu-lim=1",
    ],
)
def test_a_program_that_stops_at_its_own_limit_gives_up(command):
    program(command.split()[0])
    write("mine.py", PIGEONS)
    with pytest.raises(GaveUp, match="limit of its own"):
        solve("tris", "2 2 2 2", encoding="mine.py", solver=f"cmd:{command}")
    Path("f.cnf").write_bytes(export("tris", "2 2 2 2", encoding="mine.py", bound=30))
    write("result", subprocess.run([*command.split(), "f.cnf"], capture_output=True, text=True).stdout)
    assert cli("decode", "f.cnf", "result", "--encoding", "mine.py").returncode == 4


@pytest.mark.parametrize("solver", ["lingeling", "cmd:cadical -q"])
def test_an_ignored_budget_gets_a_note(solver):
    program("cadical")
    notes = []
    solve("xiangqi", TINY["xiangqi"], solver=solver, notify=notes.append)
    assert sum("no budget" in note for note in notes) == 1


@pytest.mark.parametrize("solver", ["cpsat", "minisat22", "cmd:kissat -q"])
def test_a_back_end_can_be_sent_to_another_process(solver):
    backend = solvers.connect(solver, seed=3)
    copy = pickle.loads(pickle.dumps(backend))
    assert (copy.name, copy.setup) == (backend.name, backend.setup)


def test_a_windows_path_keeps_its_backslashes():
    assert parse(r'C:\tools\cadical.exe "D:\my files\x"') == [r"C:\tools\cadical.exe", r"D:\my files\x", "{input}"]
    assert WINDOWS or parse(r"my\ solver -q")[:2] == ["my solver", "-q"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("print('s SATISFIABLE\\nv 1 -2 0')", "leaves clause"),
        ("print('s SATISFIABLE')", "no model"),
        ("print('hello')", "no verdict"),
        ("while True: print('y' * 100_000)", "over 128 MB"),
        ("print('s UNSATISFIABLE'); raise SystemExit(10)", "exit code was 10"),
        ("import os; print('s UNSATISFIABLE', flush=True); os.kill(os.getpid(), 9)", KILLED),
    ],
)
def test_a_faulty_external_solver_is_reported(source, complaint):
    with pytest.raises(SolverFailed, match=complaint):
        solve("pyramid", example("pyramid"), solver=script(source))


def test_a_command_runs_without_a_shell():
    done = cli("solve", "pyramid", "--solver", script("") + " ; touch made $(touch made)", given=example("pyramid"))
    assert done.returncode == 5
    assert not Path("made").exists()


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


def test_the_rest_works_where_or_tools_cannot_be_imported():
    broken = {"env": shadowing("ortools")}
    assert cli("solve", "pyramid", given=example("pyramid"), **broken).returncode == 0
    done = cli("solve", "tris", given="2 2 2 2", **broken)
    assert done.returncode == 5
    assert "could not be imported" in done.stderr


def test_empty_braces_in_a_command_are_refused_with_the_right_spelling():
    with pytest.raises(InputError, match=r"write \{input\}"):
        parse("cadical {}")
