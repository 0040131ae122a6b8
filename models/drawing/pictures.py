"""What `show` returns: strings that a notebook displays as pictures."""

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
