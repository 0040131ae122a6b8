"""A comparison in the terminal: a progress bar, then the summary."""

import sys
from io import StringIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .store import Results
from .summary import HEADINGS, VIRTUAL_BEST, standings

_PIPE_WIDTH = 200


def summary(results: Results, problems: list[str]) -> str:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading in HEADINGS:
        table.add_column(
            heading, justify="left" if heading in (HEADINGS[0], HEADINGS[-1]) else "right", overflow="fold"
        )
    for standing in standings(results):
        table.add_row(*map(Text, standing.cells()), style="italic" if standing.name == VIRTUAL_BEST else None)
    printed, on_screen = StringIO(), sys.stdout.isatty()
    console = Console(file=printed, force_terminal=on_screen, width=None if on_screen else _PIPE_WIDTH)
    console.print(table)
    for problem in problems:
        console.print(Text(problem, style="bold reverse red"), soft_wrap=True)
    return printed.getvalue()
