import json
from pathlib import Path

import pytest

from puzzlesat import InputError, SolverFailed, catalog, check, compare, export, generate, solve
from puzzlesat.encoders.runner.encoding import LoadedEncoding
from puzzlesat.encoders.runner.settings import resolve_settings
from support import ENCODINGS, TINY, cli, example, inline, parsed, write

METHODS = {name: catalog()["settings"][name]["values"] for name in ("amo", "count", "sum", "integer", "circuit")}
PARAMETERS = """
from puzzlesat.encoders.pyramid.binary import SOLVER, solve as plain
SETTINGS = {"amo": "ladder"}
def solve(pyramid, ask, *, number=1, ratio=0.5, flag=False, word="a", anything=None):
    print(repr([number, ratio, flag, word, anything]))
    return plain(pyramid, ask)
"""


def rules_of(puzzle, encoding):
    listing = export(puzzle, TINY[puzzle], encoding=encoding, format="text").decode()
    tags = (line.strip(" []").split("; ") for line in listing.splitlines() if line.startswith("    [id: "))
    return {id.removeprefix("id: "): kind.removeprefix("kind: ") for id, kind in tags}


@pytest.mark.parametrize("name", METHODS)
def test_each_method_gives_other_clauses_and_a_right_answer(name):
    encoding = "grid-flow" if name in ("sum", "integer") else "grid"
    options = {"encoding": encoding, "solver": "cadical195", "bound": 15}
    results = [solve("tris", "2 2 2 0", **options, settings={name: value}) for value in METHODS[name]]
    assert all(check("tris", "2 2 2 0", result.output) for result in results)
    explicit = [result for result in results if result.settings[name] != "auto"]  # `auto` may choose one of these.
    assert len({(result.variables, result.constraints) for result in explicit}) == len(explicit)
    assert [result.settings for result in results] == [{name: value} for value in METHODS[name]]


@pytest.mark.parametrize(("puzzle", "encoding"), ENCODINGS)
def test_only_the_rules_of_the_puzzle_are_needed(puzzle, encoding):
    rules = rules_of(puzzle, encoding)
    assert "no-rule" not in rules
    if spare := [id for id, kind in rules.items() if kind != "puzzle"]:
        full, bare = (solve(puzzle, TINY[puzzle], encoding=encoding, settings={"without": ids}) for ids in ([], spare))
        assert check(puzzle, TINY[puzzle], bare.output)
        assert bare.constraints < full.constraints


def test_a_rule_is_named_by_its_id_or_by_a_part_of_its_sentence():
    names = ["wasteful-pairs+wait-first", "One Face Twice+waiting comes"]
    first, second = (solve("pyramid", TINY["pyramid"], settings={"without": name}).constraints for name in names)
    repeated = cli(
        "solve", "pyramid", "--json", "--set=without=wasteful-pairs", "--set=without=wait-first", given=TINY["pyramid"]
    )
    assert first == second == json.loads(repeated.stdout)["constraints"]


@pytest.mark.parametrize("solver", ["cpsat", "minisat22"])
def test_without_a_rule_of_the_puzzle_the_answer_is_refused_and_kept(solver):
    with pytest.raises(SolverFailed, match="wrong answer") as raised:
        solve("pyramid", example("pyramid"), solver=solver, settings={"without": "solved-faces"})
    assert not check("pyramid", example("pyramid"), raised.value.result.rejected)


def test_lazy_cuts_that_are_left_out_do_not_loop_for_ever():
    with pytest.raises(SolverFailed, match="for ever"):
        solve("tris", "40 0 0 0", encoding="grid-cuts", settings={"without": "subtour-cuts"})


def refusal_of(command, setting):
    given = TINY["pyramid"] if setting.startswith("without") else "this is never read"
    done = cli(command, "pyramid", "--set", setting, given=given)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("amo=lader", "Did you mean ladder"),
        ("amos=ladder", "Did you mean amo"),
        ("amo", "NAME=VALUE"),
        ("radius=99", "0 to 8"),
        ("radius=two", "0 to 8"),
        ("horizon=3", "free_moves"),
        ("cpsat.num_worker=2", "Did you mean num_workers"),
        ("cpsat.use_lns=maybe", "true or false"),
        ("cpsat.num_workers=-1", "num_workers"),
        ("cpsat.num_workers=1 use_lns: false", "whole number"),
        ("without=no such rule", "wasteful-pairs"),
        ("without=move", "fits several rules"),
    ],
)
def test_a_bad_setting_gets_one_line_with_the_choices(setting, advice):
    assert advice in refusal_of("solve", setting)


@pytest.mark.parametrize("command", ["export", "explain"])
@pytest.mark.parametrize(("setting", "advice"), [("radius=99", "0 to 8"), ("without=no such rule", "wasteful-pairs")])
def test_the_other_commands_refuse_it_alike(command, setting, advice):
    assert advice in refusal_of(command, setting)


