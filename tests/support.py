"""What the tests share: ways to run the product, and the outside programs that some of them need."""

import ctypes
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import fork_server
import puzzlesat
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.backends.minisat import Bindings
from puzzlesat.encoders.cnf.lowering import Lowering
from puzzlesat.encoders.formula.question import Question
from puzzlesat.encoders.formula.variables import SatModel
from puzzlesat.encoders.runner.encoding import find, loaded
from puzzlesat.encoders.runner.settings import resolve_settings
from puzzlesat.models import loader
from puzzlesat.models.reading import read_instance

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-P", "-m", "puzzlesat"]
CPMPY = ["cpmpy:z3", "cpmpy:highs", "cpmpy:exact", "cpmpy:pumpkin"]
SMALL = {"tris": "tris.in", "pyramid": "pyramid.in", "xiangqi": "xiangqi-sample.in"}
WINDOWS, LINUX = sys.platform == "win32", sys.platform == "linux"
WINE = WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
PATIENCE = 1 if LINUX else 5  # a factor for time limits, which elsewhere must cover the start of a new Python
CRASHING = [name for name, solver in solvers.SOLVERS.items() if WINDOWS and solver.crashes_on_windows]
FAILING = f"cmd:{shlex.quote(sys.executable)} -c exit(1)"  # an outside solver
# Windows can send Ctrl-C only to a whole console, and only from within it.
_PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole(), kernel.AttachConsole(int(sys.argv[1])), kernel.SetConsoleCtrlHandler(None, True)
sys.exit(not kernel.GenerateConsoleCtrlEvent(0, 0))
"""


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows {reason}")


def only_on_linux(reason):
    return pytest.mark.skipif(not LINUX, reason=f"only Linux {reason}")


def example(name):
    return (EXAMPLES / SMALL.get(name, name)).read_text()


def parsed(puzzle, text):
    return read_instance(loader.outline(puzzle), text)


def board(*rows):
    """A Xiangqi board from its top left corner."""
    return "".join(row.ljust(9, ".") + "\n" for row in [*rows, *[""] * (10 - len(rows))])


TINY = {"tris": "2 2 2 2", "pyramid": puzzlesat.generate("pyramid", depth=4), "xiangqi": board("S.C", "C.M")}
ENCODINGS = [(puzzle, name) for puzzle, entry in puzzlesat.catalog()["puzzles"].items() for name in entry["encodings"]]


def cli(*words, given=b"", **settings):
    """Run the command to its end. Any `settings` are those of `subprocess.run`, and get it a new interpreter."""
    words, given = [*map(str, words)], given.encode() if isinstance(given, str) else given
    if LINUX and not settings:
        done = fork_server.run(words, given, timeout=120)
    else:
        done = subprocess.run([*COMMAND, *words], input=given, capture_output=True, timeout=120, **settings)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace").replace("\r\n", "\n")
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def started(*words, **settings):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    if WINDOWS:
        settings["creationflags"] = subprocess.CREATE_NO_WINDOW  # a console of its own, for `send`
    with subprocess.Popen([*COMMAND, *map(str, words)], text=True, **pipes | settings) as process:
        try:
            yield process
        finally:
            process.kill()


def send(process, how=signal.SIGINT):
    if not WINDOWS:
        process.send_signal(how)
    elif how == signal.SIGINT:
        subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(process.pid)], capture_output=True, check=True)
    else:
        pytest.skip("Windows has no signal to send but Ctrl-C")


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def wait_for_work(process, seconds):
    """Until it and its descendants have computed for that much longer."""

    seconds_by_process = {}  # This remembers the processes that have ended.

    def computed():
        for one in [psutil.Process(process.pid), *descendants(process)]:
            with suppress(psutil.NoSuchProcess):
                seconds_by_process[one.pid] = one.cpu_times().user
        return sum(seconds_by_process.values())

    if WINE:  # which gives the asker's own time for every process
        time.sleep(2 * PATIENCE * seconds)
    else:
        enough = computed() + seconds
        eventually(lambda: computed() > enough, pause=0.1)  # Listing processes is itself work.


def pseudo_terminal():
    """Its two ends: the user's, and the program's."""
    return pytest.importorskip("pty", reason="Windows has no pseudo-terminals", exc_type=ImportError).openpty()


def in_little_memory():
    """Settings for `cli`. Only Linux keeps such a limit."""
    if not LINUX:
        return {}
    import resource

    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))}


def device(path):
    if not os.path.exists(path) or WINDOWS:
        pytest.skip(f"this system has no {path}")
    return path


def eventually(condition, seconds=60, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return value


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def inline(puzzle, instance, encoding, solver=None, bound=None, **settings):
    """An encoding's answer, replayed, without the cost of a process, and with its arguments checked."""
    rules = loader.outline(puzzle)
    with loaded(rules, find(puzzle, encoding)) as chosen, warnings.catch_warnings(action="error"):
        solver, settings = solver or chosen.solver, resolve_settings(settings, chosen)
        ask = puzzlesat.Ask(solvers.connect(solver, methods=settings.methods), bound, takes_integers=solver == "cpsat")
        ask.rule_out(rules.least_size(instance) - 1)
        answer = chosen.solve(instance, ask, **settings.parameters)
    rules.check(instance, answer)
    return answer


def number(variable):
    """A variable's number inside its formula."""
    return variable.number if isinstance(variable, puzzlesat.IntegerVariable) else int(variable)


def lowered_models(formula, methods, variables=None):
    """Those of the lowered clauses, as values of the formula's own variables."""
    lowering, solver, found = Lowering(methods).updated(Question(formula)), Bindings(), set()
    integers = [
        lowering.integers.integer(number(variable)) for variable in variables or range(1, formula.variables + 1)
    ]
    solver.append_formula([[lowering.cnf.variables + 1, -lowering.cnf.variables - 1]])
    solver.append_formula(lowering.query(Question(formula)).standalone_clauses())
    while solver.solve([]):
        model = SatModel(solver.get_model())
        found.add(tuple(integer.value(model.holds) for integer in integers))
        solver.append_formula(
            [[-digit if model.holds(digit) else digit for integer in integers for digit in integer.literals]]
        )
    names = lowering.names(formula)
    assert len(set(names)) == len(names)
    assert all(names)
    return found


def result_for(formula):
    """What an outside solver would print for an exported formula."""
    with Solver("cadical195", bootstrap_with=CNF(from_string=formula.decode())) as solver:
        if not solver.solve():
            return "s UNSATISFIABLE\n"
        return f"c a comment\ns SATISFIABLE\nv {' '.join(str(x) for x in solver.get_model() if x > 0)}\nv 0\n"


def shadowing(module, error="ImportError('broken')"):
    """An environment in which that module cannot be imported."""
    write(f"{module}.py", f"raise {error}")
    return os.environ | {"PYTHONPATH": os.pathsep.join([os.getcwd(), os.environ["PYTHONPATH"]])}


def script(source):
    """An outside solver, written in Python."""
    return f"cmd:{shlex.quote(sys.executable)} {write('solver.py', source)}"


def program(name):
    path = shutil.which(name)
    if path is None:
        missing = f"the program {name} is not installed"
        pytest.fail(missing) if os.environ.get("CI") == "true" and LINUX else pytest.skip(missing)
    return path


def write(name, text):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return name
