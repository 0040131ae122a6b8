"""The observers that turn a run's questions into files.

A solver can only be stopped by killing the run's process, and the formula dies with it. So an exporter sends each reply
to the caller's process. A second run, which takes those replies instead of solving, then rebuilds the last question.
"""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlesat.encoders.formats.document import CONFLICTS_FOR_VALUES, Document, ExportOptions
from puzzlesat.encoders.formats.run_record import Recorded
from puzzlesat.encoders.formula.constraint_store import Mark
from puzzlesat.encoders.formula.question import Oracle, Question, Reply, Satisfiability
from puzzlesat.encoders.runner.events import Ended
from puzzlesat.encoders.runner.observer import StopRun
from puzzlesat.models.support.errors import GaveUp, InputError
from puzzlesat.models.support.files import MEGABYTE

from .recording import Recorder
from .staging import Staged, Staging

_MAX_SKIPPED = 500
_MAX_BYTES = 512 * MEGABYTE


class Export(NamedTuple):
    """An exported question."""

    suffix: str  # that of the file's format
    content: bytes
    entry: dict[str, object]  # the question's entry in the index of a folder, without the file's name
    is_cut_short: bool = False  # whether the time limit, Ctrl-C or a crash ended the run
    is_interrupted: bool = False  # whether it was Ctrl-C that ended the run


class Step(NamedTuple):
    """What the caller's process knows of a question."""

    number: int
    about: str
    mark: Mark
    is_passed_over: bool  # whether it is skipped on the way to the question for a bound
    reply: Reply | None = None  # None while the solver is working


class Exporter(Recorder[Step | Export | Staged]):
    """The base of the exporters, which keeps the caller's process informed of each question and its reply."""

    def __init__(self, export_options: ExportOptions) -> None:
        super().__init__()
        self.export_options = export_options
        self.steps: list[Step] = []
        self.export: Export | None = None

    def answer(self, question: Question, solver: Oracle, is_passed_over: bool = False) -> Recorded:
        """Ask the solver, and return the record of the question and its reply."""
        step = Step(len(self.replies) + 1, question.about, question.formula.mark, is_passed_over)
        self.send(step)
        reply = solver(question)
        self.send(step._replace(reply=reply))
        return self.record(question, reply)

    def receive(self, observation: Step | Export | Staged) -> None:
        if isinstance(observation, Step):
            self.steps[observation.number - 1 :] = [observation]
        elif isinstance(observation, Export):
            self.export = observation

    def rendered(self, recorded: Recorded, document: Document) -> Export:
        """Write a question in the chosen format."""
        question, verdict = recorded.asked, recorded.reply.verdict
        entry: dict[str, object] = {"question": question.about, "bound": question.bound, "verdict": verdict}
        entry |= {"variables": recorded.mark.variables, "constraints": recorded.constraints}
        return Export(document.suffix, document.content(), entry | {"caveats": list(document.caveats())})


