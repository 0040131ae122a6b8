"""The back end for any program that reads DIMACS. It runs without a shell, and its models are verified.

The formula's file is the last argument, or stands where the command says {input}. It is on standard input too. A
program that writes its result to a file is given one as {output}.
"""

import os
import shlex
import shutil
from contextlib import suppress
from tempfile import TemporaryDirectory

from puzzlesat.encoders.cnf.clauses import Query
from puzzlesat.encoders.formats import dimacs, solver_output
from puzzlesat.encoders.formula.question import Reply, Satisfiability
from puzzlesat.models.support.errors import InputError, SolverFailed, reporting_os_errors
from puzzlesat.models.support.messages import describe_exit, quoted
from puzzlesat.models.support.processes import program

from .backend import Setup, Solver
from .clausal import ClauseSolver

_INPUT, _OUTPUT = "{input}", "{output}"
_UNSAT_EXIT_CODES = (0, 20)


def parse(command: str) -> list[str]:
    """Split a command into words as a POSIX shell would, and return them, with {input} appended if it is absent."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt" or ":\\" in command:  # The backslashes in a Windows path are not escapes.
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise InputError(f"the solver's command {quoted(command)} cannot be read: {str(error).lower()}") from None
    if not words:
        raise InputError("cmd: needs a command after it, as in 'cmd:cadical -q'")
    if "{}" in words:
        raise InputError("write {input}, not {}, where the solver's command takes the formula's file")
    return words if any(_INPUT in word for word in words) else [*words, _INPUT]


class Command(ClauseSolver):
    """The back end that writes each question to a temporary file and runs the user's program on it."""

    def __init__(self, name: str, declared: Solver, setup: Setup) -> None:
        super().__init__(name, declared, setup)
        self._words = parse(name.partition(":")[2])
        self.name = self._words[0]

    @classmethod
    def require_argument(cls, argument: str) -> None:
        parse(argument)

    def decide(self, query: Query) -> Reply:
        problem = dimacs.Problem(query.cnf.variables, list(self.shuffled(query.standalone_blocks())))
        with (
            reporting_os_errors("write", f"the formula for {self.name} among the temporary files (TMPDIR)"),
            TemporaryDirectory(dir=self.setup.scratch, ignore_cleanup_errors=True) as folder,
        ):
            formula = os.path.join(folder, "question.cnf")
            with open(formula, "w", newline="\n") as file:
                file.writelines(problem.lines())
            reply = self._run(problem, formula)
            if reply == Reply(Satisfiability.SAT) and not any(_OUTPUT in word for word in self._words):
                self._words.append(_OUTPUT)  # MiniSat writes a model only to a file given as its next argument.
                with suppress(SolverFailed):
                    reply = self._run(problem, formula)
        if reply == Reply(Satisfiability.SAT):
            raise SolverFailed(f"{self.name} said satisfiable, but gave no model")
        return reply

    def _run(self, problem: dimacs.Problem, formula: str) -> Reply:
        """Run the program on the formula's file, and return its verified reply or raise SolverFailed."""
        code, printed, errors = self._execute(formula)
        last_error = "".join(f": {line[:150]}" for line in errors.strip()[-1000:].splitlines()[-1:])
        try:
            reply = solver_output.read(printed, problem) if code >= 0 else None
        except InputError as error:
            raise SolverFailed(f"{self.name} gave a wrong result: {error}") from None
        if reply is None:
            raise SolverFailed(f"{self.name} {describe_exit(code) if code else 'printed no verdict'}{last_error}")
        # Solvers use various exit codes when they reach their own limit or finish listing models.
        # A model is verified, so its exit code does not matter. A refutation is trusted only with a normal exit code.
        if reply.verdict is Satisfiability.UNSAT and code not in _UNSAT_EXIT_CODES:
            raise SolverFailed(f"{self.name} printed {reply.verdict}, but its exit code was {code}{last_error}")
        return reply

    def _execute(self, formula: str) -> tuple[int, str, str]:
        """Run the program, and return its exit code, its result and its standard error.

        The output goes to files, because a process that the program leaves running could keep a pipe open.
        """
        out, result, err = paths = [f"{formula}.{suffix}" for suffix in ("out", "result", "err")]
        words = [word.replace(_INPUT, formula).replace(_OUTPUT, result) for word in self._words]
        try:
            with program(words, formula, out, err) as exit_codes:
                for code in exit_codes:
                    if sum(os.path.getsize(path) for path in paths if os.path.isfile(path)) > solver_output.LIMIT:
                        raise SolverFailed(
                            f"{self.name} printed over {solver_output.LIMIT >> 20} MB, the limit for a result"
                        )
                    if code is not None:
                        break
        except OSError as error:
            raise InputError(f"cannot run the solver {self.name}: {str(error.strerror).lower()}") from None
        if shutil.disk_usage(formula).free == 0:
            raise InputError(
                f"the disk of the temporary files (TMPDIR) is full, so {self.name}'s result may be cut short"
            )
        return code or 0, f"{_text(out)}\n{_text(result)}", _text(err)


def _text(path: str) -> str:
    """Return the file's text up to the size limit, or an empty string if the file does not exist."""
    if not os.path.isfile(path):
        return ""
    with open(path, errors="replace") as file:
        return file.read(solver_output.LIMIT)
