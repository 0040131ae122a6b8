"""The files that show a comparison."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any, NamedTuple

from ....models.errors import InputError, missing_extra
from ....models.io import files
from ..experiments.arguments import path_of
from .journal import claimed

FIGURES = ("cactus", "scatter", "scaling", "anytime")


class Outputs(NamedTuple):
    results: str | None = None
    csv: str | None = None
    report: str | None = None
    figures: str | None = None  # a folder

    @classmethod
    def of(cls, **given: Any) -> "Outputs":
        return cls(**{name: path_of(path, name) for name, path in given.items() if path is not None})

    @property
    def paths(self) -> list[str]:
        drawn = [] if self.figures is None else map(self.figure, FIGURES)
        return [*(path for path in self if path is not None), *drawn]

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """Fails now, rather than after the work, if one cannot be written. No other comparison gets them meanwhile."""
        paths = [path for path in (self.results, self.csv, self.report) if path is not None]
        if self.results is not None and files.is_stream(self.results):
            raise InputError(
                f"cannot store results in {self.results}, which is not an ordinary file; --json prints them"
            )
        if len(set(map(files.identity, self.paths))) < len(self.paths):
            raise InputError("the results, the CSV, the report and the figures each need a file of their own")
        for path in paths:
            files.require_writable(path)
        if self.report is not None:
            require_extra("plot", "matplotlib", "--report")
        if self.figures is not None:
            require_extra("plot", "matplotlib", "--figures")
            if not self.figures:
                raise InputError("the name of the figures' folder is empty")
            files.require_writable_folder(self.figures)
        with ExitStack() as claims:
            for path in paths:
                if not files.is_stream(path):
                    claims.enter_context(claimed(path))
            yield

    def figure(self, name: str) -> str:
        return os.path.join(self.figures or "", f"{name}.pdf")


def default_results_path(puzzle: str, *outputs: str | None) -> str:
    named = [path for path in outputs if path and not files.is_stream(path)]
    return f"{named[0] if named else f'compare-{files.stem(puzzle)}'}.results.json"


def require_extra(extra: str, module: str, option: str) -> None:
    try:
        import_module(module)
    except ImportError:
        raise missing_extra(option, extra) from None
