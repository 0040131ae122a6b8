import json

import pytest

from puzzlesat import Formula, PuzzlesatError, Tiling, check, explain, generate, solve
from puzzlesat.encoders.harness.encoding import package
from support import EXAMPLES, TINY, cli, example, write

REPAINTED = example("pyramid-sample.in")
TUTORIAL = (EXAMPLES / "my_encoding.py").read_text()
SLOPPY = TUTORIAL.replace("formula.at_most(1, painted.values())", "pass")
STRICT = TUTORIAL.replace(
    "    assignment = ask(",
    """    with formula.rule("no plan repaints", kind="implied"):
        formula.extend([-step["*"]] for step in move)

    assignment = ask(""",
)


def with_a_mistake(puzzle, name, sentence):
    """The built-in, with a contradiction slipped into that rule."""

    def planted(instance, ask):
        def slipping(formula, **options):
            if sentence in formula.rules and sentence not in vars(formula).setdefault("spoilt", []):
                formula.spoilt.append(sentence)
                slip = formula.boolean("slip")
                with formula.rule(sentence):
                    formula.extend([[slip], [-slip]])
            return ask(formula, **options)

        vars(slipping).update(vars(ask), rule_out=ask.rule_out)
        return package(puzzle, name).solve(instance, slipping)

    planted.SOLVER = getattr(package(puzzle, name), "SOLVER", "cpsat")
    return planted


@pytest.mark.parametrize(
    ("puzzle", "name", "text"),
    [
        ("pyramid", "binary", generate("pyramid", depth=2)),
        ("pyramid", "horn", generate("pyramid", depth=3)),
        ("tris", "grid", "8 0 0 0"),
        ("xiangqi", "horizon", example("xiangqi")),
    ],
    ids=["binary", "horn", "grid", "horizon"],
)
def test_a_mistake_planted_in_each_rule_is_traced_to_it(puzzle, name, text):
    right = explain(puzzle, text, encoding=name)
    assert right.finding == "right" and sum(rule["constraints"] for rule in right.rules) == right.constraints
    bound = check(puzzle, text, right.output).size
    for rule in right.rules:
        found = explain(puzzle, text, encoding=with_a_mistake(puzzle, name, rule["sentence"]), bound=bound)
        assert (found.finding, found.conflict, found.minimal) == ("nothing", [rule["sentence"]], True)
        assert found.suspects == [rule["sentence"]] or (rule["kind"] == "puzzle" and not found.suspects)


def test_a_rule_that_says_too_much_is_the_suspect_and_the_conflict_is_minimal():
    done = cli("explain", "pyramid", "--encoding", write("mine.py", STRICT), "--json", given=REPAINTED)
    found = json.loads(done.stdout)
    assert (done.returncode, found["suspects"], found["answer_exists"]) == (0, ["no plan repaints"], True)
    others = [rule["id"] for rule in found["rules"] if rule["sentence"] not in found["conflict"]]

    def status(without):
        try:
            return solve("pyramid", REPAINTED, encoding="mine.py", bound=2, settings={"without": without}).status
        except PuzzlesatError as error:
            return error.result.status

    assert status(others) == "gave_up"
    assert all(status([*others, sentence]) != "gave_up" for sentence in found["conflict"])


def test_a_wrong_answer_is_kept_and_drawn():
    words = ["pyramid", write("in", example("pyramid")), "--encoding", write("mine.py", SLOPPY)]
    solved, explained = json.loads(cli("solve", *words, "--json").stdout), cli("explain", *words)
    assert solved["output"] is None and not check("pyramid", example("pyramid"), solved["rejected"])
    assert explained.returncode == 0 and "does not match" in explained.stdout and "!" in explained.stdout


def test_an_empty_tiling_is_a_wrong_answer_and_no_crash():
    assert explain("tris", "8 0 0 0", encoding=lambda stock, ask: Tiling.of([])).finding == "wrong"


def test_a_plan_that_is_not_shortest_is_wrong():
    found = explain("pyramid", example("pyramid"), encoding=lambda pyramid, ask: "x*XvUU")
    assert found.finding == "wrong" and "shortest has 5" in found.message


@pytest.mark.parametrize(("puzzle", "text", "bound"), [("tris", "3 4 3 4", 47), ("pyramid", TINY["pyramid"], 2)])
def test_where_there_is_no_answer_there_are_no_suspects(puzzle, text, bound):
    found = explain(puzzle, text, encoding="grid" if puzzle == "tris" else None, bound=bound)
    assert found.conflict and found.answer_exists is False and not found.suspects and "rightly" in str(found)


def test_a_false_wujie_is_traced_to_its_question():
    def hasty(board, ask):
        from puzzlesat import Impossible

        formula = Formula()
        with formula.rule("too strict"):
            formula.clause()
        assert ask(formula) is None
        raise Impossible("so it seems")

    assert explain("xiangqi", example("xiangqi"), encoding=hasty).conflict == ["too strict"]


def test_a_crash_is_explained_and_a_time_limit_gives_what_is_known():
    crashed = explain("tris", "2 2 2 2", encoding=write("mine.py", "def solve(stock, ask):\n    1 / 0"))
    assert crashed.finding == "failed" and "mine.py, line 2" in crashed.message
    done = cli("explain", "pyramid", EXAMPLES / "pyramid-depth9.in", "--encoding=onehot", "--time-limit=2")
    assert "did not finish" in done.stdout and "or fewer" in done.stdout
