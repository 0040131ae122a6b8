"""The interface between `ask` and a model that is written with another library."""

from abc import ABC, abstractmethod
from typing import Any

from puzzlesat.encoders.formula.argument_checks import CheckedReader
from puzzlesat.encoders.formula.arguments import argument_checking, checking
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.question import OwnProto
from puzzlesat.models.support.messages import ignore


class Translation(CheckedReader, ABC):
    """A user's model together with its Formula.

    It is also the reader of `ask`'s arguments, so the model's own variables can be used wherever a formula's can.
    """

    objective_scale = 1  # the factor by which the objective was multiplied to make its coefficients whole

    def __init__(self, model: Any) -> None:
        with argument_checking(False, ignore):
            self.formula = Formula()
        super().__init__(self.formula, checking.get()[1])
        self.model = model

    @abstractmethod
    def catch_up(self, as_written: bool) -> bool:
        """Give the formula what the model has gained, and the objective that it has now.

        Return False instead if the model was edited in another way, and so needs a new translation. Any part may have
        been edited in place, so each call reads the whole model once.

        If `as_written` is true, the question goes straight to CP-SAT. The formula may then be left without the
        constraints that CP-SAT is sure to take from `own_proto`, since restating them is slow.
        """

    def own_proto(self) -> OwnProto | None:
        """Return the model as it was written, or None if CP-SAT must get the formula instead."""
        return None

    def clear_values(self) -> None:
        """Remove the values of an earlier solution, if the model's variables store them."""
