"""Results as CSV."""

from itertools import chain
from typing import Any

from ....models.errors import explained
from ....models.io import files
from ....models.io.sheets import sheet
from .rows import COLUMNS, Row
from .store import ADDED_IN_FORMAT_2, ADDED_IN_FORMAT_3, FORMAT_VERSION, Results

# New columns go last, so that the others keep their places.
_HEADINGS = (
    *(name for name in COLUMNS if name not in ADDED_IN_FORMAT_2 | ADDED_IN_FORMAT_3),
    *("puzzle", "time_limit", "memory_limit", "bound", "format_version", *ADDED_IN_FORMAT_2, "workers"),
    *("solvers_used", "found_by", "solver_chosen"),
)


def text(results: Results) -> str:
    return sheet(chain([_HEADINGS], (_cells(results, row, part) for row, part in results.rows_with_parts())))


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
            file.write(sheet([_cells(self._so_far, row, self._so_far.parts[0])]).encode(errors="backslashreplace"))

    def finish(self, results: Results) -> None:
        files.write(self._path, text(results))


def _cells(results: Results, row: Row, part: dict[str, Any]) -> list[object]:
    known = {"puzzle": results.settings["puzzle"], "format_version": FORMAT_VERSION, **part, **row}
    return list(map(known.get, _HEADINGS))
