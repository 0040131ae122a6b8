"""Measures everything again, and rewrites docs/benchmarks.md, the pictures and the README's headline figures."""

import re
import sys
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import defaults
import harness
import pictures
import races

from puzzlesat.encoders.harness.compare import rows, summary

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DOCS = ROOT / "docs"


def machine() -> str:
    environment = rows.environment()
    versions = ", ".join(f"{name} {number}" for name, number in environment["versions"].items())
    hardware = "{processor}, {cores} cores, {gigabytes} GB, {system}".format_map(environment["machine"])
    return f"- Machine: {hardware}.\n- Versions: {versions}."


# The placeholders of page.md, in the order in which they are measured.
FIGURES: dict[str, Callable[[], str]] = {
    "against_limits": defaults.against_limits,
    **{puzzle: partial(races.encodings, puzzle) for puzzle in races.LADDERS},
    "solvers": races.solvers,
    "beside_search": defaults.beside_search,
    "least_area": defaults.least_area,
    "fewer_moves": defaults.fewer_moves,
    "harness": harness.cost,
    "large_tris": defaults.large_tris,
    "largest_check": defaults.largest_check,
    "machine": machine,
}


def main() -> None:
    if not find_spec("matplotlib"):
        sys.exit('The plots need matplotlib: pip install ".[plot]"')
    figures = {"method": summary.METHOD}
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name, measure in FIGURES.items():
            figures[name] = measure()
            print(f"{name}:\n{figures[name]}\n", flush=True)
        images = pictures.puzzles(ROOT / "examples") | {f"cactus-{race}": races.cactus(race) for race in races.LADDERS}
    for name, svg in images.items():
        (DOCS / "images" / f"{name}.svg").write_text(svg, "utf-8")
    (DOCS / "benchmarks.md").write_text(Template((HERE / "page.md").read_text("utf-8")).substitute(figures), "utf-8")
    readme = ROOT / "README.md"
    headline = re.compile(r"^\| puzzle \| median .*?(?=\n\n)", re.MULTILINE | re.DOTALL)
    readme.write_text(headline.sub(figures["against_limits"], readme.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
