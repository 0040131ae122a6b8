"""Showing a comparison in the terminal."""

import re
import sys
from collections.abc import Sequence
from io import StringIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from puzzlesat.models.support.messages import abridged

from .summary import VIRTUAL_BEST, VariantSummary, top_variants
from .summary_table import cells, headings, key

_PIPE_WIDTH = 200
_MAX_LINES = 1_000


def summary(ranked: Sequence[VariantSummary], conclusion: str, caveats: Sequence[str], problems: Sequence[str]) -> str:
    """Return the summary table, its key, the conclusion, the caveats and the problems, styled only for a terminal."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    first, *middle, last = headings(ranked)
    table.add_column(first, overflow="fold")
    for heading in middle:
        table.add_column(heading, justify="right", overflow="fold")
    table.add_column(last, overflow="fold")
    for variant in top_variants(ranked, _MAX_LINES):
        table.add_row(*map(Text, cells(variant)), style="italic" if variant.name == VIRTUAL_BEST else None)
    printed, on_screen = StringIO(), bool(sys.stdout and sys.stdout.isatty())
    console = Console(
        file=printed, force_terminal=on_screen, width=None if on_screen else _PIPE_WIDTH, force_jupyter=False
    )
    console.print(table)
    if len(ranked) - 1 > _MAX_LINES:
        console.print(f"These are the best {_MAX_LINES:,} of {len(ranked) - 1:,} variants.", highlight=False)
    terms = Table.grid(padding=(0, 2))
    for term, meaning in key(ranked):
        terms.add_row(term, meaning, style="dim")
    console.print("", terms)
    if conclusion:
        console.print(Text(f"\n{conclusion}"), soft_wrap=not on_screen)
    for caveat in caveats:
        console.print(Text(f"Note: {caveat}.", style="bold"), soft_wrap=True)
    for problem in abridged(problems, _MAX_LINES):
        console.print(Text(problem, style="bold reverse red"), soft_wrap=True)
    return re.sub(" +$", "", printed.getvalue(), flags=re.MULTILINE)  # rich pads each line to its table's width.
