"""The command line: a table of commands, each of which makes one library call and prints.

Commands import what they need when they run, since the Tris judge allows a quarter of a second in all.
"""

import gc
import os
import signal
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn

from .models import PUZZLES, find
from .models.errors import GaveUp, InputError, Mistake, PuzzlesatError, quoted, unknown_name
from .models.io import files, streams
from .models.release import VERSION

STDOUT = STDIN = files.STANDARD_STREAM
REJECTED, FAILED, INTERRUPTED, CLOSED_PIPE = 1, 5, 130, 141


def note(message: object) -> None:
    streams.tell(f"puzzlesat: {message}")


def read(path: str, limit: int) -> bytes:
    if path == STDIN and sys.stdin and sys.stdin.isatty():
        note("waiting for input: type or paste it, then press Ctrl-D on a new line")
    return files.read(path, limit)


def read_instance(path: str, puzzle: str) -> bytes:
    """A misspelt puzzle is reported before any waiting for input."""
    return read(path, find(puzzle).outline.instance_limit)


def picked(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}


def to_json(value: object) -> str:
    import json

    return json.dumps(value, indent=2) + "\n"


def pairs(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The names and values of --set."""
    for word in words:
        name, equals, value = word.partition("=")
        if not (name.strip() and equals):
            raise InputError(f"--set takes NAME=VALUE, such as amo=ladder, not {quoted(word)}")
        yield name.strip(), value


def run_options(options: Namespace, *more: str) -> dict[str, Any]:
    settings: dict[str, str] = {}
    for name, value in pairs(options.settings):
        if name == "without" and name in settings:
            settings[name] += f"+{value}"
        elif settings.setdefault(name, value) != value:
            raise InputError(f"--set gives {name} two values; `compare` runs several")
    return picked(options, *RUN_OPTIONS, *more) | {"settings": settings}


@contextmanager
def feedback(in_process: bool = False) -> Iterator[dict[str, Any]]:
    """The `notify` and `progress` of a long call. What an encoding prints meanwhile is no part of the result."""
    from .encoders.harness.progress import progress_line

    diverted = streams.output_diverted() if in_process else nullcontext()
    with progress_line(note) as (notify, progress), diverted:
        yield {"notify": notify, "progress": progress}


def solve(options: Namespace) -> int:
    from .encoders.harness.running.result import Reason, Result
    from .encoders.harness.solving import solve

    chosen = run_options(options, "optimal", "all_plans", "all_answers", "in_process")

    def printed(result: Result) -> str:
        return to_json(result._asdict()) if options.json else result.output or ""

    if options.is_batch:
        from .encoders.harness.batch import Output, for_each

        def one_of_many(instance: files.Source, **hooks: Any) -> Output:
            proof = options.proof and os.path.join(options.proof, files.stem(instance.path))
            try:
                result = solve(options.puzzle, instance, proof=proof, **chosen | hooks)
            except GaveUp as error:
                raise (
                    KeyboardInterrupt if error.result and error.result.reason is Reason.INTERRUPTED else error
                ) from None
            return Output(".json" if options.json else ".out", printed(result), result.reason is Reason.INTERRUPTED)

        return for_each(options.puzzle, options.input, options.output, one_of_many, note, **chosen)
    try:
        with feedback(options.in_process) as hooks:
            result = solve(options.puzzle, files.Source(options.input), proof=options.proof, **chosen | hooks)
    except PuzzlesatError as error:
        if error.result and error.result.answers:  # a list that was cut short, which must not replace a whole one
            files.write(STDOUT if os.path.isfile(options.output) else options.output, printed(error.result))
        elif options.json and error.result and options.output == STDOUT and not isinstance(error, InputError):
            files.write(STDOUT, printed(error.result))
        raise
    files.write(options.output, printed(result))
    return 0


def explain(options: Namespace) -> int:
    from .encoders.harness.explain.explaining import explain
    from .encoders.harness.explain.explanation import Finding

    with feedback() as hooks:
        found = explain(options.puzzle, files.Source(options.input), **run_options(options), **hooks)
    as_text = found.text(found.drawn(terminal=options.output == STDOUT))
    files.write(options.output, to_json(found._asdict()) if options.json else as_text)
    return GaveUp.exit_code if found.finding is Finding.UNFINISHED else 0


def check(options: Namespace) -> int:
    from .models import judging
    from .models.judging import contests, inputs

    match options.modes, options.files, options.appes:
        case [], [test, output], False:
            instance, answer = read_instance(test, options.puzzle), read(output, judging.ANSWER_LIMIT)
            verdict = judging.check(options.puzzle, instance, answer, notify=note)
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
    raise InputError("expected INPUT OUTPUT after the puzzle, or one judge's form; see puzzlesat check --help")


def without_judges_flags(words: Sequence[str]) -> Sequence[str]:
    """Kattis and CMS may pass anything after their three arguments, even what looks like an option of ours."""
    ours = words[: 7 if "--" in words[:6] else 6]  # check, the mode, the puzzle and those three
    return ours if words[:1] == ["check"] and {"--kattis", "--cms"}.intersection(ours) else words


def list_(options: Namespace) -> None:
    from .encoders.harness.catalog import catalog, catalog_text

    files.write(STDOUT, to_json(catalog(options.puzzle)) if options.json else catalog_text(options.puzzle))


def export(options: Namespace) -> int:
    from .encoders.harness.batch import Output, for_each
    from .encoders.harness.exchange.exporting import export_all, export_one
    from .encoders.solvers.formats.document import Style

    style, chosen = Style(options.format, options.binary, options.full), run_options(options, "optimal", "in_process")
    if options.all and (options.output != STDOUT or options.is_batch):
        raise InputError("--all FOLDER takes one instance, and no -o")
    if options.is_batch:
        style.validated()

        def one_of_many(instance: files.Source, **hooks: Any) -> Output:
            return Output(*export_one(options.puzzle, instance, style, **chosen | hooks))

        return for_each(options.puzzle, options.input, options.output, one_of_many, note, **chosen)
    instance, style = files.Source(options.input), style.for_suffix(files.suffix(options.output))
    with feedback(options.in_process) as hooks:
        if options.all:
            export_all(options.puzzle, instance, options.all, style=style, **chosen, **hooks)
            return 0
        content = export_one(options.puzzle, instance, style=style, **chosen, **hooks).content
    files.write(options.output, content)
    return 0


def decode(options: Namespace) -> None:
    from .encoders.harness.exchange.decoding import FORMULA_LIMIT, RESULT_LIMIT, decode

    formula, result = read(options.formula, FORMULA_LIMIT), read(options.result, RESULT_LIMIT)
    with feedback() as hooks:
        answer = decode(formula, result, **picked(options, "puzzle", "encoding", "time_limit"), **hooks)
    files.write(options.output, answer.output or "")


def compare(options: Namespace) -> int:
    from .encoders.harness.compare.comparing import compare
    from .encoders.harness.compare.outputs import default_results_path
    from .encoders.harness.compare.variants import crossed_words

    chosen = picked(options, "encodings", "solvers", "time_limit", "memory_limit", "seed", "repeat", "bound", "optimal")
    chosen |= picked(options, "workers", "jobs", "cluster", "resume", *REPORT_OPTIONS)
    chosen["results"] = options.results or default_results_path(options.puzzle, options.csv, options.report)
    instances, settings = map(files.Source, options.files), crossed_words(pairs(options.settings))
    return present(options, lambda: compare(options.puzzle, instances, settings=settings, **chosen, notify=note))


def report(options: Namespace) -> int:
    from .encoders.harness.compare.comparing import report

    return present(options, lambda: report(options.results, **picked(options, *REPORT_OPTIONS), notify=note))


def present(options: Namespace, call: Callable[[], Any]) -> int:
    """Prints the Comparison that `call` returns, or that comes with its complaint."""

    def printed(comparison: Any) -> int:
        is_taken = options.json or STDOUT in (options.csv, options.report)
        if options.json or not is_taken:
            files.write(STDOUT, comparison.json() if options.json else str(comparison))
        for line in [*(comparison.caveats + comparison.problems if is_taken else []), *comparison.mishaps]:
            note(line)
        return REJECTED if comparison.problems else 0

    try:
        return printed(call())
    except InputError as error:
        if error.result:
            printed(error.result)
        raise


def generate(options: Namespace) -> None:
    from .models import generating

    given = {
        name.removeprefix(FOR_GENERATOR): value
        for name, value in vars(options).items()
        if name.startswith(FOR_GENERATOR)
    }
    if options.count is None:
        files.require_writable(options.target)
        files.write(options.target, generating.generate(options.puzzle, seed=options.seed, **given))
    elif options.target == STDOUT:
        raise InputError("--count writes a folder of instances; name it with -o FOLDER")
    else:
        generating.generate_folder(options.puzzle, options.target, options.count, options.seed, given, note)


def show(options: Namespace) -> None:
    from .models.drawing import show
    from .models.judging import ANSWER_LIMIT

    suffix = files.suffix(options.output)
    format = options.format or {"": "text", ".txt": "text", ".htm": "html"}.get(suffix, suffix[1:])
    instance, answer = (
        read_instance(options.input, options.puzzle),
        options.answer and read(options.answer, ANSWER_LIMIT),
    )
    looks = {"format": format, "terminal": options.output == STDOUT, **picked(options, "numbers", "step")}
    files.write(options.output, show(options.puzzle, instance, answer, **looks, notify=note))


class Argument(NamedTuple):
    flags: Sequence[str]
    settings: dict[str, Any]

    def but(self, **settings: Any) -> "Argument":
        return Argument(self.flags, self.settings | settings)


def argument(flags: str, help: str, **settings: Any) -> Argument:
    return Argument(flags.split(), {"help": help, **settings})


def switch(flag: str, help: str) -> Argument:
    return argument(flag, help, action="store_true")


def number(flag: str, help: str, **settings: Any) -> Argument:
    return argument(flag, help, type=int, metavar="N", **settings)


def mode(flag: str, help: str) -> Argument:
    return argument(flag, help, action="append_const", const=flag, dest="modes", default=[])


def format_argument() -> Argument:
    from .encoders.solvers.formats.document import FORMATS

    return argument("--format", f"{', '.join(FORMATS)} (default: by suffix, else by formula)")


def generator_arguments(words: Sequence[str]) -> Iterator[Argument]:
    """Those of the user's puzzle, if the words name one, or else those of all the built-in ones."""
    from .encoders.harness.settings import Parameter
    from .models.generating import options_of

    own = [word for before, word in pairwise(["", *words]) if word.endswith(".py") and not before.startswith("-")]
    for puzzle in own[:1] or PUZZLES:
        for name, (help, default, choices, unless) in options_of(puzzle).items():
            if name in ("seed", "count", "output", "help"):
                raise InputError(f"--{name} is an option of generate itself; rename that parameter in {puzzle}")
            listed = f": {', '.join(choices)}" if isinstance(choices, tuple) else ""
            exception = f", or random with --{unless}" if unless else ""
            usual = "" if default is None else f" (default: {default}{exception})"
            yield argument(
                " ".join(dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])),
                (f"{help}{listed}{usual}" if own else f"{puzzle}: {help}{listed}{usual}").replace("%", "%%"),
                type=partial(Parameter(default, None).parsed, f"--{name}")
                if own
                else int
                if isinstance(choices, range)
                else str,
                dest=FOR_GENERATOR + name,
                metavar=name.upper(),
                default=SUPPRESS,
                **({"nargs": "?", "const": True} if isinstance(default, bool) else {}),
            )


