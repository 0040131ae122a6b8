"""Keeping replicas of an encoding's formulas in a solver's process, so that each question sends only what is new.

A replica grows in place as its original does, and the solver therefore keeps what it has learnt between questions.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from puzzlesat.encoders.formula.constraint_store import Growth, Mark
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.question import Enumeration, Question, Values

Key = int  # This is the `id` of an original, which is unique for as long as the original lives.


class _FormulaUpdate(NamedTuple):
    key: Key
    growth: Growth


class _EnumerationUpdate(NamedTuple):
    key: Key
    formula: _FormulaUpdate
    over: Sequence[int]
    newly_found: Sequence[Values]


class Update(NamedTuple):
    """One question, in the form in which it is sent."""

    alive: set[Key]  # Any other replica is dropped first, since a new object may have its key.
    question: Question  # Its formula is empty, and it has no enumeration and no functions.
    formula: _FormulaUpdate
    enumeration: _EnumerationUpdate | None


class Originals:
    """The worker's record of how much of each formula and enumeration the solver's process has."""

    def __init__(self, inherited: Sequence[Formula]) -> None:
        """Start with the formulas that a forked process has without being sent them."""
        self._marks = WeakKeyDictionary({formula: formula.mark for formula in inherited})
        self._solutions_sent: WeakKeyDictionary[Enumeration, int] = WeakKeyDictionary()

    def update_for(self, question: Question) -> Update:
        """Return the update from which `Replicas.question` rebuilds this question."""
        return Update(
            {*map(id, self._marks), *map(id, self._solutions_sent)},
            question._replace(formula=Formula(), enumeration=None, watch=None, pin=None, draw=None),
            self._formula_update(question.formula),
            self._enumeration_update(question.enumeration) if question.enumeration else None,
        )

    def _formula_update(self, formula: Formula) -> _FormulaUpdate:
        since, self._marks[formula] = self._marks.get(formula, Mark()), formula.mark
        return _FormulaUpdate(id(formula), formula.growth(since))

    def _enumeration_update(self, enumeration: Enumeration) -> _EnumerationUpdate:
        unsent = len(enumeration.found) - self._solutions_sent.get(enumeration, 0)
        self._solutions_sent[enumeration] = len(enumeration.found)
        newly_found = [*islice(reversed(enumeration.found), unsent)][::-1]
        return _EnumerationUpdate(
            id(enumeration), self._formula_update(enumeration.formula), enumeration.over, newly_found
        )


class Replicas:
    """The formulas and enumerations of the solver's process."""

    def __init__(self, inherited: Sequence[Formula]) -> None:
        self._formulas = {id(formula): formula for formula in inherited}
        self._enumerations: dict[Key, Enumeration] = {}

    def question(self, update: Update) -> Question:
        """Bring the replicas up to date, and return the update's question about them."""
        for key in self._formulas.keys() - update.alive:
            del self._formulas[key]
        for key in self._enumerations.keys() - update.alive:
            self._enumerations.pop(key).close()
        enumeration = update.enumeration and self._enumeration(update.enumeration)
        return update.question._replace(formula=self._formula(update.formula), enumeration=enumeration)

    def _formula(self, update: _FormulaUpdate) -> Formula:
        formula = self._formulas.setdefault(update.key, Formula())
        formula.grow(update.growth)
        return formula

    def _enumeration(self, update: _EnumerationUpdate) -> Enumeration:
        formula = self._formula(update.formula)
        enumeration = self._enumerations.setdefault(update.key, Enumeration(formula, update.over, {}))
        enumeration.found |= dict.fromkeys(update.newly_found)
        enumeration.close_if_outdated()
        return enumeration
