"""What a comparison is to run: every instance, encoding, variant of the settings, solver and seed."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import product
from typing import Any, NamedTuple

from .... import models
from ....models.code import Portable
from ....models.errors import InputError
from ....models.messages import Notify, ignore
from ..experiments.arguments import MOST_RUNS, amount, listed
from ..experiments.entrants import Entrant, entrants
from ..experiments.instances import NamedInstance, read_all, sources
from ..running.job import Job
from . import variants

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
    instances: Sequence[NamedInstance]
    entrants: Sequence[Entrant]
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
        entered, crossed = entrants(puzzle.name, encodings, notify), variants.crossed(settings)
        template = Job.of(puzzle, None, **options)
        if template.time_limit is None:
            raise InputError("the time limit must be a number, not None: unsolved runs are scored by it")
        seeds = range(template.seed, template.seed + amount(repeat, "repeat", MOST_RUNS))
        jobs = [template._replace(solver=solver, seed=seeds[-1]) for solver in listed(solvers, "the solvers") or [None]]
        named = list(dict.fromkeys(job.validated().solver for job in jobs))
        unread = sources(puzzle, instances, notify)
        _require_within_limit(len(unread) * len(entered) * len(named) * len(seeds))
        read = read_all(puzzle.name, unread)
        if puzzle.is_users:
            variants.require_sound_puzzle(template, entered)
        plan = cls(template, read, variants.with_settings(entered, crossed, template), named, seeds)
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
