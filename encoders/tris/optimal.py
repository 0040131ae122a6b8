"""The search for a tiling of least area. It tries the possible boxes, smallest first, with `strip` or `grid`."""

from collections.abc import Iterator

from puzzlesat import Ask, GaveUp, Tiling
from puzzlesat.encoders.tris import grid, grid_cuts, strip
from puzzlesat.encoders.tris.automaton import MAX_ROWS
from puzzlesat.encoders.tris.box_sets import LARGEST_LOOP, BoxSet, exhausted, largest_area
from puzzlesat.models.tris.rules import Box, Stock, lengths_by_height

SMALL_LOOP = 60  # Up to this many cells, `grid` is quicker than the larger automata.
SMALL_AUTOMATON = 4  # For such a small loop, `strip` is used only up to this many rows.


def tilings_within(largest: int, stock: Stock, ask: Ask) -> Iterator[tuple[str, Tiling]]:
    """Yield ever smaller tilings of area at most `largest`, each with its encoding's name, until none is smaller."""
    untried = dict(lengths_by_height(stock))
    strip_rows = MAX_ROWS if stock.cells > SMALL_LOOP else SMALL_AUTOMATON
    while boxes := [Box(rows, lengths[0]) for rows, lengths in untried.items() if rows * lengths[0] <= largest]:
        box = min(boxes, key=lambda box: box.area)
        ask.rule_out(box.area - 1)
        lengths = untried.pop(box.rows)
        if ask.takes_integers and box.rows <= strip_rows:
            finder, lengths = "strip", strip.lengths_within(largest, box.rows, lengths)
            tiling = strip.shortest(stock, box.rows, lengths, ask)
        elif stock.cells <= LARGEST_LOOP:
            finder, fill = ("grid", grid.fill) if ask.takes_integers else ("grid-cuts", grid_cuts.fill)
            tiling = fill(stock, BoxSet.of(box), ask)
            if lengths[1:]:
                untried[box.rows] = lengths[1:]
        else:
            advice = "" if ask.bound is None else "; try a larger --bound, or none"
            raise GaveUp(f"the next box to try, {box}, is too large for any encoding to search{advice}")
        if tiling:
            largest = tiling.box.area - 1
            yield finder, tiling
    ask.rule_out(largest)


def improve(stock: Stock, best: Tiling, ask: Ask) -> Iterator[tuple[str, Tiling]]:
    """Yield ever smaller tilings than `best`, each with the name of the encoding that found it."""
    return tilings_within(best.box.area - 1, stock, ask)


def any_tiling(stock: Stock, ask: Ask) -> Tiling:
    """Return the first tiling found within the bound. Raise GaveUp or Impossible if there is none."""
    largest = largest_area(stock) if ask.bound is None else ask.bound
    for _, tiling in tilings_within(largest, stock, ask):
        return tiling
    raise exhausted(stock, ask)
