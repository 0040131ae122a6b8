"""The source keeps the layout that docs/architecture.md describes."""

import ast
import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import puzzlesat
from puzzlesat.models.loader import PUZZLES
from support import EXAMPLES, ROOT, only_on_linux

SOURCES = [path for folder in ("models", "encoders") for path in (ROOT / folder).rglob("*.py")]
# Each may import its own row and those below it.
LAYERS = [
    ("cli",),
    ("encoders.commands",),
    ("encoders.runner",),
    tuple(f"encoders.{puzzle}" for puzzle in PUZZLES),
    ("encoders.backends",),
    ("encoders.formats",),
    ("encoders.cnf",),
    ("encoders.ask", "encoders.frontends"),
    ("encoders.formula",),
    ("models",),
    ("models.support",),
]


def dotted(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix("__init__").rstrip(".")


MODULES = {dotted(path): path for path in [*SOURCES, ROOT / "cli.py"]}


@cache
def imported(path):
    """Return the dotted name of all that a file imports."""
    package, names = ["puzzlesat", *path.relative_to(ROOT).parts[:-1]], []
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = [*(package[: len(package) - node.level + 1] if node.level else ()), *filter(None, [node.module])]
            names += [".".join([*base, alias.name]) for alias in node.names]
    return names


def our_modules_in(path):
    """Return the modules of ours that a file imports. A public name counts as the module that defines it."""
    ours = [name.removeprefix("puzzlesat.") for name in imported(path) if name.startswith("puzzlesat.")]
    homes = {
        name: getattr(puzzlesat, name).__module__.removeprefix("puzzlesat.")
        for name in ours
        if name in puzzlesat.__all__
    }
    return {homes.get(name) or (name if name in MODULES else name.rpartition(".")[0]) for name in ours}


IMPORTS = {name: our_modules_in(path) for name, path in MODULES.items()}


def layer(module):
    return max(row for row, parts in enumerate(LAYERS) for part in parts if f"{module}.".startswith(f"{part}."))


def test_imports_run_down_the_layers():
    upward = [(name, other) for name in IMPORTS for other in IMPORTS[name] if layer(other) < layer(name)]
    assert not upward


def test_no_two_folders_import_each_other_by_any_path():
    folders = defaultdict(set)
    for name, others in IMPORTS.items():
        folders[MODULES[name].parent] |= {MODULES[other].parent for other in others} - {MODULES[name].parent}
    assert set(TopologicalSorter(folders).static_order()) == set(folders)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("models", r"ortools|pysat|cpmpy"),
        ("encoders/pyramid", r"puzzlesat\.models\.pyramid\.search"),
        *((f"encoders/{puzzle}", r"puzzlesat\.encoders\.(backends|formats|cnf)") for puzzle in PUZZLES),
    ],
)
def test_a_folder_does_without_what_is_not_its_job(folder, forbidden):
    names = [name for path in (ROOT / folder).rglob("*.py") for name in imported(path)]
    assert names
    assert not [name for name in names if re.match(forbidden, name)]


def test_nothing_outside_a_puzzles_folder_names_it():
    for name, path in MODULES.items():
        if set(name.split(".")).isdisjoint(PUZZLES) and name != "models.loader":
            tree = ast.parse(path.read_text("utf-8"))
            assert {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}.isdisjoint(PUZZLES), path


def test_a_packages_own_file_holds_no_logic():
    for path in (path for path in SOURCES if path.name == "__init__.py"):
        statements = ast.parse(path.read_text("utf-8")).body
        assert all(isinstance(one, ast.Expr | ast.Assign | ast.ImportFrom) for one in statements), path


def test_only_the_puzzles_parallel_files_share_a_name():
    names = Counter(path.name for path in SOURCES if path.name != "__init__.py")
    shared = [path for path in SOURCES if names[path.name] > 1]
    assert not [path for path in shared if set(path.relative_to(ROOT).parts).isdisjoint(PUZZLES)]


def test_no_module_imports_itself_by_any_path():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(MODULES)


@pytest.mark.parametrize(
    ("modules", "files"),
    [
        ("cp_model_helper", {"backends/cpsat_search.py"}),
        ("pysolvers", {"backends/minisat.py", "backends/sat.py"}),
        ("subprocess|multiprocessing", {"support/processes.py", "support/systems.py"}),
    ],
)
def test_few_files_touch_what_is_hard_to_get_right(modules, files):
    touching = (path for path in SOURCES if any(re.search(modules, name) for name in imported(path)))
    assert {f"{path.parent.name}/{path.name}" for path in touching} == files


def test_the_tests_run_the_checkout():
    assert Path(puzzlesat.__file__).resolve().parent == ROOT.resolve()


def test_every_public_name_exists_and_is_documented():
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    for name in puzzlesat.__all__:
        assert getattr(puzzlesat, name)
        assert name in manual


@only_on_linux("forks, and so needs no module for starting a run")
def test_a_plain_solve_imports_nothing_that_it_does_not_need():
    command = [sys.executable, "-X", "importtime", "-m", "puzzlesat", "solve", "tris", EXAMPLES / "tris.in"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "cp_model_helper" in log
    assert not re.findall(
        r"pandas|numpy|rich|pysat|psutil|argparse|logging|dataclasses|tempfile|drawing|compare|exchange|cnf\.lowering|checks",
        log,
    )


@pytest.mark.parametrize("puzzle", ["pyramid", "xiangqi"])
def test_a_solve_in_plain_clauses_imports_no_lowering_of_integers(puzzle):
    command = [sys.executable, "-X", "importtime", "-m", "puzzlesat", "solve", puzzle, EXAMPLES / f"{puzzle}.in"]
    log = subprocess.run([*command, "--in-process"], capture_output=True, text=True, check=True).stderr
    assert "cnf.clauses" in log
    assert not re.findall(r"cnf\.(?:integers|linear|by_value|circuits)|ortools|numpy", log)


def test_importing_or_tools_leaves_the_callers_process_as_it_was():
    steps = "import puzzlesat; puzzlesat.connect()"
    uses = "import logging, ortools; assert ortools.__version__; assert ortools.logging is logging"
    assert subprocess.run([sys.executable, "-c", f"{steps}; {uses}"]).returncode == 0
