"""The `decode` command, which turns an outside solver's result into a checked answer by replaying the encoding."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn

from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.formats import dimacs, solver_output
from puzzlesat.encoders.formula.question import Reply, Satisfiability
from puzzlesat.encoders.formula.variables import Assignment
from puzzlesat.encoders.runner.claims import audited
from puzzlesat.encoders.runner.encoding import EncodingChoice
from puzzlesat.encoders.runner.job import MAX_BOUND, Job
from puzzlesat.encoders.runner.result import EndReason, Progress, Result, RunStatus
from puzzlesat.encoders.runner.settings import DEFAULTS_IN_RELEASE_1
from puzzlesat.encoders.runner.supervisor import run
from puzzlesat.models import loader
from puzzlesat.models.support.errors import GaveUp, InputError, require_type
from puzzlesat.models.support.files import require_within, to_text
from puzzlesat.models.support.messages import Notify, counted, ignore, quoted

from .header import Header, Legend, read_header
from .replay import MISMATCH, Replay, ReplayOfRelease1

FORMULA_LIMIT, RESULT_LIMIT = dimacs.LIMIT, solver_output.LIMIT

_FAILURES = (RunStatus.WRONG, RunStatus.CRASHED, RunStatus.IMPOSSIBLE, RunStatus.GAVE_UP, RunStatus.BAD_INPUT)
_SUBSTITUTE_SOLVER = "cadical195"  # It replaces a `cmd:` solver, since a header must not start a program.


def decode(
    formula: str | bytes,
    result: str | bytes,
    *,
    puzzle: loader.PuzzleChoice = None,
    encoding: EncodingChoice = None,
    time_limit: float | None = None,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> Result:
    """Turn an outside solver's result for an exported formula into a checked answer.

    A user's puzzle or encoding must be given again, because code is never run just because a file's header names it.

    Args:
        formula: The text of a DIMACS or WCNF file from `export`.
        result: The text that the solver printed for it.
        puzzle: Your own puzzle, if the formula came from one.
        encoding: Your own encoding, if the formula came from one.
        time_limit: The seconds allowed for replaying the encoding and solving any later questions.
        notify: A function that receives each note for the user.
        progress: A function that receives the `Result` so far, many times a second and from another thread.

    Returns:
        A `Result`, with the answer's text in `output`.

    Raises:
        InputError: A text cannot be read, or the formula, the result and the encoding do not belong together.
        GaveUp: The result is "unknown" or "unsatisfiable", which is not verified, or the time limit was reached.
        Impossible: The encoding went on to prove that there is no answer.
        SolverFailed: A checked answer refutes the result, or a solver failed on a later question.
    """
    for name, text, limit in (("the formula", formula, FORMULA_LIMIT), ("the result", result, RESULT_LIMIT)):
        require_type(text, name, "a file's text", str, bytes, bytearray)
        require_within(text, limit, name)
    with _prefixing_errors("the formula cannot be read as DIMACS or WCNF"):
        problem, comments = dimacs.read(to_text(formula))
        header, legend = read_header(comments)
    job = _job_of(header, puzzle, encoding, time_limit)
    reply = _outside_reply(problem, to_text(result))
    if reply.verdict is Satisfiability.UNSAT:
        _report_refutation(job, header)
    ended = _replayed(job, header, legend, _model_of(header, reply), notify, progress)
    if ended.solver_calls:
        more = counted(ended.solver_calls, "more question")
        notify(f"the model settles {header.question}, but not the puzzle; {ended.solver} answered {more}")
    if (header.refutes is not None or header.objective) and not ended.optimal:
        better, best = ("larger", "largest") if ended.sizing.larger_is_better else ("smaller", "smallest")
        notify(f"the answer is valid, but {better} bounds were not refuted, so it may not be the {best}")
    return ended._replace(settings=header.settings)


def _job_of(header: Header, puzzle: loader.PuzzleChoice, encoding: EncodingChoice, time_limit: float | None) -> Job:
    """Return the job that repeats the exported run. Raise InputError if the user's own code is missing."""
    source = _puzzle_of(header, puzzle)
    if encoding is None and (header.users_own or header.encoding.endswith(".py")):
        raise InputError(f"the formula comes from your own {quoted(header.encoding)}; give that again with --encoding")
    with _prefixing_errors("the formula's header cannot be used"):
        solver = _SUBSTITUTE_SOLVER if header.solver and solvers.find(header.solver).runs_programs else header.solver
        job = Job.read(
            source,
            header.instance,
            encoding or header.encoding,
            solver=solver,
            seed=header.seed,
            bound=header.bound,
            settings=header.settings_to_replay(),
        )
    job = job._replace(time_limit=time_limit).validated()._replace(optimal=header.optimal)
    return job._replace(defaults=DEFAULTS_IN_RELEASE_1) if header.is_from_release_1 else job


