"""Running trials a bounded number at a time, by default on this machine's cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from threading import Event
from typing import Any, NamedTuple

from ...processes.systems import usable_cores
from ..compare.plan import Trial
from ..compare.rows import Row, run_trial

MOST_JOBS = 10_000

Future = Any  # Python's or Dask's
Task = Callable[[Trial, Callable[[], bool]], Row]  # it is given a function that says when to stop


class Pool(NamedTuple):
    submit: Callable[[Trial], Future]
    width: Callable[[], int]  # how many trials may be under way
    row: Callable[[Future, Trial], Row] = lambda future, _: future.result()

    def rows(self, trials: Iterable[Trial]) -> Iterator[Row]:
        """In the order that they finish."""
        waiting, running, finished, news = iter(trials), dict[Future, Trial](), list[Future](), Event()
        while True:
            width = self.width()  # first, since a cluster then checks the workers that these rows may come from
            yield from (self.row(future, running.pop(future)) for future in finished)
            for trial in islice(waiting, max(0, width - len(running))):
                running[future := self.submit(trial)] = trial
                future.add_done_callback(lambda _: news.set())
            if not running:
                return
            news.wait(timeout=1)
            news.clear()
            finished = [future for future in running if future.done()]


@contextmanager
def local(jobs: int | None, workers: int, task: Task = run_trial) -> Iterator[Pool]:
    """By default the runs take half of the cores, since runs that share one slow each other."""
    width, cancel = jobs or max(1, usable_cores() // (2 * workers)), Event()
    with ThreadPoolExecutor(width) as threads:
        try:
            yield Pool(lambda trial: threads.submit(task, trial, cancel.is_set), lambda: width)
        finally:
            cancel.set()
