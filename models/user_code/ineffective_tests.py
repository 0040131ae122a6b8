"""Searching the source of a user's `check` for tests that can never fail, and so would accept a wrong answer."""

import ast
import os
from collections.abc import Iterator

_NOT_CHECKERS = ("solve", "generate", "draw")


def ineffective_tests(path: str, source: str | bytes, lines_before: int = 0) -> Iterator[str]:
    """Yield a message, with its file and line, for each statement that looks like a test but can never fail."""
    try:
        tree = ast.parse(source, path)
    except (MemoryError, RecursionError, SyntaxError, ValueError):
        return
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    unrelated = {node for name in _NOT_CHECKERS if name in functions for node in ast.walk(functions[name])}
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt) and node not in unrelated]
    found = [(node, complaint) for node in statements if (complaint := _complaint(node))]
    if check := functions.get("check"):
        found += [(node, "the result of this test is not used") for node in _unused_tests(check, functions)]
    for node, complaint in found:
        yield f"{os.path.basename(path)}, line {lines_before + node.lineno}: {complaint}"


def _complaint(statement: ast.stmt) -> str:
    """Return why the statement can never reject an answer, or "" if nothing is wrong with it."""
    match statement:
        case ast.Assert(ast.Tuple([_, *_])):
            return "an assert of a tuple never fails; remove the parentheses around the test and its message"
        case ast.Assert(ast.GeneratorExp()):
            return "an assert of a generator never fails; write assert all(...)"
        case ast.Assert(ast.JoinedStr() | ast.Constant(str())) if getattr(statement.test, "value", None) != "":
            return "an assert of a string never fails; put a test before the message"
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(_, name))) if name in ("WrongAnswer", "AssertionError"):
            return f"{name} is made but not raised"
    return ""


def _unused_tests(check: ast.FunctionDef, functions: dict[str, ast.FunctionDef]) -> Iterator[ast.stmt]:
    """Yield the tests in `check` that lack their `return` or `assert`."""
    for node in ast.walk(check):
        match node:
            case ast.Expr(value) if _is_test(value):
                yield node
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(ast.Name("self"), name))) if name in functions:
                returned = [one.value for one in ast.walk(functions[name]) if isinstance(one, ast.Return)]
                returns_false = any(getattr(value, "value", None) is False for value in returned)
                # Earlier in `check`, a function that returns True or False may be called for its effect, as union is.
                if any(map(_is_test, returned)) or (returns_false and node is check.body[-1]):
                    yield node


def _is_test(value: ast.expr | None) -> bool:
    """Return whether an expression evidently computes a truth value."""
    match value:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("all" | "any")):
            return True
        case ast.BoolOp(_, values):
            return _is_test(values[-1])
    return False
