"""The encodings of a comparison, each crossed with the values of the settings that it takes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, product
from math import prod
from typing import Any, NamedTuple

from .... import models
from ....models.errors import GaveUp, InputError, PuzzlesatError, require_type
from .. import settings
from ..encoding import Encoding, find, loaded
from ..running.job import Job
from ..running.supervisor import within
from .arguments import Names, labelled, listed

Crossed = dict[str, list[str]]  # the values of each setting

_LOADING_SECONDS = 10.0  # or a run's time limit, if that is longer


class Entrant(NamedTuple):
    name: str  # in the rows, where two functions of one name must differ
    encoding: Encoding
    crossed: Crossed = {}

    @property
    def size(self) -> int:
        return prod(map(len, self.crossed.values()))

    def variants(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.crossed, values, strict=True)) for values in product(*self.crossed.values()))


def entrants(puzzle: str, given: Any) -> list[Entrant]:
    chosen: list[tuple[str | None, Any]] = []
    for label, choice in labelled(given, "the encodings"):
        if (label, named := choice if callable(choice) else find(puzzle, choice).name) not in chosen:
            chosen.append((label, named))
    names, found = Names(), [(label, find(puzzle, choice)) for label, choice in chosen]
    return [Entrant(names.new(label or encoding.name), encoding) for label, encoding in found]


def crossed(given: Mapping[str, Any] | None) -> Crossed:
    require_type(given, "settings", "a dictionary, such as {'amo': ['pairwise', 'ladder']}", Mapping, type(None))
    found: Crossed = {}
    for name, values in (given or {}).items():
        require_type(name, "a setting's name", "text", str)
        if not (choices := listed(values, f"the values of {name}")):
            raise InputError(f"the setting {name} needs at least one value")
        texts = (text for value in choices for text in settings.as_texts({name: value}).values())
        found[name.strip()] = list(dict.fromkeys(texts))
    return dict(sorted(found.items()))


def crossed_words(pairs: Iterable[tuple[str, str]]) -> dict[str, Iterable[str]]:
    """From --set NAME=A,B. A name given again adds values; but rules to leave out add up, as in every command."""
    given = defaultdict(list)
    for name, values in pairs:
        given[name].append(values.split(","))
    return {
        name: (settings.JOINER.join(filter(None, rules)) for rules in product(*lists))
        if name == settings.WITHOUT
        else chain(*lists)
        for name, lists in given.items()
    }


def with_settings(entered: Sequence[Entrant], wanted: Crossed, job: Job) -> list[Entrant]:
    """Each with the settings that it takes. Any bad name or value is refused now, before the first run."""
    for name, values in wanted.items():
        for value in values:
            settings.resolved({name: value}, None)
    if not any(map(settings.may_be_parameter, wanted)):
        return [entrant._replace(crossed=wanted) for entrant in entered]
    own = [_parameters(job, entrant.encoding, wanted) for entrant in entered]
    known = dict.fromkeys(chain(*own))
    if unknown := [name for name in wanted if not (name in known or settings.is_general(name))]:
        raise settings.unknown_setting(unknown[0], known)
    return [
        entrant._replace(crossed={name: wanted[name] for name in wanted if name in names or settings.is_general(name)})
        for entrant, names in zip(entered, own, strict=True)
    ]


def require_sound_puzzle(job: Job, entered: Sequence[Entrant]) -> None:
    """A fault of a user's puzzle would be one of every run."""
    try:
        within(_patience(job), partial(_load_puzzle, job, entered), f"loading {job.puzzle.name}")
    except GaveUp as error:
        raise InputError(str(error)) from None


def _load_puzzle(job: Job, entered: Sequence[Entrant]) -> None:
    with models.loaded(job.puzzle) as puzzle:
        job.require_fit(puzzle)
        for entrant in entered:
            if not entrant.encoding.stands_alone:
                with loaded(puzzle, entrant.encoding):
                    pass


def _patience(job: Job) -> float:
    return max(job.time_limit or 0, _LOADING_SECONDS)


def _parameters(job: Job, encoding: Encoding, wanted: Crossed) -> list[str]:
    if not encoding.is_users:
        return _checked_parameters(job.puzzle, encoding, wanted)
    try:
        return within(_patience(job), partial(_checked_parameters, job.puzzle, encoding, wanted), "loading")
    except PuzzlesatError as error:
        raise InputError(f"{encoding.name}: {error}") from None


def _checked_parameters(puzzle: models.PuzzleSource, encoding: Encoding, wanted: Crossed) -> list[str]:
    with models.loaded(puzzle) as rules, loaded(rules, encoding) as chosen:
        known = settings.parameters(chosen.solve)
        for name, values in wanted.items():
            for value in values if name in known or settings.is_general(name) else ():
                settings.resolved({name: value}, chosen)
        return list(known)
