"""No file that the user did not name is replaced, and an interruption loses no finished work."""

import csv
import os
import signal
from pathlib import Path

import pytest

from puzzlesat import Comparison, InputError, check, compare, grade
from puzzlesat.cli import main
from puzzlesat.encoders.commands.compare import race
from support import EXAMPLES, eventually, not_on_windows, send, started, write

SMALL, QUEENS = "2 2 2 2\n", str(EXAMPLES / "queens.py")
COMPARE = ["compare", "tris", "tests", "--encoding=pump"]
HANGS_AFTER_ONE = """
import time
def read(text): return int(text)
def check(n, answer): return answer.strip().isdigit()
def size(answer): return int(answer)
def solve(n, ask):
    yield "7"
    open("begun", "w").close()
    time.sleep(600)
"""


@pytest.fixture(autouse=True)
def a_folder_of_tests(in_an_empty_folder):
    os.mkdir("tests")
    write("tests/1.in", SMALL)


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def interrupted(*words, how=signal.SIGINT):
    """Return the exit code of a command that gets the signal once its encoding has begun to hang."""
    with started(*words) as process:
        eventually(Path("begun").exists)
        send(process, how)
        process.communicate(timeout=30)
    return process.returncode


def test_solve_keeps_the_jurys_answer_unless_told_to_overwrite(capfd):
    write("tests/1.out", "the jury's")
    write("tests/2.in", SMALL)
    assert main(["solve", "tris", "tests", "-o", "tests"]) == 0
    assert "1.out" in capfd.readouterr().err
    assert Path("tests/1.out").read_text() == "the jury's"
    assert check("tris", SMALL, Path("tests/2.out").read_text())
    assert main(["solve", "tris", "tests", "-o", "tests", "--overwrite"]) == 0
    assert check("tris", SMALL, Path("tests/1.out").read_text())


@pytest.mark.parametrize("command", ["export tris tests -o made", "generate tris --count 1 -o made"])
def test_a_file_with_other_content_is_kept_and_the_command_fails(command):
    assert main(command.split()) == 0
    assert main(command.split()) == 0
    [made] = Path("made").iterdir()
    original = made.read_bytes()
    made.write_text("edited")
    assert main(command.split()) == 2
    assert made.read_text() == "edited"
    assert main([*command.split(), "--overwrite"]) == 0
    assert made.read_bytes() == original


def test_grade_saves_a_failure_beside_a_file_of_its_name():
    write("tests/ann.in", "mine")
    student = write("ann.py", "def solve(n, ask): return '1 1 1 1'")
    for _ in range(2):
        grade(QUEENS, student, cases="4", failures="tests")
    assert Path("tests/ann.in").read_text() == "mine"
    assert sorted(os.listdir("tests")) == ["1.in", "ann-2.in", "ann.in"]


@pytest.mark.parametrize("outputs", [[], ["--csv=rows.csv"], ["-o", "r.json"]], ids=str)
def test_every_comparison_is_kept_and_resume_takes_the_latest(outputs):
    for seed in range(3):
        assert main([*COMPARE, *outputs, f"--seed={seed}"]) == 0
    assert main([*COMPARE, *outputs, "--seed=2", "--resume"]) == 0
    assert sorted(Comparison.read(path).rows[0]["seed"] for path in Path().glob("*.json*")) == [0, 1, 2]


def test_an_interrupted_comparison_leaves_a_whole_sheet_alone(monkeypatch):
    def first_only(trial, cancel, run_trial=race.run_trial):
        if trial.job.seed:
            raise KeyboardInterrupt
        return run_trial(trial, cancel)

    write("rows.csv", "whole")
    monkeypatch.setattr(race, "run_trial", first_only)
    assert main([*COMPARE, "--csv=rows.csv", "--repeat=2", "--jobs=1"]) == 130
    assert Path("rows.csv").read_text() == "whole"
    assert len(rows("rows.partial.csv")) == 1


def test_figures_replace_only_figures():
    comparison = compare("tris", SMALL, encodings="pump", figures="paper")
    comparison.write(figures="paper")
    write("paper/cactus.pdf", "%PDF of my own")
    with pytest.raises(InputError, match="in the way"):
        comparison.write(figures="paper")


@not_on_windows("has no signal to send but Ctrl-C")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_of_an_optimal_run_writes_the_best_so_far(name):
    words = ["solve", write("own.py", HANGS_AFTER_ONE), write("in", "1"), "--optimal", "-o", "plan.out"]
    assert interrupted(*words, how=getattr(signal, name)) == 0
    assert Path("plan.out").read_text().strip() == "7"


def test_a_list_that_is_cut_short_goes_beside_the_whole_one(time_limit):
    write("tests/1.in", "1")
    write("tests/1.out", "whole")
    words = ["solve", write("own.py", HANGS_AFTER_ONE), "tests", "-o", "tests", "--all-answers", "--overwrite"]
    assert interrupted(*words) == 130
    Path("begun").unlink(missing_ok=True)
    assert main([*words, f"--time-limit={time_limit}"]) == 4
    assert Path("tests/1.out").read_text() == "whole"
    assert [path.read_text().strip() for path in Path("tests").glob("1.partial*.out")] == ["7", "7"]


@pytest.mark.parametrize("exists", [False, True])
def test_interrupted_grades_are_written_as_partial(exists):
    if exists:
        write("grades.csv", "whole")
    students = (
        write("ann.py", "def solve(n, ask): return '1'"),
        write("bob.py", HANGS_AFTER_ONE.replace('yield "7"', "")),
    )
    assert interrupted("grade", QUEENS, *students, "--cases", write("in", "1"), "--jobs=1", "--csv=grades.csv") == 130
    assert [row["verdict"] for row in rows("grades.partial.csv" if exists else "grades.csv")] == ["passed", "partial"]
    assert not exists or Path("grades.csv").read_text() == "whole"


@pytest.mark.parametrize("module", ["own.py", "mine.py", "helper.py", "elsewhere/helper.py"])
@pytest.mark.parametrize(
    "command",
    [
        "solve own.py in --encoding mine.py -o",
        "explain own.py in --encoding mine.py -o",
        "export own.py in --encoding mine.py -o",
        "decode in in --puzzle own.py --encoding mine.py -o",
        "generate own.py -o",
        "show own.py in --format text -o",
        "grade own.py mine.py --cases in --csv",
        "compare own.py in --encoding mine.py --csv",
        "check --testlib own.py in in in",
    ],
)
def test_no_output_replaces_a_users_module(command, module, capfd):
    os.mkdir("elsewhere")
    puzzle = "import helper\ndef generate(random): return '1'" + HANGS_AFTER_ONE.replace("600", "0")
    write("own.py", puzzle), write("mine.py", puzzle), write("in", "1")
    write("helper.py", "ONE = 1"), write("elsewhere/helper.py", "ONE = 1")
    before = Path(module).read_text()
    assert main([*command.split(), module]) in (2, 3)
    assert "would be lost" in capfd.readouterr().err
    assert Path(module).read_text() == before
