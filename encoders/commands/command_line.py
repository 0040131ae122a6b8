"""Reading the words of a command line into options, and checking those before any work is done."""

from collections.abc import Iterator, Sequence
from typing import Any

from puzzlesat.models.support.errors import InputError
from puzzlesat.models.support.files import STANDARD_STREAM, require_outputs_are_not_inputs, require_writable
from puzzlesat.models.support.messages import quoted

from .options import COMMANDS, INPUT, PUZZLE, Options

RUN_OPTIONS = ("encoding", "solver", "time_limit", "seed", "bound", "workers")


def parse(name: str, words: Sequence[str]) -> Options:
    """Return the options that the arguments after a command's name give."""
    if name == "solve" and len(words) in (1, 2) and not any(word.startswith("-") for word in words):
        # A judge's call names only the puzzle and the file, and argparse would take a twentieth of its time.
        defaults = {argument.name: argument.default for argument in COMMANDS[name].arguments()}
        return Options(**defaults | dict(zip([PUZZLE.name, INPUT.name], words, strict=False)))
    from .parser import parse_arguments

    return parse_arguments(name, words)


def select_options(options: Options, *names: str) -> dict[str, Any]:
    """Return the named options as keyword arguments for a library call."""
    return {name: getattr(options, name) for name in names}


def run_options(options: Options, *more: str) -> dict[str, Any]:
    """Return the options that every run takes, its settings, and those named in `more`, as keyword arguments."""
    settings: dict[str, str] = {}
    for name, value in setting_pairs(options.settings):
        if name == "without" and name in settings:
            settings[name] += f"+{value}"
        elif settings.setdefault(name, value) != value:
            raise InputError(f"--set gives {name} two values; use `compare` to run with several")
    return select_options(options, *RUN_OPTIONS, *more) | {"settings": settings}


def setting_pairs(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the name and the value of each --set NAME=VALUE."""
    for word in words:
        name, equals, value = word.partition("=")
        if not (name.strip() and equals):
            raise InputError(f"--set takes NAME=VALUE, such as amo=ladder, not {quoted(word)}")
        yield name.strip(), value


def require_usable_output(options: Options) -> None:
    """Raise InputError, before any work is done, if an output cannot be written or is also an input."""
    given = vars(options)
    output = STANDARD_STREAM if options.is_batch else given.get("output", STANDARD_STREAM)
    inputs = [given.get(name) for name in ("input", "answer", "formula", "result")]
    if solver := given.get("solver"):
        from puzzlesat.encoders.backends.solvers import command_words

        inputs += command_words(solver)
    for option in ("csv", "report"):
        if given.get("json") and given.get(option) == STANDARD_STREAM:
            raise InputError(f"--json and --{option} - cannot both write to standard output")
    require_writable(output)
    require_outputs_are_not_inputs([output, given.get("target")], inputs)


def drop_judge_flags(words: Sequence[str]) -> Sequence[str]:
    """Return the command line without the extra arguments that Kattis or CMS gives to a checker.

    Those judges may pass anything after their three arguments, even words that look like our options.
    """
    ours = words[: 7 if "--" in words[:6] else 6]  # These are `check`, the mode, the puzzle and three files.
    return ours if words[:1] == ["check"] and {"--kattis", "--cms"}.intersection(ours) else words
