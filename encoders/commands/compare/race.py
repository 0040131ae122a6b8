"""The entry points `compare` and `report`, which make the missing runs, store each row and write the outputs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from puzzlesat.encoders.commands.experiments import MEMORY_LIMIT, TIME_LIMIT, pools
from puzzlesat.encoders.commands.experiments.lists import as_list
from puzzlesat.encoders.runner.encoding import EncodingChoice, built_in_encodings
from puzzlesat.encoders.runner.job import Instance
from puzzlesat.encoders.runner.progress import progress_bar
from puzzlesat.encoders.runner.result import RunStatus
from puzzlesat.encoders.runner.settings import WITHOUT
from puzzlesat.models import loader
from puzzlesat.models.support import files
from puzzlesat.models.support.errors import InputError, require_function, require_type, whole_number
from puzzlesat.models.support.messages import Notify, counted, ignore

from .comparison import Comparison, Path
from .outputs import Outputs
from .running.plan import RunPlan, Trial
from .running.rows import NOT_STARTED, Row, grouped, run_trial, sorted_with_instance_sizes
from .storing import results_file
from .storing.journal import Journal
from .storing.results_file import Results
from .storing.spreadsheet import IncrementalCsv

# A run that ends in one of these ways does not show whether its encoding has the rules that `without` names.
_INCONCLUSIVE_ON_RULES = (RunStatus.TIMEOUT, RunStatus.MEMOUT, RunStatus.CRASHED, *NOT_STARTED)


def compare(
    puzzle: loader.PuzzleChoice,
    instances: Instance | Iterable[Instance] | Mapping[str, Instance],
    *,
    encodings: EncodingChoice | Iterable[EncodingChoice] | Mapping[str, EncodingChoice] = None,
    solvers: str | Iterable[str | None] | None = None,
    settings: Mapping[str, Any] | None = None,
    time_limit: float = TIME_LIMIT,
    memory_limit: float | None = MEMORY_LIMIT,
    seed: int = 0,
    repeat: int = 1,
    bound: float | None = None,
    optimal: bool = False,
    workers: int = 1,
    jobs: int | None = None,
    cluster: Any = None,
    results: Path | None = None,
    resume: bool = False,
    csv: Path | None = None,
    report: Path | None = None,
    figures: Path | None = None,
    notify: Notify = ignore,
) -> Comparison:
    """Run every instance with every encoding, combination of settings, solver and seed, and return the results.

    Each run has its own process, and each answer is checked. No file is written unless it is named. A wrong answer
    raises nothing, so look at the result's `problems`.

    Args:
        puzzle: A built-in puzzle's name, or your own puzzle's file, module or class.
        instances: One instance or several. A str is an instance's text, and a Path is a file or a folder. A dictionary
            gives the instances names.
        encodings: One encoding or several, each a name, a file, a folder or a function. A dictionary gives them names.
            The default is every built-in encoding.
        solvers: One solver's name or several. None means each encoding's own solver.
        settings: The values to try for each setting, such as `{"amo": ["pairwise", "ladder"]}`.
        time_limit: The seconds that each run may take.
        memory_limit: The megabytes that each run may use, or None for no limit.
        seed: The first random seed.
        repeat: The number of consecutive seeds to run.
        bound: The worst size of answer to accept.
        optimal: Whether to search for the best answer, and rank the variants by their answers' sizes.
        workers: The number of cores for each run.
        jobs: The number of runs at a time. The default fills half of the cores, or all of a cluster's threads.
        cluster: A Dask scheduler's address, or a Dask cluster or client, on which to make the runs.
        results: A file that stores each row as soon as its run ends. This is the command's -o. It is locked
            meanwhile, so that a second comparison cannot write to it.
        resume: Whether to keep the rows that are already in `results`, and make only the missing runs.
        csv: A file for the rows, as CSV.
        report: A file for an HTML page with the summary and the plots.
        figures: A folder for the plots, as PDF files.
        notify: A function that is called with each note.

    Returns:
        A `Comparison`, with a row for each run in `rows`.

    Raises:
        InputError: An argument is invalid, or no run could start.
        SolverFailed: The cluster failed, or its scheduler was lost.
    """
    source = loader.find(puzzle)
    require_type(resume, "resume", "True or False", bool)
    require_function(notify, "notify")
    outputs = Outputs.of(results=results, csv=csv, report=report, figures=figures)
    if resume and outputs.results is None:
        raise InputError("resume needs the file of the stored results; name it with results=")
    jobs = None if jobs is None else whole_number(jobs, "--jobs", 1, pools.MAX_JOBS)
    with ExitStack() as held:
        held.enter_context(outputs.reserved())
        stored = None
        if resume and outputs.results and os.path.exists(outputs.results):
            stored = results_file.read(outputs.results)
        plan = RunPlan.of(
            source,
            instances,
            _chosen_encodings(source.name, encodings, stored),
            solvers,
            settings,
            repeat,
            notify,
            resumed=stored.settings if stored else None,
            time_limit=time_limit,
            memory_limit=memory_limit,
            seed=seed,
            bound=bound,
            optimal=optimal,
            workers=workers,
        )
        files.require_outputs_are_not_inputs(outputs.paths, plan.files_read)
        so_far = _resumed(stored, plan, outputs) if stored else Results.fresh(plan.settings())
        if resume:
            notify(f"{_finished_runs_are(len(so_far.rows), plan)} in {outputs.results} already")
        if cluster is None:
            pool = held.enter_context(pools.local_pool(run_trial, jobs, plan.template.workers))
        else:
            from .running.cluster import connected

            pool = held.enter_context(connected(cluster, jobs, plan.template.workers, notify))
        finished = _run(plan, pool, so_far, outputs, notify)
        comparison = Comparison(finished, tuple(filter(None, [outputs.results, *plan.files_read])))
        comparison._write(outputs, notify)
    return _raise_if_nothing_ran(comparison, finished.rows, _unmatched_without_error(plan, finished.rows))


def report(paths: Sequence[Path], *, notify: Notify = ignore, **outputs: Path | None) -> Comparison:
    """Read stored results, write the outputs that `Comparison.write` takes, and return the comparison."""
    comparison = Comparison.read(*paths)
    comparison.write(**outputs, notify=notify)
    return _raise_if_nothing_ran(comparison, comparison._results.rows)


def _raise_if_nothing_ran(comparison: Comparison, rows: Sequence[Row], error_message: str = "") -> Comparison:
    """Return the comparison, unless no run could start or `error_message` is given.

    In those cases, raise an InputError whose `result` is the comparison.
    """
    if not error_message and rows and all(row["status"] in NOT_STARTED for row in rows):
        error_message = f"none of the runs could start: {comparison.mishaps[0]}"
    if error_message:
        raise InputError(error_message, result=comparison)
    return comparison


def _chosen_encodings(puzzle: str, given: Any, stored: Results | None) -> Any:
    """Return the encodings to run, which are all the built-in ones if none is named.

    A resumed comparison keeps the built-in encodings that it began with, because a later release may have more.
    """
    if given is not None and (chosen := given if isinstance(given, Mapping) else as_list(given, "the encodings")):
        return chosen
    begun = [name for name, _ in stored.settings["encodings"]] if stored else []
    return begun if begun and set(begun) <= set(built_in_encodings(puzzle)) else built_in_encodings(puzzle)


def _finished_runs_are(done: int, plan: RunPlan) -> str:
    """Return the subject and the verb of a note on the finished runs, such as "3 of 4 runs are"."""
    if done == plan.size == 1:
        return "the only run is"
    return f"{done:,} of {counted(plan.size, 'run')} {'is' if done == 1 else 'are'}"


def _resumed(stored: Results, plan: RunPlan, outputs: Outputs) -> Results:
    """Return the stored results to continue from. Raise InputError if they were made with other settings."""
    if changed := plan.differences(stored.settings, outputs.results or ""):
        names = ", ".join(name.replace("_", " ").replace("settings", "--set") for name in changed if name != "runs")
        cause = f"{outputs.results} was made with other settings ({names or 'runs'})"
        if "encodings" in changed:
            cause += ", or before an edit to an encoding or its helpers"
        raise InputError(f"{cause}; repeat those, or leave out --resume")
    return stored


def _run(plan: RunPlan, pool: pools.Pool[Trial, Row], so_far: Results, outputs: Outputs, notify: Notify) -> Results:
    """Make the runs that `so_far` lacks, and return all the results. Rows are saved even if this is interrupted."""
    writers: list[Journal | IncrementalCsv] = [Journal(outputs.results, so_far)] if outputs.results else []
    if outputs.csv and not files.is_stream(outputs.csv):
        writers.append(IncrementalCsv(outputs.csv, so_far))
    rows, done = list(so_far.rows), {row["run"] for row in so_far.rows}
    try:
        with progress_bar(plan.size, len(done)) as advance:
            for _, row in pool.results(trial for trial in plan.trials() if trial.number not in done):
                for writer in writers:
                    writer.add(row)
                rows.append(row)
                advance()
    finally:
        results = so_far._replace(rows=sorted_with_instance_sizes(rows))
        if len(rows) > len(so_far.rows):
            for writer in writers:
                writer.finish(results)
                if isinstance(writer, IncrementalCsv) and results.missing:
                    notify(f"the partial CSV is in {writer.path}")
        if rows and outputs.results:
            rest = "; add --resume to run the rest" if results.missing else ""
            notify(f"{_finished_runs_are(len(rows), plan)} stored in {outputs.results}{rest}")
    return results


def _unmatched_without_error(plan: RunPlan, rows: Sequence[Row]) -> str:
    """Return the error for a value of `without` that matches no rule of any encoding, or else an empty string."""
    if WITHOUT not in plan.encodings[0].setting_values:
        return ""
    values = {trial.number: trial.job.settings[WITHOUT] for trial in plan.trials()}
    for tried in grouped(rows, lambda row: values.get(row["run"])).values():
        refused = [row for row in tried if row["status"] == RunStatus.BAD_INPUT]
        every_encoding_refused = {row["encoding"] for row in refused} == {row["encoding"] for row in tried}
        if every_encoding_refused and all(row["status"] in _INCONCLUSIVE_ON_RULES for row in tried):
            return str(refused[0]["message"])
    return ""