FOR_GENERATOR = "generator: "
PUZZLE = argument("puzzle", f"{', '.join(PUZZLES)}, or your own FILE.py", metavar="PUZZLE")
INPUT = argument("input", "the instance (default: standard input)", metavar="FILE", nargs="?", default=STDIN)
OUTPUT = argument("-o --output", "write here, whole or not at all", metavar="FILE", default=STDOUT)
ENCODING = argument("--encoding", "one from `puzzlesat list`, or your own file", metavar="NAME|FILE.py")
SOLVER = argument("--solver", "one from `puzzlesat list`, or a DIMACS program", metavar="NAME|cmd:COMMAND")
TIME_LIMIT = argument("--time-limit", "for building and solving together", type=float, metavar="SECONDS")
SEED = number("--seed", "the same seed gives the same result (default: 0)", default=0)
BOUND = number("--bound", "the largest answer wanted: moves or, for Tris, area")
OPTIMAL = switch("--optimal", "look for the smallest answer, until it is proved or time is up")
JSON = switch("--json", "print JSON")
SET = argument("--set", "a setting from `puzzlesat list`; repeatable", metavar="NAME=VALUE", dest="settings").but(
    action="append", default=[]
)
WORKERS = number("--workers", "processes or threads for one run; with more than 1, runs may differ", default=1)
IN_PROCESS = switch("--in-process", "run the encoding in this process, for a debugger, a profiler or a traceback")
INPUTS = INPUT.but(help="the instance (default: standard input), or a folder of them", metavar="FILE|FOLDER")
OUTPUTS = OUTPUT.but(help="write here, whole or not at all; for a folder of instances, a folder", metavar="PATH")
RUN = (ENCODING, SOLVER, SET, TIME_LIMIT, SEED, BOUND, WORKERS)
RUN_OPTIONS = ("encoding", "solver", "time_limit", "seed", "bound", "workers")
FILES_READ = ("input", "answer", "formula", "result", "encoding")
CHECK_FORMS = {
    "--testlib": "INPUT OUTPUT ANSWER [REPORT [-appes]]",
    "--kattis": "INPUT ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT",
    "--cms": "INPUT CORRECT OUTPUT",
    "--input": "FILE",
}
REPORTS = (
    argument("--csv", "write every row here", metavar="FILE"),
    argument("--report", "write a page with plots here (needs the extra 'plot')", metavar="FILE.html"),
    argument("--figures", "write the plots here as PDF, for a paper (needs the extra 'plot')", metavar="FOLDER"),
    JSON.but(help="print the results as JSON, in place of the summary"),
)
REPORT_OPTIONS = ("csv", "report", "figures")


