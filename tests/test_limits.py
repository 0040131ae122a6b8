"""The work here would take hours, so ending at all is the test; how soon is the benchmark's affair."""

import json
import os
import pty
import shlex
import signal
import sys
from pathlib import Path

import psutil
import pytest

from puzzlesat import check, generate
from support import EXAMPLES, alive, cli, eventually, started, write

HARD = ["solve", "pyramid", EXAMPLES / "pyramid-depth9.in", "--encoding", "onehot"]
SLEEPER = f"cmd:{shlex.quote(sys.executable)} -c 'import time; time.sleep(600)'"
SOLVERS = pytest.mark.parametrize("solver", ["cpsat", "cadical195", "kissat404", "minisat22", SLEEPER])


@pytest.fixture
def scratch(monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("scratch").resolve()))
    return Path("scratch")


def at_work(process, solver=""):
    """The run's processes, once the solver is under way."""

    def busy():
        family = psutil.Process(process.pid).children(recursive=True)
        ready = len(family) == 2 if solver == SLEEPER else family and family[0].cpu_times().user > 0.7
        return ready and family

    return eventually(busy)


@SOLVERS
def test_the_time_limit_ends_any_solver(solver, scratch):
    done = cli(*HARD, "--solver", solver, "--time-limit", 1.5)
    assert (done.returncode, done.stdout) == (4, "") and not list(scratch.iterdir())
    assert ("nothing" if solver == SLEEPER else "or fewer") in done.stderr


def test_the_time_limit_covers_building():
    write("mine.py", "def solve(instance, ask):\n    while True: pass")
    assert cli("solve", "tris", "--encoding", "mine.py", "--time-limit", 0.3, given="2 2 2 2").returncode == 4


@SOLVERS
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_nothing_behind(solver, how, scratch):
    write("answer", "as it was")
    with started(*HARD, "--solver", solver, "-o", "answer") as process:
        family = at_work(process, solver)
        process.send_signal(how)
        assert process.communicate(timeout=30) == ("", "") and process.returncode == 128 + how
    eventually(lambda: not any(map(alive, family)))
    assert not list(scratch.iterdir()) and Path("answer").read_text() == "as it was"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can signal a group when a pipe closes")
@pytest.mark.parametrize("solver", ["cadical195", SLEEPER])
def test_the_solver_dies_with_a_killed_parent(solver, scratch):
    with started(*HARD, "--solver", solver) as process:
        family = at_work(process, solver)
    eventually(lambda: not any(map(alive, family)))


def test_ctrl_c_in_an_optimal_run_prints_the_best_so_far():
    text = generate("xiangqi", slimes=3, rooks=10)
    with started("solve", "xiangqi", write("in", text), "--optimal") as process:
        at_work(process)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert process.returncode == 0 and check("xiangqi", text, out) and "lower bound" in err


def test_progress_shows_on_a_terminal():
    screen, terminal = pty.openpty()
    with started(*HARD, stderr=terminal):
        eventually(lambda: b"depth" in os.read(screen, 1000))


def test_waiting_for_input_on_a_terminal_is_said():
    keyboard, terminal = pty.openpty()
    with started("solve", "tris", stdin=terminal) as process:
        assert "waiting for input" in process.stderr.readline()
        os.write(keyboard, b"2 2 2 2\n\x04")
        assert check("tris", "2 2 2 2", process.communicate(timeout=30)[0])


def test_a_run_stopped_by_the_clock_still_reports_its_memory():
    run = cli("solve", "pyramid", EXAMPLES / "pyramid.in", "--solver", SLEEPER, "--time-limit", "0.5", "--json")
    assert run.returncode == 4 and json.loads(run.stdout)["peak_megabytes"] > 0
