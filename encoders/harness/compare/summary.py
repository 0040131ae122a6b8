"""What the rows add up to: a standing for each variant, anything that must not be, and what limits their worth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple, TypeVar

from .... import models
from ....models.errors import counted, printable
from ..running.result import Status
from .rows import Row
from .store import Results

Key = TypeVar("Key", bound=Hashable)

DECIDED = (Status.SOLVED, Status.IMPOSSIBLE)
NOT_STARTED = (Status.UNREADABLE, Status.UNSUPPORTED, Status.BAD_INPUT)
VIRTUAL_BEST = "virtual best"
HEADINGS = ("encoding / solver", "solved", "PAR-2 (s)", "median (s)", "answer", "variables", "constraints", "others")
METHOD = (
    "Time is building plus solving. PAR-2 is its mean, with a run left unsolved counted as twice the time limit."
    " A proved impossibility counts as solved. Median time and answer size are over the solved runs,"
    " formula sizes over all. The virtual best takes the quickest run on each instance and seed."
)
_ENDLESS = 1e9  # seconds; a longer limit would overflow the sums and the axes


class Standing(NamedTuple):
    name: str
    rows: Sequence[Row]
    time_limit: float

    @property
    def times(self) -> list[float]:
        """Of the runs that were decided, quickest first."""
        return sorted(row["seconds"] for row in self.rows if row["status"] in DECIDED)

    @property
    def par2(self) -> float:
        return fmean(map(self.penalised, self.rows))

    def penalised(self, row: Row) -> float:
        return float(row["seconds"] if row["status"] in DECIDED else 2 * self.time_limit)

    def cells(self) -> list[str]:
        """Its line of the summary table, under HEADINGS."""
        sizes = [[row[name] for row in self.rows if row[name]] for name in ("size", "variables", "constraints")]
        others = Counter(row["status"] for row in self.rows if row["status"] not in DECIDED)
        return [
            self.name,
            f"{len(self.times)}/{len(self.rows)}",
            f"{self.par2:.3f}",
            f"{median(self.times):.3f}" if self.times else "-",
            *(f"{median(values):,.0f}" if values else "-" for values in sizes),
            ", ".join(f"{number} {status}" for status, number in others.items()),
        ]


def variant(row: Row) -> str:
    return printable(f"{row['encoding']} / {row['solver']} {row['settings']}".rstrip())


def contest(row: Row) -> tuple[str, int]:
    return row["instance"], row["seed"]


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def standings(results: Results) -> list[Standing]:
    """Best first, and then the virtual best. A file that could not be read counts against nobody."""
    limit = min(results.settings["time_limit"], _ENDLESS)
    readable = [row for row in _under_one_limit(results) if row["status"] != Status.UNREADABLE]
    ranked = [Standing(name, rows, limit) for name, rows in grouped(readable, variant).items()]
    ranked.sort(key=lambda standing: standing.par2)
    winners = [min(rows, key=ranked[0].penalised) for rows in grouped(readable, contest).values()]
    return [*ranked, Standing(VIRTUAL_BEST, winners, limit)] if ranked else []


def leading(ranked: Sequence[Standing], most: int) -> list[Standing]:
    """The best so many, and the virtual best."""
    return [*ranked[:-1][:most], *ranked[-1:]]


def problems(results: Results) -> Iterator[str]:
    """Wrong answers, and runs whose claims contradict another's checked answer."""
    puzzle = models.outline(results.settings["puzzle"])
    # The answer that says "impossible" has a size too, but contradicts no bound.
    no_answer = None if puzzle.no_answer is None else puzzle.size_of(puzzle.no_answer)
    for name, rows in grouped(results.rows, lambda row: printable(row["instance"])).items():
        answered = (
            row for row in rows if row["status"] == Status.SOLVED and (no_answer is None or row["size"] != no_answer)
        )
        best = min(answered, key=lambda row: row["size"] or 0, default=None)
        for row in rows:
            is_denial = row["status"] == Status.IMPOSSIBLE
            if row["status"] == Status.WRONG:
                yield f"WRONG ANSWER on {name} by {variant(row)}, seed {row['seed']}: {printable(row['message'])}"
            elif best and (is_denial or row["lower_bound"] > (best["size"] or 0)):
                claim = "there is no answer" if is_denial else f"none is under {row['lower_bound']}"
                found = f"{variant(best)} found one" + ("" if best["size"] is None else f" of size {best['size']}")
                yield f"DISAGREEMENT on {name}: {variant(row)}, seed {row['seed']}, claims that {claim}, but {found}"


def mishaps(results: Results) -> list[str]:
    """Why some runs crashed or never started, each reason once."""
    reasons = (
        printable(f"{row['instance'] if row['status'] == Status.UNREADABLE else variant(row)}: {row['message']}")
        for row in results.rows
        if row["status"] in (Status.CRASHED, *NOT_STARTED)
    )
    return list(dict.fromkeys(reasons))


def at_most(most: int, lines: Sequence[str]) -> list[str]:
    return [*lines[:most], *[f"and {len(lines) - most:,} more"] * (len(lines) > most)]


def _under_one_limit(results: Results) -> Iterator[Row]:
    """In joined results, a run that took longer than the shortest limit would have been stopped by it."""
    limit = results.settings["time_limit"]
    for row, part in results.rows_with_parts():
        is_late = part["time_limit"] > limit and row["seconds"] > limit and row["status"] in DECIDED
        yield row | {"status": Status.TIMEOUT, "size": None} if is_late else row


_MOST_NAMED = 8


def caveats(results: Results, ranked: Sequence[Standing]) -> list[str]:
    return list(map(printable, _found(results, ranked)))


def _found(results: Results, ranked: Sequence[Standing]) -> Iterator[str]:
    settings, parts = results.settings, results.parts
    if missing := results.missing:
        lack = f"{counted(missing, 'run')} of {settings['runs']:,} {'is' if missing == 1 else 'are'} missing"
        yield f"{lack}: the comparison is unfinished, and `compare --resume` runs the rest"
    elif len({frozenset(row["instance"] for row in standing.rows) for standing in ranked}) > 1:
        yield "the variants did not all run on the same instances, so their totals cannot be compared"
    described = (", ".join(map(str, part["environment"].get("machine", {}).values())) for part in parts)
    if machines := _several(row["machine"] for row in results.rows) or _several(described):
        yield f"the runs were made on different machines ({machines}), so their times may not be comparable"
    if versions := _several(row["versions"] for row in results.rows):
        yield f"the runs were made with different versions ({versions})"
    if limits := _several(f"{part['time_limit']:g} s" for part in parts):
        yield f"the time limits differ ({limits}); every run is scored under that of {settings['time_limit']:g} s"
    if limits := _several(f"{part['memory_limit']:g} MB" if part["memory_limit"] else "none" for part in parts):
        yield f"the memory limits differ ({limits})"
    yield from settings.get("remarks", [])


def _several(values: Iterable[str]) -> str:
    """Nothing if they are all the same."""
    distinct = list(dict.fromkeys(values))
    return "; ".join(at_most(_MOST_NAMED, distinct)) if len(distinct) > 1 else ""
