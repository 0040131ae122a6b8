"""The headings, the cells and the key of the summary table, for every medium that shows it."""

from collections.abc import Iterator, Sequence
from statistics import median

from puzzlesat.encoders.commands.compare.running.rows import instance_of
from puzzlesat.models.sizing import format_size

from .ratios import format_ratio
from .summary import VIRTUAL_BEST, VariantSummary, seconds_to_answer, superlative


def headings(ranked: Sequence[VariantSummary]) -> list[str]:
    """Return the headings of the summary table."""
    scores = ("size ratio", "proved", "found (s)") if ranked and ranked[0].is_by_size else ("PAR-2 (s)", "median (s)")
    return ["encoding / solver", "solved", *scores, "answer", "variables", "constraints", "unsolved"]


def cells(variant: VariantSummary) -> list[str]:
    """Return a variant's row of the summary table."""
    solved, sizes = variant.solved, [row["size"] for row in variant.sized]
    if variant.is_by_size:
        ratio = variant.size_ratio
        shown_ratio = "-" if ratio is None else format_ratio(ratio)
        scores = [shown_ratio, str(len(variant.finished)), _median([*map(seconds_to_answer, solved)], ".3f")]
    else:
        scores = [f"{variant.par2:.3f}", _median(variant.times, ".3f")]
    return [
        variant.name,
        f"{len(solved)}/{len(variant.rows)}",
        *scores,
        format_size(median(sizes)) if sizes else "-",
        *(_median([row[name] for row in variant.rows if row[name]], ",.0f") for name in ("variables", "constraints")),
        variant.unsolved,
    ]


def key(ranked: Sequence[VariantSummary]) -> Iterator[tuple[str, str]]:
    """Yield each term of the summary table with its meaning."""
    if not ranked:
        return
    yield "solved", "the runs that ended with a checked answer, or with an unrefuted “impossible”"
    if ranked[0].is_by_size:
        best = superlative(ranked[0].sizing)
        yield "size ratio", f"each answer's size over the {best} found on its instance (geometric mean); 1 is best"
        yield "proved", "the runs that proved their answer optimal"
        yield "found", "the median time at which a run gave its final answer"
    else:
        yield "PAR-2", "the mean time of building plus solving, with an unsolved run counted as twice the time limit"
        yield "median", "the median time of the solved runs"
    yield "answer", f"the median size of the answers; {_how_sizes_compare(ranked)}"
    yield "variables, constraints", "the median size of each run's largest formula"
    yield VIRTUAL_BEST, "the best run on each instance and seed"


def _how_sizes_compare(ranked: Sequence[VariantSummary]) -> str:
    """Return how to read the column of median sizes, which favours a variant that solved only the small instances."""
    answered = {frozenset(map(instance_of, variant.sized)) for variant in ranked if variant.sized}
    if len(answered) > 1:
        return "the variants answered different instances, so these are not comparable"
    return f"the {superlative(ranked[0].sizing)} is best" if answered else "no answer here has a size"


def _median(values: Sequence[float], form: str) -> str:
    return format(median(values), form) if values else "-"
