"""A CpModel's proto as text, which is far quicker to compare and to search than the proto's fields are to read."""

import re
from typing import Any, NamedTuple

# CP-SAT's presolve loses a solution with no route, and listing the solutions of some reservoirs aborts it.
_FAULTY_KIND = r"(routes|reservoir) {"
# CP-SAT has long taken these kinds under a condition. Others under one reach it only as our decompositions.
_UNSAFE_CONDITION = r"enforcement_literal: \S+\n  (?!enforcement_literal|linear |bool_or |bool_and |interval )"


class ProtoText(NamedTuple):
    """The two parts of a proto's text format that grow with the model. Comparing them reveals an edit."""

    variables: str = ""
    constraints: str = ""

    @classmethod
    def of(cls, proto: Any) -> "ProtoText":
        text = f"\n{proto}"
        return cls(_repeated_field("variables", text), _repeated_field("constraints", text))

    def extends(self, earlier: "ProtoText") -> bool:
        """Return whether the proto has changed only by gaining variables and constraints."""
        return all(map(str.startswith, self, earlier))

    def has_unsafe_constraints(self) -> bool:
        """Return whether CP-SAT must get the constraints as a formula states them, and not as they were written."""
        return bool(re.search(f"\n  ({_FAULTY_KIND}|{_UNSAFE_CONDITION})", self.constraints))

    def has_products(self) -> bool:
        return "\n  int_prod {" in self.constraints

    def sum_of_factors(self) -> int:
        """Return the total magnitude of all the coefficients and offsets in the constraints."""
        return sum(map(int, re.findall(r" (?:coeffs|offset): -?(\d+)", self.constraints)))


def _repeated_field(name: str, text: str) -> str:
    """Return a top-level field's part of a proto's text. Only the lines that open and close it are unindented."""
    opening = f"\n{name} {{"
    return text[text.index(opening) : text.index("\n}", text.rindex(opening)) + 2] if opening in text else ""