class Command(NamedTuple):
    action: Callable[[Namespace], int | None]
    summary: str
    examples: Sequence[str]
    arguments: Callable[[], Sequence[Argument]]
    arguments_for: Callable[[Sequence[str]], Iterable[Argument]] = lambda words: ()  # those that depend on the puzzle


COMMANDS = {
    "solve": Command(
        solve,
        "print a checked answer in the judge's format",
        [
            "tris tris.in -o tris.out",
            "pyramid cube.in --encoding binary --solver kissat404",
            "xiangqi board.in --optimal",
            "tris cases -o answers --solver cadical195 --set circuit=positions",
        ],
        lambda: [
            *(PUZZLE, INPUTS, OUTPUTS, *RUN, IN_PROCESS),
            switch("--all-plans", "pyramid: print every shortest plan, one to a line"),
            switch("--all-answers", "print every answer of an encoding that yields them, and count them"),
            OPTIMAL.but(help="look for the smallest answer; after 30 s, or on Ctrl-C, print the best so far"),
            argument("--proof", "write a CNF and a DRAT proof for each negative claim here", metavar="FOLDER"),
            JSON.but(help="print the answer and the run's figures as one object"),
        ],
    ),
    "explain": Command(
        explain,
        "say why an encoding gives no right answer",
        ["pyramid cube.in --encoding mine.py", "tris tris.in --encoding grid --bound 47 --json"],
        lambda: [
            *(PUZZLE, INPUT, OUTPUT, ENCODING, SOLVER, SET, SEED, BOUND, WORKERS, JSON),
            TIME_LIMIT.but(help="then say what is found so far (default: 60)"),
        ],
    ),
    "check": Command(
        check,
        "judge an answer or a test, with no solver",
        ["tris tris.in tris.out", *(f"{flag} tris {form}" for flag, form in CHECK_FORMS.items())],
        lambda: [
            PUZZLE,
            argument("files", "INPUT and OUTPUT, or a judge's arguments", metavar="FILE", nargs="+"),
            mode("--testlib", "exit 0 accepted, 1 wrong, 2 malformed, 3 the judge's own fault"),
            mode("--kattis", "exit 42 accepted or 43 rejected, and write judgemessage.txt"),
            mode("--cms", "print the score, 1 or 0, and the verdict on standard error"),
            mode("--input", "exit 0 for a test in the statement's exact format and limits, else 1"),
            switch("-appes -APPES", "testlib: write REPORT as XML"),
            argument("--testset", "testlib: accepted and ignored", metavar="NAME"),
            argument("--group", "testlib: accepted and ignored", metavar="NAME"),
        ],
    ),
    "list": Command(
        list_,
        "name the puzzles, encodings, solvers and settings",
        ["--json", "queens.py"],
        lambda: [PUZZLE.but(nargs="?"), JSON],
    ),
    "export": Command(
        export,
        "write down what the solver is asked",
        ["pyramid cube.in --bound 7 -o depth7.cnf", "tris tris.in -o model.html", "pyramid cube.in --all questions"],
        lambda: [
            *(PUZZLE, INPUTS, OUTPUTS, *RUN, IN_PROCESS),
            OPTIMAL.but(help="with --all: also the questions of the search for the smallest answer"),
            format_argument(),
            switch("--binary", "cpsat: the binary proto, as for a file named *.pb"),
            switch("--full", "text: every variable and constraint"),
            argument("--all", "write every question of a real solve here, with an index", metavar="FOLDER"),
        ],
    ),
    "decode": Command(
        decode,
        "turn an outside solver's result into a checked answer",
        ["depth7.cnf result.txt"],
        lambda: [
            argument("formula", "a DIMACS or WCNF file from `export`", metavar="FORMULA"),
            argument("result", "what the solver printed, or - for standard input", metavar="RESULT"),
            OUTPUT,
            argument("--puzzle", "your own puzzle, if the formula came from one", metavar="FILE.py"),
            ENCODING.but(help="your own encoding, if the formula came from one", metavar="FILE.py"),
            TIME_LIMIT,
        ],
    ),
    "compare": Command(
        compare,
        "run encodings and solvers against one another",
        [
            "tris cases",
            "pyramid cases --encoding binary --solver cadical195 --solver kissat404 --report sat.html",
            "tris cases --encoding grid --solver cadical195 --set circuit=elimination,positions",
        ],
        lambda: [
            PUZZLE,
            argument("files", "instances, or folders of them", metavar="FILE", nargs="+"),
            ENCODING.but(help="repeatable (default: all built in)", action="append", dest="encodings", default=[]),
            SOLVER.but(help="repeatable (default: each encoding's own)", action="append", dest="solvers", default=[]),
            SET.but(help="run with each of these values; repeatable", metavar="NAME=A,B"),
            TIME_LIMIT.but(help="for each run (default: 10)", default=10.0),
            argument("--memory-limit", "for each run (default: 2048)", type=float, metavar="MB", default=2048.0),
            *(SEED, BOUND, OPTIMAL, WORKERS),
            number("--repeat", "run with this many seeds, from --seed up", default=1),
            number("--jobs", "runs at a time (default: to fill half of the cores, or a cluster's threads)"),
            argument("--cluster", "run on this Dask scheduler (needs the extra 'cluster')", metavar="ADDRESS"),
            OUTPUT.but(help="store the results here (default: a *.results.json file)", dest="results", default=None),
            switch("--resume", "run only what the stored results lack"),
            *REPORTS,
        ],
    ),
    "report": Command(
        report,
        "show the stored results of a comparison again",
        ["compare-tris.results.json --report tris.html", "monday.json tuesday.json --figures paper"],
        lambda: [
            argument("results", "files that `compare` stored, to be joined", metavar="RESULTS", nargs="+"),
            *REPORTS,
        ],
    ),
    "generate": Command(
        generate,
        "make seeded instances",
        ["tris --size 50", "pyramid --depth 8 --repaint tips --count 20 -o cases", "xiangqi --moves 3"],
        lambda: [
            *(PUZZLE, SEED),
            OUTPUT.but(help="a file or, with --count, a folder", dest="target", metavar="PATH"),
            number("--count", "make this many, with seeds from --seed up"),
        ],
        generator_arguments,
    ),
    "show": Command(
        show,
        "draw an instance, or an answer to it",
        ["tris tris.in tris.out", "pyramid cube.in --numbers -o net.svg", "xiangqi board.in board.out -o plan.html"],
        lambda: [
            *(PUZZLE, INPUT.but(metavar="INPUT")),
            argument("answer", "an answer, right or wrong", metavar="OUTPUT", nargs="?"),
            OUTPUT.but(help="write a .svg, .html or .txt file"),
            argument("--format", "text, svg or html (default: by suffix)"),
            switch("--numbers", "number the pyramid's positions, or the Tris pieces"),
            number("--step", "only the position after this many moves"),
        ],
    ),
}

