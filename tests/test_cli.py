import json
import os
import stat
from pathlib import Path

import pytest

import puzzlesat
from puzzlesat import InputError, check, generate
from puzzlesat.cli import main
from puzzlesat.encoders.commands.command_line import parse
from puzzlesat.encoders.commands.options import COMMANDS
from puzzlesat.encoders.commands.parser import parse_arguments
from puzzlesat.models import loader
from puzzlesat.models.pyramid.search import distance
from support import EXAMPLES, cli, example, parsed, started, write

PUZZLES = pytest.mark.parametrize("puzzle", loader.PUZZLES)


@PUZZLES
def test_solve_writes_the_same_checked_answer_every_time(puzzle):
    text = example("xiangqi.in" if puzzle == "xiangqi" else puzzle)
    printed = cli("solve", puzzle, "--seed", 7, given=text, env=os.environ | {"PYTHONHASHSEED": "1"})
    filed = cli("solve", puzzle, "-o", "out", write("in", text), "--seed", 7, env=os.environ | {"PYTHONHASHSEED": "2"})
    assert check(puzzle, text, printed.stdout)
    assert printed.stdout == Path("out").read_text()
    assert (printed.stderr, filed.stdout, filed.returncode) == ("", "", 0)


def test_json_has_the_answer_and_its_figures():
    result = json.loads(cli("solve", "pyramid", "--json", given=example("pyramid")).stdout)
    assert check("pyramid", example("pyramid"), result["output"])
    wanted = {"status": "solved", "size": 5, "optimal": True, "lower_bound": 5, "encoding": "horn"}
    assert wanted.items() <= result.items()
    assert result["solver_calls"] == 6
    assert min(result[name] for name in ("variables", "constraints", "build_seconds", "solve_seconds")) > 0
    assert json.loads(cli("solve", "tris", "--json", given="3 2 2 2").stdout)["status"] == "impossible"


@pytest.mark.parametrize(
    ("words", "given", "code"),
    [
        ("solve tris", "3 4 3", 2),
        ("solve tris --time", "3 4 3 4", 2),
        ("solve tris", "3 2 2 2", 3),
        ("solve tris --bound 47 --json", "3 4 3 4", 4),
        ("solve xiangqi --bound 5", example("xiangqi.in"), 4),
        ("export tris --format smt2", "3 4 3 4", 2),
        ("show tris --format gif", "3 4 3 4", 2),
        ("generate tris --depth 3", "", 2),
        ("generate xiangqi --slimes 88", "", 2),
        ("generate pyramid --repaint tip", "", 2),
        ("slove tris", "", 2),
    ],
)
def test_a_failed_run_has_its_exit_code_and_leaves_the_output_alone(words, given, code):
    done = cli(*words.split(), "-o", write("out", "as it was"), given=given)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", 1)
    assert os.listdir() == ["out"]
    assert Path("out").read_text() == "as it was"


@pytest.mark.parametrize("path", ["no/such/folder", ".", ""])
def test_an_unwritable_output_fails_before_solving(path):
    write("telltale.py", "def solve(pyramid, ask):\n    open('ran', 'w').close()\n    return ''")
    done = cli("solve", "pyramid", EXAMPLES / "pyramid.in", "--encoding", "telltale.py", "-o", path)
    assert done.returncode == 2
    assert not Path("ran").exists()


@pytest.mark.usefixtures("links")
def test_replacing_a_file_keeps_its_link_and_its_mode():
    Path(write("real", "old")).chmod(0o640)
    Path("link").symlink_to("real")
    cli("solve", "tris", "-o", "link", given="2 2 2 2")
    assert check("tris", "2 2 2 2", Path("real").read_text())
    assert Path("link").is_symlink()
    assert stat.S_IMODE(Path("real").stat().st_mode) == 0o640


@pytest.mark.parametrize("words", [["list"], ["solve", "--help"], ["solve", "tris", EXAMPLES / "tris.in"]], ids=str)
def test_a_closed_pipe_is_silent(words):
    reading, writing = os.pipe()
    os.close(reading)
    with started(*words, stdout=writing, env=os.environ | {"PYTHONUNBUFFERED": ""}) as process:
        assert process.communicate(timeout=60)[1] == ""


