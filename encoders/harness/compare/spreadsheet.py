"""Results as CSV."""

import csv
from collections.abc import Iterable
from io import StringIO

from ....models.io import files
from .rows import COLUMNS, Row
from .store import FORMAT_VERSION, Results

_SETTINGS = ("puzzle", "time_limit", "memory_limit", "bound")
_STARTS_A_FORMULA = ("=", "+", "-", "@")


def text(results: Results) -> str:
    return _lines([[*COLUMNS, *_SETTINGS, "format_version"], *(_cells(results, row) for row in results.rows)])


class GrowingSheet:
    """Keeps a CSV file abreast of a comparison that is still running."""

    def __init__(self, path: str, so_far: Results) -> None:
        self._path, self._so_far, self._begun = path, so_far, False

    def add(self, row: Row) -> None:
        if files.is_stream(self._path):
            return
        if not self._begun:
            files.write(self._path, text(self._so_far))
            self._begun = True
        with files.explained("write", self._path), open(self._path, "ab") as file:
            file.write(_lines([_cells(self._so_far, row)]).encode(errors="backslashreplace"))


def _cells(results: Results, row: Row) -> list[object]:
    values = [*(row[name] for name in COLUMNS), *(results.settings.get(name) for name in _SETTINGS), FORMAT_VERSION]
    return [_as_text(value) if isinstance(value, str) else value for value in values]


def _as_text(value: str) -> str:
    """An apostrophe stops a spreadsheet from running a file's name as a formula."""
    return f"'{value}" if value.lstrip().startswith(_STARTS_A_FORMULA) or value[:1].isspace() else value


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()
