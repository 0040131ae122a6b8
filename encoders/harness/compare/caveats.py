"""What a reader must know before trusting a summary."""

from collections.abc import Iterable, Iterator, Sequence

from ....models.errors import counted, printable
from .store import Results
from .summary import Standing, at_most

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
