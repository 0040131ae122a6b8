"""The command line, where each command makes one library call and prints what comes back.

Read from the top: `run` is the entry point, `main` turns errors into exit codes, and `dispatch` calls the function that
is named after the command. That function returns the exit code, or None for 0. The options and their help are in
encoders/commands/options.py.

Each command imports what it needs when it runs, because the Tris judge allows a quarter of a second in all.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NoReturn

from .encoders.commands.command_line import (
    drop_judge_flags,
    parse,
    require_usable_output,
    run_options,
    select_options,
    setting_pairs,
)
from .encoders.commands.options import CHECK_FORMS, Options, overview
from .models.loader import find
from .models.reading import read_file
from .models.support import files, streams
from .models.support.errors import GaveUp, InputError, InvalidCall, PuzzlesatError, unknown_name
from .models.support.messages import to_json
from .models.support.release import VERSION

STDOUT = STDIN = files.STANDARD_STREAM
REJECTED, FAILED, INTERRUPTED, CLOSED_PIPE = 1, 5, 130, 141
REPORT_OPTIONS = ("csv", "report", "figures")


def run() -> NoReturn:
    """Run the command in `sys.argv`, and end the process with its exit code."""
    streams.mute_if_unwritable()
    streams.allow_escape_codes()
    signals, in_process = treat_termination_as_ctrl_c(), "--in-process" in sys.argv
    try:
        code = main(files.with_wildcards_expanded(sys.argv[1:]))
    finally:
        streams.finish(keep_open=in_process)
    if signals and code == INTERRUPTED:
        code = 128 + signals[0]
    if sys.argv[1:2] == ["solve"] and not in_process:
        # Nothing is left to clean up, and the interpreter's shutdown would count against a judge's time limit.
        os._exit(code)
    sys.exit(code)


def main(words: Sequence[str]) -> int:
    """Run one command, report any error on standard error, and return the exit code."""
    words = drop_judge_flags(words)
    try:
        return dispatch(words)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except Exception as error:
        expected = isinstance(error, PuzzlesatError)
        message = str(error) if expected else f"the program failed: {type(error).__name__}: {error}"
        if words[:1] == ["check"] and "--testlib" in words:
            from .models.judging.contests import testlib_failure

            return testlib_failure(message)
        if "--in-process" in words and (not expected or error.__cause__ or isinstance(error, InvalidCall)):
            from traceback import format_exc

            streams.tell(format_exc())
        note(message)
        return error.exit_code if isinstance(error, PuzzlesatError) else FAILED


def dispatch(words: Sequence[str]) -> int:
    """Parse the arguments, call the command that they name, and return its exit code."""
    if not words:
        raise InputError(f"a command is needed\n\n{overview().rstrip()}")
    name, *rest = words
    if name in ("-h", "--help", "--version"):
        files.write(STDOUT, f"puzzlesat {VERSION}\n" if name == "--version" else overview())
        return 0
    if name not in ACTIONS:
        raise unknown_name("command", name, ACTIONS)
    options = parse(name, rest)
    options.is_batch = name in ("solve", "export") and is_folder(options.input)
    require_usable_output(options)
    return ACTIONS[name](options) or 0


def solve(options: Options) -> int:
    """Solve one instance or a folder of them, and write the checked answers."""
    from .encoders.commands.solve import printed, solve

    chosen = run_options(options, "optimal", "all_answers", "in_process")
    if options.is_batch:
        from .encoders.commands.folders import solve_folder

        chosen |= select_options(options, "overwrite", "proof")
        return solve_folder(options.puzzle, options.input, options.output, note, as_json=options.json, **chosen)
    try:
        with progress_hooks(options.in_process) as hooks:
            result = solve(options.puzzle, files.Source(options.input), proof=options.proof, **chosen | hooks)
    except PuzzlesatError as error:
        if error.result and error.result.answers:
            # The list of answers was cut short, so it must not replace a complete one.
            target = STDOUT if os.path.isfile(options.output) else options.output
            files.write(target, printed(error.result, options.json))
        elif options.json and error.result and options.output == STDOUT and not isinstance(error, InputError):
            files.write(STDOUT, printed(error.result, options.json))
        raise
    files.write(options.output, printed(result, options.json))
    return 0


def explain(options: Options) -> int:
    """Write why an encoding gives no right answer, or that it does give one."""
    from .encoders.commands.explain.diagnosis import explain

    answer = None if options.answer is None else files.Source(options.answer)
    chosen = run_options(options, "reference", "optimal")
    with progress_hooks() as hooks:
        found = explain(options.puzzle, files.Source(options.input), answer=answer, **chosen, **hooks)
    as_text = found.text(found.drawn(terminal=options.output == STDOUT))
    files.write(options.output, to_json(found._asdict()) if options.json else as_text)
    return GaveUp.exit_code if found.finding == "unfinished" else 0


def grade(options: Options) -> int:
    """Test encodings on small instances, and print their grades, even after Ctrl-C."""
    from .encoders.commands.grade.marking import GradingInterrupted, grade

    cases = [*map(files.Source, options.cases)] or None
    chosen = select_options(options, "reference", "optimal", "time_limit", "jobs", "csv", "failures", "overwrite")

    def print_grades(grades: Any) -> None:
        if options.csv != STDOUT:
            files.write(STDOUT, grades.json() if options.json else str(grades))

    try:
        grades = grade(options.puzzle, options.encodings, cases=cases, **chosen, notify=note)
    except GradingInterrupted as interruption:
        print_grades(interruption.grades)
        raise
    print_grades(grades)
    return 0 if grades.passed else REJECTED


def check(options: Options) -> int:
    """Judge answers or tests, in the way that the flags and the number of files select."""
    from .models.judging import answers, contests, folder_checks, inputs

    match options.modes, options.files, options.appes:
        case [], [tests] | [tests, _], False if is_folder(tests):
            return folder_checks.check_answers(options.puzzle, tests, options.files[-1], note)
        case ["--input"], [tests], False if is_folder(tests):
            return folder_checks.check_tests(options.puzzle, tests, note)
        case [], [test, output], False:
            instance, answer = read_instance(test, options.puzzle), read(output, answers.ANSWER_LIMIT)
            verdict = answers.check(options.puzzle, instance, answer, notify=note)
            files.write(STDOUT, f"{verdict}\n")
            return 0 if verdict else REJECTED
        case (["--testlib"], [_, _, _], False) | (["--testlib"], [_, _, _, _], _):
            return contests.testlib(options.puzzle, *options.files, appes=options.appes)
        case ["--kattis"], [test, jury, feedback_folder], False:
            return contests.kattis(options.puzzle, test, jury, feedback_folder)
        case ["--cms"], [test, jury, output], False:
            return contests.cms(options.puzzle, test, jury, output)
        case ["--input"], [test], False:
            inputs.validate(options.puzzle, read_instance(test, options.puzzle))
            return 0
        case [flag], _, _:
            raise InputError(f"expected {CHECK_FORMS[flag]} after the puzzle; see puzzlesat check --help")
    raise InputError(
        "expected INPUT OUTPUT after the puzzle, or the arguments of one judge's checker; see puzzlesat check --help"
    )


def list_(options: Options) -> None:
    """Print the puzzles, encodings, solvers and settings."""
    from .encoders.commands.catalog import catalog, catalog_text

    files.write(STDOUT, to_json(catalog(options.puzzle)) if options.json else catalog_text(options.puzzle))


def export(options: Options) -> int:
    """Write one question of a run, all of its questions, or one for each instance of a folder."""
    from .encoders.commands.exchange.export import destination, export_all, export_one
    from .encoders.formats.document import ExportOptions

    export_options = ExportOptions(options.format, options.binary, options.full)
    chosen = run_options(options, "optimal", "in_process")
    if options.all and (options.output != STDOUT or options.is_batch):
        raise InputError("--all FOLDER takes one instance, and cannot be combined with -o")
    if options.question is not None:
        if options.all:
            raise InputError("--all FOLDER writes every question, and cannot be combined with --question")
        chosen["question"] = options.question
    if options.is_batch:
        from .encoders.commands.folders import export_folder

        return export_folder(
            options.puzzle, options.input, options.output, export_options, note, overwrite=options.overwrite, **chosen
        )
    instance, export_options = files.Source(options.input), export_options.for_suffix(files.suffix(options.output))
    with progress_hooks(options.in_process) as hooks:
        if options.all:
            export_all(options.puzzle, instance, options.all, export_options=export_options, **chosen, **hooks)
            return 0
        exported = export_one(options.puzzle, instance, export_options=export_options, **chosen, **hooks)
    files.write(destination(exported, options.output, note), exported.content)
    return INTERRUPTED if exported.is_interrupted else 0


def decode(options: Options) -> None:
    """Write the checked answer that an outside solver's result stands for."""
    from .encoders.commands.exchange.decode import FORMULA_LIMIT, RESULT_LIMIT, decode

    formula, result = read(options.formula, FORMULA_LIMIT), read(options.result, RESULT_LIMIT)
    with progress_hooks() as hooks:
        answer = decode(formula, result, **select_options(options, "puzzle", "encoding", "time_limit"), **hooks)
    files.write(options.output, answer.output or "")


