"""The encodings of a comparison, each crossed with the values of the settings that it takes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from glob import glob
from itertools import chain, product
from math import prod
from typing import Any, NamedTuple

from .... import models
from ....models.errors import GaveUp, InputError, PuzzlesatError, require_type
from .. import settings
from ..encoding import Encoding, built_in, find, loaded
from ..running.job import Job
from ..running.supervisor import within
from .arguments import Names, labelled, listed, path_of

Crossed = dict[str, list[str]]  # the values of each setting

_LOADING_SECONDS = 10.0  # or a run's time limit, if that is longer


class Entrant(NamedTuple):
    name: str  # in the rows, where two functions of one name must differ
    encoding: Encoding
    crossed: Crossed = {}
    fault: str = ""  # why it cannot be loaded, if that is known before its runs

    @property
    def size(self) -> int:
        return prod(map(len, self.crossed.values()))

    def variants(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.crossed, values, strict=True)) for values in product(*self.crossed.values()))


def entrants(puzzle: str, given: Any) -> list[Entrant]:
    """Each once. A folder stands for the Python files in it."""
    chosen: list[tuple[str | None, Any]] = []
    for label, choice in labelled(given, "the encodings"):
        for one in _files_of(puzzle, choice):
            if (label, one) not in chosen:
                chosen.append((label, one))
    names, found = Names(), [(label, _entrant(puzzle, choice)) for label, choice in chosen]
    return [entrant._replace(name=names.new(label or entrant.name)) for label, entrant in found]


def _files_of(puzzle: str, choice: Any) -> list[Any]:
    """A choice that is no folder stands for itself."""
    if not isinstance(choice, str | os.PathLike):
        return [built_in(puzzle)[0] if choice is None else choice]
    if (name := path_of(choice, "an encoding")) in built_in(puzzle) or not os.path.isdir(name):
        return [name]
    inside = glob("*.[pP][yY]", root_dir=name) or glob("*/*.[pP][yY]", root_dir=name)  # each student may have a folder
    if not inside:
        raise InputError(f"the folder {name} holds no encoding, which is a file named *.py")
    return [os.path.join(name, one) for one in sorted(inside) if not one.startswith("__")]


def _entrant(puzzle: str, choice: Any) -> Entrant:
    """A bad file costs only its own rows. A name that leads nowhere is a mistake in the command."""
    try:
        encoding = find(puzzle, choice)
    except InputError as error:
        if not (isinstance(choice, str) and choice.lower().endswith(".py") and os.path.lexists(choice)):
            raise
        return Entrant(choice, Encoding(choice, source=b""), fault=str(error))
    return Entrant(encoding.name, encoding)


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
    examined = [_examined(entrant, wanted, job) for entrant in entered]
    known = dict.fromkeys(name for _, parameters in examined for name in parameters)
    if unknown := [name for name in wanted if not (name in known or settings.is_general(name))]:
        faults = [f"Those of {one.name} are not known: {one.fault}" for one, _ in examined if one.fault]
        raise InputError(". ".join([str(settings.unknown_setting(unknown[0], known)), *faults[:1]]))
    return [entrant for entrant, _ in examined]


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


def _examined(entrant: Entrant, wanted: Crossed, job: Job) -> tuple[Entrant, list[str]]:
    """With the settings that it takes, and beside it the names of its parameters."""
    look, parameters = partial(_parameters, job.puzzle, entrant.encoding, wanted), list[str]()
    if not entrant.fault:
        try:
            parameters, complaint = within(_patience(job), look, "loading") if entrant.encoding.is_users else look()
        except PuzzlesatError as error:
            entrant = entrant._replace(fault=str(error))
        else:
            if complaint:
                raise InputError(f"{entrant.name}: {complaint}" if entrant.encoding.is_users else complaint)
    taken = {name: values for name, values in wanted.items() if name in parameters or settings.is_general(name)}
    return entrant._replace(crossed=taken), parameters


def _parameters(puzzle: models.PuzzleSource, encoding: Encoding, wanted: Crossed) -> tuple[list[str], str]:
    """Their names, and the complaint against a wanted value, if there is one. Any error is the encoding's own."""
    with models.loaded(puzzle) as rules, loaded(rules, encoding) as chosen:
        settings.resolved({}, chosen)
        known = list(settings.parameters(chosen.solve))
        try:
            for name, values in wanted.items():
                for value in values if name in known or settings.is_general(name) else ():
                    settings.resolved({name: value}, chosen)
        except InputError as error:
            return known, str(error)
        return known, ""
