"""The results file: one JSON object, a row to a line, and whole again after each row is added."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ....models.errors import InputError
from ....models.io import files
from .rows import COLUMNS, Row, environment

FORMAT, FORMAT_VERSION = "puzzlesat comparison", 1
_END = "\n]}\n"
_FIGURES = ("run", "lower_bound", "variables", "constraints", "seconds", "peak_megabytes")


class Results(NamedTuple):
    settings: dict[str, Any]
    environment: dict[str, Any]
    rows: Sequence[Row]

    @classmethod
    def fresh(cls, settings: dict[str, Any]) -> "Results":
        return cls(settings, environment(), [])

    def text(self) -> str:
        head = {"format": FORMAT, "format_version": FORMAT_VERSION, **self._replace(rows=[])._asdict()}
        return json.dumps(head).removesuffix("]}") + ",".join(f"\n{json.dumps(row)}" for row in self.rows) + _END


def read(path: str) -> Results:
    text = files.to_text(files.read(path, 2**30))
    try:
        stored = _parse(text)
        if stored["format"] != FORMAT:
            raise ValueError
        if stored["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {stored['format_version']}; this release reads {FORMAT_VERSION}"
            )
        rows = [{name: row[name] for name in COLUMNS} for row in stored["rows"]]
        figures = [stored["settings"][limit] for limit in ("time_limit", "memory_limit")]
        figures += [row[name] for row in rows for name in _FIGURES]
        if not all(isinstance(figure, int | float) for figure in figures):
            raise ValueError
        return Results(dict(stored["settings"]), dict(stored["environment"]), sorted(rows, key=lambda row: row["run"]))
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path} is not a results file of `puzzlesat compare`, or is damaged") from None


def _parse(text: str) -> Any:
    """A full disk or a power cut may tear the last line. The rows above it still count."""
    for mended in (text, text.rstrip().removesuffix(",") + _END):
        with suppress(ValueError):
            return json.loads(mended)
    return json.loads(text.rpartition("\n")[0].removesuffix(",") + _END)


def resumed(path: str, settings: dict[str, Any]) -> Results:
    stored = read(path)
    if changed := [name for name, value in settings.items() if stored.settings.get(name) != value]:
        names = ", ".join(name.replace("_", " ") for name in changed)
        raise InputError(f"{path} was made with other settings ({names}); repeat those, or leave out --resume")
    return stored


class Journal:
    """Nothing is written until the first row comes, so a run that fails to start leaves the file alone."""

    def __init__(self, path: str, so_far: Results) -> None:
        self.path, self.rows = path, len(so_far.rows)
        self._unwritten: Results | None = so_far

    def add(self, row: Row) -> None:
        with files.explained("write", self.path):
            if self._unwritten is not None:
                if not self.rows and os.path.isfile(self.path):
                    os.replace(self.path, self.path + ".bak")
                files.write(self.path, self._unwritten.text())
                self._unwritten = None
            with open(self.path, "r+b") as file:
                file.seek(-len(_END), os.SEEK_END)
                file.write(f"{',' if self.rows else ''}\n{json.dumps(row)}{_END}".encode())
        self.rows += 1
