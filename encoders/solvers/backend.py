"""What every solver offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from .methods import Methods
from .question import Question, Reply


class Setup(NamedTuple):
    seed: int = 0
    methods: Methods = Methods()
    cpsat: Mapping[str, str] = {}  # CP-SAT's own parameters
    workers: int = 1
    scratch: str | None = None  # a folder for an outside program's files
    notify: Callable[[str], None] = lambda _: None


class Backend(ABC):
    @abstractmethod
    def prepare(self, question: Question) -> tuple[int, int]:
        """Builds what the solver will be given, and returns its numbers of variables and constraints."""

    @abstractmethod
    def __call__(self, question: Question) -> Reply: ...
