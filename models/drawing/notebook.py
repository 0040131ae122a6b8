"""What a notebook displays: pictures that are strings too, tables and text."""

from collections.abc import Iterable
from html import escape
from typing import Any


class Text(str):
    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))


class Svg(str):
    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text("<an SVG picture>")


class Page(str):
    def _repr_html_(self) -> str:
        """In a frame, which keeps its styles and keys apart from the notebook's."""
        style = "width:100%;height:36rem;border:0"
        return f'<iframe title="A picture" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text("<a page that steps through an answer>")


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        marked = (f'<{tag} style="text-align:left">{escape(str(cell))}</{tag}>' for cell in cells)
        return f"<tr>{''.join(marked)}</tr>"

    # The class keeps a notebook from reading the text between two dollar signs as mathematics.
    body = "".join(line("td", row) for row in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore">{line("th", headings)}{body}</table>'


def preformatted(text: str) -> str:
    return f'<pre style="white-space:pre-wrap">{escape(text)}</pre>' if text else ""
