"""The puzzles, encodings, solvers and settings that there are."""

from collections.abc import Iterator
from typing import Any

from ... import models
from ..solvers import SOLVERS
from .encoding import Loaded, built_in, package
from .settings import Parameter, as_texts, general, parameters, values_of

_VALUES_LISTED = 100


def catalog() -> dict[str, Any]:
    """The puzzles with their encodings, the solvers and the settings, each with a line on it."""
    puzzles = {
        puzzle: {
            "summary": models.load(puzzle).summary,
            "default": built_in(puzzle)[0],
            "encodings": list(built_in(puzzle)),
            "details": {name: _details(puzzle, name) for name in built_in(puzzle)},
        }
        for puzzle in models.PUZZLES
    }
    return {
        "puzzles": puzzles,
        "solvers": [name for name, solver in SOLVERS.items() if not solver.argument],
        "solver_details": {name + solver.argument: solver.summary for name, solver in SOLVERS.items()},
        "settings": {
            name: {"values": values_of(name), "default": next(iter(values_of(name)), ""), "summary": summary}
            for name, summary in general().items()
        },
    }


def catalog_text() -> str:
    return "".join(f"{line}\n" for line in _lines(catalog()))


def _details(puzzle: str, name: str) -> dict[str, Any]:
    module = package(puzzle, name)
    encoding = Loaded.of(module.solve, vars(module))
    return {
        "summary": (module.__doc__ or name).splitlines()[0],
        "solver": encoding.solver,
        "file": module.__file__,
        "settings": as_texts(encoding.settings),
        "parameters": {name: _parameter(one) for name, one in parameters(encoding.solve).items()},
    }


def _parameter(parameter: Parameter) -> dict[str, Any]:
    values = parameter.values or ()
    listed = list(values) if len(values) <= _VALUES_LISTED else []
    return {"values": listed, "default": parameter.default, "summary": parameter.choices()}


def _lines(known: dict[str, Any]) -> Iterator[str]:
    for puzzle, entry in known["puzzles"].items():
        yield f"{puzzle}: {entry['summary']}"
        for name, details in entry["details"].items():
            marks = f"default, on {details['solver']}" if name == entry["default"] else f"on {details['solver']}"
            yield f"  {name:<12} {details['summary']} ({marks})"
            if own := [f"{key}={one['default']} ({one['summary']})" for key, one in details["parameters"].items()]:
                yield f"  {'':<12}   parameters: {', '.join(own)}"
        yield ""
    yield "solvers:"
    yield from (f"  {name:<12} {summary}" for name, summary in known["solver_details"].items())
    yield "\nsettings, for --set NAME=VALUE; the first value is the default:"
    for name, setting in known["settings"].items():
        yield f"  {name:<12} {': '.join(filter(None, [setting['summary'], ', '.join(setting['values'])]))}"
