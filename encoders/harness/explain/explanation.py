"""What `explain` found, and how it reads."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from ....models import PUZZLES
from ....models.drawing import answer_html, show
from ....models.drawing.notebook import preformatted
from ....models.errors import printable


class Finding(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    NOTHING = "nothing"  # it found no answer
    FAILED = "failed"  # it crashed, or made a mistake in a call
    UNFINISHED = "unfinished"

    def __repr__(self) -> str:
        return repr(self.value)


class Explanation(NamedTuple):
    """Read it by name: later releases may add fields. `str` gives it as text."""

    puzzle: str
    instance: str
    encoding: str
    settings: Mapping[str, str]
    finding: Finding
    message: str
    output: str | None = None  # a right answer
    rejected: str | None = None  # or a wrong one
    picture: str | None = None  # of the wrong one, as text
    answer_exists: bool | None = None  # within the bound; None if that is not known
    question: str = ""  # the one that the conflict, or else the table of rules, is about
    conflict: Sequence[str] = ()  # sentences of rules that cannot hold together
    minimal: bool = False  # whether each of those is proved to be needed
    suspects: Sequence[str] = ()  # sentences of the rules whose removal alone gives a right answer
    untried: Sequence[str] = ()  # rules for which that trial ran out of time
    variables: int = 0
    constraints: int = 0
    rules: Sequence[Mapping[str, Any]] = ()  # each with its sentence, id, kind and sizes

    def __repr__(self) -> str:
        found = f"{len(self.conflict)} rules in conflict, {len(self.suspects)} suspects"
        return f"<Explanation: {self.puzzle} by {self.encoding}, {self.finding}{f', {found}' * bool(self.conflict)}>"

    def __str__(self) -> str:
        return self.text(self.picture)

    def _repr_html_(self) -> str:
        return preformatted(self.text(None)) + answer_html(self.puzzle, self.instance, self.rejected or self.output)

    def drawn(self, terminal: bool = False) -> str | None:
        if self.rejected is None or self.puzzle not in PUZZLES:
            return self.picture
        return show(self.puzzle, self.instance, self.rejected, terminal=terminal)

    def text(self, picture: str | None) -> str:
        paragraphs = [[self.message], [*self._conflict()], [*self._suspects()], [*self._shares()]]
        words = ["".join(f"{printable(line)}\n" for line in lines) for lines in paragraphs if lines]
        return "\n".join([*words, *filter(None, [picture])])

    def _conflict(self) -> Iterator[str]:
        if self.conflict:
            needed = "Each is needed for that" if self.minimal else "There was no time to show that each is needed"
            yield f"At {self.question}, these rules cannot hold together with what is assumed. {needed}:"
            yield from map(self._listed, self.conflict)
        elif self.minimal:
            yield f"At {self.question}, the assumed literals contradict one another, whatever the rules say."

    def _suspects(self) -> Iterator[str]:
        if self.suspects:
            yield "Leave out any one of these, and the checker accepts the answer. Look there first:"
            yield from map(self._listed, self.suspects)
        elif self.conflict and self.answer_exists:
            yield "No rule's removal alone gives a right answer, so a rule that is needed may say too much."
        if self.untried:
            yield "There was no time to try the encoding without these:"
            yield from map(self._listed, self.untried)

    def _shares(self) -> Iterator[str]:
        if self.finding is Finding.NOTHING or not self.rules:
            return
        yield f"At {self.question}, the formula has {self.variables:,} variables and {self.constraints:,} constraints:"
        yield f"{'variables':>17}{'constraints':>17}  rule"
        for rule in self.rules:
            totals = {"variables": self.variables, "constraints": self.constraints}
            shares = "".join(f"{rule[name]:>11,} {rule[name] / max(total, 1):>5.0%}" for name, total in totals.items())
            yield shares + self._listed(rule["sentence"])

    def _listed(self, sentence: str) -> str:
        tags = (f" [{rule['id']}, {rule['kind']}]" for rule in self.rules if rule["sentence"] == sentence)
        return f"  {sentence}{next(tags, '')}"
