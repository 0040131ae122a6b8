"""Combining each encoding of a comparison with the values of the settings that it takes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from puzzlesat.encoders.commands.experiments.lists import as_list
from puzzlesat.encoders.commands.experiments.named_encodings import NamedEncoding, SettingValues
from puzzlesat.encoders.runner import settings
from puzzlesat.encoders.runner.encoding import Encoding, loaded
from puzzlesat.encoders.runner.job import Job
from puzzlesat.encoders.runner.limited_call import call_with_time_limit
from puzzlesat.models import loader
from puzzlesat.models.sizing import Sizing
from puzzlesat.models.support.errors import GaveUp, InputError, PuzzlesatError, require_type

_LOADING_SECONDS = 10.0  # A run's time limit is used instead if it is longer.


def setting_values(given: Mapping[str, Any] | None) -> SettingValues:
    """Return each setting's distinct values as text, with the settings sorted by name."""
    require_type(given, "settings", "a dictionary, such as {'amo': ['pairwise', 'ladder']}", Mapping, type(None))
    found: SettingValues = {}
    for name, values in (given or {}).items():
        if not (choices := as_list(values, f"the values of {name}")):
            raise InputError(f"the setting {name} needs at least one value")
        texts = (text for value in choices for text in settings.as_texts({name: value}).values())
        found[name.strip()] = list(dict.fromkeys(texts))
    return dict(sorted(found.items()))


def with_settings(encodings: Sequence[NamedEncoding], wanted: SettingValues, job: Job) -> list[NamedEncoding]:
    """Return the encodings, each with those of the wanted settings that it takes.

    An unknown name or an invalid value raises InputError now, before the first run.
    """
    if not wanted:
        return list(encodings)
    examined = [_with_accepted_settings(named, wanted, job) for named in encodings]
    known = dict.fromkeys(name for _, parameters in examined for name in parameters)
    if unknown := [name for name in wanted if not (name in known or settings.is_general(name))]:
        faults = [f"The parameters of {one.name} are not known: {one.fault}" for one, _ in examined if one.fault]
        raise InputError(". ".join([str(settings.unknown_setting(unknown[0], known)), *faults[:1]]))
    return [named for named, _ in examined]


def load_sizing(job: Job, encodings: Sequence[NamedEncoding]) -> Sizing:
    """Load a user's puzzle in another process, and return how its sizes compare.

    Raise InputError if it cannot be loaded, since every run would then fail in the same way.
    """
    try:
        return call_with_time_limit(
            _loading_time_limit(job), partial(_load_puzzle, job, encodings), f"loading {job.puzzle.name}"
        )
    except GaveUp as error:
        raise InputError(str(error)) from None


def _load_puzzle(job: Job, encodings: Sequence[NamedEncoding]) -> Sizing:
    with loader.loaded(job.puzzle) as puzzle:
        job.require_sizes_if_needed(puzzle)
        for named in encodings:
            if not named.encoding.is_standalone:
                with loaded(puzzle, named.encoding):
                    pass
        return puzzle.sizing


def _loading_time_limit(job: Job) -> float:
    return max(job.time_limit or 0, _LOADING_SECONDS)


def _with_accepted_settings(named: NamedEncoding, wanted: SettingValues, job: Job) -> tuple[NamedEncoding, list[str]]:
    """Return the encoding with the wanted settings that it takes, and the names of its parameters.

    A user's encoding is loaded in another process, under a time limit. If loading fails, that becomes its `fault`.
    """
    inspect, parameters = partial(_parameters, job.puzzle, named.encoding, wanted), list[str]()
    if not named.fault:
        try:
            parameters, error_message = (
                call_with_time_limit(_loading_time_limit(job), inspect, "loading")
                if named.encoding.is_users
                else inspect()
            )
        except PuzzlesatError as error:
            named = named._replace(fault=str(error))
        else:
            if error_message:
                raise InputError(f"{named.name}: {error_message}" if named.encoding.is_users else error_message)
    accepted = {name: values for name, values in wanted.items() if name in parameters or settings.is_general(name)}
    return named._replace(setting_values=accepted), parameters


def _parameters(puzzle: loader.PuzzleSource, encoding: Encoding, wanted: SettingValues) -> tuple[list[str], str]:
    """Load an encoding, and return its parameters' names and the error for the first invalid value, if any.

    That error is returned and not raised, so that any exception from here is a fault of the encoding itself.
    """
    with loader.loaded(puzzle) as rules, loaded(rules, encoding) as loaded_encoding:
        settings.resolve_settings({}, loaded_encoding)
        known = list(settings.parameters(loaded_encoding.solve))
        try:
            for name, values in wanted.items():
                if name in known or settings.is_general(name):
                    for value in values:
                        settings.resolve_settings({name: value}, loaded_encoding)
        except InputError as error:
            return known, str(error)
        return known, ""
