"""The back end for any program that reads DIMACS. It runs without a shell, and its models are verified.

The formula's file is the last argument, or stands where the command says {input}; it is on standard
input too. A program that writes its result to a file is given one as {output}.
"""

import os
import shlex
import signal
import subprocess
from contextlib import suppress
from tempfile import TemporaryDirectory

from ...models.errors import InputError, SolverFailed, quoted
from . import shuffled
from .formats import dimacs
from .question import Question, Reply

_INPUT, _OUTPUT = "{input}", "{output}"
_ORDERLY_EXITS = {0: None, 10: "sat", 20: "unsat"}


def parse(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"the solver's command {quoted(command)} cannot be read: {str(error).lower()}") from None
    if not words:
        raise InputError("cmd: needs a command after it, as in 'cmd:cadical -q'")
    words = [_INPUT if word == "{}" else word for word in words]
    return words if any(_INPUT in word for word in words) else [*words, _INPUT]


class CommandSolver:
    def __init__(self, command: str, seed: int, scratch: str | None) -> None:
        self._words, self._seed, self._scratch = parse(command), seed, scratch

    def __call__(self, question: Question) -> Reply:
        cnf = dimacs.Cnf.of(question)
        cnf = cnf._replace(clauses=shuffled(cnf.clauses, self._seed))
        with TemporaryDirectory(dir=self._scratch) as folder:
            formula = os.path.join(folder, "question.cnf")
            with open(formula, "w") as file:
                file.write(cnf.text())
            reply = self._run(cnf, formula)
            if reply == Reply("sat") and not any(_OUTPUT in word for word in self._words):
                self._words.append(_OUTPUT)  # MiniSat gives a model only to a file named after the formula
                reply = self._run(cnf, formula)
        if reply == Reply("sat"):
            raise SolverFailed(f"{self._words[0]} said satisfiable, but gave no model")
        return reply

    def _run(self, cnf: dimacs.Cnf, formula: str) -> Reply:
        program, result = self._words[0], formula + ".result"
        words = [word.replace(_INPUT, formula).replace(_OUTPUT, result) for word in self._words]
        try:
            with open(formula) as given:
                ended = subprocess.run(words, stdin=given, capture_output=True, text=True, errors="replace")
        except OSError as error:
            raise InputError(f"cannot run the solver {program}: {str(error.strerror).lower()}") from None
        code, printed = ended.returncode, ended.stdout
        last_words = "".join(f": {line[:150]}" for line in ended.stderr.strip().splitlines()[-1:])
        if code not in _ORDERLY_EXITS:
            how = f"was killed ({signal.strsignal(-code)})" if code < 0 else f"ended with exit code {code}"
            raise SolverFailed(f"{program} {how}{last_words}")
        with suppress(FileNotFoundError), open(result, errors="replace") as file:
            printed += "\n" + file.read()
        try:
            reply = dimacs.read_result(printed, cnf)
        except InputError as error:
            raise SolverFailed(f"{program} gave a wrong result: {error}") from None
        if reply is None:
            raise SolverFailed(f"{program} printed no verdict{last_words}")
        if _ORDERLY_EXITS[code] not in (None, reply.verdict):
            raise SolverFailed(f"{program} printed {reply.verdict}, but its exit code was {code}")
        return reply