class OneQuestion(Exporter):
    """An observer that exports the question with a given number, or else the last one asked.

    With a bound, the run ends at the question for that bound, and those for smaller bounds are skipped.
    """

    def __init__(self, export_options: ExportOptions, number: int | None) -> None:
        super().__init__(export_options)
        self._number = number
        self._is_decoding = False  # whether the encoding is turning the bound's assignment into the page's answer
        self._is_whole = True  # whether the run ends by itself or at its bound, so that its length is known

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        if self._is_decoding:
            raise StopRun("the encoding goes on to another question")
        format, is_at_bound = self.export_options.format_of(question.formula), self._reaches_bound(question)
        self._is_whole = len(self.replies) + 1 != self._number or format.shows_run
        is_last = is_at_bound or not self._is_whole
        if is_at_bound and format.shows_values:
            # The format shows values, so look for some, but only within a small budget of conflicts.
            recorded = self.answer(question, lambda asked: solver(asked._replace(budget=CONFLICTS_FOR_VALUES)))
            self._is_decoding = recorded.reply.verdict is Satisfiability.SAT
        elif is_last or self._is_about_bound(question):
            recorded = self.answer(question, lambda _: Reply(Satisfiability.SKIPPED), is_passed_over=not is_last)
        else:
            recorded = self.answer(question, solver)
        self._keep(recorded)
        if is_last and not self._is_decoding:
            raise StopRun("the run stopped at this question")
        return self.reply_to_encoding(recorded)

    def finish(self, ending: Ended) -> None:
        """Write the chosen question, unless the run ended before it, and send it to the caller's process."""
        if not self.last or self.last.number < (self._number or 0):
            return
        job, last = self.run.job, self.last
        is_for_the_bound = self._is_about_bound(last.asked)
        if job.bound is not None and not is_for_the_bound and self._is_whole:
            self.run.notify(f"{job.encoding.name} asks questions that have no bound; those were solved on the way")
        if last.number > 1 and not is_for_the_bound and not self._number:
            self.run.notify(
                f"this is question {last.number} of {last.number}, {last.asked.about};"
                " --question N picks another, and --all FOLDER writes every one"
            )
        self._send_export(ending)

    def _is_about_bound(self, question: Question) -> bool:
        """Return whether the user gave a bound, and the question is one of a series over bounds."""
        return self.run.job.bound is not None and question.bound is not None

    def _reaches_bound(self, question: Question) -> bool:
        """Return whether this is the question for the user's bound. Raise InputError if that one is too far off."""
        wanted, sizing = self.run.job.bound, self.run.puzzle.sizing
        if wanted is None or question.bound is None:
            return False
        if sizing.sense * (wanted - question.bound) > _MAX_SKIPPED:
            raise InputError(f"--bound is too far for an export: it is over {_MAX_SKIPPED} from the first question's")
        return sizing.is_within(wanted, question.bound)

    def _keep(self, recorded: Recorded) -> None:
        """Add a question to the history, if the format shows the run. Otherwise its formula can be freed."""
        if self.export_options.format_of(recorded.asked.formula).shows_run:
            self.history.append(recorded)

    def _send_export(self, ending: Ended) -> None:
        """Write the question with the chosen number, or the last one if the run never came to it, and send it."""
        assert self.last
        number = self._number or self.last.number
        chosen = self.history[number - 1] if number < self.last.number else self.last
        document = self.document(chosen, self.export_options, ending, self._is_whole)
        for note in document.notes():
            self.run.notify(note)
        self.send(self.rendered(chosen, document))


class Rebuilder(OneQuestion):
    """An observer that repeats a killed run up to its last question, from the known replies and without a solver."""

    def __init__(self, export_options: ExportOptions, number: int | None, known: Sequence[Step], cause: str) -> None:
        super().__init__(export_options, number)
        self._known, self._cause, self._is_whole = known, cause, False

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        step = self._known[len(self.replies)]
        if (question.about, question.formula.mark) != (step.about, step.mark):
            raise GaveUp("the encoding asked other questions when it was run again")
        self._keep(recorded := self.record(question, step.reply or Reply(Satisfiability.UNKNOWN)))
        if step.number == len(self._known):
            raise StopRun(self._cause)
        return self.reply_to_encoding(recorded)

    def finish(self, ending: Ended) -> None:
        if len(self.replies) == len(self._known):
            self._send_export(ending)


class EveryQuestion(Exporter):
    """An observer that writes each question to a staging folder as soon as it is answered."""

    def __init__(self, export_options: ExportOptions, staging: Staging) -> None:
        super().__init__(export_options)
        self._staging, self._bytes = staging, 0

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        recorded = self.answer(question, solver)
        document = self.document(recorded, self.export_options)
        export = self.rendered(recorded, document)
        self._bytes += len(export.content)
        self.send(self.staged(recorded.number, export))
        for caveat in document.caveats():
            self.run.notify(caveat)
        if self.improving and self._bytes > _MAX_BYTES:  # The search for a smaller answer may never end.
            raise StopRun(f"the questions passed the limit of {_MAX_BYTES // MEGABYTE:,} MB")
        return self.reply_to_encoding(recorded)

    def staged(self, number: int, export: Export) -> Staged:
        """Write a question to the staging folder, and return the record for its index."""
        name = f"{number:04}{export.suffix}"
        return self._staging.write({name: export.content}, {"file": name} | export.entry)

    def receive(self, observation: Step | Export | Staged) -> None:
        super().receive(observation)
        if isinstance(observation, Staged):
            self._staging.add(observation)
