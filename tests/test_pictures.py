import os
import pty
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from puzzlesat import models, show, solve
from support import cli, example, started, write

PUZZLES = pytest.mark.parametrize("puzzle", models.PUZZLES)
WRONG = {"tris": "3 3 1 1 1 1 0 2 0 0 0", "pyramid": "x*", "xiangqi": "YouJie 2 1 4 1 3 2 4 2 8"}


def drawn(svg, tag="*"):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def marked(svg, kind):
    return [element for element in drawn(svg) if element.get("class") == kind]


def test_each_tris_piece_is_outlined_and_coloured_by_kind():
    svg = show("tris", "2 3 4 6", solve("tris", "2 3 4 6").output, format="svg")
    fills = [path.get("fill") for path in drawn(svg, "path") if path.get("fill")]
    assert sorted(map(fills.count, set(fills))) == [2, 3, 4, 6]


def test_the_net_is_numbered_on_request():
    labels = {text.text for text in drawn(show("pyramid", example("pyramid"), format="svg", numbers=True), "text")}
    assert {f"{at}{colour}" for at, colour in enumerate(example("pyramid")[:36], 1)} <= labels


@PUZZLES
def test_only_a_wrong_answer_is_marked(puzzle):
    right = solve(puzzle, example(puzzle)).output
    assert not marked(show(puzzle, example(puzzle), right, format="svg"), "broken")
    wrong = WRONG[puzzle]
    assert marked(show(puzzle, example(puzzle), wrong, format="svg"), "broken")
    picture = show(puzzle, example(puzzle), wrong).splitlines()[2:-1]
    assert any("!" in line or line.startswith("X") for line in picture)


@PUZZLES
def test_junk_in_an_answer_stays_text(puzzle):
    junk = "</script><b>\x1b 1 1"
    assert "malformed" in drawn(show(puzzle, example(puzzle), junk, format="svg"), "title")[0].text
    assert "<b>" not in show(puzzle, example(puzzle), junk, format="html")
    assert "\x1b" not in show(puzzle, example(puzzle), junk)


@pytest.mark.parametrize(("setting", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals_that_want_it(setting, coloured):
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm-256color"}
    with started("show", "tris", write("in", "2 2 2 2"), stdout=terminal, env=environment | setting) as process:
        assert process.wait(timeout=60) == 0
    assert (b"\x1b[38;" in os.read(screen, 10_000)) == coloured
    assert "\x1b" not in cli("show", "tris", "in", env=environment).stdout


@pytest.mark.parametrize(("puzzle", "name"), [("pyramid", "pyramid.in"), ("xiangqi", "xiangqi.in")])
def test_the_page_steps_through_a_plan(puzzle, name, page):
    result = solve(puzzle, example(name))
    cli("show", puzzle, write("in", example(name)), write("out", result.output), "-o", "plan.html")
    page.goto(Path("plan.html").resolve().as_uri())

    def step():
        number = int(page.inner_text("#counter").split()[0])
        expected = marked(show(puzzle, example(name), result.output, format="svg", step=number), "changed")
        assert page.locator("#picture .changed").count() == len(expected) and bool(expected) == (number > 0)
        assert page.input_value("#slider") == str(number)
        return number

    for action, wanted in [
        (lambda: page.click("#previous"), 0),
        (lambda: page.click("#next"), 1),
        (lambda: page.keyboard.press("ArrowRight"), 2),
        (lambda: page.fill("#slider", "4"), 4),
        (lambda: page.press("#slider", "ArrowLeft"), 3),
        (lambda: page.click("#last"), result.size),
        (lambda: page.keyboard.press("ArrowRight"), result.size),
        (lambda: page.keyboard.press("Home"), 0),
    ]:
        action()
        assert step() == wanted


def test_a_large_picture_fits_the_page_and_can_be_zoomed(page):
    answer = solve("tris", "100 100 100 100").output
    Path("large.html").write_text(show("tris", "100 100 100 100", answer, format="html"))
    page.goto(Path("large.html").resolve().as_uri())

    def width():
        return page.locator("#picture").bounding_box()["width"]

    fitted = width()
    assert fitted <= page.locator("body").bounding_box()["width"]
    page.keyboard.press("+")
    page.click("#in")
    assert width() == pytest.approx(4 * fitted, rel=0.01) and page.evaluate("document.body.scrollWidth <= innerWidth")
    page.keyboard.press("0")
    assert width() == fitted
    assert float(re.search(r'width="([\d.]+)"', show("tris", "100 100 100 100", answer, format="svg"))[1]) <= 1000


def test_the_page_of_a_wrong_plan_opens_where_it_breaks(page):
    write("plan.html", show("xiangqi", example("xiangqi"), WRONG["xiangqi"], format="html"))
    page.goto(Path("plan.html").resolve().as_uri())
    assert "blocked" in page.inner_text("h1") and page.locator("#picture .broken").count() == 3
