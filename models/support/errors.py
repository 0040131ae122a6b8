"""The errors that puzzlesat reports, each with its exit code, and checks of arguments that raise them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, SupportsIndex

from .messages import quoted


class PuzzlesatError(Exception):
    """The base class of the errors that the command line reports as a message, without a traceback.

    Attributes:
        exit_code: The exit code of a command that ends with this error.
        result: The `Result` of the run that the error ended, with its statistics so far, or None.
    """

    exit_code = 5
    result: Any = None

    def __init__(self, *args: object, result: Any = None) -> None:
        super().__init__(*args)
        self.result = result


class InputError(PuzzlesatError):
    """The input, an argument or an option is invalid. The exit code is 2."""

    exit_code = 2


class InvalidCall(InputError):
    """A user's encoding passed an invalid argument to a method of `Formula`, or to `ask`."""


class BadInstance(InputError):
    """A user's puzzle could not read its instance."""


class UnknownRule(InputError):
    """The setting `without` matches no rule, or several."""


class Impossible(PuzzlesatError):
    """It is proved that no answer exists. An encoding raises this with the reason. The exit code is 3."""

    exit_code = 3


class GaveUp(PuzzlesatError):
    """The search stopped before it reached a conclusion, so an answer may still exist. The exit code is 4."""

    exit_code = 4


class SolverFailed(PuzzlesatError):
    """A solver or an encoding crashed, or gave a wrong result. The exit code is 5."""


class PuzzleFault(SolverFailed):
    """A function of a user's puzzle crashed, or returned a value that it must not."""


class WrongAnswer(PuzzlesatError):
    """An answer breaks a rule of the puzzle. A puzzle's `check` raises this. The exit code is 1.

    Args:
        message: Which rule is broken, and how.
        places: The cells or positions where it is broken, which a picture marks.
        step: The number of moves that were played before it broke.
        readable: The part of the answer that could be read, if its text could not be read to the end.
    """

    exit_code = 1

    def __init__(self, message: str, places: Iterable[object] = (), step: int = 0, readable: Any = None) -> None:
        super().__init__(message)
        self.places = frozenset(places)
        self.step = step
        self.readable = readable


class Malformed(WrongAnswer):
    """An answer is not in the judge's format."""


@contextmanager
def reporting_os_errors(verb: str, path: str) -> Iterator[None]:
    """Turn an OSError in the block into an InputError that says "cannot VERB PATH", with the cause."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "it is a folder" if isinstance(error, IsADirectoryError) else error.strerror or str(error)
        raise InputError(f"cannot {verb} {path}: {cause.lower()}") from None


def unknown_name(kind: str, name: str, known: Iterable[str], listed: str = "") -> InputError:
    """Return the error for a name that is not among `known`, with the closest match as a suggestion.

    If the choices are too many to list, pass a description of them as `listed`.
    """
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    guess = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"there is no {kind} {quoted(name)}.{guess} The choices: {listed or ', '.join(choices)}")


def missing_extra(feature: str, extra: str) -> InputError:
    """Return the error that says how to install the optional dependencies that a feature needs."""
    return InputError(
        f"{feature} needs the extra '{extra}'. In a clone of puzzlesat, run: pip install \".[{extra}]\""
        f' (or, where puzzlesat is installed already: pip install "puzzlesat[{extra}]")'
    )


def require_type(value: object, name: str, wanted: str, *types: type) -> None:
    """Raise an InputError unless the value has one of `types`, which `wanted` describes in words.

    A bool is not accepted as a number.
    """
    if not isinstance(value, types) or (isinstance(value, bool) and bool not in types):
        from reprlib import repr

        raise InputError(f"{name} must be {wanted}, not the {type(value).__name__} {repr(value)}")


def require_function(value: object, name: str) -> None:
    """Raise an InputError unless the value is callable."""
    if not callable(value):
        require_type(value, name, "a function, such as print")


def whole_number(value: Any, name: str, least: int | None = None, most: int | None = None) -> int:
    """Return a whole number of any type, NumPy's included, as an int.

    Raise an InputError that calls the value `name` if it is not a whole number, or lies outside `least` to `most`.
    """
    if not (isinstance(value, float) and value.is_integer()):
        require_type(value, name, "a whole number", SupportsIndex)
    number = int(value)
    if (least is not None and number < least) or (most is not None and number > most):
        if least is None or most is None:
            wanted = f"{least} or more" if most is None else f"{most} or less"
        else:
            wanted = f"from {least} to {most}"
        excess = ", which is past the limit" if most is not None and number > most else ""
        raise InputError(f"{name} must be {wanted}, not {number}{excess}")
    return number
