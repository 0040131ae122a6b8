"""The cactus, scatter and scaling plots. Each draws a bounded number of marks, however many the runs."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from math import log
from statistics import median
from typing import TypeVar

from .... import models
from ....models.drawing.scene import BLUE, GREY
from .canvas import LOOKS, Canvas, Plot, number_plainly
from .rows import Row
from .summary import VIRTUAL_BEST, Standing, contest, grouped, leading

Key = TypeVar("Key", bound=Hashable)

MOST_VARIANTS = len(LOOKS)
_QUICKEST = 0.001  # seconds; a logarithmic axis has no place for 0
_MOST_POINTS, _MOST_MARKERS, _MOST_SIZES = 400, 15, 25  # on one line
_SCATTER_STEPS = 100  # to an axis; points that are closer are drawn once
_LIMIT = {"color": GREY, "linestyle": ":", "linewidth": 0.8}


def of(puzzle: str, ranked: Sequence[Standing]) -> dict[str, Plot]:
    """`ranked` is as `standings` gives it."""
    variants = ranked[:-1]
    sized = any(row["instance_size"] is not None for one in variants[:MOST_VARIANTS] for row in one.rows)
    unit = models.outline(puzzle).instance_unit
    return {
        "cactus": Plot(partial(_cactus, ranked), "" if ranked else "there is no run to draw"),
        "scatter": Plot(partial(_scatter, variants), _lack_of_a_pair(variants), aspect=0.9),
        "scaling": Plot(partial(_scaling, variants, unit), "" if sized else "no instance's size is known"),
    }


def cactus(standings: Sequence[Standing]) -> str:
    """As SVG."""
    return Plot(partial(_cactus, standings)).svg()


def _cactus(ranked: Sequence[Standing], canvas: Canvas) -> None:
    drawn = {standing.name: _visible(standing.times) for standing in leading(ranked, MOST_VARIANTS)}
    for place, (name, times) in enumerate(drawn.items()):
        counts = _spread(len(times), _MOST_POINTS)
        if name == VIRTUAL_BEST:
            look = {"color": GREY, "alpha": 0.45, "linewidth": 3, "zorder": 1.5}
        else:
            look = LOOKS[place] | {"markevery": _spread(len(counts), _MOST_MARKERS)}
        canvas.line(name, [count + 1 for count in counts], [times[count] for count in counts], **look)
    _note_the_rest(canvas, len(ranked) - 1)
    runs = max(len(standing.rows) for standing in ranked)
    canvas.axes.set(xlabel="runs solved", ylabel="seconds for each", xlim=(0, runs * 1.02 + 0.2))
    canvas.axes.locator_params(axis="x", integer=True, nbins=6)
    canvas.axes.xaxis.set_major_formatter("{x:,.0f}")
    limit, times = ranked[0].time_limit, [time for times in drawn.values() for time in times]
    is_unfinished = any(len(standing.times) < len(standing.rows) for standing in leading(ranked, MOST_VARIANTS))
    _time_axis(canvas, "y", times + [limit] * is_unfinished, limit)


def _scatter(variants: Sequence[Standing], canvas: Canvas) -> None:
    first, second = variants[:2]
    across, up = (_medians(standing, contest) for standing in (first, second))
    points = [(across[key], up[key]) for key in across if key in up]
    times = [time for point in points for time in point]
    low, high = _time_axis(canvas, "x", times, first.time_limit)
    _time_axis(canvas, "y", times, first.time_limit)
    step = log(high / low) / _SCATTER_STEPS
    apart = {(log(x) // step, log(y) // step): (x, y) for x, y in points}
    canvas.axes.plot((low, high), (low, high), color=GREY, linewidth=0.8)
    canvas.axes.plot(*zip(*apart.values(), strict=True), "o", color=BLUE, alpha=0.6, markeredgewidth=0)
    across_label, up_label = (canvas.label(f"{standing.name} (s)", share=0.75) for standing in (first, second))
    canvas.axes.set(xlabel=across_label, ylabel=up_label, box_aspect=1)


def _scaling(variants: Sequence[Standing], unit: str, canvas: Canvas) -> None:
    drawn = variants[:MOST_VARIANTS]
    sizes = sorted({row["instance_size"] for standing in drawn for row in standing.rows} - {None})
    bands = [sizes[n * len(sizes) // _MOST_SIZES : (n + 1) * len(sizes) // _MOST_SIZES] for n in range(_MOST_SIZES)]
    middles = {size: band[len(band) // 2] for band in bands for size in band}
    times: list[float] = []
    for standing, look in zip(drawn, LOOKS, strict=False):
        medians = _medians(standing, lambda row: middles.get(row["instance_size"]))
        across = sorted(size for size in medians if size is not None)
        times += (up := [medians[size] for size in across])
        canvas.line(standing.name, across, up, **look)
    _note_the_rest(canvas, len(variants))
    canvas.axes.set(xlabel=unit, ylabel="median seconds")
    if sizes[-1] > 20 * sizes[0] > 0:
        canvas.axes.set(xscale="log")
        number_plainly(canvas.axes.xaxis, sizes[0], sizes[-1])
    else:
        canvas.axes.locator_params(axis="x", integer=True, nbins=7, min_n_ticks=1)
    _time_axis(canvas, "y", times, drawn[0].time_limit)


def _lack_of_a_pair(variants: Sequence[Standing]) -> str:
    if len(variants) < 2:
        return "it takes two variants to compare"
    shared = set(map(contest, variants[0].rows)).intersection(map(contest, variants[1].rows))
    return "" if shared else "the two best variants share no instance and seed"


def _note_the_rest(canvas: Canvas, variants: int) -> None:
    if variants > MOST_VARIANTS:
        canvas.line(f"(the best {MOST_VARIANTS} of {variants:,} variants)", [], [], linestyle="")


def _time_axis(canvas: Canvas, name: str, times: Iterable[float], limit: float) -> tuple[float, float]:
    """Logarithmic, over these times, with the time limit dotted. Returns its ends."""
    shown = _visible(times)
    low, high = min(shown) / 1.6, max(shown) * 1.6
    canvas.axes.set(**{f"{name}scale": "log", f"{name}lim": (low, high)})
    number_plainly(getattr(canvas.axes, f"{name}axis"), low, high)
    getattr(canvas.axes, "axvline" if name == "x" else "axhline")(limit, **_LIMIT)
    if name == "y" and low < limit < high:
        place = canvas.axes.get_yaxis_transform()
        canvas.axes.text(0.02, limit, "time limit", transform=place, color=GREY, size="small", va="bottom")
    return low, high


def _medians(standing: Standing, key: Callable[[Row], Key]) -> dict[Key, float]:
    groups = grouped(standing.rows, key)
    return dict(zip(groups, _visible(median(map(standing.penalised, rows)) for rows in groups.values()), strict=True))


def _visible(times: Iterable[float]) -> list[float]:
    return [max(time, _QUICKEST) for time in times]


def _spread(length: int, most: int) -> list[int]:
    """Evenly spaced places in a list, with its first and its last."""
    return list(range(length)) if length <= most else [n * (length - 1) // (most - 1) for n in range(most)]