def compare(options: Options) -> int:
    """Run encodings and solvers on the same instances, and print a summary."""
    from .encoders.commands.compare.option_lists import names_from_options, setting_values_from_options
    from .encoders.commands.compare.outputs import default_results_path
    from .encoders.commands.compare.race import compare

    chosen = select_options(options, "time_limit", "memory_limit", "seed", "repeat", "bound", "optimal")
    chosen |= {"encodings": names_from_options(options.encodings), "solvers": names_from_options(options.solvers)}
    chosen |= select_options(options, "workers", "jobs", "cluster", "resume", *REPORT_OPTIONS)
    chosen["results"] = options.results or default_results_path(
        options.puzzle, [options.csv, options.report], options.resume
    )
    instances, settings = map(files.Source, options.files), setting_values_from_options(setting_pairs(options.settings))
    return print_comparison(
        options, lambda: compare(options.puzzle, instances, settings=settings, **chosen, notify=note)
    )


def report(options: Options) -> int:
    """Print the summary of stored comparison results."""
    from .encoders.commands.compare.race import report

    return print_comparison(
        options, lambda: report(options.results, **select_options(options, *REPORT_OPTIONS), notify=note)
    )


def generate(options: Options) -> None:
    """Write one seeded instance or, with --count, a folder of them."""
    from .encoders.commands.generator_options import given_generator_options
    from .models import seeded_instances

    given = given_generator_options(options)
    if options.count is None:
        files.require_writable(options.target)
        files.write(options.target, seeded_instances.generate(options.puzzle, seed=options.seed, **given))
    elif options.target == STDOUT:
        raise InputError("--count writes a folder of instances; name it with -o FOLDER")
    else:
        seeded_instances.generate_folder(
            options.puzzle, options.target, options.count, options.seed, given, note, options.overwrite
        )


