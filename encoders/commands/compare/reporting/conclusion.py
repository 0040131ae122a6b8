"""The sentences that name the best variant, and say whether its lead over the next is more than noise.

Every ratio is taken over the instances that both variants solved. Unsolved runs are only counted.
"""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from operator import itemgetter

from puzzlesat.encoders.commands.compare.running.rows import DECIDED, instance_of, reason_of
from puzzlesat.models.sizing import format_size
from puzzlesat.models.support.messages import counted, listed, printable

from .ratios import Pair, bootstrapped, format_figure, format_ratio, paired
from .summary import VariantSummary, comparative
from .twins import describe_twins, grouped_with_twins

_FEW_INSTANCES = 10  # With fewer, a bootstrap interval tends to be too narrow.
_MAX_EXAMINED, _MAX_NAMED = 50, 3  # Only the best variants are searched for twins.
_LONGEST_REASON = 200  # characters
_UNDECIDED = "these runs cannot tell them apart"


def conclusion(ranked: Sequence[VariantSummary]) -> str:
    """Return the conclusion for the result of `summarise_variants`. It is empty if there is only one variant."""
    return printable(" ".join(_sentences(ranked[:-1]))) if len(ranked) > 2 else ""


def _sentences(variants: Sequence[VariantSummary]) -> Iterator[str]:
    best, groups = variants[0], grouped_with_twins(variants[:_MAX_EXAMINED])
    if not any(one.solved or one.wrong for one in variants):
        yield f"No variant solved a run, so {_UNDECIDED}."
    elif best.wrong or not best.solved:
        yield "There is no best variant, since each was wrong or solved nothing."
    elif len(groups[0]) == len(variants):
        yield "There is no best variant."
    else:
        yield f"The best variant is {best.name}, which solved {_tally(best)}."
        if ties := [twin.name for twin in groups[0][1:]]:
            yield f"It ties with {listed(ties, _MAX_NAMED)}."
        yield from _worse_answers(best, variants[1:])
        if len(groups) > 1:
            yield from _against_runner_up(best, groups[1][0])
        if wrong := [one.name for one in variants if one.wrong]:
            yield f"Ranked low for being wrong: {listed(wrong)}."
    twins = [group for group in groups if len(group) > 1]
    yield from map(describe_twins, twins[:_MAX_NAMED])
    if len(twins) > _MAX_NAMED:
        yield f"A setting also changed nothing in {counted(len(twins) - _MAX_NAMED, 'more group')} of variants."


def _tally(variant: VariantSummary) -> str:
    """Return how many runs a variant solved, and how the others ended."""
    solved, runs = len(variant.solved), len(variant.rows)
    tally = "its only run" if solved == runs == 1 else f"{solved:,} of {counted(runs, 'run')}"
    return f"{tally} ({variant.unsolved})" if variant.unsolved else tally


def _worse_answers(best: VariantSummary, others: Sequence[VariantSummary]) -> Iterator[str]:
    """Yield a sentence if other variants found better answers, which names the one that did so most often."""
    own, sizing = best.sized, best.sizing
    losses = []
    for other in others:
        pairs = paired(own, other.sized, itemgetter("size"))
        losses.append((other, pairs, [pair for pair in pairs if sizing.is_better(pair.second, pair.first)]))
    other, pairs, lost = max(losses, key=lambda loss: len(loss[2]))
    if lost:
        won, widest = sum(sizing.is_better(pair.first, pair.second) for pair in pairs), max(lost, key=_gap)
        share = "" if len(pairs) == 1 else f"{len(lost):,} of "
        yield (
            f"But {'some of ' if won else ''}its answers are worse: {other.name} found a {comparative(sizing)} one on"
            f" {share}{_shared(pairs, 'answered')}{', such as' if len(lost) > 1 else ', with'}"
            f" {format_size(widest.second)} against {format_size(widest.first)} on {widest.instance}."
        )


