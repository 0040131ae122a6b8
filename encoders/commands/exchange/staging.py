"""Folders of formulas or proofs, which are built in a scratch folder and moved into place when the run has ended."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from puzzlesat.encoders.runner.result import EndReason, Result, RunStatus
from puzzlesat.models.support import files, keeping
from puzzlesat.models.support.errors import InputError, reporting_os_errors

from .header import FORMAT_VERSION

INDEX = "index.json"
_INDEX_LIMIT = 256 * files.MEGABYTE


def is_cut_short(result: Result) -> bool:
    """Return whether the time limit, Ctrl-C or a crash ended a run before it had asked all of its questions.

    The search for the best answer is meant to end at the time limit, so with an answer it counts as complete.
    """
    endings = (RunStatus.TIMEOUT, RunStatus.INTERRUPTED, RunStatus.CRASHED, RunStatus.BAD_INPUT)
    return result.status in endings or result.reason is EndReason.INTERRUPTED


class Staged(NamedTuple):
    """Files that the run's process has written to the scratch folder."""

    files: Sequence[str]
    entry: Mapping[str, Any] | None  # the index's entry for their question, if they have one


class Staging:
    """A folder of outputs that is being built.

    The run's process writes the files. The caller's process keeps the index, so the index survives if the run is
    killed.
    """

    def __init__(
        self, folder: str, target: str, kind: str, settings: Mapping[str, str], expected: Sequence[str] = ()
    ) -> None:
        """Raise InputError now, before the work, if the target cannot take the index and the `expected` files."""
        self._folder, self.target, self._format, self._settings = folder, target, f"puzzlesat {kind}", dict(settings)
        self.questions: list[Mapping[str, Any]] = []
        self._files: list[str] = []
        files.require_writable_folder(target)
        self._require_no_clash([INDEX, *expected])

    def write(self, contents: Mapping[str, str | bytes], entry: Mapping[str, Any] | None = None) -> Staged:
        """Write files to the scratch folder, and return the record to pass to `add`."""
        for name, content in contents.items():
            files.write(os.path.join(self._folder, name), content)
        return Staged(list(contents), entry)

    def add(self, staged: Staged) -> None:
        """Add written files, and their question's entry, to the index."""
        self._files += staged.files
        if staged.entry:
            self.questions.append(staged.entry)

    def publish(self, is_complete: bool) -> None:
        """Move the files to the target, replacing only what an earlier run of this kind put there.

        An incomplete set of files replaces nothing, and goes to a new folder beside the earlier run's. All files are
        first moved onto the target's disk, so that nothing has been replaced if that disk fills up.
        """
        if not is_complete and self._previous_files():
            self.target = keeping.next_name(f"{os.path.abspath(self.target)}.partial", "")
        index = {"format": self._format, "format_version": FORMAT_VERSION, "settings": self._settings}
        self.write({INDEX: json.dumps(index | {"questions": self.questions, "files": self._files}, indent=1) + "\n"})
        target, fresh, previous = self.target, [*self._files, INDEX], self._previous_files()
        self._require_no_clash(fresh)
        files.make_folder(target)
        with reporting_os_errors("write", target), TemporaryDirectory(prefix=".puzzlesat-", dir=target) as landing:
            for name in fresh:
                shutil.move(os.path.join(self._folder, name), os.path.join(landing, name))
            for name in fresh:
                os.replace(os.path.join(landing, name), os.path.join(target, name))
            for name in previous.difference(fresh):
                os.remove(os.path.join(target, name))

    def _require_no_clash(self, names: Sequence[str]) -> None:
        """Raise InputError if one of these names is taken by a file that an earlier run did not write."""
        previous = self._previous_files()
        for name in names:
            if name not in previous and os.path.lexists(path := os.path.join(self.target, name)):
                raise InputError(f"{path} is in the way; choose another folder")

    def _previous_files(self) -> set[str]:
        """Return the target's files that an earlier run's index lists. All versions of the index list them alike."""
        try:
            index = json.loads(files.read(os.path.join(self.target, INDEX), _INDEX_LIMIT))
            listed = {*index["files"], INDEX} if index["format"] == self._format else set()
            return listed.intersection(os.listdir(self.target))
        except (InputError, KeyError, OSError, RecursionError, TypeError, ValueError):
            return set()
