"""The default encodings: inside the judges' limits, and past the contests."""

import sys
from pathlib import Path
from statistics import median

import instances
from processes import Run, measured, puzzlesat
from tables import megabytes, seconds, table

SEARCH = """
import sys
from puzzlesat.models import load
from puzzlesat.models.pyramid.search import DEEPEST, distance
from puzzlesat.models.io.reading import read_instance
print(distance(read_instance(load("pyramid"), sys.stdin.read()), DEEPEST))
"""


def against_limits() -> str:
    contests = [
        ("Tris", "tris", instances.tris(100), "0.25 s, 64 MB"),
        ("the pyramid", "pyramid", instances.pyramids(100), "2 s, 128 MB"),
        ("Xiangqi", "xiangqi", instances.boards(100), "1 s, 128 MB"),
    ]
    rows = []
    for title, puzzle, texts, limits in contests:
        tries = ([puzzlesat("solve", puzzle, given=text) for _ in range(3)] for text in texts)
        runs = [min(three, key=lambda run: run.seconds) for three in tries]
        rows.append([title, _median_time(runs), seconds(max(run.seconds for run in runs)), _peak(runs), limits])
    return table(["puzzle", "median", "slowest", "memory", "limits"], rows)


def beside_search() -> str:
    rows = []
    for depth in range(7, 14):
        texts = list(instances.pyramids(3, depth))
        ours = [puzzlesat("solve", "pyramid", given=text, bound=depth) for text in texts]
        theirs = [measured(sys.executable, "-c", SEARCH, given=text) for text in texts]
        ratio = median(run.seconds for run in ours) / median(run.seconds for run in theirs)
        rows.append([depth, _median_time(ours), _peak(ours), _median_time(theirs), _peak(theirs), f"{ratio:.1f}"])
    return table(["depth", "`perimeter`", "its memory", "search", "its memory", "ratio of times"], rows)


def large_tris() -> str:
    rows = []
    for count in (1_000, 10_000, 20_000):
        run = puzzlesat("solve", "tris", given=f"{count} " * 4)
        grid = " by ".join(run.output.partition("\n")[0].split())
        rows.append([f"{count:,}", grid, seconds(run.seconds), megabytes(run.megabytes)])
    return table(["pieces of each kind", "grid", "time", "memory"], rows)


def least_area() -> str:
    runs = [puzzlesat("solve", "tris", "--optimal", "--json", given=t, time_limit=20) for t in instances.tris(200)]
    proved = [run for run in runs if run.result["optimal"]]
    gap = max(run.result["size"] / run.result["lower_bound"] - 1 for run in runs)
    row = [len(runs), len(proved), _median_time(proved), f"{gap:.0%}"]
    return table(["inputs", "proved least", "median time to a proof", "widest gap to the lower bound"], [row])


def fewer_moves() -> str:
    texts = list(instances.boards(20))
    rows = [
        [title, sum(puzzlesat("solve", "xiangqi", "--json", *options, given=text).result["size"] for text in texts)]
        for title, options in {
            "`solve`": [],
            "`solve --optimal --time-limit 5`": ["--optimal", "--time-limit=5"],
        }.items()
    ]
    return table(["command", f"moves on {len(texts)} boards"], rows)


def largest_check() -> str:
    """A real answer, padded with empty cells to the largest grid that the rules allow."""
    Path("large.in").write_text("20000 " * 4)
    rows = puzzlesat("solve", "tris", "large.in").output.splitlines()[1:]
    padded = (row + " 0" * (800 - len(row.split())) for row in rows + [""] * (800 - len(rows)))
    Path("large.out").write_text("\n".join(["800 800", *padded]))
    return _median_time([puzzlesat("check", "tris", "large.in", "large.out") for _ in range(3)])


def _median_time(runs: list[Run]) -> str:
    return seconds(median(run.seconds for run in runs))


def _peak(runs: list[Run]) -> str:
    return megabytes(max(run.megabytes for run in runs))
