"""Results as CSV."""

import csv
from collections.abc import Iterable
from functools import lru_cache
from io import StringIO
from itertools import chain
from typing import Any

from ....models.errors import explained
from ....models.io import files
from .rows import COLUMNS, Row
from .store import ADDED_IN_FORMAT_2, FORMAT_VERSION, Results

# New columns go last, so that the others keep their places.
_HEADINGS = (
    *(name for name in COLUMNS if name not in ADDED_IN_FORMAT_2),
    *("puzzle", "time_limit", "memory_limit", "bound", "format_version", *ADDED_IN_FORMAT_2, "workers"),
)
_STARTS_A_FORMULA = ("=", "+", "-", "@")


def text(results: Results) -> str:
    return _lines(chain([_HEADINGS], (_cells(results, row, part) for row, part in results.rows_with_parts())))


class GrowingSheet:
    """Keeps a CSV file abreast of a comparison that is still running. A packed one cannot grow, and waits."""

    def __init__(self, path: str, so_far: Results) -> None:
        self._path, self._so_far, self._begun = path, so_far, False

    def add(self, row: Row) -> None:
        if files.is_packed(self._path):
            return
        if not self._begun:
            files.write(self._path, text(self._so_far))
            self._begun = True
        with explained("write", self._path), open(self._path, "ab") as file:
            file.write(_lines([_cells(self._so_far, row, self._so_far.parts[0])]).encode(errors="backslashreplace"))

    def finish(self, results: Results) -> None:
        files.write(self._path, text(results))


def _cells(results: Results, row: Row, part: dict[str, Any]) -> list[object]:
    known = {"puzzle": results.settings["puzzle"], "format_version": FORMAT_VERSION, **part, **row}
    return [_as_text(value) if isinstance(value, str) else value for value in map(known.get, _HEADINGS)]


@lru_cache(maxsize=1024)  # most texts recur in every row
def _as_text(value: str) -> str:
    """An apostrophe stops a spreadsheet from running a file's name as a formula."""
    return f"'{value}" if value.lstrip().startswith(_STARTS_A_FORMULA) or value[:1].isspace() else value


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()