def test_list_and_version():
    listed, text = json.loads(cli("list", "--json").stdout), cli("list").stdout
    assert [entry["default"] for entry in listed["puzzles"].values()] == ["pump", "horn", "sweep"]
    names = [*listed["solvers"], *(name for entry in listed["puzzles"].values() for name in entry["encodings"])]
    assert all(name in text for name in names)
    assert puzzlesat.__version__ in cli("--version").stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_parse(name):
    help = cli(name, "--help").stdout
    for words in COMMANDS[name].examples:
        assert words in help
        assert parse(name, words.partition("<")[0].split())


@PUZZLES
def test_generated_folders_are_seeded(puzzle):
    assert cli("generate", puzzle, "--count", 3, "--seed", 5, "-o", "cases").returncode == 0
    texts = [path.read_text() for path in sorted(Path("cases").iterdir())]
    assert texts == [generate(puzzle, seed=seed) for seed in (5, 6, 7)]
    assert len(set(texts)) == 3


def test_generated_instances_are_as_asked():
    for seed in range(10):
        stock = parsed("tris", generate("tris", size=30, seed=seed))
        assert stock.cells % 2 == 0
        assert 15 <= min(stock) <= max(stock) <= 30
        assert distance(parsed("pyramid", generate("pyramid", depth=6, repaint="two-turns", seed=seed)), 9) == 6
        text = generate("xiangqi", knights=0, rooks=4, slimes=9, seed=seed)
        assert [text.count(letter) for letter in "MCS"] == [0, 4, 9]


@pytest.mark.parametrize(
    "words",
    [
        "solve tris mine -o mine",
        "export tris mine -o ./mine",
        "show tris mine -o mine",
        "compare tris mine --csv mine",
        "compare tris . -o mine",
        "solve tris --solver cmd:./mine -o mine",
        "compare tris other --solver cmd:./mine --csv mine",
    ],
)
def test_an_input_is_never_written_over(words):
    write("mine", "3 4 3 4")
    write("other", "3 4 3 4")
    run = cli(*words.split())
    assert run.returncode == 2
    assert "is an input too" in run.stderr
    assert Path("mine").read_text() == "3 4 3 4"


@pytest.mark.parametrize("command", ["solve", "export", "explain"])
def test_the_file_on_standard_input_is_never_written_over(command):
    write("mine", "3 4 3 4")
    with open("mine") as mine, started(command, "tris", "-o", "mine", stdin=mine) as process:
        assert "is an input too" in process.communicate(timeout=120)[1]
    assert process.returncode == 2
    assert Path("mine").read_text() == "3 4 3 4"


@pytest.mark.parametrize("words", ["grade tris pump --csv -", "compare tris a.in --csv -", "report a.json --report -"])
def test_json_does_not_share_standard_output(words, capfd):
    assert main([*words.split(), "--json"]) == 2
    assert "cannot both write" in capfd.readouterr().err


@pytest.mark.parametrize("words", ["solve tris . -o", "generate tris --count 1 -o", "solve tris a.in --proof"])
def test_an_empty_name_does_not_stand_for_the_working_folder(words):
    write("a.in", "3 4 3 4")
    assert main([*words.split(), ""]) == 2
    assert [path.name for path in Path().iterdir()] == ["a.in"]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("xiangqi --optimal --bound 4", example("xiangqi.in")),
        ("tris --encoding strip --bound 47", "3 4 3 4"),
        ("tris --bound 20000", "1000 1000 1000 1000"),
    ],
)
def test_a_bound_that_is_too_small_gets_the_blame(words, text):
    run = cli("solve", *words.split(), given=text)
    assert run.returncode == 4
    assert "larger --bound" in run.stderr


def test_the_removed_all_plans_option_is_refused():
    with pytest.raises(InputError, match="unrecognized arguments: --all-plans"):
        parse("solve", ["pyramid", "--all-plans"])


@pytest.mark.parametrize("words", [["tris"], ["queens.py", "8.in"], ["", ""]])
def test_a_call_without_flags_is_read_as_argparse_reads_it(words):
    assert parse("solve", words) == parse_arguments("solve", words)