def show(options: Options) -> None:
    """Draw an instance, with its answer if one is given."""
    from .models.drawing.showing import show
    from .models.judging.answers import ANSWER_LIMIT

    suffix = files.suffix(options.output)
    format = options.format or {"": "text", ".txt": "text", ".htm": "html"}.get(suffix, suffix[1:])
    instance = read_instance(options.input, options.puzzle)
    answer = options.answer and read(options.answer, ANSWER_LIMIT)
    chosen = select_options(options, "numbers", "step")
    chosen |= {"format": format, "terminal": options.output == STDOUT}
    files.write(options.output, show(options.puzzle, instance, answer, **chosen, notify=note))


ACTIONS: dict[str, Callable[[Options], int | None]] = {
    "solve": solve,
    "explain": explain,
    "grade": grade,
    "check": check,
    "list": list_,
    "export": export,
    "decode": decode,
    "compare": compare,
    "report": report,
    "generate": generate,
    "show": show,
}


def print_comparison(options: Options, call: Callable[[], Any]) -> int:
    """Print the Comparison that `call` returns or attaches to its InputError, and return the exit code."""

    def print_summary(comparison: Any) -> int:
        notes = comparison.caveats + comparison.problems + comparison.mishaps
        if options.json:
            files.write(STDOUT, comparison.json())
        elif STDOUT not in (options.csv, options.report):
            files.write(STDOUT, str(comparison))
            notes = comparison.mishaps  # The summary includes the others.
        for line in notes:
            note(line)
        return REJECTED if comparison.problems else 0

    try:
        return print_summary(call())
    except InputError as error:
        if error.result:
            print_summary(error.result)
        raise


@contextmanager
def progress_hooks(in_process: bool = False) -> Iterator[dict[str, Any]]:
    """Yield the `notify` and `progress` arguments for a long call.

    If the encoding runs in this process, what it prints is kept out of standard output, which carries only the result.
    """
    from .encoders.runner.progress import progress_line

    diverted = streams.output_diverted() if in_process else nullcontext()
    with progress_line(note) as (notify, progress), diverted:
        yield {"notify": notify, "progress": progress}


def note(message: object) -> None:
    """Print a message for the user on standard error."""
    streams.tell(f"puzzlesat: {message}")


def read(path: str, limit: int) -> bytes:
    """Return the content of a file or of standard input, refusing more than `limit` bytes."""
    return read_file(path, limit, note)


def read_instance(path: str, puzzle: str) -> bytes:
    """Return an instance's bytes. The puzzle is looked up first, so a misspelt name fails without waiting for input."""
    return read(path, find(puzzle).outline.instance_limit)


def is_folder(path: str) -> bool:
    return path != STDIN and os.path.isdir(path)


def treat_termination_as_ctrl_c() -> list[int]:
    """Make SIGTERM and its like raise KeyboardInterrupt, and return the list to which each adds its number."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` signals twice, and the second must not interrupt saving the result.
            raise KeyboardInterrupt

    for ending in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)):
        if signal.getsignal(ending) != signal.SIG_IGN:  # A signal that is ignored, as under nohup, stays ignored.
            signal.signal(ending, interrupt)
    return received
