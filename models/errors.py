"""The ways in which a job ends without an answer."""

from collections.abc import Iterable
from typing import Any


class PuzzlesatError(Exception):
    """Anything that puzzlesat reports in a sentence instead of a traceback."""

    exit_code = 5
    result: Any = None  # the Result of the run that it ended, with the figures so far


class InputError(PuzzlesatError):
    """Bad input or usage."""

    exit_code = 2


class Unsupported(InputError):
    """An encoding paired with a solver or a format that cannot take its formulas."""


class Impossible(PuzzlesatError):
    """It is proved that no answer exists."""

    exit_code = 3


class GaveUp(PuzzlesatError):
    """The search stopped short; an answer may still exist."""

    exit_code = 4


class SolverFailed(PuzzlesatError):
    """A solver or an encoding crashed, or gave a wrong result."""


class WrongAnswer(PuzzlesatError):
    """An answer breaks a rule: at `places` (cells or positions), once `step` moves are played."""

    exit_code = 1

    def __init__(self, message: str, places: Iterable[object] = (), step: int = 0) -> None:
        super().__init__(message)
        self.places = frozenset(places)
        self.step = step


class Malformed(WrongAnswer):
    """An answer is not in the judge's format."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    guess = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"there is no {kind} {quoted(name)}.{guess} The choices: {', '.join(choices)}")


def quoted(text: str) -> str:
    """Someone's text, made short and printable enough for a one-line message."""
    return repr(text if len(text) <= 24 else text[:20] + "...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
