"""Settings: what a user may swap in an encoding without editing it. They travel and are stored as text."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ...models.errors import InputError, quoted, require_type, unknown_name
from ..solvers.methods import Methods
from .encoding import Loaded

WITHOUT, CPSAT_PREFIX, JOINER = "without", "cpsat.", "+"
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}

Texts = Mapping[str, str]


class Settings(NamedTuple):
    methods: Methods
    without: Collection[str]  # each a rule's id, or a part of its sentence
    cpsat: Texts
    parameters: Mapping[str, Any]  # of the encoding's `solve`


class Parameter(NamedTuple):
    default: Any
    values: range | tuple[Any, ...] | None  # from an annotation such as Annotated[int, range(8)]

    def parsed(self, name: str, text: str) -> Any:
        kind = type(self.default)
        with suppress(KeyError, SyntaxError, ValueError):
            value = _TRUTHS[text.lower()] if kind is bool else kind(text) if kind in (int, float, str) else _any(text)
            if self.values is None or value in self.values:
                return value
        raise InputError(f"{name} cannot be {quoted(text)}. The choices: {self.choices()}")

    def choices(self) -> str:
        if isinstance(self.values, range):
            return f"{self.values[0]:,} to {self.values[-1]:,}"
        return ", ".join(map(str, self.values or [_KINDS.get(type(self.default), "any text")]))


def as_texts(given: Mapping[str, Any] | None) -> dict[str, str]:
    """A caller's settings in the form that the command line gives, sorted by name."""
    require_type(given, "settings", "a dictionary, such as {'amo': 'ladder'}", Mapping, type(None))
    texts = {}
    for name, value in (given or {}).items():
        require_type(name, "a setting's name", "text", str)
        if name == WITHOUT and not isinstance(value, str):
            require_type(value, WITHOUT, "a rule's id, or a list of ids", Collection, type(None))
            value = JOINER.join(map(str, value or ()))
        texts[name.strip()] = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return dict(sorted(texts.items()))


def describe(texts: Texts) -> str:
    return " ".join(f"{name}={value}" for name, value in texts.items())


def is_general(name: str) -> bool:
    """Whether every encoding takes it. Any other setting is a parameter of some."""
    return name in (*Methods._fields, WITHOUT) or name.startswith(CPSAT_PREFIX)


def resolved(given: Texts, encoding: Loaded | None) -> Settings:
    """With no encoding, only the general settings are looked at."""
    texts = as_texts(encoding.settings if encoding else {}) | dict(given)
    methods = {name: _method(name, texts[name]) for name in Methods._fields if name in texts}
    without = [words for part in texts.get(WITHOUT, "").split(JOINER) if (words := part.strip())]
    cpsat = {name.removeprefix(CPSAT_PREFIX): text for name, text in texts.items() if name.startswith(CPSAT_PREFIX)}
    for name, text in cpsat.items():
        from ..solvers.cpsat import require_parameter

        require_parameter(name, text)
    own = {name: text for name, text in texts.items() if encoding and not is_general(name)}
    known = parameters(encoding.solve) if encoding and own else {}
    if unknown := [name for name in own if name not in known]:
        raise unknown_setting(unknown[0], known)
    return Settings(Methods(**methods), without, cpsat, {name: known[name].parsed(name, own[name]) for name in own})


def unknown_setting(name: str, parameters: Collection[str]) -> InputError:
    return unknown_name("setting", name, [*Methods._fields, WITHOUT, f"{CPSAT_PREFIX}NAME", *parameters])


def parameters(solve: Callable[..., Any]) -> dict[str, Parameter]:
    from inspect import signature

    found = {}
    for name, parameter in signature(solve).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY:
            limits = (
                one for one in getattr(parameter.annotation, "__metadata__", ()) if isinstance(one, range | tuple)
            )
            found[name] = Parameter(
                None if parameter.default is parameter.empty else parameter.default, next(limits, None)
            )
    return found


def _method(name: str, text: str) -> Any:
    choices: Any = type(Methods._field_defaults[name])
    if text not in list(choices):
        raise unknown_name(f"value of {name} called", text, choices)
    return choices(text)


def _any(text: str) -> Any:
    """For a parameter whose default does not tell its type."""
    from ast import literal_eval

    with suppress(SyntaxError, ValueError):
        return literal_eval(text)
    return text
