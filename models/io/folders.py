"""Finding the instances among a folder's files."""

import os
from collections.abc import Iterator

from .. import outline
from ..errors import InputError, explained
from . import files
from .reading import read_instance

# Answers, exports, results and notes often lie beside the instances.
_NOT_INSTANCES = (
    *(".a", ".ans", ".bak", ".html", ".json", ".md", ".ok", ".out", ".py", ".svg"),
    *(".cnf", ".wcnf", ".mzn", ".pb", ".pbtxt", ".drat", ".ipynb", ".pdf"),
)
_SHEETS = (".csv", ".tsv")  # either, so they count only if they read as instances


def instance_files(puzzle: str, path: str) -> Iterator[str]:
    """Those of a folder, in order, or else the path itself."""
    if not os.path.isdir(path):
        yield os.path.normpath(path)
        return
    with explained("list", path):
        names = sorted(os.listdir(path))
    inside = (os.path.normpath(os.path.join(path, name)) for name in names if not name.startswith("."))
    yield from (file for file in inside if _may_be_instance(puzzle, file))


def _may_be_instance(puzzle: str, path: str) -> bool:
    if files.suffix(path) in _SHEETS:
        try:
            read_instance(rules := outline(puzzle), files.read(path, rules.instance_limit))
        except InputError:
            return False
    return not (files.suffix(path) in _NOT_INSTANCES or os.path.isdir(path))
