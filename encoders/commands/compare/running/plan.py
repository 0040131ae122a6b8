"""The runs that a comparison is to make: one for every instance, encoding, combination of settings, solver and seed."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from itertools import product
from typing import Any, NamedTuple

from puzzlesat.encoders.backends.solvers import command_words
from puzzlesat.encoders.commands.experiments.lists import MAX_RUNS, as_list
from puzzlesat.encoders.commands.experiments.named_encodings import NamedEncoding, find_encodings
from puzzlesat.encoders.commands.experiments.named_instances import NamedInstance, find_instances, read_instances
from puzzlesat.encoders.runner.job import Job
from puzzlesat.encoders.runner.settings import GENERAL, RESERVED_SETTINGS, current_defaults, describe
from puzzlesat.models import loader
from puzzlesat.models.sizing import Sizing
from puzzlesat.models.support.errors import InputError, whole_number
from puzzlesat.models.support.messages import Notify, ignore
from puzzlesat.models.user_code.helpers import helpers_of_module
from puzzlesat.models.user_code.portable import Helpers, PortableObject, helpers_beside

from . import variants

OWN_SOLVER = "default"
FORMAT_VERSION = 4  # the version of the rows and of the file that stores them
_LAST_FORMAT_OF_RELEASE_1 = 3


class Trial(NamedTuple):
    """One planned run, with everything that another machine needs to make it."""

    number: int
    instance: str
    encoding: str
    settings: str  # as the row shows them
    fault: str  # why the instance cannot be read
    job: Job
    encoding_fault: str = ""  # why the encoding cannot be loaded


class RunPlan(NamedTuple):
    """The instances, encodings, solvers and seeds of a comparison. Every combination of them is a run."""

    template: Job  # what every run shares: the puzzle and the limits, with the first seed
    instances: Sequence[NamedInstance]
    encodings: Sequence[NamedEncoding]
    solvers: Sequence[str | None]
    seeds: range
    stored_names: Mapping[str, str]  # the name in the results, for each setting that the jobs call by another name
    begun_in_format: int  # the format of the results when the comparison began, which resuming does not change
    sizing: Sizing

    @classmethod
    def of(
        cls,
        puzzle: loader.PuzzleSource,
        instances: Any,
        encodings: Any,
        solvers: Any,
        settings: Any,
        repeat: int,
        notify: Notify = ignore,
        resumed: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> "RunPlan":
        """Check the arguments of `compare`, and return their plan.

        `resumed` has the stored settings of the comparison that is being resumed, and `options` are fields of `Job`.
        """
        chosen, wanted = find_encodings(puzzle.name, encodings, notify), variants.setting_values(settings)
        begun = resumed["begun_in_format"] if resumed else FORMAT_VERSION
        # Settings keep the meanings and the defaults that they had in the stored runs.
        job_names = {name: GENERAL + name for name in RESERVED_SETTINGS if begun <= _LAST_FORMAT_OF_RELEASE_1}
        defaults = resumed["defaults"] if resumed else current_defaults()
        stored_names = {job_names[name]: name for name in wanted if name in job_names}
        wanted = {job_names.get(name, name): values for name, values in wanted.items()}
        template = Job.of(puzzle, None, **options)._replace(defaults=defaults)
        if template.time_limit is None:
            raise InputError("the time limit must be a number, not None: unsolved runs are scored by it")
        seeds = range(template.seed, template.seed + whole_number(repeat, "--repeat", 1, MAX_RUNS))
        jobs = [
            template._replace(solver=solver, seed=seeds[-1]) for solver in as_list(solvers, "the solvers") or [None]
        ]
        solver_names = list(dict.fromkeys(job.validated().solver for job in jobs))
        unread = find_instances(puzzle, instances, notify)
        _require_within_limit(len(unread) * len(chosen) * len(solver_names) * len(seeds))
        read = read_instances(puzzle.name, unread)
        sizing = variants.load_sizing(template, chosen) if puzzle.is_users else puzzle.outline.sizing
        with_settings = variants.with_settings(chosen, wanted, template)
        plan = cls(template, read, with_settings, solver_names, seeds, stored_names, begun, sizing)
        _require_within_limit(plan.size)
        return plan

    @property
    def size(self) -> int:
        """Return the number of runs."""
        return (
            len(self.instances) * sum(one.variant_count for one in self.encodings) * len(self.solvers) * len(self.seeds)
        )

    @property
    def files_read(self) -> list[str]:
        """Return the paths of the input files, which no output may replace."""
        encodings = [one.encoding.name for one in self.encodings]
        programs = [word for solver in self.solvers for word in command_words(solver)]
        instances = [one.path for one in self.instances]
        return [self.template.puzzle.path, *instances, *encodings, *programs, *self._helper_paths()]

    def differences(self, stored: dict[str, Any], path: str) -> list[str]:
        """Return the names of the settings in which the comparison stored at `path` differs from this one.

        Releases up to 1.2.0 did not record helper modules. For their files, a helper counts as changed if it was
        modified after the results were written.
        """
        changed = [name for name, value in self.settings().items() if stored.get(name) != value]
        if self.begun_in_format <= _LAST_FORMAT_OF_RELEASE_1:
            written = os.path.getmtime(path)
            changed += [f"an older {helper}" for helper in self._helper_paths() if os.path.getmtime(helper) > written]
        return changed

    def _helper_paths(self) -> list[str]:
        """Return the files of the helper modules that a user's puzzle and encodings import."""
        puzzle, encodings = self.template.puzzle, [one.encoding for one in self.encodings]
        of_files = [puzzle.helpers, *(one.helpers for one in encodings)]
        objects = [one for one in [puzzle.parts, *(one.function for one in encodings)] if one]
        of_files += [helpers_of_module(one.home) for one in objects]
        paths = {os.path.join(helpers.folder, file) for helpers in of_files for file in helpers.files}
        paths |= {module.__file__ or "" for one in objects for module in helpers_beside(one.home)}
        return sorted(filter(os.path.isfile, paths))

    def trials(self) -> Iterator[Trial]:
        """Yield the trials. Their order gives the runs their numbers, so resuming depends on it never changing."""
        varied = [(named, settings) for named in self.encodings for settings in named.variants()]
        combinations = product(self.instances, varied, self.solvers, self.seeds)
        for number, (instance, (named, settings), solver, seed) in enumerate(combinations, 1):
            job = self.template._replace(
                instance=instance.text, encoding=named.encoding, settings=settings, solver=solver, seed=seed
            )
            shown = describe(self._as_stored(settings))
            yield Trial(number, instance.name, named.name, shown, instance.fault, job, named.fault)

    def settings(self) -> dict[str, Any]:
        """Return everything that determines the runs, as the results file stores it.

        Instances and users' code are recorded by name and by a digest of their contents.
        """
        job = self.template
        fingerprint = partial(_fingerprint, with_helpers=self.begun_in_format > _LAST_FORMAT_OF_RELEASE_1)
        code = fingerprint(job.puzzle.text, job.puzzle.helpers, job.puzzle.parts)
        wanted = {name: values for one in self.encodings for name, values in one.setting_values.items()}
        return {
            "puzzle": job.puzzle.name,
            **({"puzzle_code": code} if code else {}),
            "instances": [
                [one.name, None if one.fault else _digest(one.text.encode(errors="replace"))] for one in self.instances
            ],
            "encodings": [
                [one.name, fingerprint(one.encoding.source, one.encoding.helpers, one.encoding.function) or code]
                for one in self.encodings
            ],
            "solvers": [solver or OWN_SOLVER for solver in self.solvers],
            "seeds": list(self.seeds),
            "time_limit": job.time_limit,
            "memory_limit": job.memory_limit,
            "bound": job.bound,
            "optimal": job.optimal,
            "settings": self._as_stored(wanted),
            "workers": job.workers,
            "runs": self.size,
            "defaults": dict(job.defaults),
            "begun_in_format": self.begun_in_format,
            "larger_is_better": self.sizing.larger_is_better,
            "whole_sizes": self.sizing.is_whole,
        }

    def _as_stored(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {self.stored_names.get(name, name): value for name, value in settings.items()}


def _require_within_limit(runs: int) -> None:
    if runs > MAX_RUNS:
        raise InputError(f"that makes {runs:,} runs, over the limit of {MAX_RUNS:,} for one comparison")


def _fingerprint(
    source: bytes | None, helpers: Helpers, portable: PortableObject | None, with_helpers: bool
) -> str | None:
    """Return a digest of a user's file or object and its helper modules, or None for built-in code.

    A file without helpers gets the digest of its text alone, as it did in every release.
    """
    if portable:
        source, helpers = portable.fingerprint(with_helpers), helpers_of_module(portable.home)
    if source is None:
        return None
    helper_digests = "".join(f"\0{file} {_digest(text)}" for file, text in helpers.files.items() if with_helpers)
    return _digest(source + helper_digests.encode(errors="replace"))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
