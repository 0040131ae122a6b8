import pytest
from hypothesis import settings

from support import program

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def page():
    """A page in headless Chromium. The test fails if a script does, or if anything is fetched."""
    from playwright.sync_api import sync_playwright

    chromium, faults = program("chromium"), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        opened = browser.new_page()
        opened.on("pageerror", faults.append)
        opened.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        yield opened
        browser.close()
    assert not faults
