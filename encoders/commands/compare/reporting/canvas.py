"""The style and the rendering that all plots share, as SVG for a page or as PDF for a paper."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from html import escape
from io import BytesIO
from itertools import cycle
from textwrap import wrap
from typing import Any, NamedTuple

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from puzzlesat.models.drawing.scene import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PAPER, PINK, VERMILION
from puzzlesat.models.support.release import CREATOR

# Every style has its own marker, and neighbours also differ in their dashes, so that lines stay distinct in greyscale.
LINE_STYLES: list[dict[str, Any]] = [
    {"marker": marker, "color": colour, "linestyle": dashes, "markerfacecolor": PAPER if hollow else colour}
    for marker, colour, dashes, hollow in zip(
        "os^DvP<X>h",
        cycle((BLUE, VERMILION, GREEN, INK, PINK, ORANGE)),
        cycle(("-", "--", "-.")),  # Dotted lines are reserved for the time limit.
        cycle((False, True)),
        strict=False,
    )
]
_FONT = "DejaVu Sans"  # This font comes with matplotlib.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "puzzlesat",
    "pdf.fonttype": 42,  # This selects TrueType, because publishers refuse Type 3 fonts.
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,  # An offset would label a ratio of 1.0002 as 0.0002.
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.handlelength": 3.2,
}
_DOTTED: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 0.8}
_ANNOTATION: dict[str, Any] = {"color": GREY, "size": "small", "va": "bottom"}
_NARROWEST_AXES = 0.65  # as a fraction of the figure's width; the layout decides only when the figure is saved
_MAX_LINES = 5  # for one name in the legend
_LINK = re.compile(r'<a xlink:href="#tip-(\d+)"[^>]*>')


class Medium(NamedTuple):
    """The file format, size and style of a plot for one destination: a web page or a paper's column."""

    format: str
    width: float  # inches
    characters: int  # the length of a line in the legend
    style: dict[str, Any]
    metadata: dict[str, str | None]


PAGE = Medium(
    "svg",
    5.2,
    62,
    {"lines.markersize": 5, "lines.linewidth": 1.3},
    dict.fromkeys(("Creator", "Date", "Format", "Type")),
)
COLUMN = Medium(
    "pdf",
    3.3,
    46,
    {"font.size": 8, "legend.fontsize": 7, "lines.markersize": 3.6, "lines.linewidth": 1, "grid.linewidth": 0.4},
    {"Creator": CREATOR, "CreationDate": None},
)


