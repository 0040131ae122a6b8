"""Satisfy the clauses of a file in the DIMACS CNF format.

puzzlesat solve examples/dimacs.py examples/dimacs.cnf --all-answers
"""

import re
from typing import NamedTuple

from puzzlesat import Formula, Impossible

SOLVER = "cadical195"


class Cnf(NamedTuple):
    variables: range
    clauses: list[list[int]]


def read(text):
    """Read a line "p cnf variables clauses", then the clauses. Each ends with 0, wherever the lines break."""
    body = re.split(r"(?m)^[ \t]*%", text)[0]  # SATLIB's files end with the lines "%" and "0".
    lines = [(at, line.strip()) for at, line in enumerate(body.split("\n"), 1)]
    (first, header), *rest = [(at, line) for at, line in lines if line and line[0] != "c"] or [(1, "")]
    if not (counts := re.fullmatch(r"p\s+cnf\s+(\d+)\s+(\d+)", header)):
        raise ValueError(f'line {first} should be "p cnf variables clauses", not {header[:40]!r}')
    n, announced = map(int, counts.groups())
    clauses = [[]]
    for at, line in rest:
        for word in line.split():
            if not word.removeprefix("-").isdecimal() or abs(int(word)) > n:
                raise ValueError(f"line {at} has {word[:20]!r}, which is not a literal from -{n} to {n}")
            if int(word):
                clauses[-1].append(int(word))
            else:
                clauses.append([])
    if not clauses[-1]:  # The last clause may lack its 0.
        clauses.pop()
    if clauses[announced:] == [[]]:  # Some of SATLIB's files end with an extra 0, and no % before it.
        clauses.pop()
    if len(clauses) != announced:
        raise ValueError(f"line {first} announces {announced} clauses, and {len(clauses)} follow")
    return Cnf(range(1, n + 1), clauses)


def read_answer(text):
    """Read the true literals, alone or as a SAT solver prints them."""
    words = re.sub(r"(?m)^\s*([csS].*|v)", "", text).split()
    return [literal for literal in map(int, words) if literal]


def write_answer(literals):
    return " ".join(map(str, ["v", *literals, 0]))


def check(cnf, literals):
    assert sorted(map(abs, literals)) == list(cnf.variables), "each variable needs one value"
    true = set(literals)
    for number, clause in enumerate(cnf.clauses, 1):
        assert true.intersection(clause), f"clause {number} is false"


def generate(random, *, variables=12, ratio=4.8):
    """Make random clauses of three literals. By default, about as many instances are satisfiable as are not."""
    triples = [random.sample(range(1, variables + 1), 3) for _ in range(round(ratio * variables))]
    lines = [" ".join(str(random.choice((1, -1)) * one) for one in triple) + " 0\n" for triple in triples]
    return f"p cnf {variables} {len(lines)}\n" + "".join(lines)


def solve(cnf, ask):
    """State the clauses as they are. A formula numbers its Booleans from 1, so the file's literals are its own."""
    formula = Formula()
    x = formula.booleans("x", cnf.variables, legend="variable", meaning="the file's variable is true")

    with formula.rule("each clause holds"):
        formula.extend(cnf.clauses)

    for assignment in ask.solutions(formula, pin=lambda literals: literals):
        yield [number if assignment.holds(x[number]) else -number for number in x]
    raise Impossible("no assignment is left that satisfies the clauses")
