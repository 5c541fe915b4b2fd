"""Settings that all tests share."""

import os
import shutil

import pytest

PROGRAM_NAMES = {"chromium": ("chromium", "chromium-browser", "google-chrome")}


def find_program(program):
    """Return the program's path. Without it, skip the test, or fail it where it must be there."""
    for name in PROGRAM_NAMES.get(program, (program,)):
        if path := shutil.which(name):
            return path
    stop = pytest.fail if os.environ.get("LABKIT_REQUIRE_TOOLS") == "1" else pytest.skip
    stop(f"{program} is not on PATH")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        find_program(*marker.args)


@pytest.fixture(scope="session")
def chromium():
    """The path of the Chromium program."""
    return find_program("chromium")