class Canvas:
    """A figure with one pair of axes. Its legend lies below them, so that long names never hide the data."""

    def __init__(self, medium: Medium) -> None:
        self._medium, self._legend = medium, dict[Line2D, str]()
        self.figure = Figure(layout="constrained")
        self.axes: Axes = self.figure.add_subplot()
        self.caption: list[str] = []  # sentences that describe what was drawn
        self.tips: list[str] = []  # the tooltip of each point

    def line(self, name: str, xs: Sequence[float], ys: Sequence[float], **line_style: Any) -> None:
        """Draw a line, and list it in the legend under `name`."""
        self._legend[self.axes.plot(xs, ys, **line_style)[0]] = self.label(name)

    def points(self, named: Mapping[tuple[float, float], str], **line_style: Any) -> None:
        """Draw named points. On a page, each shows its name as a tooltip.

        matplotlib can attach a link to a point but not a tooltip, so each point links to its own number, and
        `Plot.picture` replaces the links.
        """
        marks = self.axes.scatter(*zip(*named, strict=True), **line_style)
        if self._medium is PAGE:
            self.tips = list(named.values())
            marks.set_urls([f"#tip-{number}" for number in range(len(named))])

    def note_omitted_variants(self, variants: int) -> None:
        """Say in the legend that only the best variants are drawn, if there are more than fit."""
        if variants > len(LINE_STYLES):
            self.line(f"(the best {len(LINE_STYLES)} of {variants:,} variants)", [], [], linestyle="")

    def log_axis(self, name: str, values: Sequence[float], room: float = 1.6) -> tuple[float, float]:
        """Make the axis "x" or "y" logarithmic, and wider than the values by the factor `room`. Return its two ends."""
        low, high = min(values) / room, max(values) * room
        self.axes.set(**{f"{name}scale": "log", f"{name}lim": (low, high)})
        format_log_ticks(getattr(self.axes, f"{name}axis"), low, high)
        return low, high

    def show_time_limit(self, limit: float, axis: str) -> None:
        """Mark the time limit on the axis "x" or "y". A limit outside the plot's range is left out."""
        low, high = self.axes.get_xlim() if axis == "x" else self.axes.get_ylim()
        if not low < limit < high:
            return
        self.caption.append(f"The time limit of {limit:g} s is dotted.")
        if axis == "x":
            self.axes.axvline(limit, **_DOTTED)
            self.axes.text(
                limit,
                0.02,
                "time limit",
                transform=self.axes.get_xaxis_transform(),
                rotation=90,
                ha="right",
                **_ANNOTATION,
            )
        else:
            self.axes.axhline(limit, **_DOTTED)
            self.axes.text(0.02, limit, "time limit", transform=self.axes.get_yaxis_transform(), **_ANNOTATION)

    def label(self, name: str, width_fraction: float = 1) -> str:
        """Return a name wrapped to fit this fraction of the plot's width.

        A long path is shortened first, because the settings after it may be all that distinguishes two variants.
        """
        if self._medium is COLUMN:  # Escape characters that the font lacks. A browser would use another font.
            font = font_manager.get_font(font_manager.findfont(_FONT))
            name = "".join(char if font.get_char_index(ord(char)) else ascii(char)[1:-1] for char in name)
        width, (path, *rest) = int(self._medium.characters * width_fraction), name.split(" ")
        path = path if len(path) <= width else f"{path[:8]}...{path[11 - width :]}"
        lines = wrap(" ".join([path, *rest]), width, break_on_hyphens=False)
        return "\n".join(lines if len(lines) <= _MAX_LINES else [f"{lines[0]}...", *lines[1 - _MAX_LINES :]])

    def small_text_width(self, text: str) -> float:
        """Return a generous estimate of an extra small label's width, as a fraction of the axes' width."""
        points = text_to_path.get_text_width_height_descent(text, font_manager.FontProperties(size="x-small"), False)[0]
        return points / (72 * _NARROWEST_AXES * self._medium.width)

    def saved(self, aspect: float) -> bytes:
        """Add the legend, and return the contents of the figure's file."""
        height, content = self._medium.width * aspect, BytesIO()
        if self._legend:
            legend = self.figure.legend(self._legend, [""] * len(self._legend), loc="outside lower center")
            for text, name in zip(legend.get_texts(), self._legend.values(), strict=True):
                text.set_text(name)  # Given to legend(), a name that starts with an underscore would be dropped.
            height += legend.get_window_extent().height / self.figure.dpi
        self.figure.set_size_inches(self._medium.width, height)
        self.figure.savefig(content, format=self._medium.format, metadata=self._medium.metadata)
        return content.getvalue()


class Picture(NamedTuple):
    """A plot rendered for a web page."""

    svg: str  # an <svg> element, without the XML prologue
    caption: str


class Plot(NamedTuple):
    """A plot that is ready to be drawn in either medium, or the reason why it cannot be drawn."""

    title: str
    draw: Callable[[Canvas], None]
    why_not_drawn: str = ""  # empty if the plot can be drawn
    aspect: float = 0.65  # the height divided by the width, without the legend

    def picture(self) -> Picture:
        """Return the plot as SVG with tooltips, together with its caption."""
        content, canvas = self._rendered(PAGE)
        svg = "<svg" + content.decode().partition("<svg")[2]
        svg = _LINK.sub(lambda link: f"<a><title>{escape(canvas.tips[int(link[1])])}</title>", svg)
        return Picture(svg, " ".join(canvas.caption))

    def pdf(self) -> bytes:
        """Return the plot as a PDF file that is as wide as a paper's column."""
        return self._rendered(COLUMN)[0]

    def _rendered(self, medium: Medium) -> tuple[bytes, Canvas]:
        with style.context(["default", _STYLE, medium.style]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            canvas = Canvas(medium)
            self.draw(canvas)
            return canvas.saved(self.aspect), canvas


def format_log_ticks(axis: Axis, low: float, high: float) -> None:
    """Label a logarithmic axis with plain numbers such as 0.1 and 10, adding round numbers if its range is short."""
    if high / low < 500:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low > 10 else (1, 1.5, 2, 3, 5, 7)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_formatter(NullFormatter())


def evenly_spaced(length: int, most: int) -> list[int]:
    """Return at most `most` evenly spaced indices into a list of this length, including its first and last."""
    return list(range(length)) if length <= most else [n * (length - 1) // (most - 1) for n in range(most)]
