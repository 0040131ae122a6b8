"""Seeded instances. Each puzzle's `generator` module has OPTIONS and `generate(random, **options)`."""

import os
from random import Random
from typing import NamedTuple

from . import load, package
from .errors import InputError, counted, require_type, unknown_name, whole_number
from .io import files
from .io.reading import Notify, ignore

MOST_FILES = 1_000_000


class Option(NamedTuple):
    help: str
    default: int | str | None
    choices: range | tuple[str, ...]
    unless: str | None = None  # an option that, if given, leaves this one to the seed instead of the default

    def validated(self, name: str, value: int | str) -> int | str:
        if isinstance(self.choices, range):
            if (number := whole_number(value, name)) not in self.choices:
                raise InputError(f"--{name} must be from {self.choices[0]} to {self.choices[-1]}, not {number}")
            return number
        require_type(value, name, f"one of {', '.join(self.choices)}", str)
        if value not in self.choices:
            raise unknown_name(name, str(value), self.choices)
        return value


def options_of(puzzle: str) -> dict[str, Option]:
    return dict(package(puzzle, "generator").OPTIONS)


def generate(puzzle: str, *, seed: int = 0, **options: int | str) -> str:
    """An instance in the judge's format. The same seed and options give the same one."""
    seed = seed if isinstance(seed, str) else whole_number(seed, "the seed")
    instance = package(puzzle, "generator").generate(Random(str(seed)), **_settled(puzzle, options))
    return load(puzzle).write_instance(instance)


def generate_folder(
    puzzle: str, folder: str, count: int, seed: int, options: dict[str, int | str], notify: Notify = ignore
) -> None:
    """One file for each of `count` seeds in a row, named after its options and its seed."""
    if not 1 <= count <= MOST_FILES:
        raise InputError(f"--count must be from 1 to the limit of {MOST_FILES:,}, not {count}")
    label = "-".join(f"{n}{v}" if isinstance(v, int) else v for n, v in _settled(puzzle, options).items())
    distinct = set()
    for each in range(seed, seed + count):
        text = generate(puzzle, seed=each, **options)
        files.make_folder(folder)
        files.write(os.path.join(folder, f"{puzzle}-{label}-seed{each:03}.in"), text)
        distinct.add(hash(text))
    if len(distinct) < count:
        notify(f"some instances repeat: the {count:,} files hold only {counted(len(distinct), 'distinct instance')}")


def _settled(puzzle: str, given: dict[str, int | str]) -> dict[str, int | str]:
    """The options that have a value, given or by default."""
    known = options_of(puzzle)
    for name in given:
        if name not in known:
            raise InputError(f"--{name} is no option for {puzzle}, which takes --{', --'.join(known)}")
    settled = {}
    for name, option in known.items():
        if name in given:
            settled[name] = option.validated(name, given[name])
        elif option.default is not None and option.unless not in given:
            settled[name] = option.default
    return settled
