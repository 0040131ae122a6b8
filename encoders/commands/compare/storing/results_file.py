"""Writing and reading the results file, which is one JSON object with each row on its own line."""

import json
import sys
from collections.abc import Iterator, Sequence
from io import BytesIO
from math import prod
from reprlib import repr as brief
from typing import Any, NamedTuple

from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.commands.compare.running.environment import environment, installed_versions
from puzzlesat.encoders.commands.compare.running.plan import FORMAT_VERSION, OWN_SOLVER
from puzzlesat.encoders.commands.compare.running.rows import COLUMNS, Row, sorted_with_instance_sizes
from puzzlesat.encoders.commands.experiments.lists import MAX_RUNS
from puzzlesat.encoders.runner.result import RunStatus
from puzzlesat.encoders.runner.settings import DEFAULTS_IN_RELEASE_1, describe
from puzzlesat.models.loader import PUZZLES
from puzzlesat.models.sizing import Sizing
from puzzlesat.models.support import files
from puzzlesat.models.support.errors import InputError

FORMAT = "puzzlesat comparison"
END = "\n]}\n"
RESULTS_LIMIT = 1024 * files.MEGABYTE
ADDED_IN_FORMAT_2 = {"settings": "", "instance_size": None}
ADDED_IN_FORMAT_3 = {"solvers_used": "", "found_by": "", "solver_chosen": False, "trace": None}
ADDED_IN_FORMAT_4 = {"defaults": describe(DEFAULTS_IN_RELEASE_1), "upper_bound": None}
CONDITIONS = ("time_limit", "memory_limit", "bound", "optimal", "workers")

_MAX_LINES = 2 * MAX_RUNS
_FINAL_STATUSES = frozenset(RunStatus) - {RunStatus.RUNNING}
_LARGEST_FIGURE = 1e300  # Sums of numbers below this stay finite.


class Results(NamedTuple):
    """The contents of a results file: the comparison's settings, the machine and versions, and the rows."""

    settings: dict[str, Any]
    environment: dict[str, Any]
    rows: Sequence[Row]

    @classmethod
    def fresh(cls, settings: dict[str, Any]) -> "Results":
        """Return results with no rows, for a comparison that starts on this machine."""
        chosen = [solvers.find(name) for name in settings["solvers"] if name != OWN_SOLVER]
        versions = installed_versions(library for solver in chosen for library in solver.libraries)
        return cls(settings, environment() | ({"solver versions": versions} if versions else {}), [])

    @property
    def missing(self) -> int:
        """Return the number of planned runs that have no row."""
        return max(0, int(self.settings["runs"]) - len({row["run"] for row in self.rows}))

    @property
    def parts(self) -> list[dict[str, Any]]:
        """Return the limits, options and environment of each stretch of runs, which starts at its `first_run`.

        There is a single part unless the results were joined from several files.
        """
        whole = {"first_run": 0, **{name: self.settings[name] for name in CONDITIONS}, "environment": self.environment}
        return self.settings.get("parts") or [whole]

    @property
    def is_optimising(self) -> bool:
        """Return whether any run was made with --optimal."""
        return any(part["optimal"] for part in self.parts)

    @property
    def sizing(self) -> Sizing:
        """Return how the puzzle's sizes compare."""
        return Sizing(self.settings["larger_is_better"], self.settings["whole_sizes"])

    def rows_with_parts(self) -> Iterator[tuple[Row, dict[str, Any]]]:
        """Yield each row with the part that it belongs to."""
        ahead = self.parts[::-1]
        for row in self.rows:
            while len(ahead) > 1 and ahead[-2]["first_run"] <= row["run"]:
                ahead.pop()
            yield row, ahead[-1]

    def text(self, **more: object) -> str:
        """Return the text of the results file, with `more` as extra top-level keys."""
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, **more, **self._replace(rows=[])._asdict()}
        return json.dumps(header).removesuffix("]}") + ",".join(f"\n{json.dumps(row)}" for row in self.rows) + END


def read(path: str) -> Results:
    """Read a results file of any released format, and return it upgraded. Raise InputError if it is damaged."""
    try:
        data = files.read(path, RESULTS_LIMIT)
        files.require_within(data, RESULTS_LIMIT, path)
        header, stored = _parsed(path, data if data.startswith(b'{"') else files.to_text(data).encode())
        if header["format"] != FORMAT:
            raise ValueError
        if (version := header["format_version"]) not in range(1, FORMAT_VERSION + 1):
            raise InputError(f"{path} has format version {brief(version)}; this release reads 1 to {FORMAT_VERSION}")
        settings = _upgraded_settings(header["settings"], version)
        _require_valid_header(Results(settings, header["environment"], []))
        rows = [_checked(_upgraded_row(row, settings, version), place, settings["puzzle"]) for place, row in stored]
        return Results(settings, header["environment"], sorted_with_instance_sizes(rows))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise InputError(f"{path} is not a results file of `puzzlesat compare`, or is damaged") from None
    except MemoryError:
        raise InputError(f"{path} is too large for the available memory") from None


def _upgraded_settings(settings: dict[str, Any], version: int) -> dict[str, Any]:
    """Return the settings with those added that their format did not record."""
    if version < 2:
        runs = prod(len(settings[name]) for name in ("instances", "encodings", "solvers", "seeds"))
        settings = settings | {"settings": {}, "workers": 1, "runs": runs}
    if version < 4:
        settings = settings | {"defaults": dict(DEFAULTS_IN_RELEASE_1), "begun_in_format": version}
        settings |= {"larger_is_better": False, "whole_sizes": True}
    return settings


