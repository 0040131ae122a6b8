"""What is to be run."""

import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, SupportsFloat

from .... import models
from ....models.errors import InputError, require_type, whole_number
from ....models.io import files
from ....models.io.reading import INSTANCE_LIMIT, Notify, ignore, read_instance
from ... import solvers
from .. import settings as all_settings
from ..encoding import Choice, Encoding, find, loaded, package

Instance = str | bytes | os.PathLike[str]  # its text, or its file

LARGEST_SEED = 2**31 - 1
LARGEST_BOUND = 10**9
MOST_WORKERS = 256
OPTIMAL_TIME_LIMIT = 30.0


class Job(NamedTuple):
    puzzle: str
    instance: Any
    encoding: Encoding
    solver: str | None = None  # None for the encoding's own
    seed: int = 0
    bound: int | None = None
    time_limit: float | None = None  # seconds
    memory_limit: float | None = None  # megabytes
    optimal: bool = False
    settings: all_settings.Texts = {}
    workers: int = 1
    all_plans: bool = False
    in_process: bool = False

    @classmethod
    def of(cls, puzzle: str, encoding: Choice, **options: Any) -> "Job":
        """Still without its instance. `options` are the other fields."""
        return cls(puzzle, None, find(puzzle, encoding), **options).validated()

    @classmethod
    def read(cls, puzzle: str, instance: Instance, encoding: Choice, notify: Notify = ignore, **options: Any) -> "Job":
        """The options are looked at first, so that a bad one is reported before any waiting for input."""
        require_type(notify, "notify", "a function", Callable)  # type: ignore[arg-type]
        job = cls.of(puzzle, encoding, **options)
        if isinstance(instance, os.PathLike):
            if os.fspath(instance) == files.STANDARD_STREAM and sys.stdin and sys.stdin.isatty():
                notify("waiting for input: type or paste it, then press Ctrl-D on a new line")
            instance = files.read(os.fspath(instance), INSTANCE_LIMIT)
        return job._replace(instance=read_instance(models.load(puzzle), instance, notify))

    @property
    def runs_users_code(self) -> bool:
        """Which may start programs, and leave them running."""
        return self.encoding.is_users or (self.solver is not None and solvers.find(self.solver).runs_programs)

    def validated(self) -> "Job":
        """With its numbers and settings in their plain forms."""
        require_type(self.solver, "the solver", "a name, such as 'cadical195'", str, type(None))
        if self.solver is not None:
            solvers.find(self.solver)
        if self.all_plans:
            self._require_listing()
        time_limit = OPTIMAL_TIME_LIMIT if self.optimal and self.time_limit is None else self.time_limit
        return self._replace(
            seed=in_range(self.seed, "the seed", 0, LARGEST_SEED),
            bound=None if self.bound is None else min(in_range(self.bound, "the bound", 0, None), LARGEST_BOUND),
            workers=in_range(self.workers, "the number of workers", 1, MOST_WORKERS),
            time_limit=_limit(time_limit, "the time limit"),
            memory_limit=_limit(self.memory_limit, "the memory limit"),
            optimal=_switch(self.optimal, "optimal"),
            all_plans=_switch(self.all_plans, "all_plans"),
            in_process=_switch(self.in_process, "in_process"),
            settings=self._valid_settings(),
        )

    def _valid_settings(self) -> all_settings.Texts:
        """A user's code runs only in the run's own process, so its parameters are looked at there."""
        texts = all_settings.as_texts(self.settings)
        if self.encoding.is_users:
            all_settings.resolved(texts, None)
        elif texts:
            with loaded(self.puzzle, self.encoding) as encoding:
                all_settings.resolved(texts, encoding)
        return texts

    def _require_listing(self) -> None:
        if self.encoding.is_users:
            raise InputError("--all-plans needs a built-in encoding, whose redundant moves it knows how to restore")
        if not hasattr(package(self.puzzle, self.encoding.name), "all_plans"):
            raise InputError(f"--all-plans is not offered for {self.puzzle}")


def in_range(value: object, name: str, least: int, most: int | None) -> int:
    number = whole_number(value, name)
    if number < least or (most is not None and number > most):
        wanted = f"{least} or more" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be {wanted}, not {number}")
    return number


def _limit(value: Any, name: str) -> float | None:
    if value is None:
        return None
    require_type(value, name, "a number", SupportsFloat)
    if not 0 < value < float("inf"):
        raise InputError(f"{name} must be a number above 0, not {value:g}")
    return float(value)


def _switch(value: object, name: str) -> bool:
    require_type(value, name, "True or False", bool, SupportsFloat, type(None))
    return bool(value)
