"""The work here would take hours, so ending at all is the test; how soon is the benchmark's affair."""

import json
import os
import shlex
import signal
import sys
from itertools import product
from pathlib import Path
from threading import Event

import pytest

from puzzlesat import GaveUp, check, generate, solve
from support import (
    EXAMPLES,
    PATIENCE,
    alive,
    board,
    cli,
    descendants,
    device,
    eventually,
    example,
    in_little_memory,
    not_on_windows,
    only_on_linux,
    program,
    pseudo_terminal,
    send,
    shadowing,
    started,
    wait_for_work,
    write,
)

HARD = ["solve", "pyramid", EXAMPLES / "pyramid-depth9.in", "--encoding", "onehot"]
SLEEPER = "cmd:" + shlex.join([sys.executable, "-c", 'import time; open("begun", "w"); time.sleep(600)'])
SOLVERS = pytest.mark.parametrize("solver", ["cpsat", "cadical195", "kissat404", "minisat22", SLEEPER])


@pytest.fixture
def scratch(monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("scratch").resolve()))
    return Path("scratch")


def at_work(process, solver):
    """The run's processes, once the solver is under way."""
    if solver == SLEEPER:
        eventually(Path("begun").exists)
    else:
        wait_for_work(process, 0.9)
    return eventually(lambda: descendants(process))


@SOLVERS
def test_the_time_limit_ends_any_solver(solver, scratch):
    done = cli(*HARD, "--solver", solver, "--time-limit", 1.5 * PATIENCE)
    assert (done.returncode, done.stdout) == (4, "")
    assert not list(scratch.iterdir())
    assert ("nothing" if solver == SLEEPER else "or fewer") in done.stderr


def test_the_time_limit_covers_building():
    write("mine.py", "def solve(instance, ask):\n    while True: pass")
    assert cli("solve", "tris", "--encoding", "mine.py", "--time-limit", 0.3, given="2 2 2 2").returncode == 4


@pytest.mark.parametrize(
    ("solver", "how"),
    [
        *product(["cpsat", "cadical195", "minisat22", SLEEPER], [signal.SIGINT, signal.SIGTERM]),
        pytest.param(SLEEPER, getattr(signal, "SIGHUP", None), marks=not_on_windows("has no SIGHUP")),
    ],
)
def test_a_signal_leaves_nothing_behind(solver, how, scratch):
    write("answer", "as it was")
    with started(*HARD, "--solver", solver, "-o", "answer") as process:
        family = at_work(process, solver)
        send(process, how)
        assert process.communicate(timeout=30) == ("", "")
        assert process.returncode == 128 + how
    eventually(lambda: not any(map(alive, family)))
    assert not list(scratch.iterdir())
    assert Path("answer").read_text() == "as it was"


@pytest.mark.parametrize("solver", ["cadical195", SLEEPER])
def test_the_solver_dies_with_a_killed_parent(solver, scratch):
    with started(*HARD, "--solver", solver) as process:
        family = at_work(process, solver)
    eventually(lambda: not any(map(alive, family)))


def test_ctrl_c_while_the_command_is_imported_is_quiet():
    done = cli(*HARD, env=shadowing("signal", "KeyboardInterrupt"))
    assert (done.returncode, done.stderr) == (130, "")


def test_ctrl_c_in_an_optimal_run_prints_the_best_so_far():
    text = generate("xiangqi", slimes=3, rooks=10)
    source = """
from puzzlesat.encoders.xiangqi import sweep
SOLVER = sweep.SOLVER
def solve(board, ask):
    yield sweep.solve(board, ask)
    open("begun", "w").close()
"""
    with started("solve", "xiangqi", write("in", text), "--optimal", "--encoding", write("mine.py", source)) as process:
        eventually(Path("begun").exists)
        send(process)
        out, err = process.communicate(timeout=30)
    assert process.returncode == 0
    assert check("xiangqi", text, out)
    assert "lower bound" in err


