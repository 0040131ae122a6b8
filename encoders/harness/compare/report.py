"""Results as one self-contained page."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from statistics import median
from string import Template

from . import plots
from .rows import Row
from .store import FORMAT_VERSION, Results
from .summary import DECIDED, HEADINGS, METHOD, Standing, grouped, mishaps, pair, printable, problems, standings


def page(results: Results) -> str:
    ranked = standings(results)
    pairs = ranked[:-1]
    scatter = _inline(plots.scatter(*pairs[:2])) if len(pairs) > 1 else "<p>This needs two to compare.</p>"
    return Template(files(__package__).joinpath("report.html").read_text("utf-8")).substitute(
        version=FORMAT_VERSION,
        puzzle=_text(results.settings.get("puzzle")),
        problems="".join(f'<p class="problem" role="alert">{_text(problem)}</p>' for problem in problems(results)),
        summary=_table(HEADINGS, ([_cell(cell) for cell in standing.cells()] for standing in ranked)),
        method=METHOD,
        mishaps="".join(f"<li>{_text(mishap)}</li>" for mishap in mishaps(results)),
        cactus=_inline(plots.cactus(ranked)) if ranked else "",
        scatter=scatter,
        instances=_table(["instance", *(standing.name for standing in pairs)], _by_instance(results, pairs)),
        settings="".join(f"<dt>{_text(name)}</dt><dd>{_text(value)}</dd>" for name, value in _facts(results)),
    )


def _by_instance(results: Results, pairs: Sequence[Standing]) -> Iterator[list[str]]:
    for instance, rows in grouped(results.rows, lambda row: row["instance"]).items():
        runs = grouped(rows, pair)
        times = {one.name: median(map(one.penalised, runs[one.name])) for one in pairs if one.name in runs}
        quickest = min(times, key=times.__getitem__, default=None)
        yield [_cell(instance), *(_outcome(runs[one.name], one.name == quickest) for one in pairs)]


def _outcome(rows: Sequence[Row], quickest: bool) -> str:
    decided = [row for row in rows if row["status"] in DECIDED]
    others = list(dict.fromkeys(str(row["status"]) for row in rows if row["status"] not in DECIDED))
    if not decided:
        return _cell(", ".join(others), "problem" if "wrong" in others else "unsolved")
    size = min((row["size"] for row in decided if row["size"] is not None), default="impossible")
    share = f", {len(decided)}/{len(rows)} solved" if others else ""
    look = "problem" if "wrong" in others else "best" if quickest else ""
    return _cell(f"{median(row['seconds'] for row in decided):.3f} s ({size}){share}", look)


def _facts(results: Results) -> Iterator[tuple[str, object]]:
    settings = results.settings
    yield "limits", f"{settings['time_limit']:g} s and {settings['memory_limit']:g} MB a run"
    yield from ((name, settings[name]) for name in ("seeds", "bound", "optimal") if settings.get(name))
    for name, facts in results.environment.items():
        yield name, ", ".join(f"{fact} {value}" for fact, value in facts.items())
    yield "runs made on", ", ".join(dict.fromkeys(str(row["machine"]) for row in results.rows))


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f"<th>{_text(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(cells)}</tr>\n" for cells in rows)
    return f"<table><thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody></table>"


def _cell(value: object, look: str = "") -> str:
    return f'<td class="{look}">{_text(value)}</td>' if look else f"<td>{_text(value)}</td>"


def _text(value: object) -> str:
    return escape(printable(value))


def _inline(svg: str) -> str:
    return svg[svg.index("<svg") :]
