"""What a comparison is to run: every instance, encoding, variant of the settings, solver and seed."""

import os
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import product
from typing import Any, NamedTuple

from .... import models
from ....models.code import Portable
from ....models.errors import InputError, require_type
from ....models.io import files
from ....models.io.reading import clean_text
from ....models.messages import Notify, ignore
from ..batch import cases_in
from ..running.job import Job
from . import variants
from .arguments import MOST_RUNS, Names, amount, labelled, listed, path_of

Source = str | bytes | files.Source  # a text, or a file


class Instance(NamedTuple):
    name: str
    path: str  # empty for a text
    text: str
    fault: str = ""  # why it could not be read


def sources(puzzle: models.PuzzleSource, given: Any, notify: Notify = ignore) -> dict[str, Source]:
    """By name. They are read only later, once their number is known to be within the limit."""
    names = Names()
    return {names.new(name): source for name, source in dict.fromkeys(_named(puzzle, given, notify))}


def read_all(puzzle: str, named: dict[str, Source]) -> Sequence[Instance]:
    instances = [_read(puzzle, name, source) for name, source in named.items()]
    if all(instance.fault for instance in instances):
        cause = f"{instances[0].name}: {instances[0].fault}" if instances else "the list or the folder is empty"
        raise InputError(f"there is no instance to run: {cause}")
    return instances


def _named(puzzle: models.PuzzleSource, given: Any, notify: Notify) -> Iterator[tuple[str, Source]]:
    for number, (label, one) in enumerate(labelled(given, "the instances"), 1):
        require_type(one, "an instance", "its text, or the Path of a file or a folder", str, bytes, os.PathLike)
        if isinstance(one, os.PathLike):
            place = os.path.normpath(path_of(one, "an instance's file"))
            if place.endswith(".py"):
                advice = "--encoding takes one file, so repeat it for each, or give it their folder"
                raise InputError(f"{place} stands among the instances, but looks like an encoding; {advice}")
            paths = [case.path for case in cases_in(puzzle, place, notify)] if os.path.isdir(place) else [place]
            yield from ((label or path, files.Source(path)) for path in paths)
        else:
            yield label or f"instance {number}", one


def _read(puzzle: str, name: str, source: Source) -> Instance:
    path = source.path if isinstance(source, files.Source) else ""
    try:
        rules = models.outline(puzzle)
        text = files.read(path, rules.instance_limit) if isinstance(source, files.Source) else source
        return Instance(name, path, clean_text(rules, text))
    except InputError as error:
        is_a_path = isinstance(source, str) and os.path.exists(source)
        hint = "; a str is the instance's own text, so give a file or a folder as a Path" * is_a_path
        return Instance(name, path, "", f"{error}{hint}")


OWN_SOLVER = "default"


class Trial(NamedTuple):
    """One run, with all that another machine needs for it."""

    number: int
    instance: str
    encoding: str
    fault: str  # why the instance cannot be read
    job: Job
    encoding_fault: str = ""  # why the encoding cannot be loaded


class Plan(NamedTuple):
    template: Job  # the puzzle, the first seed and the limits
    instances: Sequence[Instance]
    entrants: Sequence[variants.Entrant]
    solvers: Sequence[str | None]
    seeds: range

    @classmethod
    def of(
        cls,
        puzzle: models.PuzzleSource,
        instances: Any,
        encodings: Any,
        solvers: Any,
        settings: Any,
        repeat: int,
        notify: Notify = ignore,
        **options: Any,
    ) -> "Plan":
        """`options` are fields of Job."""
        entrants, crossed = variants.entrants(puzzle.name, encodings), variants.crossed(settings)
        template = Job.of(puzzle, None, **options)
        if template.time_limit is None:
            raise InputError("the time limit must be a number, not None: unsolved runs are scored by it")
        seeds = range(template.seed, template.seed + amount(repeat, "repeat", MOST_RUNS))
        jobs = [template._replace(solver=solver, seed=seeds[-1]) for solver in listed(solvers, "the solvers") or [None]]
        named = list(dict.fromkeys(job.validated().solver for job in jobs))
        unread = sources(puzzle, instances, notify)
        _require_within_limit(len(unread) * len(entrants) * len(named) * len(seeds))
        read = read_all(puzzle.name, unread)
        if puzzle.is_users:
            variants.require_sound_puzzle(template, entrants)
        plan = cls(template, read, variants.with_settings(entrants, crossed, template), named, seeds)
        _require_within_limit(plan.size)
        return plan

    @property
    def size(self) -> int:
        return len(self.instances) * sum(one.size for one in self.entrants) * len(self.solvers) * len(self.seeds)

    @property
    def files_read(self) -> list[str]:
        encodings = [one.encoding.name for one in self.entrants]
        return [self.template.puzzle.path, *(one.path for one in self.instances), *encodings]

    def trials(self) -> Iterator[Trial]:
        """Their order gives the runs their numbers, on which resuming relies."""
        varied = [(entrant, settings) for entrant in self.entrants for settings in entrant.variants()]
        combinations = product(self.instances, varied, self.solvers, self.seeds)
        for number, (instance, (entrant, settings), solver, seed) in enumerate(combinations, 1):
            job = self.template._replace(
                instance=instance.text, encoding=entrant.encoding, settings=settings, solver=solver, seed=seed
            )
            yield Trial(number, instance.name, entrant.name, instance.fault, job, entrant.fault)

    def settings(self) -> dict[str, Any]:
        """All that decides which runs there are and how they go. Files are known by their contents too."""
        job = self.template
        code = _fingerprint(job.puzzle.text, job.puzzle.parts)
        return {
            "puzzle": job.puzzle.name,
            **({"puzzle_code": code} if code else {}),
            "instances": [
                [one.name, None if one.fault else _digest(one.text.encode(errors="replace"))] for one in self.instances
            ],
            "encodings": [
                [one.name, _fingerprint(one.encoding.source, one.encoding.function) or code] for one in self.entrants
            ],
            "solvers": [solver or OWN_SOLVER for solver in self.solvers],
            "seeds": list(self.seeds),
            "time_limit": job.time_limit,
            "memory_limit": job.memory_limit,
            "bound": job.bound,
            "optimal": job.optimal,
            "settings": {name: values for one in self.entrants for name, values in one.crossed.items()},
            "workers": job.workers,
            "runs": self.size,
        }


def _require_within_limit(runs: int) -> None:
    if runs > MOST_RUNS:
        raise InputError(f"that makes {runs:,} runs, over the limit of {MOST_RUNS:,} for one comparison")


def _fingerprint(source: bytes | None, portable: Portable | None) -> str | None:
    if portable:
        return _digest(portable.likeness)
    return None if source is None else _digest(source)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
