"""Finding the encodings in a folder, such as a class's homework."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from glob import glob

from ....models.code import SOURCE_LIMIT
from ....models.errors import InputError
from ....models.io import files
from ....models.messages import Notify, abridged

_MOST_NAMED = 10
_IMPORTS = re.compile(r"^[ \t]*(?:from|import)\b.*", re.MULTILINE)
_HAS_SOLVE = re.compile(r"^(?:def +solve\b|solve *=|from\b.*(?:\bsolve\b|\*))", re.MULTILINE)


def encodings_in(folder: str, notify: Notify) -> list[str]:
    """Its Python files or, if it has none, those of its sub-folders, since each student may have one."""
    found = _entries(folder, "*.[pP][yY]") or _entries(folder, "*/*.[pP][yY]")
    if not found:
        raise InputError(f"the folder {folder} holds no encoding, which is a file named *.py")
    if passed_over := _passed_over(folder, found):
        notify(f"no encoding is taken from {', '.join(abridged(passed_over, _MOST_NAMED))}")
    return _without_helpers([os.path.join(folder, name) for name in found])


def _entries(folder: str, pattern: str) -> list[str]:
    return sorted(name for name in glob(pattern, root_dir=folder) if not name.startswith("__"))


def _passed_over(folder: str, found: Sequence[str]) -> list[str]:
    """What may be someone's work, though none of its files was found."""
    used = {name.split(os.sep)[0] for name in found}
    others = [os.path.join(folder, name) for name in _entries(folder, "*") if name not in used]
    return sorted(path for path in others if os.path.isdir(path) or ".py" in os.path.basename(path).lower())


def _without_helpers(paths: Sequence[str]) -> list[str]:
    """A helper has no `solve`, and a file beside it imports it."""
    texts = {path: _text(path) for path in paths}
    imported = {
        os.path.join(os.path.dirname(path), f"{word}.py")
        for path, text in texts.items()
        for word in re.findall(r"\w+", " ".join(_IMPORTS.findall(text)))
    }
    return [path for path in paths if path not in imported or _HAS_SOLVE.search(texts[path])] or list(paths)


def _text(path: str) -> str:
    with suppress(InputError):  # its row will say so
        return files.to_text(files.read(path, SOURCE_LIMIT))
    return ""