def _against_runner_up(best: VariantSummary, runner_up: VariantSummary) -> Iterator[str]:
    """Yield sentences that compare the best variant with the next: by time or, with --optimal, first by size."""
    if not runner_up.has_started:
        yield "No other could start."
        return
    yield f"The next, {runner_up.name}, solved {_tally(runner_up) if runner_up.solved else _failure(runner_up)}."
    if set(map(instance_of, best.rows)).isdisjoint(map(instance_of, runner_up.rows)):
        yield f"They share no instance, so {_UNDECIDED}."
        return
    yield from _solved_alone(best, runner_up)
    yield from _solved_alone(runner_up, best)
    if best.is_by_size and runner_up.solved:
        sizes = paired(best.sized, runner_up.sized, itemgetter("size"))
        if not all(best.sizing.is_equal(pair.first, pair.second) for pair in sizes):
            yield from _size_ratio(best, sizes)
            return
        if sizes:
            yield f"Their answers are of equal size on {_shared(sizes, 'answered')}."
        if (proofs := len(best.finished)) != len(runner_up.finished):
            yield f"The best finished {counted(proofs, 'proof')}, and the next {len(runner_up.finished):,}."
    if times := paired(best.finished, runner_up.finished, best.time):
        both = f"On {_shared(times, 'proved' if best.is_by_size else 'solved')}"
        yield from _ratio(times, both + ", the best takes {} times as long as the next", "time", 1)
        yield from _widest_gap(times, lambda seconds: f"{format_figure(seconds)} s")


def _shared(pairs: Sequence[Pair], verb: str) -> str:
    """Return words such as "the 3 instances that both solved"."""
    return f"the {'only instance' if len(pairs) == 1 else counted(len(pairs), 'instance')} that both {verb}"


def _failure(variant: VariantSummary) -> str:
    """Return the words for a variant that solved nothing, with the reason that its first such run gave."""
    reason = next(filter(None, map(reason_of, variant.rows)), "").rstrip(".")
    reason = reason if len(reason) <= _LONGEST_REASON else f"{reason[:_LONGEST_REASON]}.."
    return f"nothing ({variant.unsolved}){': ' if reason else ''}{reason}"


def _solved_alone(variant: VariantSummary, other: VariantSummary) -> Iterator[str]:
    """Yield a sentence that names the instances which one variant solved, and on which the other ran and failed."""
    failed = {row["instance"] for row in other.rows if row["status"] not in DECIDED}
    failed -= set(map(instance_of, other.solved))
    if alone := [instance for instance in dict.fromkeys(map(instance_of, variant.solved)) if instance in failed]:
        yield f"Of the two, only {variant.name} solved {listed(alone, _MAX_NAMED)}."


def _size_ratio(best: VariantSummary, sizes: Sequence[Pair]) -> Iterator[str]:
    """Yield sentences on the sizes that both variants found. A size of 0 gives no ratio, so then wins are counted."""
    sizing, both = best.sizing, f"On {_shared(sizes, 'answered')}"
    if all(pair.first and pair.second for pair in sizes):
        yield from _ratio(
            sizes, both + ", the best's answers are {} times as large as the next's", "size", sizing.sense
        )
    else:
        won = sum(sizing.is_better(pair.first, pair.second) for pair in sizes)
        lost = sum(sizing.is_better(pair.second, pair.first) for pair in sizes)
        yield f"{both}, the best has the {comparative(sizing)} answer on {won:,}, and the next on {lost:,}."
        yield "A size of 0 gives no ratio."
    yield from _widest_gap(sizes, format_size)


def _ratio(pairs: Sequence[Pair], wording: str, respect: str, sense: int) -> Iterator[str]:
    """Yield the mean ratio, in place of the braces in `wording`, and sentences on how far it can be trusted.

    `respect` is "time" or "size". `sense` is 1 if a smaller figure is better, and -1 if a larger one is.
    """
    ratio = bootstrapped([pair.first / pair.second for pair in pairs])
    claim = wording.format(format_ratio(ratio.mean))
    if len(pairs) == 1:
        yield f"{claim}. One instance gives no interval, so {_UNDECIDED} by {respect}."
        return
    yield f"{claim} (geometric mean; 95% interval {format_ratio(ratio.low)} to {format_ratio(ratio.high)})."
    if ratio.low <= 1 <= ratio.high:
        yield f"The interval includes 1, so {_UNDECIDED} by {respect}."
        return
    if sense * (ratio.mean - 1) > 0:
        yield "So on a typical one of these the next does better, though it ranks lower."
    if len(pairs) < _FEW_INSTANCES:
        yield "With so few instances, the interval may be too narrow."


def _widest_gap(pairs: Sequence[Pair], shown: Callable[[float], str]) -> Iterator[str]:
    """Yield a sentence that names the instance on which the two figures differ most, if there is a choice."""
    widest = max(pairs, key=_gap)
    if len(pairs) > 1 and widest.first != widest.second:
        yield f"The gap is widest on {widest.instance}: {shown(widest.first)} against {shown(widest.second)}."


def _gap(pair: Pair) -> tuple[float, float]:
    """Return a key that sorts pairs by the factor between their figures, and then by the difference."""
    low, high = sorted([pair.first, pair.second])
    return high / low if low else inf if high else 1, high - low
