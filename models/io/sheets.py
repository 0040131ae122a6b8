"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable
from functools import lru_cache
from io import StringIO

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def sheet(rows: Iterable[Iterable[object]]) -> str:
    buffer = StringIO()
    csv.writer(buffer).writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return buffer.getvalue()


@lru_cache(maxsize=1024)  # most texts recur in every row
def _as_text(value: str) -> str:
    """An apostrophe stops a spreadsheet from running a file's name as a formula."""
    return f"'{value}" if value.lstrip().startswith(_STARTS_A_FORMULA) or value[:1].isspace() else value
