"""The report's plots, as SVG."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from itertools import cycle

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ....models.drawing.scene import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PINK, SKY, VERMILION
from .summary import VIRTUAL_BEST, Standing

_QUICKEST = 0.001  # seconds; a logarithmic axis has no place for 0
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "puzzlesat",
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": FAINT,
}


def cactus(standings: Sequence[Standing]) -> str:
    looks = zip(cycle((BLUE, ORANGE, GREEN, PINK, SKY, VERMILION)), cycle("os^DvPX"), strict=False)
    with _plot(7.5, 4.2) as (axes, svg):
        lines = []
        for standing, (colour, marker) in zip(standings, looks, strict=False):
            times = [max(time, _QUICKEST) for time in standing.times]
            if standing.name == VIRTUAL_BEST:
                lines += axes.plot(range(1, len(times) + 1), times, color=INK, linestyle="--", linewidth=1)
            else:
                lines += axes.plot(range(1, len(times) + 1), times, color=colour, marker=marker, markersize=4)
        limit = standings[0].time_limit
        quickest = min(time for standing in standings for time in [*standing.times[:1], limit / 10])
        axes.set(xlabel="runs solved", ylabel="seconds for each", ylim=(max(quickest, _QUICKEST) / 2, limit * 1.5))
        axes.set(yscale="log", xlim=(0, max(len(standing.rows) for standing in standings) + 0.5))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.locator_params(axis="x", integer=True)
        axes.axhline(limit, color=GREY, linestyle=":")
        names = [_literal(standing.name) for standing in standings]
        axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return svg.getvalue()


def scatter(first: Standing, second: Standing) -> str:
    across, up = (
        {(row["instance"], row["seed"]): max(one.penalised(row), _QUICKEST) for row in one.rows}
        for one in (first, second)
    )
    both = [key for key in across if key in up]
    span = (min([*across.values(), *up.values(), first.time_limit / 10]) / 2, first.time_limit * 4)
    with _plot(4.6, 4.6) as (axes, svg):
        axes.plot(span, span, color=GREY, linewidth=1)
        axes.axhline(first.time_limit, color=GREY, linestyle=":")
        axes.axvline(first.time_limit, color=GREY, linestyle=":")
        axes.scatter([across[key] for key in both], [up[key] for key in both], color=BLUE, alpha=0.7, zorder=3)
        axes.set(xscale="log", yscale="log", xlim=span, ylim=span)
        axes.set(xlabel=f"{_literal(first.name)} (s)", ylabel=f"{_literal(second.name)} (s)")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
    return svg.getvalue()


@contextmanager
def _plot(width: float, height: float) -> Iterator[tuple[Axes, StringIO]]:
    """Axes to draw on, and the buffer that holds their SVG afterwards."""
    svg = StringIO()
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure.add_subplot(), svg
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))


def _literal(name: str) -> str:
    """Short enough for a legend, and not read as mathematics."""
    return (name if len(name) <= 36 else "..." + name[-33:]).replace("$", r"\$")
