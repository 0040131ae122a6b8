"""Settings, which change how an encoding runs without editing it. They are passed around and stored as text.

A setting is either a keyword-only parameter of the encoding, or a general one that every encoding takes. If a name is
both, the encoding's own parameter wins.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from puzzlesat.encoders.backends.solvers import SOLVERS, backend_of
from puzzlesat.encoders.cnf.methods import Methods
from puzzlesat.models.support.errors import InputError, require_type, unknown_name
from puzzlesat.models.support.messages import quoted

if TYPE_CHECKING:
    from .encoding import LoadedEncoding

WITHOUT, JOINER = "without", "+"
GENERAL = "general."  # This prefix reaches a general setting whose name an encoding uses for a parameter.
# Up to release 1.2.0, these names meant the general setting even if an encoding had such a parameter. Stored exports
# and comparisons from then keep that meaning.
RESERVED_SETTINGS = ("amo", "count", "sum", "integer", "circuit", "without")
# These are the defaults that have changed since then.
DEFAULTS_IN_RELEASE_1 = {"integer": "log", "sum": "adder", "full_presolve": "off"}
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_TYPE_DESCRIPTIONS = {bool: "true or false", int: "a whole number", float: "a number"}

Texts = Mapping[str, str]

# These settings are on or off, and each is on by default.
SWITCHES = {
    "hints": "whether the solver gets an encoding's branch_on, cubes and tripwires, and a CpModel's hints",
    "full_presolve": "whether cpsat presolves even a small formula, or one of clauses alone",
    "improve": "whether --optimal goes on from an encoding's answer with the built-in ones",
}


class Settings(NamedTuple):
    """The parsed settings of a run, grouped by the part of the run that uses them."""

    methods: Methods
    without: Collection[str]  # Each is a rule's id, or a part of its sentence.
    solver_parameters: Texts  # The keys are full names, such as cpsat.num_workers.
    parameters: Mapping[str, Any]  # These are passed to the encoding's `solve`.
    hints: bool = True
    improve: bool = True
    full_presolve: bool = True


class Parameter(NamedTuple):
    """A keyword-only parameter of an encoding's `solve`."""

    default: Any
    values: range | tuple[Any, ...] | None  # These come from an annotation such as Annotated[int, range(8)].

    def parsed(self, name: str, text: str) -> Any:
        """Return `text` as a value of the default's type, or raise InputError if it is not an allowed value."""
        kind = type(self.default)
        parse: Callable[[str], Any] = kind if kind in (int, float, str) else _parse_literal
        with suppress(KeyError, SyntaxError, ValueError):
            value = _BOOLEANS[text.lower()] if kind is bool else parse(text)
            if self.values is None or value in self.values:
                return value
        hint = f". For the general setting of that name, write {GENERAL}{name}" if is_general(name) else ""
        raise InputError(f"{name} cannot be {quoted(text)}. The choices: {self.choices()}{hint}")

    def choices(self) -> str:
        """Return a description of the allowed values, for a message."""
        from puzzlesat.models.user_code.annotations import described

        return described(self.values) if self.values else _TYPE_DESCRIPTIONS.get(type(self.default), "any text")


def as_texts(given: Mapping[str, Any] | None) -> dict[str, str]:
    """Return a caller's settings as text, as the command line gives them, sorted by name."""
    require_type(given, "settings", "a dictionary, such as {'amo': 'ladder'}", Mapping, type(None))
    texts = {}
    for name, value in (given or {}).items():
        require_type(name, "a setting's name", "text", str)
        if name.removeprefix(GENERAL) == WITHOUT and not isinstance(value, str):
            require_type(value, WITHOUT, "a rule's id, or a list of ids", Collection, type(None))
            value = JOINER.join(map(str, value or ()))
        texts[name.strip()] = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return dict(sorted(texts.items()))


def describe(texts: Texts) -> str:
    """Return the settings as one line of NAME=VALUE pairs."""
    return " ".join(f"{name}={value}" for name, value in texts.items())


def general_settings() -> dict[str, str]:
    """Return the name and a one-line description of each setting that every encoding takes."""
    return {
        **{name: str(type(default).__doc__) for name, default in Methods()._asdict().items()},
        **SWITCHES,
        WITHOUT: "rules to leave out, joined by +: each an id, or a part of a sentence",
        **{f"{name}.NAME": f"a parameter of {name}" for name, solver in SOLVERS.items() if solver.has_parameters},
    }


def current_defaults() -> dict[str, str]:
    """Return today's default for each setting whose default has differed between releases."""
    return {name: values_of(name)[0] for name in DEFAULTS_IN_RELEASE_1}


