"""The description of one run, and the validation of its options."""

import os
from typing import Any, NamedTuple, SupportsFloat

from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.backends.backend import MAX_SEED, MAX_WORKERS
from puzzlesat.models import loader
from puzzlesat.models.puzzle import Puzzle
from puzzlesat.models.reading import clean_text, read_file
from puzzlesat.models.support.errors import InputError, require_function, require_type, whole_number
from puzzlesat.models.support.messages import Notify, ignore

from . import settings as all_settings
from .encoding import Encoding, EncodingChoice, find, loaded, package

Instance = str | bytes | os.PathLike[str]  # An instance is given as its text or as a path.

MAX_BOUND = 10**9
OPTIMAL_TIME_LIMIT = 30.0


class Job(NamedTuple):
    """A puzzle, an instance, an encoding and the options of one run. It can be pickled and sent to another process."""

    puzzle: loader.PuzzleSource
    instance: str  # This is its text, as `clean_text` returns it.
    encoding: Encoding
    solver: str | None = None  # None chooses the encoding's own solver.
    seed: int = 0
    bound: float | None = None  # This is the worst size that is wanted.
    time_limit: float | None = None  # In seconds.
    memory_limit: float | None = None  # In megabytes.
    optimal: bool = False
    settings: all_settings.Texts = {}
    defaults: all_settings.Texts = {}  # A resumed or replayed run keeps the defaults of the release that stored it.
    workers: int = 1
    in_process: bool = False
    all_answers: bool = False
    to_the_end: bool = False  # Whether to follow an encoding that yields to its end, and keep its best answer.

    @classmethod
    def of(cls, puzzle: loader.PuzzleChoice, encoding: EncodingChoice, **options: Any) -> "Job":
        """Return a validated job that has no instance yet. `options` gives the other fields."""
        source = loader.find(puzzle)
        return cls(source, "", find(source.name, encoding), **options).validated()

    @classmethod
    def read(
        cls,
        puzzle: loader.PuzzleChoice,
        instance: Instance,
        encoding: EncodingChoice,
        notify: Notify = ignore,
        **options: Any,
    ) -> "Job":
        """Return a validated job for an instance, which is given as text or as a path.

        The options are validated first, so that a bad one is reported before any wait for input.
        """
        require_function(notify, "notify")
        job = cls.of(puzzle, encoding, **options)
        if isinstance(instance, os.PathLike):
            instance = read_file(os.fspath(instance), job.puzzle.outline.instance_limit, notify)
        return job._replace(instance=clean_text(job.puzzle.outline, instance, notify))

    @property
    def runs_user_code(self) -> bool:
        """Tell whether the run executes a user's code or program, which may leave child processes running."""
        runs_programs = self.solver is not None and solvers.find(self.solver).runs_programs
        return runs_programs or self.puzzle.is_users or self.encoding.is_users

    @property
    def claimant(self) -> str:
        """Name the encoding or solver whose claims are not taken as proved, or return an empty string."""
        solver = solvers.find(self.solver or solvers.DEFAULT_SOLVER)
        if self.puzzle.is_users:  # A user's puzzle has no trusted encoding, so only a program is doubted.
            return str(self.solver) if solver.runs_programs else ""
        name = self.encoding.name
        if omitted := all_settings.general_part(self.settings).get(all_settings.WITHOUT):
            name += f" without {omitted}"
        if solver.argument:
            return f"{name} on {self.solver}"
        return name if omitted or self.encoding.is_users else ""

    @property
    def wants_smallest(self) -> bool:
        """Tell whether only a smallest answer is right, which is so if the judge wants one and the job has no bound."""
        return self.bound is None and self.puzzle.outline.check_smallest is not None

    @property
    def keeps_best_so_far(self) -> bool:
        """Tell whether a run that is cut short still gives its best answer."""
        return self.optimal or self.to_the_end

    @property
    def decoding_reserve(self) -> float:
        """Return the seconds at the end of the time limit that are kept for decoding the solver's best solution."""
        return min((self.time_limit or 0) / 20, 0.5)

    def validated(self) -> "Job":
        """Return the job with its options converted to plain types, or raise InputError for a bad option."""
        require_type(self.solver, "the solver", "a name, such as 'cadical195'", str, type(None))
        if self.solver is not None:
            solvers.find(self.solver)
        if self.all_answers:
            self._require_listing()
        time_limit = OPTIMAL_TIME_LIMIT if self.optimal and self.time_limit is None else self.time_limit
        return self._replace(
            seed=whole_number(self.seed, "the seed", 0, MAX_SEED),
            bound=self._validated_bound(),
            workers=whole_number(self.workers, "the number of workers", 1, MAX_WORKERS),
            time_limit=_validated_limit(time_limit, "the time limit"),
            memory_limit=_validated_limit(self.memory_limit, "the memory limit"),
            optimal=_validated_flag(self.optimal, "optimal"),
            all_answers=_validated_flag(self.all_answers, "all_answers"),
            in_process=_validated_flag(self.in_process, "in_process"),
            settings=self._validated_settings(),
        )

    def _validated_bound(self) -> float | None:
        """Return the bound as a plain number. Whether a user's puzzle allows a fraction is known once it is loaded."""
        if self.bound is None:
            return None
        if not self.puzzle.is_users:
            return min(whole_number(self.bound, "the bound", 0), MAX_BOUND)
        if isinstance(self.bound, float) and self.bound % 1 > 0:
            if self.bound < 0:
                raise InputError(f"the bound must be 0 or more, not {self.bound:g}")
            return float(self.bound)
        return whole_number(self.bound, "the bound", 0)

    def _validated_settings(self) -> all_settings.Texts:
        """Return the settings as text, after checking those that can be checked in this process.

        A user's code runs only in the worker, so the settings that may be its parameters are checked there.
        """
        texts = all_settings.as_texts(self.settings)
        if self.encoding.is_users:
            all_settings.resolve_settings(texts, None)
        elif texts:
            with loaded(self.puzzle.outline, self.encoding) as encoding:
                all_settings.resolve_settings(texts, encoding)
        return texts

    def _require_listing(self) -> None:
        """Raise InputError if `--all-answers` does not go with the other options or with a built-in encoding."""
        if self.optimal:
            raise InputError("--all-answers lists answers of every size, so it goes with --bound, not with --optimal")
        if not self.encoding.is_users and not hasattr(package(self.puzzle.name, self.encoding.name), "all_plans"):
            raise cannot_list(self.encoding.name)

    def require_sizes_if_needed(self, puzzle: Puzzle[Any, Any]) -> None:
        """Raise InputError if an option needs sizes and the puzzle has none. That is known only once it is loaded."""
        if puzzle.size is None and (self.optimal or self.bound is not None):
            option = "--optimal" if self.optimal else "--bound"
            raise InputError(f"{option} needs a function size(answer), which {puzzle.name} does not define")
        if isinstance(self.bound, float) and puzzle.sizing.is_whole:
            raise InputError(f"the bound must be a whole number, as the sizes of {puzzle.name} are, not {self.bound}")


def cannot_list(encoding: str) -> InputError:
    """Return the error for `--all-answers` on an encoding that does not yield its answers."""
    return InputError(f"--all-answers needs an encoding that yields its answers, but {encoding} returns one")


def _validated_limit(value: Any, name: str) -> float | None:
    """Return a time or memory limit as a positive, finite float, or None if there is no limit."""
    if value is None:
        return None
    require_type(value, name, "a number", SupportsFloat)
    if not 0 < value < float("inf"):
        raise InputError(f"{name} must be a number above 0, not {value:g}")
    return float(value)


def _validated_flag(value: object, name: str) -> bool:
    require_type(value, name, "True or False", bool, SupportsFloat, type(None))
    return bool(value)
