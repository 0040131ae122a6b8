"""The lines that accompany a summary: what went wrong, and why the figures may mislead."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from puzzlesat.encoders.commands.compare.running.rows import NOT_STARTED, reason_of
from puzzlesat.encoders.commands.compare.storing.results_file import Results
from puzzlesat.encoders.runner.result import RunStatus
from puzzlesat.models.sizing import format_size
from puzzlesat.models.support.messages import abridged, counted, printable

from .scoring import claimed_bound, refutations
from .summary import VariantSummary, comparative
from .variant_names import variant_names, variant_of

_MAX_NAMED, _MAX_CONTRIBUTORS = 8, 40


def problems(results: Results) -> list[str]:
    """Return a line for each wrong answer, and for each claim that another run's checked answer refutes."""
    names, lines = variant_names(results.rows), []
    for row in (row for row in results.rows if row["status"] == RunStatus.WRONG):
        run = f"{row['instance']} by {names[variant_of(row)]}, seed {row['seed']}"
        lines.append(f"WRONG ANSWER on {run}: {row['message']}")
    for row, best in refutations(results):
        run = f"{row['instance']}: {names[variant_of(row)]}, seed {row['seed']}"
        claim = "there is no answer"
        if row["status"] != RunStatus.IMPOSSIBLE:
            claim = f"no answer is {comparative(results.sizing)} than {format_size(claimed_bound(results, row))}"
        found = "one" if best["size"] is None else f"one of size {format_size(best['size'])}"
        lines.append(f"DISAGREEMENT on {run}, claims that {claim}, but {names[variant_of(best)]} found {found}")
    return list(map(printable, lines))


def mishaps(results: Results) -> list[str]:
    """Return the distinct reasons why runs crashed or never started."""
    names = variant_names(results.rows)
    reasons = []
    for row in results.rows:
        if row["status"] in (RunStatus.CRASHED, *NOT_STARTED):
            culprit = row["instance"] if row["status"] == RunStatus.UNREADABLE else names[variant_of(row)]
            reasons.append(printable(f"{culprit}: {reason_of(row)}"))
    return list(dict.fromkeys(reasons))


def caveats(results: Results, ranked: Sequence[VariantSummary]) -> list[str]:
    """Return a line for each reason why the variants' figures may not be comparable."""
    contributors = [line for variant in ranked[:-1] for line in _other_contributors(variant)]
    return list(map(printable, [*_differences(results, ranked), *abridged(contributors, _MAX_CONTRIBUTORS)]))


def _other_contributors(variant: VariantSummary) -> Iterator[str]:
    """Yield a line if other encodings found a variant's answers, and one if it used other solvers than its own."""
    solved = variant.solved
    if finders := Counter(row["found_by"] for row in solved if row["found_by"] not in ("", row["encoding"])):
        answers = f"{finders.total():,} of the {counted(len(solved), 'answer')} of {variant.name}"
        yield f"{' and '.join(finders)} found {answers}; --set improve=off uses only its own"
    used = {row["solvers_used"] for row in variant.rows if row["solvers_used"] not in ("", row["solver"])}
    if used:
        yield f"{variant.name} sent its questions to {' or '.join(sorted(used))}; --solver sends them all to one"


def _differences(results: Results, ranked: Sequence[VariantSummary]) -> Iterator[str]:
    """Yield a line for missing runs, and for each way in which the runs' conditions differ."""
    settings, parts = results.settings, results.parts
    if missing := results.missing:
        shortfall = f"{counted(missing, 'run')} of {settings['runs']:,} {'is' if missing == 1 else 'are'} missing"
        yield f"{shortfall}: the comparison is unfinished, and `compare --resume` runs the rest"
    elif len({frozenset(row["instance"] for row in variant.rows) for variant in ranked}) > 1:
        yield "the variants did not all run on the same instances, so their totals cannot be compared"
    if unreadable := {row["instance"] for row in results.rows if row["status"] == RunStatus.UNREADABLE}:
        yield f"the summary leaves out {counted(len(unreadable), 'instance')} that could not be read"
    described = (", ".join(map(str, part["environment"].get("machine", {}).values())) for part in parts)
    if machines := _listed_if_different(row["machine"] for row in results.rows) or _listed_if_different(described):
        yield f"the runs were made on different machines ({machines}), so their times may not be comparable"
    if versions := _listed_if_different(row["versions"] for row in results.rows):
        yield f"the runs were made with different versions ({versions})"
    if limits := _listed_if_different(f"{part['time_limit']:g} s" for part in parts):
        yield f"the time limits differ ({limits}); every run is scored under that of {settings['time_limit']:g} s"
    megabytes = (f"{part['memory_limit']:g} MB" if part["memory_limit"] else "none" for part in parts)
    if limits := _listed_if_different(megabytes):
        yield f"the memory limits differ ({limits}); every run is scored under the smallest"
    if any(part["optimal"] and row["trace"] is None for row, part in results.rows_with_parts()):
        yield "runs stored before release 1.2.0 do not say when their answers were found, or by which encoding"
    yield from settings.get("remarks", [])


def _listed_if_different(values: Iterable[str]) -> str:
    """Return the distinct values as one string, or an empty string if they are all the same."""
    distinct = list(dict.fromkeys(values))
    return "; ".join(abridged(distinct, _MAX_NAMED)) if len(distinct) > 1 else ""
