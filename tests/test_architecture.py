import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import puzzlesat
from support import EXAMPLES, ROOT, only_on_linux

SOURCES = [path for folder in ("models", "encoders") for path in (ROOT / folder).rglob("*.py")]


def imported(path, ours=False):
    """Dotted names, with the project's own taken from its root."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import) and not ours:
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (node.level or not ours):
            base = [*(package[: len(package) - node.level + 1] if node.level else ()), *filter(None, [node.module])]
            yield from (".".join([*base, alias.name]) for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("models", r"cli|encoders|ortools|pysat|puzzlesat"),
        ("encoders", r"cli|puzzlesat"),
        ("encoders/solvers", r"encoders\.(?!solvers|processes)|models\.(?!errors|messages|drawing\.notebook)"),
        ("encoders/processes", r"encoders\.(?!processes)"),
        *((f"encoders/{puzzle}", r"encoders\.harness") for puzzle in puzzlesat.models.PUZZLES),
        ("encoders/pyramid", r"models\.pyramid\.search"),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    names = [name for path in (ROOT / folder).rglob("*.py") for name in imported(path)]
    assert names
    assert not [name for name in names if re.match(forbidden, name)]


def test_nothing_outside_a_puzzles_folder_names_it():
    for path in [*SOURCES, ROOT / "cli.py"]:
        if path.parent.name not in puzzlesat.models.PUZZLES and path != ROOT / "models/__init__.py":
            constants = {
                node.value for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Constant)
            }
            assert constants.isdisjoint(puzzlesat.models.PUZZLES), path


def test_no_module_imports_itself_by_any_path():
    paths = [*SOURCES, ROOT / "cli.py", ROOT / "__init__.py"]
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix("__init__").rstrip("."): path
        for path in paths
    }

    def module_of(name):
        return name if name in modules else name.rpartition(".")[0]

    graph = {name: {module_of(one) for one in imported(path, ours=True)} for name, path in modules.items()}
    assert set(TopologicalSorter(graph).static_order()) == set(modules)


@pytest.mark.parametrize(
    ("modules", "files"),
    [
        ("cp_model_helper|ortools_helper", {"solvers/cpsat.py", "solvers/ortools_helper.py"}),
        ("pysolvers", {"solvers/minisat.py", "solvers/sat.py"}),
        ("subprocess|multiprocessing", {"processes/__init__.py", "processes/systems.py"}),
    ],
)
def test_few_files_touch_what_is_hard_to_get_right(modules, files):
    touching = (path for path in SOURCES if any(re.search(modules, name) for name in imported(path)))
    assert {f"{path.parent.name}/{path.name}" for path in touching} == files


def test_the_tests_run_the_checkout():
    assert Path(puzzlesat.__file__).resolve().parent == ROOT.resolve()


def test_every_package_ships():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(["puzzlesat", *path.parent.relative_to(ROOT).parts]) for path in SOURCES}
    assert set(listed) == {"puzzlesat", *found}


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
        r"pandas|numpy|rich|pysat|psutil|drawing|compare|exchange|lowering|checks|dataclasses|tempfile|logging", log
    )


@pytest.mark.parametrize("puzzle", ["pyramid", "xiangqi"])
def test_a_solve_in_plain_clauses_imports_no_lowering_of_integers(puzzle):
    command = [sys.executable, "-X", "importtime", "-m", "puzzlesat", "solve", puzzle, EXAMPLES / f"{puzzle}.in"]
    log = subprocess.run([*command, "--in-process"], capture_output=True, text=True, check=True).stderr
    assert "lowering.cnf" in log
    assert not re.findall(r"lowering\.(?:integers|linear|global_constraints|circuits)|ortools|numpy", log)


def test_a_caller_still_gets_the_whole_of_logging_and_of_or_tools():
    steps = "import puzzlesat; puzzlesat.connect(); import logging, ortools; from ortools.sat.python import cp_model"
    uses = "logging.getLogger(ortools.__version__); cp_model.CpSolver().solve(cp_model.CpModel())"
    assert subprocess.run([sys.executable, "-c", f"{steps}; {uses}"]).returncode == 0
