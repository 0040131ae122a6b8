"""The main job: an instance's text in, a checked answer out."""

from ...models.io.reading import Notify, ignore
from .catalog import Choice
from .running.job import Job, Result
from .running.supervisor import Progress, run

OPTIMAL_TIME_LIMIT = 30.0


def solve(
    puzzle: str,
    instance: str | bytes,
    *,
    encoding: Choice = None,
    solver: str | None = None,
    seed: int = 0,
    bound: int | None = None,
    time_limit: float | None = None,
    optimal: bool = False,
    proof: str | None = None,
    notify: Notify = ignore,
    progress: Progress | None = None,
) -> Result:
    """Solves the text of an instance, or raises InputError, Impossible, GaveUp or SolverFailed.

    The options are those of the command line; `proof` names a folder. `notify` is given each note for
    the user, and `progress` the result so far, many times a second and from another thread.
    """
    if optimal and time_limit is None:
        time_limit = OPTIMAL_TIME_LIMIT
    job = Job.read(
        puzzle,
        instance,
        encoding,
        notify,
        solver=solver,
        seed=seed,
        bound=bound,
        time_limit=time_limit,
        optimal=optimal,
    )
    if proof is None:
        result = run(job, progress=progress)
    else:
        from .exchange.proving import run_with_proofs

        result = run_with_proofs(job, proof, notify, progress)
    if result.raise_unless("solved").message:
        notify(result.message)
    return result
