"""Results as one self-contained page, and as a notebook shows them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from html import escape
from importlib.resources import files
from itertools import islice
from statistics import median
from string import Template

from ....models.drawing import notebook
from ....models.errors import printable
from ..running.result import Status
from .rows import Row
from .store import FORMAT_VERSION, Results
from .summary import DECIDED, HEADINGS, METHOD, Standing, at_most, caveats, grouped, leading, mishaps, problems

# A browser is slow to open more; the CSV has every row.
_MOST_VARIANTS, _MOST_COLUMNS, _MOST_CELLS, _MOST_NOTES = 1_000, 40, 10_000, 100
_MOST_IN_A_NOTEBOOK = 50


def page(results: Results, ranked: Sequence[Standing]) -> str:
    pictures = _pictures(results, ranked)
    return Template(files(__package__).joinpath("report.html").read_text("utf-8")).substitute(
        pictures,
        version=FORMAT_VERSION,
        puzzle=_text(results.settings["puzzle"]),
        problems=_each('<p class="problem" role="alert">{}</p>', list(problems(results))),
        caveats=_each('<p class="caveat">{}</p>', caveats(results, ranked)),
        summary=_table(HEADINGS, (map(_cell, standing.cells()) for standing in leading(ranked, _MOST_VARIANTS)))
        + _part_shown(_MOST_VARIANTS, len(ranked) - 1, "best", "variants"),
        method=METHOD,
        mishaps=_each("<li>{}</li>", mishaps(results)),
        instances=_by_instance(results, ranked[:-1]),
        settings="".join(f"<dt>{_text(name)}</dt><dd>{_text(value)}</dd>" for name, value in _facts(results)),
    )


def notebook_view(results: Results, ranked: Sequence[Standing]) -> str:
    parts = [
        notebook.table(HEADINGS, (standing.cells() for standing in leading(ranked, _MOST_IN_A_NOTEBOOK))),
        _part_shown(_MOST_IN_A_NOTEBOOK, len(ranked) - 1, "best", "variants"),
        _each("<p><strong>{}</strong></p>", list(problems(results))),
        _each("<p>{}</p>", [*caveats(results, ranked), *mishaps(results)]),
    ]
    with suppress(ImportError):  # the plots need an extra
        drawn = [picture for picture in _pictures(results, ranked).values() if picture.startswith("<svg")]
        parts += ['<div style="display:flex;flex-wrap:wrap;align-items:start;gap:1em">', *drawn, "</div>"]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _pictures(results: Results, ranked: Sequence[Standing]) -> dict[str, str]:
    from . import plots

    return {
        name: f"<p>This is not drawn: {plot.lack}.</p>" if plot.lack else _inline(plot.svg())
        for name, plot in plots.of(results.settings["puzzle"], ranked).items()
    }


def _by_instance(results: Results, variants: Sequence[Standing]) -> str:
    shown, names = variants[:_MOST_COLUMNS], dict.fromkeys(row["instance"] for row in results.rows)
    columns, most = [grouped(one.rows, lambda row: row["instance"]) for one in shown], _MOST_CELLS // (len(shown) + 1)

    def line(instance: str) -> list[str]:
        runs = [column.get(instance, []) for column in columns]
        times = {place: median(map(shown[place].penalised, rows)) for place, rows in enumerate(runs) if rows}
        quickest = min(times, key=times.__getitem__, default=None)
        return [_cell(instance), *(_outcome(rows, place == quickest) for place, rows in enumerate(runs))]

    return (
        _part_shown(most, len(names), "first", "instances")
        + _part_shown(_MOST_COLUMNS, len(variants), "best", "variants")
        + _table(["instance", *(standing.name for standing in shown)], map(line, islice(names, most)))
    )


def _outcome(rows: Sequence[Row], quickest: bool) -> str:
    decided = [row for row in rows if row["status"] in DECIDED]
    others = list(dict.fromkeys(str(row["status"]) for row in rows if row["status"] not in DECIDED))
    if not decided:
        return _cell(", ".join(others) or "not run", "problem" if Status.WRONG in others else "unsolved")
    size = min((row["size"] for row in decided if row["size"] is not None), default=decided[0]["status"])
    share = f", {len(decided)}/{len(rows)} solved" if others else ""
    look = "problem" if Status.WRONG in others else "best" if quickest else ""
    return _cell(f"{median(row['seconds'] for row in decided):.3f} s ({size}){share}", look)


def _facts(results: Results) -> Iterator[tuple[str, object]]:
    facts: dict[tuple[str, str], None] = {}
    for part in results.parts:
        memory = f" and {part['memory_limit']:g} MB" if part["memory_limit"] else ""
        facts["limits", f"{part['time_limit']:g} s{memory} a run"] = None
        facts |= {(name, str(part[name])): None for name in ("bound", "optimal", "workers") if part[name]}
        for name, details in part["environment"].items():
            facts[name, ", ".join(f"{detail} {value}" for detail, value in details.items())] = None
    yield from sorted(facts, key=lambda fact: fact[0])
    for name, values in (("seeds", results.settings["seeds"]), ("runs made on", (r["machine"] for r in results.rows))):
        yield name, ", ".join(at_most(_MOST_NOTES, list(dict.fromkeys(map(str, values)))))


def _part_shown(most: int, total: int, which: str, things: str) -> str:
    shown = f"These are the {which} {most:,} of {total:,} {things}; the CSV has every run."
    return f'<p class="note">{shown}</p>' if total > most else ""


def _each(form: str, lines: Sequence[str]) -> str:
    return "".join(form.format(_text(line)) for line in at_most(_MOST_NOTES, lines))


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
