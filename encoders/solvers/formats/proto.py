"""A question as CP-SAT's CpModelProto."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from ..constraints import Bulk, Circuit, Element, Linear, Relation, unhandled
from ..question import Question

if TYPE_CHECKING:  # a plain solve has no time to import the lowerings
    from .document import Document

_UNBOUNDED = 2**62


def model_text(question: Question, named: bool = False) -> str:
    """The proto in text format. Assumptions become constraints, so that it stands alone."""
    return "\n".join(_fields(question, named)) + "\n"


def write(document: "Document") -> Iterator[str | bytes]:
    text = f"name: {string('; '.join(document.heading))}\n{model_text(document.question, named=True)}"
    if not document.style.binary:
        yield text
        return
    from google.protobuf import text_format
    from ortools.sat import cp_model_pb2

    yield text_format.Parse(text, cp_model_pb2.CpModelProto()).SerializeToString(deterministic=True)


def string(text: str) -> str:
    encoded = text.encode(errors="backslashreplace")
    plain = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in encoded)
    return f'"{"".join(plain)}"'


def _fields(question: Question, named: bool) -> Iterator[str]:
    formula = question.formula
    labels = [f"name: {string(name)} " for name in formula.names()] if named else [""] * formula.variables
    for variable, label in enumerate(labels, 1):
        domain = formula.domain(variable)
        yield f"variables {{ {label}domain: [{domain.start}, {domain.stop - 1}] }}"
    relations = []
    for _, content, _ in question.statements():
        if isinstance(content, list | Bulk):
            yield from (f"constraints {{ bool_or {{ literals: {_references(clause)} }} }}" for clause in content)
        else:
            relations.append(f"constraints {{ {_relation(content)} }}")
    if question.assume:
        yield f"constraints {{ bool_and {{ literals: {_references(question.assume)} }} }}"
    yield from relations
    if formula.objective:
        offset = f" offset: {formula.offset}" if formula.offset else ""
        yield f"objective {{ {_sum(formula.objective)}{offset} }}"


def _relation(relation: Relation) -> str:
    match relation:
        case Linear(coefficients=coefficients, low=low, high=high, when=when):
            lowest, highest = -_UNBOUNDED if low is None else low, _UNBOUNDED if high is None else high
            holds = f"linear {{ {_sum(coefficients)} domain: {[lowest, highest]} }}"
            condition = f"enforcement_literal: {_references(when)} " if when else ""
            return condition + (holds if lowest <= highest else "bool_or { }")
        case Circuit(arcs=arcs):
            tails, heads, literals = (list(column) for column in zip(*arcs, strict=True))
            return f"circuit {{ tails: {tails} heads: {heads} literals: {_references(literals)} }}"
        case Element(position=index, options=options, target=target):
            fields = [("linear_index", index), ("linear_target", target), *(("exprs", one) for one in options)]
            return f"element {{ {' '.join(f'{field} {{ {_sum({one: 1})} }}' for field, one in fields)} }}"
    raise unhandled(relation)


def _sum(coefficients: Mapping[int, int]) -> str:
    return f"vars: {_references(coefficients)} coeffs: {list(coefficients.values())}"


def _references(literals: Iterable[int]) -> list[int]:
    """CP-SAT counts variables from 0 and negates i as -i - 1, which leaves our negations as they are."""
    return [literal - 1 if literal > 0 else literal for literal in literals]
