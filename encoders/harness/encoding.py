"""Finding and loading an encoding: a built-in one, a user's file, or a user's function.

An encoding is a function `solve(instance, ask)`, whose keyword-only parameters are settings. Beside it may stand
SOLVER, its default solver if that is not CP-SAT, and SETTINGS, its own defaults for the other settings.
"""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from ... import models
from ...models.code import Portable, compiled, loading, module_for, read_source
from ...models.errors import InputError, require_type, unknown_name
from ...models.io.reading import Notify, ignore
from ..solvers import DEFAULT_SOLVER

Choice = str | os.PathLike[str] | Callable[..., Any] | None  # None for the default


class Encoding(NamedTuple):
    """A user's travels as its text or its pickle, so that any process or machine can load it."""

    name: str
    source: bytes | None = None
    function: Portable | None = None

    @property
    def is_users(self) -> bool:
        return self.source is not None or self.function is not None


class Loaded(NamedTuple):
    solve: Callable[..., Any]
    solver: str
    settings: Mapping[str, object]

    @classmethod
    def of(cls, solve: Callable[..., Any], beside: Mapping[str, Any]) -> "Loaded":
        return cls(solve, str(beside.get("SOLVER", DEFAULT_SOLVER)), beside.get("SETTINGS", {}))


def package(puzzle: str, part: str = "") -> ModuleType:
    """A puzzle's package of encodings, or the module `part` of it."""
    return import_module(f"..{models.load(puzzle).name}.{part.replace('-', '_')}".removesuffix("."), __package__)


def built_in(puzzle: str) -> tuple[str, ...]:
    return tuple(package(puzzle).ENCODINGS)


def find(puzzle: str, choice: Choice) -> Encoding:
    names = built_in(puzzle)
    if callable(choice):
        return _of_function(choice)
    require_type(choice, "the encoding", "a name, a file or a function", str, os.PathLike, type(None))
    name = names[0] if choice is None else os.fspath(choice)
    if name in names:
        return Encoding(name)
    if name.endswith(".py"):
        compiled(source := read_source(name), name)
        return Encoding(name, source)
    if owners := [other for other in models.PUZZLES if name in built_in(other)]:
        raise InputError(f"{name} encodes {owners[0]}, not {puzzle}. The choices: {', '.join(names)}, FILE.py")
    raise unknown_name(f"{puzzle} encoding", name, [*names, "FILE.py"])


@contextmanager
def loaded(puzzle: str, encoding: Encoding, notify: Notify = ignore) -> Iterator[Loaded]:
    if encoding.function:
        with loading("encoding", encoding.name):
            function: Loaded = encoding.function.value
        yield function
    elif encoding.source is None:
        module = package(puzzle, encoding.name)
        yield Loaded.of(module.solve, vars(module))
    else:
        # In the puzzle's package, where a copy of a built-in encoding keeps its relative imports.
        with module_for(encoding.name, f"{package(puzzle).__name__}.users_own") as module:
            with loading("encoding", encoding.name):
                exec(compiled(encoding.source, encoding.name), vars(module))
            if not callable(getattr(module, "solve", None)):
                raise InputError(f"{encoding.name} defines no function solve(instance, ask)")
            _note_shadowed_helpers(package(puzzle), encoding.name, notify)
            yield Loaded.of(module.solve, vars(module))


def _of_function(function: Callable[..., Any]) -> Encoding:
    inner = getattr(function, "func", function)  # of a functools.partial
    name = getattr(inner, "__name__", type(inner).__name__)
    beside = {
        **getattr(inner, "__globals__", {}),
        **getattr(inner, "__dict__", {}),
        **getattr(function, "__dict__", {}),
    }
    return Encoding(name, function=Portable(name, Loaded.of(function, beside), getattr(inner, "__module__", None)))


def _note_shadowed_helpers(home: ModuleType, path: str, notify: Notify) -> None:
    from filecmp import cmp

    for name, module in list(sys.modules.items()):
        if name.startswith(f"{home.__name__}.") and (ours := module.__file__):
            copy = os.path.join(os.path.dirname(path), helper := os.path.basename(ours))
            if os.path.isfile(copy) and not os.path.samefile(copy, path) and not cmp(copy, ours, shallow=False):
                stem = helper.removesuffix(".py")
                notify(
                    f"{copy} is not used: .{stem} means the built-in helper."
                    f" To use yours, call it my_{helper} and import .my_{stem}"
                )
