"""Measure the manual's figures, either all of them or those that are named, and rewrite them in their pages."""

import sys
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from importlib.util import find_spec
from tempfile import TemporaryDirectory

import defaults
import paradigms
import pictures
import races
import stating
import swaps
import tools
from processes import ROOT, measured

from puzzlesat.encoders.commands.compare.running.environment import environment


def machine() -> str:
    here = environment()
    versions = ", ".join(f"{name} {number}" for name, number in here["versions"].items())
    hardware = "{processor}, {cores} cores, {gigabytes} GB, {system}".format_map(here["machine"])
    return f"- Machine: {hardware}.\n- Versions: {versions}."


# Each key is the name in a page's <!-- measured: NAME -->. The figures that report memory come first, since a child's
# peak memory starts at the size of this process.
FIGURES: dict[str, Callable[[], str]] = {
    "against_limits": defaults.against_limits,
    "beside_search": defaults.beside_search,
    "deepest": defaults.deepest,
    "tris_on_sat": defaults.tris_on_sat,
    "large_tris": defaults.large_tris,
    "least_area": defaults.least_area,
    "fewer_moves": defaults.fewer_moves,
    "tools": tools.at_two_sizes,
    "harness": tools.cost_of_comparing,
    "stating": stating.beside_peers,
    "classics": lambda: measured(sys.executable, ROOT / "benchmarks/classics.py").output,
    "lowerings": swaps.lowerings,
    "integer_models": swaps.integer_models,
    "hints": swaps.hints,
    "perimeter_rules": swaps.perimeter_rules,
    **{puzzle: partial(races.encodings, puzzle) for puzzle in races.LADDERS},
    "paradigms": paradigms.kinds_of_solver,
    "machine": machine,
}


def rewrite(name: str, figure: str) -> None:
    start, end = f"<!-- measured: {name} -->", "<!-- end -->"
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        before, found, rest = page.read_text("utf-8").partition(start)
        if found:
            page.write_text(f"{before}{start}\n\n{figure}\n\n{rest[rest.index(end) :]}", "utf-8")


def main(names: list[str]) -> None:
    if not find_spec("matplotlib"):
        sys.exit('The plots need matplotlib: pip install ".[plot]"')
    if unknown := [name for name in names if name not in FIGURES]:
        sys.exit(f"There is no figure {unknown[0]}. The choices: {', '.join(FIGURES)}")
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name in names or FIGURES:
            rewrite(name, figure := FIGURES[name]())
            print(f"{name}:\n{figure}\n", flush=True)
        images = pictures.puzzles(ROOT / "examples")
        images |= {f"cactus-{race}": races.cactus(race) for race in races.LADDERS if race in (names or FIGURES)}
    for name, svg in images.items():
        (ROOT / "docs" / "images" / f"{name}.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
