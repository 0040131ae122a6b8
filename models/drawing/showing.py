"""Drawing an instance or an answer as text, SVG or HTML.

A built-in puzzle has a `picture` module, whose `scenes` splits an answer into steps, and whose `svg` and `text` draw
one step. A user's puzzle is drawn by sketch.py.
"""

from typing import Any, TypeVar

from puzzlesat.models.judging.answers import accepting_verdict, read_answer, rejecting_verdict
from puzzlesat.models.loader import PuzzleChoice, loaded, outline
from puzzlesat.models.puzzle import Puzzle
from puzzlesat.models.reading import read_instance
from puzzlesat.models.support.errors import (
    GaveUp,
    InputError,
    WrongAnswer,
    require_type,
    unknown_name,
    whole_number,
)
from puzzlesat.models.support.messages import Notify, ignore

from . import stepper, svg
from .notebook import Page, Svg, Text, preformatted
from .scene import Drawing, Figure, Scene
from .sketch import sketch

Item = TypeVar("Item")

FORMATS = ("text", "svg", "html")
_MAX_PANELS = 12
LARGEST_INLINE = 100_000  # the most characters in an answer that is drawn in a notebook or on a model's page


def show(
    puzzle: PuzzleChoice,
    instance: str | bytes,
    answer: str | bytes | None = None,
    *,
    format: str = "text",
    numbers: bool = False,
    step: int | None = None,
    terminal: bool = False,
    notify: Notify = ignore,
) -> str:
    """Draw an instance, or an answer to it. A wrong answer is marked where it breaks a rule.

    Args:
        puzzle: A built-in puzzle's name, the path of a puzzle's file, or an object with a puzzle's functions.
        instance: The instance's text.
        answer: The answer's text, or None to draw the instance alone.
        format: "text", "svg", or "html" for a page that steps through the answer.
        numbers: Label the positions or pieces. This is for built-in puzzles only.
        step: Draw only the position after this many moves. This is for built-in puzzles only.
        terminal: Colour the text and fit it to the screen, if standard output is a terminal.
        notify: A function that is called with each note.

    Returns:
        The picture as a string, which a notebook displays as a picture.

    Raises:
        InputError: The puzzle or the instance cannot be read, or an argument is invalid.
    """
    require_type(format, "the format", "a name, such as 'svg'", str)
    if format not in FORMATS:
        raise unknown_name("picture format", format, FORMATS)
    with loaded(puzzle) as rules:
        if rules.picture is None:
            if step is not None or numbers:
                raise InputError(f"--step and --numbers are for the built-in puzzles, not for {rules.name}")
            return sketch(rules, instance, answer, format, notify)
    picture = rules.picture()
    title, scenes = title_and_scenes(rules, picture, read_instance(rules, instance, notify), answer)
    if step is not None:
        scenes = [scenes[whole_number(step, "--step", 0, len(scenes) - 1)]]
    if format == "html":
        return Page(stepper.stepper(title, picture.LEGEND, scenes, lambda scene: picture.svg(scene, numbers)))
    if format == "svg":
        return Svg(svg.sheet(title, picture.LEGEND, panels(picture, scenes, numbers)))
    from .screen import screen

    blocks = [(scene.caption, picture.text(scene, numbers)) for scene in _abridged(scenes)]
    return Text(screen(title, picture.KEY, blocks, terminal))


def answer_html(puzzle: str, instance: str, answer: str | None) -> str:
    """Return an answer as HTML for a notebook, or "" if it is missing or too large. No user's code is run."""
    if answer is None or not instance or len(answer) > LARGEST_INLINE:
        return ""
    return show(puzzle, instance, answer, format="svg") if outline(puzzle).picture else preformatted(answer)


def _abridged(scenes: list[Item]) -> list[Item]:
    """Return the scenes to draw side by side: all of them, or only the first and last if there are too many."""
    return scenes if len(scenes) <= _MAX_PANELS else [scenes[0], scenes[-1]]


def panels(picture: Any, scenes: list[Scene[Any]], numbers: bool) -> list[tuple[str, Drawing]]:
    """Return the caption and the drawing of each scene that is drawn side by side with the others."""
    return [(scene.caption, picture.svg(scene, numbers)) for scene in _abridged(scenes)]


def plan_figure(caption: str, picture: Any, scenes: list[Scene[Any]]) -> Figure:
    """Return the figure of a plan's scenes. Each panel is tied to the variables with its number of moves left."""
    moves_left = _abridged([*reversed(range(len(scenes)))]) if len(scenes) > 1 else ()
    return Figure(caption, panels(picture, scenes, numbers=False), picture.LEGEND, moves_left)


def title_and_scenes(
    rules: Puzzle[Any, Any], picture: Any, instance: Any, answer_text: str | bytes | None
) -> tuple[str, list[Scene[Any]]]:
    """Return a title that includes the verdict, and the scenes up to the end or to the first broken rule."""
    if answer_text is None:
        return rules.name, picture.scenes(instance, None)
    answer = None
    try:
        answer = read_answer(rules, answer_text)
        rules.judge(instance, answer)
        remark = str(accepting_verdict(rules, instance, answer))
    except GaveUp as undecided:
        remark = str(undecided)
    except WrongAnswer as fault:
        title = f"{rules.name}, {rejecting_verdict(fault)}"
        *before, last = picture.scenes(instance, fault.readable if answer is None else answer)
        if last.fault:  # a move is illegal, perhaps ahead of a flaw in the text
            return f"{title}; before that, {last.fault}" if answer is None else title, [*before, last]
        if answer is None and fault.step:
            before.append(last)
            last = Scene(f"move {fault.step + 1} cannot be read", last.state)
        return title, [*before, last._replace(broken=fault.places, fault=str(fault))]
    return f"{rules.name}, {remark}", picture.scenes(instance, answer)