def _replayed(
    job: Job, header: Header, legend: Legend, model: Assignment, notify: Notify, progress: Progress | None
) -> Result:
    """Run the encoding on the file's replies and the outside model, and return its result if that is solved."""
    run_with = partial(run, job, notify=notify, progress=progress, audit=partial(_audited, job, header, notify))
    ended = run_with((ReplayOfRelease1 if header.is_from_release_1 else Replay)(header, legend, model))
    has_failed = ended.status in _FAILURES and ended.reason is not EndReason.INTERRUPTED
    if has_failed and header.is_from_release_1 and header.has_earlier_repeats:
        # Both numberings of repeated names may have fitted an earlier reply, so the other one is tried too.
        ended = run_with(ReplayOfRelease1(header, legend, model, own_numbers=True))
    has_crashed = ended.status is RunStatus.CRASHED and not ended.solver_calls and ended.reason is not EndReason.PUZZLE
    if (ended.status is RunStatus.WRONG and ended.reason is not EndReason.FALSE_CLAIM) or has_crashed:
        raise InputError(f"{MISMATCH}: {ended.message}", result=ended)
    return ended.raise_unless(RunStatus.SOLVED)


def _puzzle_of(header: Header, given: loader.PuzzleChoice) -> loader.PuzzleSource:
    """Return the puzzle that the formula came from. Raise InputError if `given` is missing or is another puzzle."""
    is_users = header.puzzle not in loader.PUZZLES
    if given is None and is_users:
        raise InputError(
            f"the formula comes from your own puzzle {quoted(header.puzzle)}; give that again with --puzzle"
        )
    source = loader.find(header.puzzle if given is None else given)
    if source.name != header.puzzle and not (is_users and source.is_users):
        raise InputError(f"the formula comes from {quoted(header.puzzle)}, not from {source.name}")
    return source


def _audited(job: Job, header: Header, notify: Notify, result: Result) -> Result:
    """Return the result after auditing its bounds. A false bound is dropped if the model gives a legal answer."""
    if header.solver != job.solver and result.lower_bound and not job.puzzle.is_users:
        # The bound rests on the earlier replies, which came from the user's `cmd:` solver.
        result = result._replace(claimant=f"{job.encoding.name} on {header.solver}")
    # With any bound set, the audit does not demand a shortest plan.
    checked = audited(job._replace(bound=MAX_BOUND), result)
    if checked.reason is EndReason.FALSE_CLAIM and result.status is RunStatus.SOLVED:
        notify(checked.message)
        return result._replace(lower_bound=0, claimant="", trace=())
    return checked


def _report_refutation(job: Job, header: Header) -> NoReturn:
    """Raise SolverFailed if a checked answer refutes the outside solver's "unsatisfiable", and otherwise GaveUp."""
    claim = f"the outside solver claims that {header.question} is unsatisfiable, which was not verified"
    if header.refutes is None:
        raise GaveUp(f"{claim}; that is only one of the encoding's questions, and need not settle the puzzle")
    if job.puzzle.is_users:  # Its code is not loaded here, so the direction of its sizes is unknown.
        size = job.puzzle.outline.describe_size(header.refutes)
        raise GaveUp(f"{claim}. It would rule out {size}; export with another --bound to go further")
    claimed = Result(job.puzzle.name, job.encoding.name, job.solver, job.seed, RunStatus.GAVE_UP, instance=job.instance)
    claimant = f"{job.encoding.name} on the outside solver"
    checked = audited(job, claimed._replace(lower_bound=header.refutes + 1, claimant=claimant))
    checked.raise_unless(RunStatus.GAVE_UP)
    meaning = job.puzzle.outline.describe_none_within(header.refutes)
    consequence = "It would mean" if checked.claimant else "The default encoding confirms that there is"
    raise GaveUp(f"{claim}. {consequence} {meaning}; export with a larger --bound to go further")


def _outside_reply(problem: dimacs.Problem, result: str) -> Reply:
    """Parse a solver's output, check it against the formula, and return it as a reply."""
    with _prefixing_errors("the result does not belong to this formula"):
        reply = solver_output.read(result, problem)
    if reply is None:
        raise InputError("the result has no verdict: expected 's SATISFIABLE' and v lines, or SAT and literals")
    return reply


def _model_of(header: Header, reply: Reply) -> Assignment:
    """Return the outside solver's model, or raise an error if it gave none."""
    if reply.verdict is Satisfiability.UNKNOWN:
        raise GaveUp(f"the outside solver did not decide {header.question}")
    if reply.assignment is None:
        raise InputError(
            "the result says satisfiable, but has no model; MiniSat writes it to a second file, and rc2.py needs -vv"
        )
    return reply.assignment


@contextmanager
def _prefixing_errors(what: str) -> Iterator[None]:
    """Put `what` before the message of any InputError that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