EXIT_CODES = """exit codes:
  0 answered or accepted   1 rejected   2 bad input or usage   3 proved impossible
  4 gave up                5 a solver or the program failed    130 Ctrl-C"""


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def overview() -> str:
    return "\n".join(
        [
            "usage: puzzlesat COMMAND ...\n",
            "Three contest puzzles, solved by stating them as constraints.\n\ncommands:",
            *(f"  {name:<9} {command.summary}" for name, command in COMMANDS.items()),
            "\nexamples:\n  echo 3 4 3 4 | puzzlesat solve tris",
            *(f"  puzzlesat {name} {command.examples[0]}" for name, command in COMMANDS.items()),
            "  puzzlesat COMMAND --help\n  puzzlesat --version\n",
            f"{EXIT_CODES}\n",
        ]
    )


def parse(name: str, words: Sequence[str]) -> Namespace:
    command = COMMANDS[name]
    examples = "".join(f"  puzzlesat {name} {example}\n" for example in command.examples)
    parser = Parser(
        prog=f"puzzlesat {name}",
        usage=None if {"-h", "--help"}.intersection(words) else SUPPRESS,  # or parsing would lay it out in vain
        description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        epilog=f"examples:\n{examples}\n{EXIT_CODES}",
        formatter_class=lambda prog: RawDescriptionHelpFormatter(prog, width=100),
        allow_abbrev=False,  # or a later option could break a script's abbreviation
    )
    for flags, settings in [*command.arguments(), *command.arguments_for(words)]:
        parser.add_argument(*flags, **settings)
    return parser.parse_intermixed_args(words)


