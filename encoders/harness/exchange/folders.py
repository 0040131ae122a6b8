"""Folders of formulas or proofs: filled in a scratch place, and put in the user's only when a run ends well."""

import json
import os
import shutil
from collections.abc import Sequence
from typing import Any

from ....models.errors import InputError
from ....models.io import files

FORMAT_VERSION = 1
INDEX = "index.json"


class Staging:
    """The index is rewritten with each entry, so that it is whole whenever the run is killed."""

    def __init__(self, folder: str, target: str, kind: str, expected: Sequence[str] = ()) -> None:
        """Fails now, rather than after the work, if the target cannot take the index and the `expected` files."""
        self.folder, self._target = folder, target
        self._index: dict[str, Any] = {"format": f"puzzlesat {kind}", "format_version": FORMAT_VERSION}
        self._index |= {"questions": [], "files": []}
        _require_writable(target)
        self._require_room([INDEX, *expected])
        self._save()

    def add(self, contents: dict[str, str | bytes], **entry: object) -> None:
        """Writes some files and, if there is anything to say of them, an entry on their question."""
        for name, content in contents.items():
            files.write(os.path.join(self.folder, name), content)
        self._index["files"] += contents
        self._index["questions"] += [entry] if entry else []
        self._save()

    def reload(self) -> list[dict[str, Any]]:
        """The entries that the run's process added."""
        self._index = _read_index(self.folder)
        return list(self._index["questions"])

    def publish(self) -> None:
        """Replaces what an earlier run of this kind put in the target, and touches nothing else there."""
        target, fresh = self._target, [*_read_index(self.folder)["files"], INDEX]
        self._require_room(fresh)
        files.make_folder(target)
        with files.explained("write", target):
            for name in self._stale():
                os.remove(os.path.join(target, name))
            for name in fresh:
                shutil.move(os.path.join(self.folder, name), os.path.join(target, name))

    def _require_room(self, names: Sequence[str]) -> None:
        stale = self._stale()
        for name in names:
            if name not in stale and os.path.lexists(path := os.path.join(self._target, name)):
                raise InputError(f"{path} is in the way; choose another folder")

    def _stale(self) -> list[str]:
        try:
            index = _read_index(self._target)
            listed = [*index["files"], INDEX] if index["format"] == self._index["format"] else []
            return [name for name in os.listdir(self._target) if name in listed]
        except (KeyError, OSError, TypeError, ValueError):
            return []

    def _save(self) -> None:
        files.write(os.path.join(self.folder, INDEX), json.dumps(self._index, indent=1) + "\n")


def _require_writable(target: str) -> None:
    existing = os.path.abspath(target)
    while not os.path.exists(existing):
        existing = os.path.dirname(existing)
    if not (os.path.isdir(existing) and os.access(existing, os.W_OK)):
        raise InputError(f"cannot write in {target}: it is not a folder that may be written to")


def _read_index(folder: str) -> dict[str, Any]:
    with open(os.path.join(folder, INDEX), "rb") as file:
        return dict(json.load(file))
