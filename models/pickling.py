"""Pickles that carry a user's functions and classes whole, so that a machine without their files can run them."""

import marshal
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from io import BytesIO
from pickletools import genops
from types import CodeType
from typing import Any

import cloudpickle

_CACHED_FUNCTION = type(cache(len))
_DIFFERS_BY_SESSION = re.compile(r".*\.py|[0-9a-f]{32}", re.DOTALL)  # a cell's file, or cloudpickle's id for a class


def pickled(value: object, home: str | None) -> bytes:
    return _dumped(_PlaceKeeper, value, home)


def likeness(value: object, home: str | None) -> bytes:
    """What its pickle says, less all that another session of the same script would say otherwise."""
    steps = [(code.name, argument) for code, argument, _ in genops(_dumped(_SetSorter, value, home))]
    kept = [
        (name, argument)
        for name, argument in steps
        if name != "FRAME" and not (type(argument) is str and _DIFFERS_BY_SESSION.fullmatch(argument))
    ]
    return ascii(kept).encode()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Adds what cloudpickle would send by name, or not at all."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHED_FUNCTION) and _travels_whole(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if type(value) is cached_property:
            return cached_property, (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


class _PlaceKeeper(_Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop its file's name
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


class _SetSorter(_Pickler):
    def persistent_id(self, value: object) -> str | None:
        """Only numbers hash alike in every session."""
        if isinstance(value, set | frozenset) and not all(isinstance(member, int) for member in value):
            return ascii(sorted(likeness(member, None) for member in value))
        return None


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _dumped(pickler: type[_Pickler], value: object, home: str | None) -> bytes:
    with _by_value(home), BytesIO() as file:
        pickler(file).dump(value)
        return file.getvalue()


@contextmanager
def _by_value(name: str | None) -> Iterator[None]:
    module = sys.modules.get(name or "")
    if module and not module.__name__.startswith(f"{__name__.partition('.')[0]}."):
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        with suppress(ValueError):
            cloudpickle.unregister_pickle_by_value(module)


def _travels_whole(module: str) -> bool:
    return module == "__main__" or module not in sys.modules or module in cloudpickle.list_registry_pickle_by_value()
