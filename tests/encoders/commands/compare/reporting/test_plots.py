from pathlib import Path

import pytest
from stored_comparisons import FORMAT_1, edited, made_up

from puzzlesat import Comparison
from support import cli


def test_figures_are_vector_pdf_with_embedded_fonts_at_a_columns_width():
    assert cli("report", edited("r.json", encoding="$\\x^$\x1b\u4e2d"), "--figures=paper").stderr == ""
    for name in ("cactus", "scatter", "scaling"):
        pdf = Path(f"paper/{name}.pdf").read_bytes()
        assert b"/FontFile2" in pdf
        assert b"/Type3" not in pdf
        assert b"/Subtype /Image" not in pdf
        assert b"/MediaBox [ 0 0 237.6 " in pdf
    assert "scaling.pdf is not written" in cli("report", FORMAT_1, "--figures=old").stderr


@pytest.mark.parametrize(
    "changes", [{"status": "timeout"}, {"status": "unreadable"}, {"seconds": 0, "instance_size": 0}]
)
def test_plots_are_drawn_of_runs_with_nothing_to_show(changes):
    Comparison.read(edited("r.json", {"time_limit": 1e308}, **changes)).write(report="r.html", figures=".")
    assert "</html>" in Path("r.html").read_text("utf-8")


def test_an_axis_of_ratios_close_to_1_has_no_offset():
    runs = [("a", 0, {"size": 10_000}), ("b", 0, {"size": 10_002})]
    Comparison.read(made_up(runs, puzzle="mine.py", optimal=True)).write(report="r.html")
    assert ">1.0002" in Path("r.html").read_text("utf-8").partition("<svg")[2].partition("</svg>")[0]
