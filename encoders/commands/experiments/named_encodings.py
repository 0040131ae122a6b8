"""Finding the encodings that an experiment runs, and giving each a distinct name."""

import os
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from puzzlesat.encoders.runner.encoding import Encoding, built_in_encodings, find
from puzzlesat.models.support.errors import InputError
from puzzlesat.models.support.messages import Notify

from .lists import UniqueNames, labelled_items, path_of
from .submissions import encodings_in

SettingValues = dict[str, list[str]]  # the values to try, by the setting's name


class NamedEncoding(NamedTuple):
    """An encoding in an experiment, with the values of the settings that it is run with."""

    name: str  # the name in the rows, which is unique even if two functions share a name
    encoding: Encoding
    setting_values: SettingValues = {}
    fault: str = ""  # why it cannot be loaded, if that is known before its runs

    @property
    def variant_count(self) -> int:
        """Return the number of combinations of the settings' values."""
        return prod(map(len, self.setting_values.values()))

    def variants(self) -> Iterator[dict[str, str]]:
        """Return every combination of the settings' values, each as a dictionary."""
        return (
            dict(zip(self.setting_values, values, strict=True)) for values in product(*self.setting_values.values())
        )


def find_encodings(puzzle: str, given: Any, notify: Notify) -> list[NamedEncoding]:
    """Return the given encodings without duplicates. A folder is replaced by the Python files in it."""
    choices: list[tuple[str | None, Any]] = []
    for label, choice in labelled_items(given, "the encodings"):
        for one in _files_of(puzzle, choice, notify):
            if (label, one) not in choices:
                choices.append((label, one))
    names, found = UniqueNames(), [(label, _named_encoding(puzzle, choice)) for label, choice in choices]
    return [named._replace(name=names.new(label or named.name)) for label, named in found]


def _files_of(puzzle: str, choice: Any, notify: Notify) -> list[Any]:
    """Return the encodings in `choice` if it is a folder, and otherwise a list of that one choice."""
    if not isinstance(choice, str | os.PathLike):
        return [built_in_encodings(puzzle)[0] if choice is None else choice]
    if (name := path_of(choice, "an encoding")) in built_in_encodings(puzzle) or not os.path.isdir(name):
        return [name]
    return encodings_in(name, notify)


def _named_encoding(puzzle: str, choice: Any) -> NamedEncoding:
    """Look up an encoding and return it with its name.

    An existing file that cannot be loaded is returned with its fault, so that only its own runs fail. An unknown name
    is a mistake in the command, and raises InputError.
    """
    try:
        encoding = find(puzzle, choice)
    except InputError as error:
        if not (isinstance(choice, str) and choice.lower().endswith(".py") and os.path.lexists(choice)):
            raise
        return NamedEncoding(choice, Encoding(choice, source=b""), fault=str(error))
    return NamedEncoding(encoding.name, encoding)
