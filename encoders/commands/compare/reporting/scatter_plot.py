"""The scatter plot, which compares the two best variants run by run.

A run that has no time or size lies on a line of its own, beyond the worse end of its axis.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from math import ceil, inf, log
from os.path import basename
from statistics import median
from typing import Any

from puzzlesat.encoders.commands.compare.running.rows import DECIDED, Row, grouped
from puzzlesat.models.drawing.scene import BLUE, GREY, PAPER, VERMILION
from puzzlesat.models.support.messages import abridged, printable

from .canvas import Canvas
from .summary import VariantSummary, comparative, instance_and_seed

InstanceAndSeed = tuple[str, int]
Spot = tuple[int, int]  # a cell's column and row

_STEPS = 100  # Each axis has this many cells, and the points in one cell are drawn as one.
_MAX_NAMES, _LONGEST_NAME = 8, 32
_LINE_HEIGHT, _GAP, _MARGIN = 5, 2, 5  # in cells: a label's height, its distance from a point, and the unsolved line's
_LABEL_BACKGROUND = {"color": PAPER, "pad": 0, "linewidth": 0}  # This keeps lines from crossing a label.


def why_not_drawn(variants: Sequence[VariantSummary]) -> str:
    """Return the reason why the plot cannot be drawn, or an empty string if it can."""
    if len(variants) < 2:
        return "it takes two variants to compare"
    if set(map(instance_and_seed, variants[0].rows)).isdisjoint(map(instance_and_seed, variants[1].rows)):
        return "the two best variants share no instance and seed"
    return "" if _points(*variants[:2]) else "the two best variants have no time or size to compare"


def draw(variants: Sequence[VariantSummary], canvas: Canvas) -> None:
    """Draw a point for each instance and seed, whose coordinates are the times or sizes of the two best variants."""
    first, second = variants[:2]
    points = _points(first, second)
    canvas.caption += _caption(first, second, list(points.values()))
    figures = [figure for figure in chain(*points.values()) if figure < inf]
    has_unsolved = len(figures) < 2 * len(points)
    low, high, is_log = _set_axes(canvas, figures, is_by_size=first.is_by_size)
    unsolved = _MARGIN if first.is_by_size and first.sizing.larger_is_better else _STEPS - _MARGIN

    def cell(figure: float) -> float:
        if figure == inf:
            return unsolved
        return _STEPS * (log(figure / low) / log(high / low) if is_log else (figure - low) / (high - low))

    cells: dict[Spot, list[InstanceAndSeed]] = defaultdict(list)
    for key, (x, y) in points.items():
        cells[round(cell(x)), round(cell(y))].append(key)
    axes, marks = canvas.axes, [(points[keys[0]], _tooltip(keys)) for keys in cells.values()]
    axes.plot((0, 1), (0, 1), color=GREY, linewidth=0.8, transform=axes.transAxes)
    # No tick may suggest that an unsolved run has a figure, or that a size is negative.
    edge = _MARGIN + _GAP if has_unsolved else 0
    ticks = [tick for tick in axes.get_xticks() if tick >= 0 and edge <= cell(tick) <= _STEPS - edge]
    axes.set(xticks=ticks, yticks=ticks)
    if has_unsolved:
        _draw_unsolved_lines(canvas, unsolved / _STEPS)
    named = {(cell(x) / _STEPS, cell(y) / _STEPS): tip for (x, y), tip in marks}
    colours = [VERMILION if inf in point else BLUE for point, _ in marks]
    canvas.points(named, color=colours, alpha=0.7, linewidth=0, transform=axes.transAxes)
    _name_outliers(canvas, cells)
    unit = "size" if first.is_by_size else "s"
    x_label, y_label = (canvas.label(f"{variant.name} ({unit})", width_fraction=0.75) for variant in (first, second))
    axes.set(xlabel=x_label, ylabel=y_label, box_aspect=1)


def _points(first: VariantSummary, second: VariantSummary) -> dict[InstanceAndSeed, tuple[float, float]]:
    """Return both variants' figures for each run that either solved. An unsolved run's figure is infinite."""

    def figure(row: Row) -> float:
        if not first.is_by_size:
            return first.time(row)
        return row["size"] if row["status"] in DECIDED and row["size"] is not None else inf

    def figures(variant: VariantSummary) -> dict[InstanceAndSeed, float]:
        return {key: median(map(figure, rows)) for key, rows in grouped(variant.rows, instance_and_seed).items()}

    xs, ys = figures(first), figures(second)
    return {key: (xs[key], ys[key]) for key in xs if key in ys and min(xs[key], ys[key]) < inf}


def _set_axes(canvas: Canvas, figures: Sequence[float], is_by_size: bool) -> tuple[float, float, bool]:
    """Give both axes one range, with room for the unsolved runs. Return its ends, and whether it is logarithmic."""
    low, high = min(figures), max(figures)
    if is_by_size and not high > 20 * low > 0:
        room = (high - low or high or 1) / 7
        canvas.axes.set(xlim=(low - room, high + room), ylim=(low - room, high + room))
        canvas.axes.locator_params(integer=all(figure % 1 == 0 for figure in figures), nbins=6, min_n_ticks=1)
        return low - room, high + room, False
    room = max(1.6, (high / low) ** (1 / 7))
    canvas.log_axis("x", figures, room)
    return *canvas.log_axis("y", figures, room), True


def _draw_unsolved_lines(canvas: Canvas, place: float) -> None:
    """Draw and label the two lines on which unsolved runs lie, at this fraction of each axis."""
    axes, outside = canvas.axes, (1 + place) / 2 if place > 0.5 else place / 2
    line: dict[str, Any] = {"color": VERMILION, "linewidth": 0.6, "linestyle": "--", "transform": axes.transAxes}
    axes.plot((0, 1), (place, place), **line)
    axes.plot((place, place), (0, 1), **line)
    for spot, rotation in (((0.5, outside), 0), ((outside, 0.5), 90)):
        text: dict[str, Any] = {"color": VERMILION, "size": "x-small", "ha": "center", "va": "center"}
        axes.annotate("unsolved", spot, xycoords="axes fraction", rotation=rotation, **text)


def _caption(first: VariantSummary, second: VariantSummary, points: Sequence[tuple[float, float]]) -> list[str]:
    both, sizing = [point for point in points if inf not in point], first.sizing
    if first.is_by_size:
        wins, losses = sum(sizing.is_better(x, y) for x, y in both), sum(sizing.is_better(y, x) for x, y in both)
    else:
        wins, losses = sum(x < y for x, y in both), sum(x > y for x, y in both)
    better = f"found the {comparative(sizing)} answer" if first.is_by_size else "was quicker"
    won, lost = ("below", "above") if first.is_by_size and sizing.larger_is_better else ("above", "below")
    tally = f"{first.name} {better} in {wins:,} of {len(both):,} ({won} the diagonal), and {second.name} in {losses:,}"
    caption = [f"Of the runs that both solved, {tally} ({lost} it)." if both else "They solved no run in common."]
    if len(both) < len(points):
        caption.append("A run that only one of them solved lies on a dashed line.")
    return [*caption, "Point at a run for its instance and seed."]


def _tooltip(runs: Sequence[InstanceAndSeed]) -> str:
    return "\n".join(abridged([printable(f"{name}, seed {seed}") for name, seed in runs], _MAX_NAMES))


def _name_outliers(canvas: Canvas, cells: Mapping[Spot, Sequence[InstanceAndSeed]]) -> None:
    """Label the points furthest from the diagonal, each on a side where it covers no point and no other label."""
    taken = {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    for x, y in sorted(cells, key=lambda spot: -abs(spot[0] - spot[1]))[:_MAX_NAMES]:
        first, *others = dict.fromkeys(instance for instance, _ in cells[x, y])
        name = printable(basename(first)) + (f" +{len(others)}" if others else "")
        name = canvas.label(name if len(name) <= _LONGEST_NAME else f"...{name[3 - _LONGEST_NAME :]}")
        width = ceil(canvas.small_text_width(name) * _STEPS)
        for (left, bottom), anchor, alignment in _places(x, y, width):
            box = {(left + dx, bottom + dy) for dx in range(width) for dy in range(_LINE_HEIGHT)}
            if taken.isdisjoint(box) and all(_MARGIN <= place <= _STEPS - _MARGIN for place in chain(*box)):
                taken |= box
                spot = anchor / _STEPS, (bottom + _LINE_HEIGHT // 2) / _STEPS
                style: dict[str, Any] = {"size": "x-small", "ha": alignment, "va": "center", "in_layout": False}
                canvas.axes.annotate(name, spot, xycoords="axes fraction", bbox=_LABEL_BACKGROUND, **style)
                break


def _places(x: int, y: int, width: int) -> Iterator[tuple[Spot, int, str]]:
    """Yield the places for a point's label: the box's lower left cell, the text's anchor column and its alignment."""
    yield (x + _GAP, y - _LINE_HEIGHT // 2), x + _GAP, "left"
    yield (x - _GAP - width + 1, y - _LINE_HEIGHT // 2), x - _GAP, "right"
    for bottom in (y + _GAP, y - _GAP - _LINE_HEIGHT + 1):
        yield (x - width // 2, bottom), x, "center"
        yield (x, bottom), x, "left"
        yield (x - width + 1, bottom), x, "right"
