"""Folders of formulas or proofs: filled in a scratch place, and put in the user's only when a run ends well."""

import json
import os
import shutil
from typing import Any

from ...models import files
from ...models.errors import InputError

FORMAT_VERSION = 1
INDEX = "index.json"


class Staging:
    """The index is rewritten with each entry, so that it is whole whenever the run is killed."""

    def __init__(self, folder: str, kind: str) -> None:
        self.folder = folder
        self._index: dict[str, Any] = {"format": f"puzzlesat {kind}", "format_version": FORMAT_VERSION}
        self._index |= {"questions": [], "files": []}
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

    def publish(self, target: str) -> None:
        """Replaces what an earlier run put in the folder, and touches nothing else there."""
        stale, fresh = _own_files(target), [*_read_index(self.folder)["files"], INDEX]
        for name in fresh:
            if name not in stale and os.path.lexists(os.path.join(target, name)):
                raise InputError(f"{os.path.join(target, name)} is in the way; choose another folder")
        files.make_folder(target)
        with files.explained("write", target):
            for name in stale:
                os.remove(os.path.join(target, name))
            for name in fresh:
                shutil.move(os.path.join(self.folder, name), os.path.join(target, name))

    def _save(self) -> None:
        files.write(os.path.join(self.folder, INDEX), json.dumps(self._index, indent=1) + "\n")


def require_usable(target: str) -> None:
    existing = os.path.abspath(target)
    while not os.path.exists(existing):
        existing = os.path.dirname(existing)
    if not (os.path.isdir(existing) and os.access(existing, os.W_OK)):
        raise InputError(f"cannot write in {target}: it is not a folder that may be written to")


def _read_index(folder: str) -> dict[str, Any]:
    with open(os.path.join(folder, INDEX), "rb") as file:
        return dict(json.load(file))


def _own_files(folder: str) -> list[str]:
    try:
        index = _read_index(folder)
        listed = [*index["files"], INDEX] if index["format"].startswith("puzzlesat ") else []
        return [name for name in os.listdir(folder) if name in listed]
    except (AttributeError, KeyError, OSError, TypeError, ValueError):
        return []