@pytest.mark.parametrize("how", ["limit", signal.SIGINT])
def test_every_worker_ends_with_the_run(how):
    limit = ["--time-limit", 3 * PATIENCE] if how == "limit" else []
    with started(*HARD[:3], "--set", "radius=0", "--workers", 2, *limit) as process:
        family = eventually(lambda: len(all := descendants(process)) >= 3 and all)
        if not limit:
            send(process)
        assert process.wait(timeout=30) == (4 if limit else 130)
    eventually(lambda: not any(map(alive, family)))


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_the_limit_holds_whatever_a_callback_does():
    released = Event()
    for progress in (lambda _: 1 / 0, lambda _: released.wait()):
        with pytest.raises(GaveUp, match="time limit"):
            solve("tris", "100 100 100 100", encoding="grid", time_limit=0.5, progress=progress)
    released.set()


@only_on_linux("lets a process adopt orphans")
@pytest.mark.parametrize(("ending", "code"), [("return 'x*Xvu'", 0), ("time.sleep(600)", 4)])
def test_what_an_encoding_leaves_running_does_not_delay_the_end(ending, code):
    source = f"""
import os, threading, time
def solve(pyramid, ask):
    threading.Thread(target=time.sleep, args=[600]).start()
    if os.fork() == 0:
        os.setsid()
        os.fork() and os._exit(0)
        time.sleep(600)
    time.sleep(0.2)
    {ending}
"""
    assert (
        cli(*HARD[:2], "--encoding", write("mine.py", source), "--time-limit", 2, given=example("pyramid")).returncode
        == code
    )


def test_what_a_solver_leaves_running_does_not_delay_the_end():
    program("sh")
    solver = "cmd:sh -c 'sleep 600 & echo s UNSATISFIABLE'"
    assert cli(*HARD[:3], "--solver", solver, "--bound", 1).returncode == 4


def test_no_solver_is_asked_what_counting_has_settled():
    with pytest.raises(GaveUp, match="no plan of 26 moves") as raised:
        solve("xiangqi", board("MMM", *["S" * 9] * 3), encoding="horizon")
    assert raised.value.result.solver_calls == 0


@pytest.mark.parametrize(
    "words",
    [
        "solve pyramid in --solver cmd:yes",
        "decode f.cnf /dev/zero",
        "decode /dev/zero f.cnf",
        "decode huge.cnf in",
        "export pyramid in --bound 1000000000",
        "generate tris --count 1000000000 -o cases",
        "solve tris large --encoding grid --bound 640000",
    ],
)
def test_a_size_past_its_limit_is_refused_in_little_memory(words):
    if "cmd:yes" in words:
        program("yes")
    write("in", example("pyramid")), write("large", "500 500 500 500"), write("huge.cnf", "p cnf 2000000000 0")
    cli("export", "pyramid", "in", "-o", "f.cnf")
    if "/dev/zero" in words:
        device("/dev/zero")
    done = cli(*words.split(), **in_little_memory())
    assert done.returncode in (2, 4, 5)
    assert "limit" in done.stderr or "too far" in done.stderr


def test_progress_shows_on_a_terminal():
    screen, terminal = pseudo_terminal()
    with started(*HARD, stderr=terminal):
        eventually(lambda: b"depth" in os.read(screen, 1000))


def test_waiting_for_input_on_a_terminal_is_announced():
    keyboard, terminal = pseudo_terminal()
    with started("solve", "tris", stdin=terminal) as process:
        assert "waiting for input" in process.stderr.readline()
        os.write(keyboard, b"2 2 2 2\n\x04")
        assert check("tris", "2 2 2 2", process.communicate(timeout=30)[0])


def test_a_run_stopped_by_the_clock_still_reports_its_memory():
    run = cli("solve", "pyramid", EXAMPLES / "pyramid.in", "--solver", SLEEPER, "--time-limit", "0.5", "--json")
    assert run.returncode == 4
    assert json.loads(run.stdout)["peak_megabytes"] > 0