def dispatch(words: Sequence[str]) -> int:
    if not words:
        raise InputError(f"a command is needed\n\n{overview().rstrip()}")
    name, *rest = words
    if name in ("-h", "--help", "--version"):
        files.write(STDOUT, f"puzzlesat {VERSION}\n" if name == "--version" else overview())
        return 0
    if name not in COMMANDS:
        raise unknown_name("command", name, COMMANDS)
    options = parse(name, rest)
    options.is_batch = name in ("solve", "export") and options.input != STDIN and os.path.isdir(options.input)
    output = STDOUT if options.is_batch else getattr(options, "output", STDOUT)
    files.require_writable(output)
    own_puzzle = None if getattr(options, "puzzle", None) in PUZZLES else getattr(options, "puzzle", None)
    files.require_apart([output, getattr(options, "target", None)], [own_puzzle, *map(vars(options).get, FILES_READ)])
    return COMMANDS[name].action(options) or 0


def main(words: Sequence[str]) -> int:
    """Runs one command, and returns its exit code."""
    words = without_judges_flags(words)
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
        if "--in-process" in words and (not expected or error.__cause__ or isinstance(error, Mistake)):
            from traceback import format_exc

            streams.tell(format_exc())
        note(message)
        return error.exit_code if isinstance(error, PuzzlesatError) else FAILED


def run() -> NoReturn:
    """The program's entry point."""
    gc.freeze()
    gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    streams.mute_if_unwritable()
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(ending, lambda number, _: sys.exit(128 + number))  # so that it tidies up
    try:
        code = main(sys.argv[1:])
    finally:
        streams.finish()
    if sys.argv[1:2] == ["solve"] and "--in-process" not in sys.argv:
        os._exit(code)  # nothing is left to tidy, and taking the interpreter apart would count against a judge's limit
    sys.exit(code)
