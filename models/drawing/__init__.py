"""Pictures. A built-in puzzle's `picture` module offers `scenes`, and draws one with `svg` and with `text`."""

from typing import Any

from .. import PuzzleChoice, loaded, outline
from ..errors import GaveUp, InputError, WrongAnswer, require_type, unknown_name, whole_number
from ..io.reading import Notify, ignore, read_instance
from ..judging import Verdict, read_answer
from ..puzzle import Puzzle
from . import page, svg
from .notebook import Page, Svg, Text, preformatted
from .scene import Scene
from .sketch import sketch

FORMATS = ("text", "svg", "html")
_MOST_PANELS = 12
_LARGEST_IN_A_NOTEBOOK = 100_000  # characters of an answer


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
    """A picture of an instance, or of an answer to it, marked where it breaks a rule.

    `numbers` labels positions or pieces; `step` picks the position after so many moves; `terminal`
    colours the text and fits it to the screen, if standard output is one.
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
    title, scenes = _story(rules, picture, read_instance(rules, instance, notify), answer)
    if step is not None:
        step = whole_number(step, "the step")
        if not 0 <= step < len(scenes):
            raise InputError(f"--step must be from 0 to {len(scenes) - 1}, not {step}")
        scenes = [scenes[step]]
    if format == "html":
        return Page(page.stepper(title, picture.LEGEND, scenes, lambda scene: picture.svg(scene, numbers)))
    panels = scenes if len(scenes) <= _MOST_PANELS else [scenes[0], scenes[-1]]
    if format == "svg":
        drawings = [(scene.caption, picture.svg(scene, numbers)) for scene in panels]
        return Svg(svg.sheet(title, picture.LEGEND, drawings))
    from .terminal import screen

    blocks = [(scene.caption, picture.text(scene, numbers)) for scene in panels]
    return Text(screen(title, picture.KEY, blocks, terminal))


def answer_html(puzzle: str, instance: str, answer: str | None) -> str:
    """For a notebook, with no code of a user's. It is empty if there is no answer, or if that is too large."""
    if answer is None or not instance or len(answer) > _LARGEST_IN_A_NOTEBOOK:
        return ""
    return show(puzzle, instance, answer, format="svg") if outline(puzzle).picture else preformatted(answer)


def _story(
    rules: Puzzle[Any, Any], picture: Any, instance: Any, answer_text: str | bytes | None
) -> tuple[str, list[Scene[Any]]]:
    """A title with the verdict, and the scenes up to the end or to the first broken rule."""
    puzzle, scenes_of = rules.name, picture.scenes
    if answer_text is None:
        return puzzle, scenes_of(instance, None)
    answer = None
    try:
        answer = read_answer(rules, answer_text)
        rules.judge(instance, answer)
        remark = str(Verdict.accepting(rules, answer))
    except GaveUp as undecided:
        remark = str(undecided)
    except WrongAnswer as fault:
        title = f"{puzzle}, {Verdict.rejecting(fault)}"
        *before, last = scenes_of(instance, fault.readable if answer is None else answer)
        if last.fault:  # a move is illegal, perhaps ahead of a flaw in the text
            return f"{title}; before that, {last.fault}" if answer is None else title, [*before, last]
        if answer is None and fault.step:
            before.append(last)
            last = Scene(f"move {fault.step + 1} cannot be read", last.state)
        return title, [*before, last._replace(broken=fault.places, fault=str(fault))]
    return f"{puzzle}, {remark}", scenes_of(instance, answer)
