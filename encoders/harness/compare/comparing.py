"""A comparison from start to finish: run what is missing, store each row, and present the results."""

import os
from typing import NamedTuple

from ....models.errors import InputError, counted
from ....models.io import files
from ....models.io.reading import Notify
from ..running.progress import progress_bar
from . import pools, spreadsheet, store, summary, terminal
from .extras import require_extra
from .plan import Plan
from .store import Results

_MOST_MISHAPS = 10


class Outputs(NamedTuple):
    """Where the results are shown, beside the file that stores them."""

    csv: str | None = None
    report: str | None = None
    json: bool = False  # on standard output, in place of the summary

    def require_usable(self, results_path: str) -> None:
        paths = [path for path in (self.csv, self.report) if path is not None]
        if len({os.path.realpath(path) for path in (results_path, *paths)}) <= len(paths):
            raise InputError("the results, the CSV and the report each need a file of their own")
        for path in paths:
            files.require_writable(path)
        if self.report:
            require_extra("plot", "matplotlib", "--report")

    def default_results_path(self, puzzle: str) -> str:
        named = [path for path in (self.csv, self.report) if path and not files.is_stream(path)]
        return f"{named[0] if named else f'compare-{puzzle}'}.results.json"


def compare(
    plan: Plan, path: str, outputs: Outputs, notify: Notify, *, resume: bool, jobs: int | None, cluster: str | None
) -> None:
    """Leaves every row in the results file at `path`."""
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {jobs}")
    if files.is_stream(path):
        raise InputError(f"cannot store results in {path}, which is not an ordinary file; --json prints them")
    files.require_writable(path)
    outputs.require_usable(path)
    inputs = [instance.name for instance in plan.instances] + [encoding.name for encoding in plan.encodings]
    files.require_apart([path, outputs.csv, outputs.report], inputs)
    settings = plan.settings()
    so_far = store.resumed(path, settings) if resume and os.path.exists(path) else Results.fresh(settings)
    done = {row["run"] for row in so_far.rows}
    if resume:
        notify(f"{len(done)} of {counted(plan.size, 'run')} are in {path} already")
    journal = store.Journal(path, so_far)
    sheet = spreadsheet.GrowingSheet(outputs.csv, so_far) if outputs.csv else None
    try:
        with (
            pools.local(jobs) if cluster is None else pools.cluster(cluster, jobs) as pool,
            progress_bar(plan.size, len(done)) as advance,
        ):
            for row in pool.rows(trial for trial in plan.trials() if trial.number not in done):
                journal.add(row)
                if sheet:
                    sheet.add(row)
                advance()
    finally:
        if journal.rows:
            rest = "" if journal.rows == plan.size else "; add --resume to run the rest"
            notify(f"{journal.rows} of {counted(plan.size, 'run')} are stored in {path}{rest}")


def present(path: str, outputs: Outputs, notify: Notify) -> bool:
    """Shows stored results. Returns whether they are sound: no wrong answer and no disagreement."""
    outputs.require_usable(path)
    results = store.read(path)
    if outputs.csv:
        files.write(outputs.csv, spreadsheet.text(results))
    if outputs.report:
        from .report import page

        files.write(outputs.report, page(results))
    problems, mishaps = list(summary.problems(results)), summary.mishaps(results)
    if outputs.json:
        files.write(files.STANDARD_STREAM, results.text())
    if outputs.json or files.STANDARD_STREAM in (outputs.csv, outputs.report):
        for problem in problems:
            notify(problem)
    else:
        files.write(files.STANDARD_STREAM, terminal.summary(results, problems))
    for mishap in mishaps[:_MOST_MISHAPS]:
        notify(mishap)
    if results.rows and all(row["status"] in summary.NOT_STARTED for row in results.rows):
        raise InputError("none of the runs could start")
    return not problems
