"""Measure the default encodings against the judges' limits, and on instances larger than the contests set."""

import sys
from statistics import median

import instances
from processes import ROOT, Run, measured, puzzlesat
from tables import megabytes, seconds, table

SEARCH = """
import sys
from puzzlesat.models.loader import outline
from puzzlesat.models.pyramid.search import DEEPEST, distance
from puzzlesat.models.reading import read_instance
print(distance(read_instance(outline("pyramid"), sys.stdin.read()), DEEPEST))
"""
DEEPEST_FOR_PERIMETER = 11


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
    for depth in range(8, 14):
        runs: dict[str, list[Run]] = {"horn": [], "search": [], "perimeter": []}
        for text in instances.pyramids(3, depth):
            runs["horn"].append(puzzlesat("solve", "pyramid", given=text))
            runs["search"].append(measured(sys.executable, "-c", SEARCH, given=text))
            if depth <= DEEPEST_FOR_PERIMETER:
                runs["perimeter"].append(puzzlesat("solve", "pyramid", given=text, encoding="perimeter"))
        ratio = median(run.seconds for run in runs["horn"]) / median(run.seconds for run in runs["search"])
        figures = [f"{_median_time(some)}, {_peak(some)}" if some else "" for some in runs.values()]
        rows.append([depth, *figures, f"{ratio:.2f}"])
    return table(["depth", "`horn`", "search", "`perimeter`", "`horn` ÷ search"], rows)


def deepest() -> str:
    rows = []
    for depth, workers in ((14, 1), (14, 2), (15, 1)):
        run = puzzlesat("solve", "pyramid", ROOT / f"benchmarks/pyramid-depth{depth}.in", bound=depth, workers=workers)
        rows.append([depth, workers, seconds(run.seconds), megabytes(run.megabytes)])
    return table(["depth", "workers", "time", "memory"], rows)


def tris_on_sat() -> str:
    runs = [puzzlesat("solve", "tris", given=text, solver="cadical195") for text in instances.tris(100)]
    return table(
        ["median", "slowest", "memory"], [[_median_time(runs), seconds(max(r.seconds for r in runs)), _peak(runs)]]
    )


def large_tris() -> str:
    rows = []
    for count in (1_000, 10_000, 20_000):
        run = puzzlesat("solve", "tris", given=f"{count} " * 4)
        grid = " by ".join(run.output.partition("\n")[0].split())
        rows.append([f"{count:,}", grid, seconds(run.seconds), megabytes(run.megabytes)])
    return table(["pieces of each kind", "grid", "time", "memory"], rows)


def least_area() -> str:
    runs = [puzzlesat("solve", "tris", "--optimal", "--json", given=t, time_limit=20) for t in instances.tris(100)]
    proved = [run for run in runs if run.result["optimal"]]
    gap = max(run.result["size"] / run.result["lower_bound"] - 1 for run in runs)
    row = [len(runs), len(proved), _median_time(proved), f"{gap:.0%}"]
    return table(["inputs", "proved least", "median time to a proof", "widest gap to the lower bound"], [row])


def fewer_moves() -> str:
    boards, rows = list(instances.boards(16)), []
    for title, texts in (("three pieces", boards[::2]), ("4 to 12 pieces", boards[1::2])):
        plain, best = (
            [puzzlesat("solve", "xiangqi", "--json", *options, given=text).result for text in texts]
            for options in ([], ["--optimal", "--time-limit=5"])
        )
        totals = [(plain, "size"), (best, "size"), (best, "lower_bound")]
        rows.append([f"{len(texts)} with {title}", *(f"{sum(one[name] for one in some):,}" for some, name in totals)])
    return table(["boards", "moves from `solve`", "with `--optimal --time-limit 5`", "its lower bounds"], rows)


def _median_time(runs: list[Run]) -> str:
    return seconds(median(run.seconds for run in runs))


def _peak(runs: list[Run]) -> str:
    return megabytes(max(run.megabytes for run in runs))
