"""Reading the lists that the command line's --encoding, --solver and --set give to `compare`."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, product

from puzzlesat.encoders.runner import settings


def setting_values_from_options(pairs: Iterable[tuple[str, str]]) -> dict[str, Iterable[str]]:
    """Return the values of each setting, from the (NAME, "A,B") pairs of --set.

    Repeating a name adds more values. The exception is `without`, whose repeats are combined as in every other command:
    each value then leaves out one choice from every repeat.
    """
    given = defaultdict(list)
    for name, values in pairs:
        given[name].append(values.split(","))
    return {
        name: (settings.JOINER.join(filter(None, rules)) for rules in product(*lists))
        if name == settings.WITHOUT
        else chain(*lists)
        for name, lists in given.items()
    }


def names_from_options(values: Iterable[str]) -> list[str]:
    """Return the encodings or solvers that a repeated option names, each value being a list with commas.

    The commas in the name of an existing file are kept, and so are all those from `cmd:` on.
    """
    names: list[str] = []
    for value in values:
        before, *command = re.split(r"(?:^|,)\s*(?=cmd:)", value, maxsplit=1)
        parts = [*filter(None, map(str.strip, before.split(","))), *command]
        names += parts if parts and not os.path.lexists(value) else [value]
    return names
