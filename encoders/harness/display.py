"""Results as a notebook shows them."""

from html import escape

from ...models.drawing import show
from ..solvers.formats.overview import html_table
from .running.result import Result
from .settings import describe

_LARGEST_DRAWN = 100_000  # characters of an answer


def result_html(result: Result) -> str:
    figures = {
        "status": result.status,
        "encoding": f"{result.encoding} {describe(result.settings)}",
        "solver": result.solver,
        "size": result.size,
        "lower bound": result.lower_bound,
        "variables": result.variables,
        "constraints": result.constraints,
        "seconds": f"{result.build_seconds + result.solve_seconds:.3f}",
    }
    remark = preformatted(result.message) if result.message else ""
    lines = (result.output or "").splitlines()
    is_a_list = len(lines) > 1 and all(len(line) == result.size for line in lines)  # as `all_plans` gives
    picture = answer_html(result.puzzle, result.instance, lines[0] if is_a_list else result.rejected or result.output)
    return html_table(figures, [figures.values()]) + remark + picture


def answer_html(puzzle: str, instance: str, answer: str | None) -> str:
    if answer is None or not instance or len(answer) > _LARGEST_DRAWN:
        return ""
    return show(puzzle, instance, answer, format="svg")


def preformatted(text: str) -> str:
    return f'<pre style="white-space:pre-wrap">{escape(text)}</pre>'
