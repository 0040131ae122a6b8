"""A question as CP-SAT's CpModelProto."""

from collections.abc import Iterable, Iterator, Mapping

from ..constraints import Bulk, Circuit, Count, Element, Linear, Relation
from ..question import Question

_UNBOUNDED = 2**62
_BOOLEAN = range(2)


def model_text(question: Question, named: bool = False) -> str:
    """The proto in text format. Assumptions become constraints, so that it stands alone."""
    return "\n".join(_fields(question, named)) + "\n"


def model_bytes(text: str) -> bytes:
    from google.protobuf import text_format
    from ortools.sat import cp_model_pb2

    return text_format.Parse(text, cp_model_pb2.CpModelProto()).SerializeToString(deterministic=True)


def string(text: str) -> str:
    encoded = text.encode(errors="backslashreplace")
    plain = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in encoded)
    return f'"{"".join(plain)}"'


def _fields(question: Question, named: bool) -> Iterator[str]:
    formula = question.formula
    labels = [f"name: {string(name)} " for name in formula.names()] if named else [""] * formula.variables
    for variable, label in enumerate(labels, 1):
        domain = formula.domains.get(variable, _BOOLEAN)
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
        case Count():
            return _relation(relation.as_linear())
        case Linear(coefficients, low, high, when):
            lowest, highest = -_UNBOUNDED if low is None else low, _UNBOUNDED if high is None else high
            holds = f"linear {{ {_sum(coefficients)} domain: {[lowest, highest]} }}"
            condition = f"enforcement_literal: {_references(when)} " if when else ""
            return condition + (holds if lowest <= highest else "bool_or { }")
        case Circuit(arcs):
            tails, heads, literals = (list(column) for column in zip(*arcs, strict=True))
            return f"circuit {{ tails: {tails} heads: {heads} literals: {_references(literals)} }}"
        case Element(index, options, target):
            fields = [("linear_index", index), ("linear_target", target), *(("exprs", one) for one in options)]
            return f"element {{ {' '.join(f'{field} {{ {_sum({one: 1})} }}' for field, one in fields)} }}"


def _sum(coefficients: Mapping[int, int]) -> str:
    return f"vars: {_references(coefficients)} coeffs: {list(coefficients.values())}"


def _references(literals: Iterable[int]) -> list[int]:
    """CP-SAT counts variables from 0 and negates i as -i - 1, which leaves our negations as they are."""
    return [literal - 1 if literal > 0 else literal for literal in literals]
