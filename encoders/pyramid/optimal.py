"""The built-in encodings prove their plans shortest as they go. This serves a user's that does not."""

from collections.abc import Iterator

from ...models.pyramid.rules import Plan, Pyramid
from ..ask import Ask
from .perimeter import solve


def improve(pyramid: Pyramid, best: Plan, ask: Ask) -> Iterator[Plan]:
    ask.bound = len(best)
    yield solve(pyramid, ask)
