"""Seeded instances. Each puzzle's `generator` module has OPTIONS and `generate(random, **options)`."""

import os
from random import Random
from typing import NamedTuple

from . import load, package
from .errors import InputError, unknown_name
from .io import files


class Option(NamedTuple):
    help: str
    default: int | str
    choices: range | tuple[str, ...]

    def require_valid(self, name: str, value: int | str) -> None:
        if value in self.choices:
            return
        if isinstance(self.choices, range):
            raise InputError(f"--{name} must be from {self.choices[0]} to {self.choices[-1]}, not {value}")
        raise unknown_name(name, str(value), self.choices)


def options_of(puzzle: str) -> dict[str, Option]:
    return dict(package(puzzle, "generator").OPTIONS)


def generate(puzzle: str, *, seed: int = 0, **options: int | str) -> str:
    """An instance in the judge's format. The same seed and options give the same one."""
    instance = package(puzzle, "generator").generate(Random(str(seed)), **_settled(puzzle, options))
    return load(puzzle).write_instance(instance)


def generate_folder(puzzle: str, folder: str, count: int, seed: int, options: dict[str, int | str]) -> None:
    """One file for each of `count` seeds in a row, named after its options and its seed."""
    if count < 1:
        raise InputError(f"--count must be 1 or more, not {count}")
    label = "-".join(f"{n}{v}" if isinstance(v, int) else v for n, v in _settled(puzzle, options).items())
    for each in range(seed, seed + count):
        text = generate(puzzle, seed=each, **options)
        files.make_folder(folder)
        files.write(os.path.join(folder, f"{puzzle}-{label}-seed{each:03}.in"), text)


def _settled(puzzle: str, given: dict[str, int | str]) -> dict[str, int | str]:
    known = options_of(puzzle)
    for name, value in given.items():
        if name not in known:
            raise InputError(f"--{name} is no option for {puzzle}, which takes --{', --'.join(known)}")
        known[name].require_valid(name, value)
    return {name: given.get(name, option.default) for name, option in known.items()}
