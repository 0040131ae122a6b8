"""Numbers that remember the variable that they came from, so that a mistaken call can be refused at its line."""

import sys
from collections.abc import Callable, Sequence
from os.path import basename, dirname
from typing import Any, ClassVar, Self

from ...models.errors import Mistake
from .variables import Family, Variables, name_among

_OUR_SOURCE = dirname(dirname(__file__))


class Traced(int):
    """A number that came from a variable. Arithmetic on it gives another number, and no expression."""

    __slots__ = ()

    def __neg__(self) -> Self:
        return type(self)(-int(self))

    def __reduce__(self) -> tuple[type[int], tuple[int]]:
        return int, (int(self),)


class Tagged(Traced):
    """A literal that knows which formula made it. Each formula has a subclass of its own."""

    __slots__ = ()
    families: ClassVar[Sequence[Family]]

    def __invert__(self) -> int:
        raise refusal("~x is no negation here; write -x")


def new_tag(formula: Variables) -> type[Tagged]:
    """Each literal's negation is made once, since a clause costs little more than its negations do."""
    negations: dict[int, Tagged] = {}

    class Literal(Tagged):
        __slots__ = ()
        families = formula.families

        def __neg__(self) -> Any:
            try:
                return negations[self]
            except KeyError:
                return negations.setdefault(self, type(self)(-int(self)))

    return Literal


def _tracing(method: str) -> Callable[[Traced, Any], Any]:
    plain = getattr(int, method)

    def operate(self: Traced, other: Any) -> Any:
        result = plain(self, other)
        if type(result) is not int:
            return result
        is_a_sign = method in ("__mul__", "__rmul__") and type(other) is int and abs(other) == 1
        return type(self)(result) if is_a_sign else Traced(result)

    return operate


for _operator in ("add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"):
    for _method in (f"__{_operator}__", f"__r{_operator}__"):
        setattr(Traced, _method, _tracing(_method))


def name_of(literal: Tagged) -> str:
    return name_among(literal.families, abs(literal))


def refusal(cause: str) -> Mistake:
    return Mistake(f"{users_place()}: {cause}")


def users_place() -> str:
    """The innermost line that is not ours."""
    frame = sys._getframe()
    while frame.f_back and (
        frame.f_code.co_filename.startswith(_OUR_SOURCE) or frame.f_globals.get("__name__") == "contextlib"
    ):
        frame = frame.f_back
    return f"{basename(frame.f_code.co_filename)}, line {frame.f_lineno}"
