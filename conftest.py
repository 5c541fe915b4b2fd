"""Settings that all tests share."""

import gc
import os
import shutil
import signal
from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

os.environ["LABKIT_PROGRESS"] = "off"  # the tests solve every exercise, but not for the learner
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already fill every core
# A shell's background job ignores Ctrl+C, and would pass that on to the programs that tests stop.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent
AUDITS = ("explorers_respond", "exercises_judge_rightly", "no_figures_pile_up")
SLOWEST = ("tests/labs/", "tests/lessons/", "notebooks/")
PROGRAM_NAMES = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


def find_program(program):
    """Return the program's path. Without it, skip the test, or fail it where it must be there."""
    for name in PROGRAM_NAMES.get(program, (program,)):
        if path := shutil.which(name):
            return path
    stop = pytest.fail if os.environ.get("LABKIT_REQUIRE_TOOLS") == "1" else pytest.skip
    stop(f"{program} is not on PATH")


def pytest_collection_modifyitems(items):
    """Begin with the slowest files, or one worker is still at them when the others have ended."""
    items.sort(key=lambda item: not item.nodeid.startswith(SLOWEST))


def pytest_collection_finish():
    """Keep the garbage collector from going through thousands of tests again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        find_program(*marker.args)


@pytest.fixture(scope="session")
def chromium():
    """The path of the Chromium program."""
    return find_program("chromium")


@pytest.fixture(scope="session")
def browser_program():
    """The browser that drives JupyterLab: Chromium, or Firefox with LABKIT_BROWSER=firefox."""
    return find_program(os.environ.get("LABKIT_BROWSER", "chromium"))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Add the audits to each lesson as further cells, so that it is executed only once."""
    report = yield
    if isinstance(collector, IPyNbFile) and collector.path.parent.name == "notebooks":
        for name in AUDITS:
            cell = nbformat.v4.new_code_cell(
                f"import sys; sys.path.append({str(ROOT / 'tests')!r})\n"
                "from lessons import audit as _audit\n"
                f"_audit.{name}({str(collector.path)!r}, globals())"
            )
            place = {"name": name, "cell_num": len(report.result), "options": defaultdict(bool)}
            report.result.append(IPyNbCell.from_parent(collector, cell=cell, **place))
    return report