def values_of(name: str) -> list[str]:
    """Return the values of a general setting, with the default first, or an empty list if it takes any text."""
    if name in Methods._fields:
        return [str(value) for value in type(getattr(Methods(), name))]
    return ["on", "off"] if name in SWITCHES else []


def is_general(name: str) -> bool:
    """Tell whether every encoding takes a setting of this name."""
    return name.removeprefix(GENERAL) in (*Methods._fields, *SWITCHES, WITHOUT) or _solver_of(name) is not None


def resolve_settings(given: Texts, encoding: "LoadedEncoding | None", defaults: Texts | None = None) -> Settings:
    """Parse the given settings on top of the encoding's defaults, or raise InputError for a bad name or value.

    If `encoding` is None, the names that could be its parameters are skipped, and only dotted names are checked.
    `defaults` replace the defaults of general settings, so the encoding's own still win over them.
    """
    if encoding is None:
        return parse_general_settings({name: text for name, text in given.items() if not name.isidentifier()})
    preset = as_texts(encoding.settings)
    # Reading the parameters imports `inspect`, which is too slow for a plain solve of Tris. Its own settings, such as
    # `general.sum`, cannot be parameters.
    may_be_parameters = given or any(name.isidentifier() and name != "full_presolve" for name in preset)
    known = parameters(encoding.solve) if may_be_parameters else {}
    own = {name: known[name].parsed(name, text) for name, text in (preset | dict(given)).items() if name in known}
    general_defaults = {GENERAL + name: text for name, text in (defaults or {}).items()}
    return parse_general_settings(general_defaults, preset, given, parameters=known)._replace(parameters=own)


def general_part(texts: Texts, parameters: Collection[str] = ()) -> dict[str, str]:
    """Return all settings but the `parameters`, by their plain names. If both spellings occur, the prefixed wins."""
    plain = {name: text for name, text in texts.items() if not name.startswith(GENERAL) and name not in parameters}
    return plain | {name.removeprefix(GENERAL): text for name, text in texts.items() if name.startswith(GENERAL)}


def parse_general_settings(*layers: Texts, parameters: Collection[str] = ()) -> Settings:
    """Parse the settings that every encoding takes, skipping its `parameters`. A later layer overrides an earlier."""
    if unknown := [name for layer in layers for name in layer if not (is_general(name) or name in parameters)]:
        raise unknown_setting(unknown[0], parameters)
    texts = {name: text for layer in layers for name, text in general_part(layer, parameters).items()}
    methods = {name: _parse_method(name, texts[name]) for name in Methods._fields if name in texts}
    switches = {name: _parse_switch(name, texts[name]) for name in SWITCHES if name in texts}
    without = [pattern for part in texts.get(WITHOUT, "").split(JOINER) if (pattern := part.strip())]
    for_solvers = {name: _checked_solver_parameter(name, text) for name, text in texts.items() if _solver_of(name)}
    return Settings(Methods(**methods), without, for_solvers, {}, **switches)


def unknown_setting(name: str, parameters: Collection[str]) -> InputError:
    """Return the error for an unknown setting, which lists the general settings and the given parameters."""
    return unknown_name("setting", name, [*general_settings(), *parameters])


def parameters(solve: Callable[..., Any]) -> dict[str, Parameter]:
    """Return the keyword-only parameters of `solve`, by name."""
    from inspect import signature

    from puzzlesat.models.user_code.annotations import limits_of

    limits = limits_of(solve)
    return {
        name: Parameter(None if parameter.default is parameter.empty else parameter.default, limits.get(name))
        for name, parameter in signature(solve).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }


def _parse_method(name: str, text: str) -> Any:
    choices: Any = type(Methods._field_defaults[name])
    if text not in list(choices):
        raise unknown_name(f"value of {name} called", text, choices)
    return choices(text)


def _parse_switch(name: str, text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise unknown_name(f"value of {name} called", text, values_of(name))
    return _BOOLEANS[text.lower()]


def _solver_of(name: str) -> str | None:
    """Return the solver that a name such as cpsat.num_workers belongs to, or None for any other name."""
    solver, dot, _ = name.partition(".")
    return solver if dot and solver in SOLVERS and SOLVERS[solver].has_parameters else None


def _checked_solver_parameter(name: str, text: str) -> str:
    solver, _, parameter = name.partition(".")
    backend_of(solver, SOLVERS[solver]).require_parameter(parameter, text)
    return text


def _parse_literal(text: str) -> Any:
    """Return `text` as a Python literal if it is one, and otherwise unchanged."""
    from ast import literal_eval

    with suppress(SyntaxError, ValueError):
        return literal_eval(text)
    return text