def test_a_users_parameters_take_the_types_of_their_defaults():
    words = ["solve", "pyramid", write("in", TINY["pyramid"]), "--encoding", write("mine.py", PARAMETERS), "--json"]
    done = cli(*words, *(f"--set={one}" for one in ["number=7", "ratio=2", "flag=true", "word=12", "anything=(1, 2)"]))
    assert "[7, 2.0, True, '12', (1, 2)]" in done.stderr
    assert json.loads(done.stdout)["variables"] > json.loads(cli(*words, "--set=amo=auto").stdout)["variables"]
    assert cli(*words, "--set=flag=perhaps").returncode == cli(*words, "--set=other=1").returncode == 2


@pytest.mark.parametrize("name", [*METHODS, "hints", "without"])
def test_an_encodings_own_parameter_wins_over_a_general_setting(name):
    encoding = LoadedEncoding(eval(f"lambda instance, ask, *, {name}=0: None"), "cpsat", {})
    assert resolve_settings({name: "7"}, encoding) == resolve_settings({}, encoding)._replace(parameters={name: 7})


def test_a_prefix_reaches_the_general_setting_behind_a_parameter():
    encoding = LoadedEncoding(lambda instance, ask, *, count=0: None, "cpsat", {})
    settings = resolve_settings({"count": "7", "general.count": "totalizer"}, encoding)
    assert settings.parameters == {"count": 7}
    assert settings.methods.count == "totalizer"


@pytest.mark.parametrize("given", ["sum", "general.sum"])
@pytest.mark.parametrize("own", ["sum", "general.sum"])
@pytest.mark.parametrize("defaults", [None, {"sum": "auto"}])
def test_a_given_setting_wins_over_the_encodings_default_however_each_is_spelt(given, own, defaults):
    encoding = LoadedEncoding(lambda instance, ask: None, "cpsat", {own: "adder"})
    assert resolve_settings({}, encoding, defaults).methods.sum == "adder"
    assert resolve_settings({given: "totalizer"}, encoding, defaults).methods.sum == "totalizer"


def test_each_way_to_lower_a_sum_gives_pump_another_formula_in_a_comparison():
    settings = {"sum": ["diagram", "adder", "totalizer"], "integer": "log"}
    instance = Path(write("in", "3 4 3 4"))
    rows = compare("tris", [instance], encodings="pump", solvers="cadical195", settings=settings).rows
    assert len({row["constraints"] for row in rows if row["status"] == "solved"}) == 3


def test_a_value_that_a_parameter_refuses_points_to_the_general_setting_behind_it():
    encoding = LoadedEncoding(lambda instance, ask, *, count=0: None, "cpsat", {})
    with pytest.raises(InputError, match=r"write general\.count"):
        resolve_settings({"count": "totalizer"}, encoding)


@pytest.mark.parametrize(("puzzle", "encoding"), ENCODINGS)
def test_a_built_in_works_at_the_low_end_of_each_parameter(puzzle, encoding):
    text = "8 0 0 0" if puzzle == "tris" else TINY[puzzle]
    for name, parameter in catalog()["puzzles"][puzzle]["details"][encoding]["parameters"].items():
        lowest = parameter["summary"].split()[0]
        assert inline(puzzle, parsed(puzzle, text), encoding, **{name: lowest}) is not None


def test_a_smaller_radius_gives_a_smaller_formula():
    text = generate("pyramid", depth=5)
    sizes = [solve("pyramid", text, encoding="perimeter", settings={"radius": r}).constraints for r in (0, 2, 3, 4)]
    assert sizes == sorted(set(sizes))


def test_cpsat_takes_its_own_parameters_and_an_unused_setting_is_reported():
    assert "Starting CP-SAT" in cli("solve", "tris", "--set=cpsat.log_search_progress=true", given="2 2 2 2").stderr
    for setting in ("amo=ladder", "general.amo=ladder"):
        assert "no effect" in cli("solve", "tris", "--set", setting, given="2 2 2 2").stderr


def test_a_gap_limit_never_passes_for_a_proof():
    result = solve("tris", "40 25 30 36", optimal=True, settings={"cpsat.stop_after_first_solution": True})
    assert result.lower_bound <= 460 <= result.size


def test_a_folder_of_questions_records_the_settings():
    cli("export", "pyramid", "--all", "questions", "--set", "amo=bitwise", given=TINY["pyramid"])
    assert json.loads(Path("questions/index.json").read_text())["settings"] == {"amo": "bitwise"}
    with pytest.raises(InputError, match="dictionary"):
        solve("tris", "2 2 2 2", settings="amo=ladder")