def _upgraded_row(row: Any, settings: dict[str, Any], version: int) -> Any:
    """Return the row with the columns added that its format lacked. Most of them are left empty."""
    if not isinstance(row, dict):
        return row
    if version < 2:
        row = ADDED_IN_FORMAT_2 | row
    if version < 3:
        row = ADDED_IN_FORMAT_3 | {"solver_chosen": _had_its_solver_chosen(row, settings)} | row
    if version < 4:
        row = ADDED_IN_FORMAT_4 | row
    return row


def _had_its_solver_chosen(row: Row, settings: dict[str, Any]) -> bool:
    """Return whether the user named the solver of a row in format 1 or 2.

    The run's number shows which of the listed solvers it used, unless a join has renumbered the runs.
    """
    named, seeds, number = settings["solvers"], len(settings["seeds"]), row.get("run")
    if "parts" in settings or not (named and seeds and isinstance(number, int)):
        return row.get("solver") in named and row["solver"] != OWN_SOLVER
    return bool(named[(number - 1) // seeds % len(named)] != OWN_SOLVER)


def _parsed(path: str, data: bytes) -> tuple[Any, Iterator[tuple[str, Any]]]:
    """Return the header, and each row with its place for error messages.

    A file in our own layout is read line by line. One that another program has reformatted is parsed as a whole.
    """
    lines = BytesIO(data)
    header = lines.readline().rstrip()
    if header.startswith(b'{"format"') and header.endswith(b'"rows": ['):
        return json.loads(header + b"]}"), _line_by_line(path, lines)
    whole = json.loads(data)
    return whole, ((f"{path}, row {number}", row) for number, row in enumerate(whole["rows"], 1))


def _line_by_line(path: str, lines: BytesIO) -> Iterator[tuple[str, Any]]:
    """Yield each row with its place, and None for a line that is not JSON.

    A broken last line is ignored, because a full disk or a power cut may truncate it. The rows above it still count.
    """
    for number, line in enumerate(lines, 2):
        if number > _MAX_LINES:
            raise InputError(f"{path} is over the limit of {_MAX_LINES:,} lines")
        text = line.strip().removesuffix(b",")
        if text == b"]}" or text.endswith(b"}]}"):  # These brackets close the file, not a row's trace.
            text = text.removesuffix(b"]}")
        if text:
            try:
                yield f"{path}, line {number}", json.loads(text.decode())
            except (RecursionError, ValueError):
                if line.endswith(b"\n") and lines.read(1):
                    yield f"{path}, line {number}", None


def _checked(stored: Any, place: str, puzzle: str) -> Row:
    """Return a stored row with only the known columns, or raise an InputError that says how it is damaged."""

    def damaged(cause: str) -> InputError:
        return InputError(f"{place}: the row is damaged: {cause}")

    if not isinstance(stored, dict):
        raise damaged("it is not a JSON object")
    row = {}
    for name, kinds in COLUMNS.items():
        if not _is_one_of(kinds, value := stored.get(name, ...)):
            raise damaged(f"it has no {name}" if value is ... else f"{name} cannot be {brief(value)}")
        row[name] = sys.intern(value) if type(value) is str else value  # Most strings recur in every row.
    if row["status"] not in _FINAL_STATUSES:
        raise damaged(f"status cannot be {brief(row['status'])}")
    if not all(map(_is_trace_entry, row["trace"] or ())):
        raise damaged(f"trace cannot be {brief(row['trace'])}")
    if puzzle in PUZZLES and row["status"] == RunStatus.SOLVED and row["size"] is None:
        raise damaged("it is solved, but has no size")
    return row


def _is_one_of(kinds: Sequence[type], value: Any) -> bool:
    """Return whether the value has one of these types and, if it is a number, lies in the allowed range."""
    return type(value) in kinds and (type(value) not in (int, float) or 0 <= value < _LARGEST_FIGURE)


def _is_trace_entry(value: Any) -> bool:
    """Return whether the value is a valid [seconds, size, bound]."""
    kinds = [COLUMNS[name] for name in ("seconds", "size", "upper_bound")]
    return isinstance(value, list) and len(value) == len(kinds) and all(map(_is_one_of, kinds, value))


def _require_valid_header(results: Results) -> None:
    """Raise ValueError if the header is damaged, or the KeyError or TypeError that using it would raise later."""
    settings, parts = results.settings, results.parts
    named = [*settings["instances"], *settings["encodings"]]
    texts = [*settings["solvers"], *settings.get("remarks", []), *(text or "" for pair in named for text in pair)]
    texts += settings["defaults"].values()
    integers = [
        settings["runs"],
        settings["begun_in_format"],
        *settings["seeds"],
        *(part["first_run"] for part in parts),
    ]
    limits = [one[name] for one in [settings, *parts] for name in ("time_limit", "workers")]
    optional = [one[name] for one in [settings, *parts] for name in ("memory_limit", "bound", "optimal")]
    described = [results.environment, *(part["environment"] for part in parts)]
    checks = [
        type(settings["puzzle"]) is str,
        all(type(flag) is bool for flag in results.sizing),
        all(len(pair) == 2 for pair in named),
        all(type(text) is str for text in texts),
        all(type(whole) is int for whole in integers),
        all(0 < limit <= sys.float_info.max for limit in limits),
        all(limit is None or 0 <= limit <= sys.float_info.max for limit in optional),
        all(isinstance(facts, dict) for one in described for facts in one.values()),
    ]
    if not all(checks):
        raise ValueError
