import atexit
import compileall
import gc
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

# The checkout's root is the package, whatever its folder's name. This stand-in puts it ahead of any installed copy, in
# child processes too. A link would be simpler, but Windows lets only some users make one.
STAND_IN = f"""
import sys
from importlib.util import module_from_spec, spec_from_file_location
spec = spec_from_file_location(__name__, {str(ROOT / "__init__.py")!a})
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
"""
parent = TemporaryDirectory()
atexit.register(parent.cleanup)
Path(parent.name, "puzzlesat").mkdir()
Path(parent.name, "puzzlesat/__init__.py").write_text(STAND_IN)
sys.path.insert(0, parent.name)
os.environ["PYTHONPATH"] = parent.name

# Where PYTHONDONTWRITEBYTECODE is set, each of hundreds of child processes would compile the source again.
for source in (ROOT / "models", ROOT / "encoders"):
    compileall.compile_dir(source, quiet=2)
compileall.compile_dir(ROOT, maxlevels=0, quiet=2)

# A shell's background job ignores Ctrl-C, and nohup ignores SIGHUP. So would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Tune the garbage collector as a run's own process does, since many tests build formulas in this one."""
    gc.freeze()
    gc.set_threshold(200_000)


def pytest_runtest_setup(item):
    from support import CRASHING

    arguments = str(item.callspec.params) if hasattr(item, "callspec") else ""
    if any(solver in arguments for solver in CRASHING):
        pytest.skip("PySAT's build of this solver crashes on Windows")
    if "cpmpy:exact" in arguments:
        pytest.importorskip("exact", reason="Exact has no wheel for macOS or Python 3.14")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def links():
    if sys.platform == "win32":
        pytest.skip("Windows lets only some users make symbolic links")


@pytest.fixture
def deaf_to_ctrl_c():
    """As a run's own process is. CPMpy's solvers are then called directly, and keep what they have learnt."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def time_limit(monkeypatch):
    """A limit that passes when the run makes the file `begun`, so a test neither waits nor needs a quick machine."""
    monkeypatch.setattr(
        "puzzlesat.encoders.runner.supervisor.perf_counter", lambda: perf_counter() + 1000 * os.path.exists("begun")
    )
    return 100


@pytest.fixture
def dask(monkeypatch):
    """Dask never ends the threads of two pools. With those alive, no later test could fork, and all would be slow."""
    from support import WINE

    if WINE:
        pytest.skip("Dask hangs under Wine, where it waits for a clock as coarse as that of Windows")
    with ThreadPoolExecutor(1) as offloading, ThreadPoolExecutor(1) as calling_back:
        monkeypatch.setattr("distributed.utils._offload_executor", offloading)
        monkeypatch.setattr("distributed.Future._cb_executor", calling_back)
        monkeypatch.setattr("distributed.Future._cb_executor_pid", os.getpid())
        yield


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. It cannot last the session, since Playwright's event loop would clash with Jupyter's."""
    from support import program

    chromium = shutil.which("chromium-headless-shell") or program("chromium")  # The shell opens a page much sooner.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A new page. The test fails if a script does, or if anything is fetched."""
    faults = []
    with browser.new_page() as opened:
        opened.on("pageerror", faults.append)
        opened.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        yield opened
    assert not faults
