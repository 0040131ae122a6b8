"""The comments that let an exported DIMACS file be decoded.

They hold the instance, and the replies to the questions before this one, so decoding can replay the
encoding up to here with no solver. Values go by variable name, so a file outlives changes to the
numbering or the clauses of the encoding that wrote it.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ....models.errors import InputError

FORMAT_VERSION = 1
_VERDICTS = ("sat", "unsat", "unknown", "skipped")


class Earlier(NamedTuple):
    verdict: Any
    values: dict[str, int]  # those that the encoding read, if not 0


class Header(NamedTuple):
    puzzle: str
    instance: str
    encoding: str
    bound: int | None  # that the user gave
    seed: int
    question: str
    refutes: int | None  # if the formula is unsatisfiable, no answer has this size or less
    earlier: Sequence[Earlier] = ()

    def comments(self) -> list[str]:
        fields: dict[str, Any] = {"format_version": FORMAT_VERSION, **self._asdict()}
        earlier = [f"earlier {json.dumps(reply)}" for reply in fields.pop("earlier")]
        return [f"puzzlesat {json.dumps(fields)}", *earlier]


def read(comments: Iterable[str]) -> tuple[Header, dict[str, int]]:
    """The header, and the variables by name."""
    tagged: dict[str, list[str]] = {"puzzlesat": [], "earlier": [], "var": []}
    for comment in comments:
        tag, _, rest = comment.partition(" ")
        tagged.get(tag, []).append(rest)
    if not tagged["puzzlesat"]:
        raise InputError("it has no puzzlesat header; decode takes a file from `export --format dimacs`")
    try:
        fields = json.loads(tagged["puzzlesat"][0])
        if (version := fields.pop("format_version")) != FORMAT_VERSION:
            raise InputError(f"its format version is {version}, and this release reads {FORMAT_VERSION}")
        header = Header(**fields, earlier=[Earlier(*json.loads(reply)) for reply in tagged["earlier"]])
        variables = {name: int(number) for number, name in map(str.split, tagged["var"])}
        intact = all(isinstance(fields[name], Header.__annotations__[name]) for name in fields) and all(
            reply.verdict in _VERDICTS and isinstance(reply.values, dict) for reply in header.earlier
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        intact = False
    if not intact:
        raise InputError("its puzzlesat header is damaged")
    return header, variables
