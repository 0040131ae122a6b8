"""What the rows add up to: a standing for each encoding and solver, and anything that must not be."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple, TypeVar

from .rows import Row
from .store import Results

Key = TypeVar("Key", bound=Hashable)

DECIDED = ("solved", "impossible")
NOT_STARTED = ("unreadable", "unsupported", "bad_input")
VIRTUAL_BEST = "virtual best"
HEADINGS = ("encoding / solver", "solved", "PAR-2 (s)", "median (s)", "answer", "variables", "constraints", "others")
METHOD = (
    "Time is building plus solving. PAR-2 is its mean, with a run left unsolved counted as twice the time limit."
    " A proved impossibility counts as solved. Median time and answer size are over the solved runs,"
    " formula sizes over all. The virtual best takes the quickest run on each instance and seed."
)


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


def pair(row: Row) -> str:
    return printable(f"{row['encoding']} / {row['solver']}")


def printable(text: object) -> str:
    """A file's name may hold control characters, which a terminal would obey."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def standings(results: Results) -> list[Standing]:
    """Best first, and then the virtual best. A file that could not be read counts against nobody."""
    limit = results.settings["time_limit"]
    readable = [row for row in results.rows if row["status"] != "unreadable"]
    ranked = [Standing(name, rows, limit) for name, rows in grouped(readable, pair).items()]
    ranked.sort(key=lambda standing: standing.par2)
    contests = grouped(readable, lambda row: (row["instance"], row["seed"])).values()
    winners = [min(rows, key=ranked[0].penalised) for rows in contests]
    return [*ranked, Standing(VIRTUAL_BEST, winners, limit)] if ranked else []


def problems(results: Results) -> Iterator[str]:
    """Wrong answers, and runs whose claims contradict another's checked answer."""
    for name, rows in grouped(results.rows, lambda row: printable(row["instance"])).items():
        for row in rows:
            if row["status"] == "wrong":
                yield f"WRONG ANSWER on {name} by {pair(row)}, seed {row['seed']}: {printable(row['message'])}"
        best = min((row for row in rows if row["status"] == "solved"), key=lambda row: row["size"], default=None)
        for row in rows:
            if (
                best
                and row["status"] != "wrong"
                and (row["status"] == "impossible" or row["lower_bound"] > best["size"])
            ):
                claim = "there is no answer" if row["status"] == "impossible" else f"none is under {row['lower_bound']}"
                found = f"{pair(best)} found one of size {best['size']}"
                yield f"DISAGREEMENT on {name}: {pair(row)}, seed {row['seed']}, claims that {claim}, but {found}"


def mishaps(results: Results) -> list[str]:
    """Why some runs crashed or never started, each reason once."""
    reasons = (
        f"{printable(row['instance']) if row['status'] == 'unreadable' else pair(row)}: {printable(row['message'])}"
        for row in results.rows
        if row["status"] in ("crashed", *NOT_STARTED)
    )
    return list(dict.fromkeys(reasons))
