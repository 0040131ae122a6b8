"""The few operations that every puzzle offers."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from .io.text import Line

Instance = TypeVar("Instance")
Answer = TypeVar("Answer")


class Puzzle(NamedTuple, Generic[Instance, Answer]):
    """Beside these, a puzzle's package has a `generator` and a `picture` module, loaded on demand."""

    name: str
    summary: str
    alphabet: str  # the characters of an instance, in lower case
    read_instance: Callable[[Sequence[Line]], Instance]
    write_instance: Callable[[Instance], str]
    read_answer: Callable[[str], Answer]
    write_answer: Callable[[Answer], str]
    size: Callable[[Answer], int]
    # What plain counting says of an answer's size; raises Impossible where it rules every answer out.
    least_size: Callable[[Instance], int]
    # How large an instance is, given the size of an answer that the judge accepts, if a run found one.
    instance_size: Callable[[Instance, int | None], int | None]
    instance_unit: str  # what that counts
    describe_size: Callable[[int], str]
    describe_none_within: Callable[[int], str]
    # Both raise WrongAnswer. `replay` is quick; `judge` adds whatever needs a search.
    replay: Callable[[Instance, Answer], None]
    judge: Callable[[Instance, Answer], None]
    wants_smallest: bool = False  # whether the judge refuses any other
    # The answer that says "impossible", if the judge's format has one.
    no_answer: Answer | None = None
    # Raises InputError, placed in the instance's lines, if the statement promises more than `read_instance` asks.
    require_contest_limits: Callable[[Instance, Sequence[Line]], None] = lambda instance, lines: None
