"""Generating random instances reproducibly from a seed, singly or as a folder of files."""

import os
import re
from random import Random
from typing import Any

from puzzlesat.models.support.errors import InputError, whole_number
from puzzlesat.models.support.messages import Notify, counted, ignore

from .loader import PuzzleChoice, loaded
from .puzzle import Generator, Option, Puzzle
from .support import files, keeping

MAX_FILES = 1_000_000


def options_of(puzzle: PuzzleChoice) -> dict[str, Option]:
    """Return the options of a puzzle's generator, by name."""
    with loaded(puzzle) as rules:
        return dict(_generator(rules).OPTIONS)


def generate(puzzle: PuzzleChoice, *, seed: int = 0, **options: Any) -> str:
    """Generate a random instance. The same seed and options always give the same one.

    Args:
        puzzle: A built-in puzzle's name, the path of a puzzle's file, or an object with a puzzle's functions.
        seed: The seed of the random number generator.
        **options: The options of the puzzle's generator, such as `depth=5` for the pyramid.

    Returns:
        The instance's text, as `solve` and `check` take it.

    Raises:
        InputError: The puzzle has no generator, or an option is unknown or out of range.
    """
    with loaded(puzzle) as rules:
        return _generated(rules, seed if isinstance(seed, str) else whole_number(seed, "the seed"), options)


def generate_folder(
    puzzle: PuzzleChoice,
    folder: str,
    count: int,
    seed: int,
    options: dict[str, Any],
    notify: Notify = ignore,
    overwrite: bool = False,
) -> None:
    """Write one file for each of `count` consecutive seeds, named after its options and its seed.

    Without `overwrite`, raise an InputError at the first existing file whose content differs.
    """
    count = whole_number(count, "--count", 1, MAX_FILES)
    files.require_writable_folder(folder)
    distinct = set()
    with loaded(puzzle) as rules:
        words = [
            value if isinstance(value, str) else f"{name}{value}"
            for name, value in _with_defaults(rules, options).items()
        ]
        label = re.sub(r"[^\w.-]+", "_", "-".join([files.stem(rules.name), *words]))
        for each in range(seed, seed + count):
            text, path = _generated(rules, each, options), os.path.join(folder, f"{label}-seed{each:03}.in")
            keeping.write(path, text, overwrite)
            distinct.add(hash(text))
    if len(distinct) < count:
        notify(f"some instances repeat: the {count:,} files contain only {counted(len(distinct), 'distinct instance')}")


def _generator(puzzle: Puzzle[Any, Any]) -> Generator:
    if puzzle.generator is None:
        raise InputError(f"{puzzle.name} defines no function generate(random)")
    return puzzle.generator()


def _generated(puzzle: Puzzle[Any, Any], seed: int | str, options: dict[str, Any]) -> str:
    return puzzle.write_instance(_generator(puzzle).generate(Random(str(seed)), **_with_defaults(puzzle, options)))


def _with_defaults(puzzle: Puzzle[Any, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Validate the given options, and return them together with the defaults of the others."""
    known = _generator(puzzle).OPTIONS
    for name in given:
        if name not in known:
            taken = ", ".join(f"--{option}" for option in known) or "none"
            raise InputError(f"--{name} is not an option for {puzzle.name}, which takes {taken}")
    settled = {}
    for name, option in known.items():
        if name in given:
            settled[name] = option.validated(name, given[name])
        elif option.default is not None and option.unless not in given:
            settled[name] = option.default
    return settled
