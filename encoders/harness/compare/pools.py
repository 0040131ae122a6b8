"""Where trials run: on this machine's cores or on a Dask cluster, a bounded number at a time."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from threading import Event
from typing import Any, NamedTuple

from ....models.errors import InputError, SolverFailed
from ..running.result import Status
from .extras import require_extra
from .plan import Trial
from .rows import Row, failed_row, run_trial

_PATIENCE = 10  # seconds, for the scheduler to answer


class Pool(NamedTuple):
    submit: Callable[[Trial], Future[Row]]
    width: Callable[[], int]  # how many trials may be under way
    row: Callable[[Future[Row], Trial], Row] = lambda future, _: future.result()

    def rows(self, trials: Iterable[Trial]) -> Iterator[Row]:
        """In the order that they finish."""
        waiting, running = iter(trials), dict[Future[Row], Trial]()
        while True:
            running |= {self.submit(trial): trial for trial in islice(waiting, max(0, self.width() - len(running)))}
            if not running:
                return
            wait(running, timeout=1, return_when=FIRST_COMPLETED)  # it does not wake for a cancelled future
            for future in [future for future in running if future.done()]:
                yield self.row(future, running.pop(future))


@contextmanager
def local(jobs: int | None) -> Iterator[Pool]:
    """By default half of the cores, since runs that share one slow each other."""
    width, cancel = jobs or max(1, (os.cpu_count() or 1) // 2), Event()
    with ThreadPoolExecutor(width) as threads:
        try:
            yield Pool(lambda trial: threads.submit(run_trial, trial, cancel), lambda: width)
        finally:
            cancel.set()


@contextmanager
def cluster(address: str, jobs: int | None) -> Iterator[Pool]:
    """By default one trial for each of the workers' threads. Dask runs a lost worker's trials again."""
    require_extra("cluster", "distributed", "--cluster")
    from distributed import Client, KilledWorker

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks for what we report
    dask: Any = Client
    try:
        client = dask(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def width() -> int:
        return jobs or max(1, sum(client.nthreads().values()))

    def row(future: Future[Row], trial: Trial) -> Row:
        try:
            return future.result()
        except KilledWorker:
            return failed_row(trial, Status.CRASHED, "every worker that took this run was lost")

    with client:
        executor = client.get_executor(pure=False)
        try:
            yield Pool(lambda trial: executor.submit(run_trial, trial), width, row)
        except (CancelledError, ImportError, OSError, RuntimeError) as error:
            message = f"the cluster failed ({error!r:.200}); each worker needs this release of puzzlesat"
            raise SolverFailed(message) from None
