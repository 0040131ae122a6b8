"""What a comparison is to run: every instance, encoding, solver and seed."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import product
from typing import Any, NamedTuple

from .... import models
from ....models.errors import InputError
from ....models.io import files
from ....models.io.folders import instance_files
from ....models.io.reading import INSTANCE_LIMIT, read_instance
from ..encoding import Encoding, built_in, find
from ..running.job import Job

OWN_SOLVER = "default"


class Instance(NamedTuple):
    name: str
    parsed: Any
    fault: str = ""  # why it could not be read

    @classmethod
    def read(cls, puzzle: str, path: str) -> "Instance":
        try:
            return cls(path, read_instance(models.load(puzzle), files.read(path, INSTANCE_LIMIT)))
        except InputError as error:
            return cls(path, None, str(error))


class Trial(NamedTuple):
    """One run, with all that another machine needs for it."""

    number: int
    instance: str
    fault: str
    job: Job


class Plan(NamedTuple):
    template: Job  # the puzzle, the first seed and the limits
    instances: Sequence[Instance]
    encodings: Sequence[Encoding]
    solvers: Sequence[str | None]
    seeds: range

    @classmethod
    def of(
        cls,
        puzzle: str,
        paths: Sequence[str],
        encodings: Sequence[str],
        solvers: Sequence[str],
        repeat: int,
        **options: Any,
    ) -> "Plan":
        """`options` are fields of Job."""
        chosen = [find(puzzle, name) for name in dict.fromkeys(encodings or built_in(puzzle))]
        template = Job(puzzle, None, chosen[0], **options).validated()
        if repeat < 1:
            raise InputError(f"--repeat must be 1 or more, not {repeat}")
        seeds = range(template.seed, template.seed + repeat)
        named: list[str | None] = list(dict.fromkeys(solvers)) or [None]
        for solver in named:
            template._replace(solver=solver, seed=seeds[-1]).validated()
        instances = [
            Instance.read(puzzle, path)
            for path in dict.fromkeys(file for path in paths for file in instance_files(puzzle, path))
        ]
        if all(instance.fault for instance in instances):
            cause = f"{instances[0].name}: {instances[0].fault}" if instances else "the folder has no files"
            raise InputError(f"there is no instance to run: {cause}")
        return cls(template, instances, chosen, named, seeds)

    @property
    def size(self) -> int:
        return len(self.instances) * len(self.encodings) * len(self.solvers) * len(self.seeds)

    def trials(self) -> Iterator[Trial]:
        combinations = product(self.instances, self.encodings, self.solvers, self.seeds)
        for number, (instance, encoding, solver, seed) in enumerate(combinations, 1):
            job = self.template._replace(instance=instance.parsed, encoding=encoding, solver=solver, seed=seed)
            yield Trial(number, instance.name, instance.fault, job)

    def settings(self) -> dict[str, Any]:
        """All that decides which runs there are and how they go. Files are known by their contents too."""
        job, write = self.template, models.load(self.template.puzzle).write_instance
        return {
            "puzzle": job.puzzle,
            "instances": [
                [one.name, None if one.fault else _digest(write(one.parsed).encode())] for one in self.instances
            ],
            "encodings": [[one.name, None if one.source is None else _digest(one.source)] for one in self.encodings],
            "solvers": [solver or OWN_SOLVER for solver in self.solvers],
            "seeds": list(self.seeds),
            "time_limit": job.time_limit,
            "memory_limit": job.memory_limit,
            "bound": job.bound,
            "optimal": job.optimal,
        }


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
