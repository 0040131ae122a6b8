"""The choice of a translation for a model that is not a Formula: OR-Tools' cp_model, CPMpy or PySAT."""

import sys

from puzzlesat.encoders.formula.tags import invalid_call
from puzzlesat.models.support.lazy import imported, paused_collector

from .translation import Translation

# Maps a model's class to its translation. Both are given by name, so that no library is imported needlessly.
LANGUAGES = {
    "ortools.sat.python.cp_model:CpModel": ".from_cp_model:FromCpModel",
    "cpmpy.model:Model": ".from_cpmpy:FromCpmpy",
    "pysat.formula:CNF": ".from_pysat:FromPySat",
    "pysat.formula:WCNF": ".from_pysat:FromPySat",
}


@paused_collector()
def translated(model: object, earlier: Translation | None = None, as_written: bool = False) -> Translation:
    """Return an up-to-date translation of the model. The `earlier` one is extended if the model has only grown."""
    if earlier is not None and earlier.model is model and earlier.catch_up(as_written):
        return earlier
    translation = _new_translation(model)
    translation.catch_up(as_written)
    return translation


def _new_translation(model: object) -> Translation:
    for kind, language in LANGUAGES.items():
        if kind.partition(":")[0] in sys.modules and isinstance(model, imported(kind)):
            translation: Translation = imported(language, __package__)(model)
            return translation
    kinds = "a Formula, a CpModel, a cpmpy.Model, or PySAT's CNF or WCNF"
    raise invalid_call(f"the first argument must be {kinds}, not {type(model).__name__}")
