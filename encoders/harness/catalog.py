"""Finding and loading encodings, built in or in a user's file.

An encoding is a module with a function `solve(instance, ask)` and, if not CP-SAT, a default `SOLVER`.
"""

import os
import sys
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from ... import models
from ...models.errors import InputError, unknown_name
from ...models.io import files
from ..solvers import COMMAND, CPSAT, SOLVERS

Choice = str | os.PathLike[str] | None  # a built-in's name, a user's file, or the default


class Encoding(NamedTuple):
    """A user's file travels as its text, so that any process or machine can load it."""

    name: str
    source: bytes | None = None


def package(puzzle: str, part: str = "") -> ModuleType:
    """A puzzle's package of encodings, or the module `part` of it."""
    return import_module(f"..{models.load(puzzle).name}.{part}".removesuffix("."), __package__)


def built_in(puzzle: str) -> tuple[str, ...]:
    return tuple(package(puzzle).ENCODINGS)


def find(puzzle: str, choice: Choice) -> Encoding:
    names, name = built_in(puzzle), None if choice is None else os.fspath(choice)
    if name is None or name in names:
        return Encoding(name or names[0])
    if name.endswith(".py"):
        encoding = Encoding(name, files.read(name))
        _compiled(encoding)
        return encoding
    if owners := [other for other in models.PUZZLES if name in built_in(other)]:
        raise InputError(f"{name} encodes {owners[0]}, not {puzzle}. The choices: {', '.join(names)}, FILE.py")
    raise unknown_name(f"{puzzle} encoding", name, [*names, "FILE.py"])


def load(puzzle: str, encoding: Encoding) -> ModuleType:
    if encoding.source is None:
        return package(puzzle, encoding.name.replace("-", "_"))
    # It stands in the puzzle's package, so that a copy of a built-in keeps its relative imports.
    home = package(puzzle).__name__
    module = sys.modules[f"{home}.users_own"] = ModuleType(f"{home}.users_own")
    module.__package__, module.__file__ = home, encoding.name
    sys.path.append(os.path.dirname(os.path.abspath(encoding.name)))
    try:
        exec(_compiled(encoding), vars(module))
    except Exception as error:
        raise InputError(f"the encoding could not be loaded: {describe_fault(error, encoding)}") from None
    if not callable(getattr(module, "solve", None)):
        raise InputError(f"{encoding.name} defines no function solve(instance, ask)")
    return module


def default_solver(module: ModuleType) -> str:
    return str(getattr(module, "SOLVER", CPSAT))


def clause_encodings(puzzle: str) -> list[str]:
    return [name for name in built_in(puzzle) if default_solver(load(puzzle, Encoding(name))) != CPSAT]


def describe_fault(error: BaseException, encoding: Encoding) -> str:
    """An exception in one line, with its place: the deepest in the user's file, if it passed there."""
    from traceback import extract_tb

    frames = extract_tb(error.__traceback__)
    frame = ([frame for frame in frames if frame.filename == encoding.name] or frames)[-1]
    return f"{os.path.basename(frame.filename)}, line {frame.lineno}: {type(error).__name__}: {error}"


def catalog() -> dict[str, Any]:
    """The puzzles with their encodings, and the solvers, each with a line on it."""
    puzzles = {}
    for puzzle in models.PUZZLES:
        modules = {name: load(puzzle, Encoding(name)) for name in built_in(puzzle)}
        puzzles[puzzle] = {
            "summary": models.load(puzzle).summary,
            "default": built_in(puzzle)[0],
            "encodings": list(modules),
            "details": {
                name: {
                    "summary": (module.__doc__ or name).splitlines()[0],
                    "solver": default_solver(module),
                    "file": module.__file__,
                }
                for name, module in modules.items()
            },
        }
    outside = {f"{COMMAND}COMMAND": "any program that reads DIMACS"}
    return {"puzzles": puzzles, "solvers": list(SOLVERS), "solver_details": SOLVERS | outside}


def catalog_text() -> str:
    known, lines = catalog(), []
    for puzzle, entry in known["puzzles"].items():
        lines.append(f"{puzzle}: {entry['summary']}")
        for name, details in entry["details"].items():
            marks = f"default, on {details['solver']}" if name == entry["default"] else f"on {details['solver']}"
            lines.append(f"  {name:<12} {details['summary']} ({marks})")
        lines.append("")
    lines += ["solvers:", *(f"  {name:<12} {summary}" for name, summary in known["solver_details"].items())]
    return "\n".join(lines) + "\n"


def _compiled(encoding: Encoding) -> Any:
    try:
        return compile(encoding.source or b"", encoding.name, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{encoding.name}, line {error.lineno}: {error.msg}") from None
    except ValueError as error:
        raise InputError(f"{encoding.name} is not Python: {error}") from None
