"""Finding and loading an encoding: a built-in one, a user's file, or a user's function.

An encoding is a function `solve(instance, ask)`, whose keyword-only parameters are settings. Beside it may stand
SOLVER, its default solver if that is not CP-SAT, and SETTINGS, its own defaults for the other settings.
"""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from ... import models
from ...models.errors import InputError, PuzzlesatError, require_type, unknown_name
from ...models.io import files
from ...models.io.reading import Notify, ignore
from ..solvers import CPSAT

Choice = str | os.PathLike[str] | Callable[..., Any] | None  # None for the default

SOURCE_LIMIT = 16 * files.MEGABYTE


class Encoding(NamedTuple):
    """A user's travels as its text or its pickle, so that any process or machine can load it."""

    name: str
    source: bytes | None = None
    is_function: bool = False

    @property
    def is_users(self) -> bool:
        return self.source is not None


class Loaded(NamedTuple):
    solve: Callable[..., Any]
    solver: str
    settings: Mapping[str, object]

    @classmethod
    def of(cls, solve: Callable[..., Any], beside: Mapping[str, Any]) -> "Loaded":
        return cls(solve, str(beside.get("SOLVER", CPSAT)), beside.get("SETTINGS", {}))


def package(puzzle: str, part: str = "") -> ModuleType:
    """A puzzle's package of encodings, or the module `part` of it."""
    return import_module(f"..{models.load(puzzle).name}.{part.replace('-', '_')}".removesuffix("."), __package__)


def built_in(puzzle: str) -> tuple[str, ...]:
    return tuple(package(puzzle).ENCODINGS)


def find(puzzle: str, choice: Choice) -> Encoding:
    names = built_in(puzzle)
    if callable(choice):
        return _packed(choice)
    require_type(choice, "the encoding", "a name, a file or a function", str, os.PathLike, type(None))
    name = names[0] if choice is None else os.fspath(choice)
    if name in names:
        return Encoding(name)
    if name.endswith(".py"):
        files.require_within(source := files.read(name, SOURCE_LIMIT), SOURCE_LIMIT, name)
        _compiled(encoding := Encoding(name, source))
        return encoding
    if owners := [other for other in models.PUZZLES if name in built_in(other)]:
        raise InputError(f"{name} encodes {owners[0]}, not {puzzle}. The choices: {', '.join(names)}, FILE.py")
    raise unknown_name(f"{puzzle} encoding", name, [*names, "FILE.py"])


@contextmanager
def loaded(puzzle: str, encoding: Encoding, notify: Notify = ignore) -> Iterator[Loaded]:
    if encoding.source is None:
        module = package(puzzle, encoding.name)
        yield Loaded.of(module.solve, vars(module))
    elif encoding.is_function:
        import pickle

        with _loading(encoding):
            unpacked = pickle.loads(encoding.source)
        yield unpacked
    else:
        with _standing_in(package(puzzle), encoding.name) as module:
            with _loading(encoding):
                exec(_compiled(encoding), vars(module))
            if not callable(getattr(module, "solve", None)):
                raise InputError(f"{encoding.name} defines no function solve(instance, ask)")
            _note_shadowed_helpers(package(puzzle), encoding.name, notify)
            yield Loaded.of(module.solve, vars(module))


def describe_fault(error: BaseException, encoding: Encoding) -> str:
    """An exception in one line, with its place: the deepest in the user's code, if it passed there."""
    from traceback import extract_tb

    frames, ours = extract_tb(error.__traceback__), os.path.dirname(os.path.dirname(__file__))
    own = [frame for frame in frames if frame.filename == encoding.name]
    frame = (own or [frame for frame in frames if not frame.filename.startswith((ours, sys.base_prefix))] or frames)[-1]
    return f"{os.path.basename(frame.filename)}, line {frame.lineno}: {type(error).__name__}: {error}"


def _packed(function: Callable[..., Any]) -> Encoding:
    import cloudpickle

    inner = getattr(function, "func", function)  # of a functools.partial
    name = getattr(inner, "__name__", type(inner).__name__)
    beside = {
        **getattr(inner, "__globals__", {}),
        **getattr(inner, "__dict__", {}),
        **getattr(function, "__dict__", {}),
    }
    # A worker may lack the function's module, so that is sent by value too, unless it is ours.
    home = sys.modules.get(getattr(inner, "__module__", ""))
    if home and not home.__name__.startswith(f"{__name__.partition('.')[0]}."):
        cloudpickle.register_pickle_by_value(home)
    try:
        return Encoding(name, cloudpickle.dumps(Loaded.of(function, beside)), is_function=True)
    except Exception as error:
        raise InputError(f"{name} cannot be sent to the process that runs it: {error}") from None
    finally:
        with suppress(ValueError):
            cloudpickle.unregister_pickle_by_value(home)


@contextmanager
def _loading(encoding: Encoding) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        fault = error if isinstance(error, PuzzlesatError) else describe_fault(error, encoding)
        raise InputError(f"the encoding could not be loaded: {fault}") from error


@contextmanager
def _standing_in(home: ModuleType, path: str) -> Iterator[ModuleType]:
    """A module in the puzzle's package, where a copy of a built-in keeps its relative imports.

    The file's own folder is searched last, by plain and relative imports alike.
    """
    folder, known = os.path.dirname(os.path.abspath(path)), set(sys.modules)
    module = sys.modules[f"{home.__name__}.users_own"] = ModuleType(f"{home.__name__}.users_own")
    module.__package__, module.__file__ = home.__name__, path
    for searched in (sys.path, home.__path__):
        searched.append(folder)
    try:
        yield module
    finally:
        for searched in (sys.path, home.__path__):
            del searched[max(place for place, entry in enumerate(searched) if entry == folder)]
        for name in set(sys.modules) - known:  # so that the next run in this process sees any edits
            if os.path.dirname(os.path.abspath(getattr(sys.modules[name], "__file__", None) or "/")) == folder:
                vars(home).pop(name.removeprefix(f"{home.__name__}."), None)
                del sys.modules[name]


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


def _compiled(encoding: Encoding) -> CodeType:
    try:
        return compile(encoding.source or b"", encoding.name, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{encoding.name}, line {error.lineno}: {error.msg}") from None
    except ValueError as error:
        raise InputError(f"{encoding.name} is not Python: {error}") from None
