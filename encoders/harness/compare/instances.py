"""The instances of a comparison, from texts, files and folders."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .... import models
from ....models.errors import InputError, require_type
from ....models.io import files
from ....models.io.folders import instance_files
from ....models.io.reading import INSTANCE_LIMIT, read_instance
from .arguments import Names, labelled, path_of

Source = str | bytes | files.Source  # a text, or a file


class Instance(NamedTuple):
    name: str
    path: str  # empty for a text
    parsed: Any
    fault: str = ""  # why it could not be read


def sources(puzzle: str, given: Any) -> dict[str, Source]:
    """By name. They are read only later, once their number is known to be within the limit."""
    names = Names()
    return {names.new(name): source for name, source in dict.fromkeys(_named(puzzle, given))}


def read_all(puzzle: str, named: dict[str, Source]) -> Sequence[Instance]:
    instances = [_read(puzzle, name, source) for name, source in named.items()]
    if all(instance.fault for instance in instances):
        cause = f"{instances[0].name}: {instances[0].fault}" if instances else "the list or the folder is empty"
        raise InputError(f"there is no instance to run: {cause}")
    return instances


def _named(puzzle: str, given: Any) -> Iterator[tuple[str, Source]]:
    for number, (label, one) in enumerate(labelled(given, "the instances"), 1):
        require_type(one, "an instance", "its text, or the Path of a file or a folder", str, bytes, os.PathLike)
        if isinstance(one, os.PathLike):
            paths = instance_files(puzzle, path_of(one, "an instance's file"))
            yield from ((label or path, files.Source(path)) for path in paths)
        else:
            yield label or f"instance {number}", one


def _read(puzzle: str, name: str, source: Source) -> Instance:
    path = source.path if isinstance(source, files.Source) else ""
    try:
        text = files.read(path, INSTANCE_LIMIT) if isinstance(source, files.Source) else source
        return Instance(name, path, read_instance(models.load(puzzle), text))
    except InputError as error:
        is_a_path = isinstance(source, str) and os.path.exists(source)
        hint = "; a str is the instance's own text, so give a file or a folder as a Path" * is_a_path
        return Instance(name, path, None, f"{error}{hint}")
