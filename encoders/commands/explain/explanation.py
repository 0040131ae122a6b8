"""The outcome of `explain`, and its presentation as text and in a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from textwrap import shorten
from typing import Any, NamedTuple

from puzzlesat.encoders.formula.question import UNNAMED_QUESTION
from puzzlesat.encoders.runner.verdict import RunVerdict
from puzzlesat.models.drawing.notebook import preformatted
from puzzlesat.models.drawing.showing import answer_html, show
from puzzlesat.models.loader import PUZZLES
from puzzlesat.models.support.messages import abridged, counted, printable

# A finding is the value of the run's verdict, except for these two.
RIGHT = "right"  # The run passed, and gave an answer.
NOTHING = "nothing"  # The run ended without an answer, rightly or not.

_WITHOUT_A_CULPRIT = (RIGHT, RunVerdict.FAILED, RunVerdict.UNFINISHED)
_MAX_ANSWER_LINES = 20
_MAX_CONSTRAINT_LENGTH = 400  # A longer constraint is shortened in the text, but not in JSON.


class Explanation(NamedTuple):
    """What `explain` found. `str` gives it as text. Read fields by name, since later releases may add some.

    Attributes:
        puzzle: The puzzle's name.
        instance: The instance's text.
        encoding: The name of the encoding that was examined.
        settings: The settings that were given.
        finding: "right", "wrong", "nothing" (it found no answer), "false_claim" (its answer is right, but it ruled out
            a better one that exists), "suboptimal" (it ended with a right answer, but a better one exists), "failed"
            (it crashed or made an invalid call) or "unfinished".
        message: The finding as a sentence.
        output: The encoding's answer, if it is right.
        rejected: The encoding's answer, if it is wrong.
        picture: A text drawing of the wrong answer.
        answer_exists: Whether there is an answer within the bound, or None if that is unknown.
        question: The question that the conflict, or else the table of rules, is about.
        conflict: The sentences of rules that cannot hold together.
        minimal: Whether each rule of the conflict is proved to be needed.
        suspects: The sentences of the rules whose removal alone gives a right answer.
        untried: The rules for which that trial ran out of time.
        variables: The number of variables in the question.
        constraints: The number of constraints in the question.
        rules: A dictionary for each rule, with its `sentence`, `id`, `kind`, `variables` and `constraints`. After
            lowering, `auxiliaries` and `clauses` count what it became, and `choices` lists what `auto` chose.
        assumes: Whether the question has assumed literals, which stay in force in the conflict.
        known_answer: The answer that was given, or else the reference's.
        violated: A minimal set of constraints that forbid the known answer, each with its rule.
        advice: That the cause is a domain or the objective, or why `violated` is empty.
        digits: How each family of integers became Booleans, by its name. It is empty if the solver takes integers.
    """

    puzzle: str
    instance: str
    encoding: str
    settings: Mapping[str, str]
    finding: str
    message: str
    output: str | None = None
    rejected: str | None = None
    picture: str | None = None
    answer_exists: bool | None = None
    question: str = ""
    conflict: Sequence[str] = ()
    minimal: bool = False
    suspects: Sequence[str] = ()
    untried: Sequence[str] = ()
    variables: int = 0
    constraints: int = 0
    rules: Sequence[Mapping[str, Any]] = ()
    assumes: bool = False
    known_answer: str | None = None
    violated: Sequence[Mapping[str, str]] = ()
    advice: str = ""
    digits: Mapping[str, str] = {}

    def __repr__(self) -> str:
        found = f", {len(self.conflict)} rules in conflict, {len(self.suspects)} suspects" if self.conflict else ""
        return f"<Explanation: {self.puzzle} by {self.encoding}, {self.finding}{found}>"

    def __str__(self) -> str:
        return self.text(self.picture)

    def _repr_html_(self) -> str:
        return preformatted(self.text(None)) + answer_html(self.puzzle, self.instance, self.rejected or self.output)

    def drawn(self, terminal: bool = False) -> str | None:
        """Return a text drawing of the wrong answer, or None if there is no wrong answer.

        Args:
            terminal: Whether the drawing is meant for a terminal.
        """
        if self.rejected is None or self.puzzle not in PUZZLES:
            return self.picture
        return show(self.puzzle, self.instance, self.rejected, terminal=terminal)

    def text(self, picture: str | None) -> str:
        """Return the explanation as paragraphs of plain text.

        Args:
            picture: A drawing to put at the end, such as the one from `drawn`, or None.
        """
        paragraphs = [
            [self.message],
            [*self._violated()],
            [*self._conflict()],
            [*self._suspects()],
            [*self._rule_sizes()],
            [*self._choices()],
        ]
        if self.advice:
            paragraphs.append([self.advice])
        blocks = ["".join(f"{printable(line)}\n" for line in lines) for lines in paragraphs if lines]
        return "\n".join([*blocks, *filter(None, [picture])])

    def _violated(self) -> Iterator[str]:
        """Yield the lines that show the known answer and the constraints that forbid it."""
        if not self.violated:
            return
        lines = (self.known_answer or "").splitlines()
        yield "This answer is right, and better:" if self.output else "This answer is right:"
        yield from (f"  {line}" for line in abridged(lines, _MAX_ANSWER_LINES))
        these = "this constraint" if len(self.violated) == 1 else f"these {len(self.violated):,} constraints together"
        yield f"But {self._place}it cannot satisfy {these}:"
        for rule, constraints in groupby(self.violated, lambda one: one["rule"]):
            yield self._rule_line(rule)
            for one in constraints:
                yield f"    {shorten(one['constraint'], _MAX_CONSTRAINT_LENGTH, placeholder=' ...')}"

    def _conflict(self) -> Iterator[str]:
        """Yield the lines that list the rules in conflict."""
        if self.conflict:
            rules = "this rule cannot hold" if len(self.conflict) == 1 else "these rules cannot hold together"
            assumed = " with what is assumed" if self.assumes else ""
            minimal = "The set is minimal" if self.minimal else "There was no time to prove the set minimal"
            yield _capitalised(f"{self._place}{rules}{assumed}") + (f". {minimal}:" if self.conflict[1:] else ":")
            yield from map(self._rule_line, self.conflict)
        elif self.minimal:
            yield _capitalised(f"{self._place}the assumed literals contradict one another, whatever the rules say.")

    def _suspects(self) -> Iterator[str]:
        """Yield the lines that list the suspects, and the rules that there was no time to try."""
        if self.suspects:
            yield "Leave out any one of these, and the result is right. Look there first:"
            yield from map(self._rule_line, self.suspects)
        elif self.conflict and self.answer_exists and not (self.untried or (self.violated and self.advice)):
            yield "Leaving out any one rule does not give a right result, so a necessary rule may be too strong."
            if not self.violated:
                yield "The cause may also be a domain that is too narrow, or the objective if there is one."
        if self.untried:
            yield "There was no time to try the encoding without these:"
            yield from map(self._rule_line, self.untried)

    def _rule_sizes(self) -> Iterator[str]:
        """Yield the table of each rule's size, for the findings that have no fault to point at."""
        if self.finding not in _WITHOUT_A_CULPRIT or not self.rules:
            return
        sizes = f"{counted(self.variables, 'variable')} and {counted(self.constraints, 'constraint')}"
        yield _capitalised(f"{self._place}the formula has {sizes}:")
        yield f"{'constraints':>17}{'variables in them':>19}  rule"
        for rule in self.rules:
            share = rule["constraints"] / max(self.constraints, 1)
            yield f"{rule['constraints']:>11,} {share:>5.0%}{rule['variables']:>19,}{self._rule_line(rule['sentence'])}"

    def _choices(self) -> Iterator[str]:
        """Yield the lines that give each family's digits, and what `auto` chose for each rule."""
        lines = [f"  {family}: {digits}" for family, digits in self.digits.items()]
        lines += [f"  {rule['sentence']}: {', '.join(rule['choices'])}" for rule in self.rules if rule["choices"]]
        if lines and self.finding in _WITHOUT_A_CULPRIT:
            yield "The lowering to clauses chose:"
            yield from lines

    @property
    def _place(self) -> str:
        """Return the phrase that names the question, or an empty string if it has no name."""
        return "" if self.question.startswith(UNNAMED_QUESTION) else f'in the question "{self.question}", '

    def _rule_line(self, sentence: str) -> str:
        """Return a rule's sentence, indented and followed by its id and kind."""
        tags = (f" [{rule['id']}, {rule['kind']}]" for rule in self.rules if rule["sentence"] == sentence)
        return f"  {sentence}{next(tags, '')}"


def _capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
