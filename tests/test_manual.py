import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support import COMMAND, EXAMPLES, ROOT, not_on_windows

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@not_on_windows("has no sh to run them")
def test_the_tutorials_two_mistakes_are_found_by_its_own_commands():
    section = (ROOT / "docs/tutorial.md").read_text("utf-8").partition("## Two mistakes")[2].partition("\n## ")[0]
    os.symlink(EXAMPLES, "examples")
    printed = ""
    for block in re.findall(r"```sh\n(.*?)```", section, re.DOTALL):
        for line in block.replace("\\\n", "").splitlines():
            done = subprocess.run(re.sub("^puzzlesat", shlex.join(COMMAND), line), shell=True, capture_output=True)
            assert done.returncode == int((re.findall(r"# exits (\d)", line) or [0])[0]), line
            printed += done.stdout.decode()
    assert re.findall(r"```text\n(.*?)```", section, re.DOTALL)[0] in printed and "does not match" in printed
    assert "at most 4 of" in Path("too_little.html").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere_and_every_figure_is_measured(page):
    text = page.read_text("utf-8")
    assert not re.search(r"<!-- measured: \w+ -->\s*<!-- end -->", text)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


def test_the_programs_of_the_modelling_page_run():
    programs = re.findall(r"```python\n(.*?)```", (ROOT / "docs/modelling.md").read_text(), re.DOTALL)
    assert programs and all("assert" in program for program in programs)
    for program in programs:
        exec(program, {})
