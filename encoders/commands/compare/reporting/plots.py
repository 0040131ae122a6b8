"""The list of plots, and the code of the cactus and scaling plots.

Every plot draws a limited number of marks, however many runs there are.
"""

from collections.abc import Sequence
from functools import partial
from math import inf
from statistics import median

from puzzlesat.encoders.commands.compare.running.rows import grouped
from puzzlesat.models import loader
from puzzlesat.models.drawing.scene import GREY

from . import anytime_plot, scatter_plot
from .canvas import LINE_STYLES, Canvas, Plot, evenly_spaced, format_log_ticks
from .summary import VIRTUAL_BEST, VariantSummary, top_variants

_MAX_VARIANTS = len(LINE_STYLES)
_MAX_POINTS, _MAX_MARKERS, _MAX_SIZES = 400, 15, 25  # for each line


def of(puzzle: str, ranked: Sequence[VariantSummary]) -> dict[str, Plot]:
    """Return the plots by name, for the result of `summarise_variants`."""
    variants = ranked[:-1]
    sized = any(row["instance_size"] is not None for one in variants[:_MAX_VARIANTS] for row in one.rows)
    unit = loader.outline(puzzle).instance_unit
    plots = {
        "cactus": Plot("Cactus plot", partial(_cactus, ranked), "" if ranked else "there is no run to draw"),
        "scatter": Plot(
            "The two best variants",
            partial(scatter_plot.draw, variants),
            scatter_plot.why_not_drawn(variants),
            aspect=0.9,
        ),
        "scaling": Plot("Scaling", partial(_scaling, variants, unit), "" if sized else "no instance's size is known"),
    }
    if variants and variants[0].is_by_size:
        why_not_drawn = anytime_plot.why_not_drawn(variants)
        return {"anytime": Plot("Answers over time", partial(anytime_plot.draw, variants), why_not_drawn), **plots}
    return plots


def _cactus(ranked: Sequence[VariantSummary], canvas: Canvas) -> None:
    """Draw the times of each variant's finished runs in ascending order."""
    drawn, limit, shown = top_variants(ranked, _MAX_VARIANTS), ranked[0].time_limit, list[float]()
    for place, variant in enumerate(drawn):
        times = variant.times
        counts = evenly_spaced(len(times), _MAX_POINTS)
        if variant.name == VIRTUAL_BEST:
            line_style = {"color": GREY, "alpha": 0.45, "linewidth": 3, "zorder": 1.5}
        else:
            line_style = LINE_STYLES[place] | {"markevery": evenly_spaced(len(counts), _MAX_MARKERS)}
        canvas.line(variant.name, [count + 1 for count in counts], [times[count] for count in counts], **line_style)
        shown += times if len(times) == len(variant.rows) else [*times, limit]
    canvas.note_omitted_variants(len(ranked) - 1)
    runs = max(len(variant.rows) for variant in ranked)
    finished = "proved optimal" if ranked[0].is_by_size else "solved"
    canvas.caption.append(f"The runs that each variant {finished}, quickest first. Lower and further right is better.")
    if not ranked[-1].finished:
        canvas.caption.append(f"No run was {finished}.")
    canvas.axes.set(xlabel=f"runs {finished}", ylabel="seconds per run", xlim=(0, runs * 1.02 + 0.2))
    canvas.axes.locator_params(axis="x", integer=True, nbins=6)
    canvas.axes.xaxis.set_major_formatter("{x:,.0f}")
    canvas.log_axis("y", shown)
    canvas.show_time_limit(limit, "y")


def _scaling(variants: Sequence[VariantSummary], unit: str, canvas: Canvas) -> None:
    """Draw each variant's median time against the instance's size. Many different sizes are grouped into bands."""
    drawn = variants[:_MAX_VARIANTS]
    sizes = sorted({row["instance_size"] for variant in drawn for row in variant.rows} - {None})
    bands = [sizes[n * len(sizes) // _MAX_SIZES : (n + 1) * len(sizes) // _MAX_SIZES] for n in range(_MAX_SIZES)]
    middles = {size: band[len(band) // 2] for band in bands for size in band}
    shown: list[float] = []
    for variant, line_style in zip(drawn, LINE_STYLES, strict=False):
        runs = grouped(variant.rows, lambda row: middles.get(row["instance_size"]))
        xs = sorted(size for size in runs if size is not None)
        ys = [median(map(variant.time, runs[size])) for size in xs]
        canvas.line(variant.name, xs, ys, **line_style)  # An infinite median leaves a gap in the line.
        shown += [time if time < inf else variant.time_limit for time in ys]
    canvas.note_omitted_variants(len(variants))
    unfinished = "have no proof" if drawn[0].is_by_size else "are unsolved"
    canvas.caption.append("Median time against the instance's size.")
    canvas.caption.append(f"A size has no point if at least half of its runs {unfinished}.")
    canvas.axes.set(xlabel=unit, ylabel="median seconds")
    if sizes[-1] > 20 * sizes[0] > 0:
        canvas.axes.set(xscale="log")
        format_log_ticks(canvas.axes.xaxis, sizes[0], sizes[-1])
    else:
        canvas.axes.locator_params(axis="x", integer=True, nbins=7, min_n_ticks=1)
    canvas.log_axis("y", shown)
    canvas.show_time_limit(drawn[0].time_limit, "y")
