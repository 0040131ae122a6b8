"""What each puzzle is: its rules, formats, generator and picture. Nothing here imports a solver."""

from importlib import import_module
from types import ModuleType
from typing import Any

from .errors import require_type, unknown_name
from .puzzle import Puzzle

PUZZLES = ("tris", "pyramid", "xiangqi")


def package(name: str, part: str = "") -> ModuleType:
    """A puzzle's package, or the module `part` of it."""
    require_type(name, "the puzzle", f"one of the names {', '.join(PUZZLES)}", str)
    if name not in PUZZLES:
        raise unknown_name("puzzle", name, PUZZLES)
    return import_module(f".{name}.{part}".removesuffix("."), __name__)


def load(name: str) -> Puzzle[Any, Any]:
    puzzle: Puzzle[Any, Any] = package(name).PUZZLE
    return puzzle
