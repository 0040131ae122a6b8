"""How a plot looks, on a page and in a paper."""

import warnings
from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import cycle
from textwrap import wrap
from typing import Any, NamedTuple

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from ....models.drawing.scene import BLUE, FAINT, GREEN, INK, ORANGE, PAPER, PINK, VERMILION

# No two share a marker, and neighbours differ in their dashes too, so that they can be told apart in grey.
LOOKS: list[dict[str, Any]] = [
    {"marker": marker, "color": colour, "linestyle": dashes, "markerfacecolor": PAPER if hollow else colour}
    for marker, colour, dashes, hollow in zip(
        "os^DvP<X>h",
        cycle((BLUE, VERMILION, GREEN, INK, PINK, ORANGE)),
        cycle(("-", "--", "-.", ":")),
        cycle((False, True)),
        strict=False,
    )
]
_FONT = "DejaVu Sans"  # it comes with matplotlib
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "puzzlesat",
    "pdf.fonttype": 42,  # TrueType; publishers refuse Type 3
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.handlelength": 3.2,
}
_MOST_LINES = 5  # of one name


class Medium(NamedTuple):
    format: str
    width: float  # inches
    letters: int  # in a line of the legend
    style: dict[str, Any]
    undated: dict[str, None]


PAGE = Medium(
    "svg",
    6.4,
    80,
    {"lines.markersize": 5, "lines.linewidth": 1.3},
    dict.fromkeys(("Creator", "Date", "Format", "Type")),
)
COLUMN = Medium(
    "pdf",
    3.3,
    46,
    {"font.size": 8, "legend.fontsize": 7, "lines.markersize": 3.6, "lines.linewidth": 1, "grid.linewidth": 0.4},
    {"CreationDate": None},
)


class Canvas:
    """Axes, with a legend below them, where names of any length hide nothing."""

    def __init__(self, medium: Medium) -> None:
        self._medium, self._legend = medium, dict[Line2D, str]()
        self.figure = Figure(layout="constrained")
        self.axes: Axes = self.figure.add_subplot()

    def line(self, name: str, across: Sequence[float], up: Sequence[float], **look: Any) -> None:
        self._legend[self.axes.plot(across, up, **look)[0]] = self.label(name)

    def label(self, name: str, share: float = 1) -> str:
        """Fit for this `share` of the width. A long path is cut first, since any setting may be what differs."""
        if self._medium is COLUMN:  # a browser has other fonts to fall back on
            font = font_manager.get_font(font_manager.findfont(_FONT))
            name = "".join(char if font.get_char_index(ord(char)) else ascii(char)[1:-1] for char in name)
        width, (path, *rest) = int(self._medium.letters * share), name.split(" ")
        path = path if len(path) <= width else f"{path[:8]}...{path[11 - width :]}"
        lines = wrap(" ".join([path, *rest]), width, break_on_hyphens=False)
        return "\n".join(lines if len(lines) <= _MOST_LINES else [f"{lines[0]}...", *lines[1 - _MOST_LINES :]])

    def saved(self, aspect: float) -> bytes:
        height, content = self._medium.width * aspect, BytesIO()
        if self._legend:
            legend = self.figure.legend(self._legend, [""] * len(self._legend), loc="outside lower center")
            for text, name in zip(legend.get_texts(), self._legend.values(), strict=True):
                text.set_text(name)  # matplotlib would drop a name that starts with an underscore
            height += legend.get_window_extent().height / self.figure.dpi
        self.figure.set_size_inches(self._medium.width, height)
        self.figure.savefig(content, format=self._medium.format, metadata=self._medium.undated)
        return content.getvalue()


class Plot(NamedTuple):
    draw: Callable[[Canvas], None]
    lack: str = ""  # why it cannot be drawn
    aspect: float = 0.65  # its height over its width, without the legend

    def svg(self) -> str:
        return self._rendered(PAGE).decode()

    def pdf(self) -> bytes:
        return self._rendered(COLUMN)

    def _rendered(self, medium: Medium) -> bytes:
        with style.context(["default", _STYLE, medium.style]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.draw(canvas := Canvas(medium))
            return canvas.saved(self.aspect)


def number_plainly(axis: Axis, low: float, high: float) -> None:
    """A logarithmic axis with 0.1 and 10 for its powers, and 2 and 5 between them if those are few."""
    if high / low < 500:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_formatter(NullFormatter())
