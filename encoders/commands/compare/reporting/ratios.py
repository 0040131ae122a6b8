"""Comparing two variants instance by instance, by their times or sizes on the instances that both solved."""

from collections.abc import Callable, Iterable, Sequence
from math import exp, floor, inf, log, log10
from random import Random
from statistics import fmean, quantiles
from typing import NamedTuple

from puzzlesat.encoders.commands.compare.running.rows import Row, grouped, instance_of

from .summary import mean_ratio

_RESAMPLES, _FEWEST_RESAMPLES, _MAX_DRAWS = 2_000, 200, 2_000_000


class Pair(NamedTuple):
    """The times or the sizes of two variants on one instance."""

    instance: str
    first: float
    second: float


class Ratio(NamedTuple):
    """A geometric mean over instances, with its 95% interval."""

    mean: float
    low: float
    high: float


def paired(first: Iterable[Row], second: Iterable[Row], figure: Callable[[Row], float]) -> list[Pair]:
    """Return the two figures for each instance that is in both lists of runs.

    An instance's seeds are averaged into one figure, because they are not independent evidence.
    """

    def mean(rows: Sequence[Row]) -> float:
        figures = list(map(figure, rows))
        if len(set(figures)) == 1:  # Averaging would round a size that every seed found.
            return figures[0]
        return mean_ratio(figures) or fmean(figures)

    ours, theirs = grouped(first, instance_of), grouped(second, instance_of)
    return [Pair(instance, mean(ours[instance]), mean(theirs[instance])) for instance in ours if instance in theirs]


def bootstrapped(ratios: Sequence[float]) -> Ratio:
    """Return the geometric mean of positive ratios, with a bootstrap confidence interval.

    The interval covers the middle 95% of the means of many samples, each drawn from `ratios` with replacement.
    """
    logs = list(map(log, ratios))
    random, resamples = Random(0), max(_FEWEST_RESAMPLES, min(_RESAMPLES, _MAX_DRAWS // len(logs)))
    means = [fmean(random.choices(logs, k=len(logs))) for _ in range(resamples)]
    low, *_, high = (round(cut, 9) for cut in quantiles(means, n=40))  # The cuts are 2.5% apart.
    return Ratio(exp(fmean(logs)), exp(low), exp(high))


def format_figure(value: float) -> str:
    """Return a time or a ratio with three decimals, or more if it needs them to show two significant digits."""
    return f"{value:.{max(3, 1 - floor(log10(value)))}f}"


def format_ratio(ratio: float) -> str:
    """Return a ratio as text. One that is close to 1 gets up to six decimals, so that it does not read as a tie."""
    if ratio in (0, inf):
        return "∞" if ratio else "0.000"
    gap = round(abs(ratio - 1), 6)
    return f"{ratio:.{-floor(log10(gap))}f}" if 0 < gap < 0.001 else format_figure(ratio)
