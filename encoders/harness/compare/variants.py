"""The encodings of a comparison, each crossed with the values of the settings that it takes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product
from math import prod
from typing import Any, NamedTuple, NoReturn

from ....models.errors import InputError, require_type
from .. import settings
from ..encoding import Encoding, find, loaded
from ..running.job import Job
from ..running.observer import Observer, StopRun
from ..running.result import Status
from ..running.supervisor import run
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
    found = dict.fromkeys((label, find(puzzle, choice)) for label, choice in labelled(given, "the encodings"))
    names = Names()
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
    own = {name: values for name, values in wanted.items() if not settings.is_general(name)}
    for name in filter(settings.is_general, wanted):
        for value in wanted[name]:
            settings.resolved({name: value}, None)
    taken = [_parameters(job, entrant.encoding, own) if own else [] for entrant in entered]
    known = dict.fromkeys(name for names in taken for name in names)
    if unknown := [name for name in own if name not in known]:
        raise settings.unknown_setting(unknown[0], known)
    return [
        entrant._replace(crossed={name: wanted[name] for name in wanted if name not in own or name in names})
        for entrant, names in zip(entered, taken, strict=True)
    ]


def _parameters(job: Job, encoding: Encoding, wanted: Crossed) -> list[str]:
    if not encoding.is_users:
        return _checked_parameters(job.puzzle, encoding, wanted)
    inspector = _Inspector(encoding, wanted)
    patience = max(job.time_limit or 0, _LOADING_SECONDS)
    result = run(job._replace(encoding=find(job.puzzle, _do_nothing), time_limit=patience), inspector)
    if result.status is Status.INTERRUPTED:
        raise KeyboardInterrupt
    if inspector.names is None:
        raise InputError(f"{encoding.name}: {result.message}")
    return inspector.names


def _checked_parameters(puzzle: str, encoding: Encoding, wanted: Crossed) -> list[str]:
    with loaded(puzzle, encoding) as chosen:
        known = settings.parameters(chosen.solve)
        for name in filter(known.__contains__, wanted):
            for value in wanted[name]:
                known[name].parsed(name, value)
        return list(known)


class _Inspector(Observer):
    """Loads a user's code in a run's process, since it may hang or crash."""

    def __init__(self, encoding: Encoding, wanted: Crossed) -> None:
        self._encoding, self._wanted = encoding, wanted
        self.names: list[str] | None = None

    def finish(self, status: Status, message: str) -> None:
        self.run.send(_checked_parameters(self.run.job.puzzle, self._encoding, self._wanted))

    def receive(self, finding: list[str]) -> None:
        self.names = finding


def _do_nothing(*_: object) -> NoReturn:
    raise StopRun
