"""`connect` and `save`, which solve or write a formula that belongs to no puzzle, in the caller's own process."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

from puzzlesat.encoders.ask import Ask, Model
from puzzlesat.encoders.backends import solvers
from puzzlesat.encoders.backends.backend import MAX_SEED, MAX_WORKERS, Setup
from puzzlesat.encoders.cnf.methods import GlobalConstraints
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.question import UNNAMED_QUESTION, Question
from puzzlesat.encoders.runner.meter import SolverMeter
from puzzlesat.encoders.runner.omissions import Omissions
from puzzlesat.encoders.runner.settings import Settings, as_texts, parse_general_settings
from puzzlesat.models.support import files
from puzzlesat.models.support.errors import InputError, require_type, whole_number
from puzzlesat.models.support.messages import Notify, ignore


def connect(
    solver: str | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    workers: int = 1,
    notify: Notify = ignore,
) -> Ask:
    """Connect to a solver, so that formulas can be solved without a puzzle.

    Args:
        solver: A solver's name, as `catalog` lists them. The default is CP-SAT.
        settings: Values by name, for the lowering and the solver.
        seed: The solver's random seed.
        workers: The number of processes or threads that the solver may use.
        notify: A function that receives each note for the user.

    Returns:
        An `Ask`, like the one that an encoding receives. It has no time limit, so only Ctrl-C stops a question.

    Raises:
        InputError: The solver is unknown, or an option is invalid.
    """
    require_type(solver, "the solver", "a name, such as 'cadical195'", str, type(None))
    name, chosen = solver or solvers.DEFAULT_SOLVER, parse_general_settings(as_texts(settings))
    seed = whole_number(seed, "the seed", 0, MAX_SEED)
    workers = whole_number(workers, "the number of workers", 1, MAX_WORKERS)
    setup = Setup(seed, chosen.methods, chosen.solver_parameters, workers, notify=cache(notify))
    meter = SolverMeter(name, solver is not None, setup, lambda _: None)
    return Ask(
        lambda question: meter(_apply_omissions(question, chosen)),
        takes_integers=bool(meter.backend(name).declared.takes),
        takes_protos=name == "cpsat" and not chosen.without and chosen.methods.globals is GlobalConstraints.KEEP,
    )


def save(
    formula: Model,
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    binary: bool = False,
    full: bool = False,
    settings: Mapping[str, Any] | None = None,
    notify: Notify = ignore,
) -> None:
    """Write a formula to a file. If that fails, an existing file stays as it was.

    Args:
        formula: A `Formula`, a model written with `cp_model` or CPMpy, or PySAT's `CNF` or `WCNF`.
        path: The file to write.
        format: One of the formats of `export`. By default the path's suffix decides, or else the formula.
        binary: Whether to write the `cpsat` format as a binary proto.
        full: Whether the `text` format lists every variable and constraint.
        settings: Values by name, which choose the lowering and the rules to leave out.
        notify: A function that receives each note for the user.

    Raises:
        InputError: An option is invalid, or the file cannot be written.
    """
    from puzzlesat.encoders.formats.document import Document, ExportOptions

    question = _as_question(formula)
    require_type(path, "the path", "a file's name", str, os.PathLike)
    name, chosen = os.fspath(path), parse_general_settings(as_texts(settings))
    export_options = ExportOptions(format, binary, full).for_suffix(files.suffix(name)).validated()
    files.require_writable(name)
    document = Document(_apply_omissions(question, chosen), export_options, chosen.methods, "a formula from puzzlesat")
    for note in document.notes():
        notify(note)
    files.write(name, document.content())


def _as_question(model: Model) -> Question:
    """Return the question whether a formula, or a model of another library, has a solution."""
    if isinstance(model, Formula):
        return Question(model.snapshot(), about=UNNAMED_QUESTION)
    from puzzlesat.encoders.frontends.languages import translated

    translation = translated(model)
    hints = translation.hints((), (), {})
    return Question(translation.formula, translation.assumptions(()), UNNAMED_QUESTION, hints=hints)


def _apply_omissions(question: Question, settings: Settings) -> Question:
    """Return the question without the rules and hints that the settings leave out."""
    omissions = Omissions(settings.without, settings.hints)
    question = omissions.applied(question)
    if omissions.complaint:
        raise InputError(omissions.complaint)
    return question._replace(full_presolve=settings.full_presolve)
