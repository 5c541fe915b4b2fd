"""Telling where a notebook is open."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from labkit import place

ROOT = Path(__file__).parents[1]
ColabShell = type("Shell", (SimpleNamespace,), {"__module__": "google.colab._shell"})
FROM_JUPYTERLAB = {"metadata": {"cellId": "a", "deletedCells": []}, "header": {"msg_id": "1"}}


@pytest.mark.parametrize(
    ("shell", "expected"),
    [
        (None, place.ELSEWHERE),
        (SimpleNamespace(parent_header={"metadata": {}}), place.ELSEWHERE),
        (SimpleNamespace(parent_header=FROM_JUPYTERLAB), place.JUPYTERLAB),
        (ColabShell(), place.COLAB),
        (SimpleNamespace(user_ns={"__vsc_ipynb_file__": "a.ipynb"}), place.VS_CODE),
        (ColabShell(user_ns={"__vsc_ipynb_file__": "a.ipynb"}), place.VS_CODE),
    ],
)
def test_each_editor_is_recognised(monkeypatch, shell, expected):
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    assert place.here() is expected


def test_the_file_is_the_one_that_the_editor_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path.resolve() / "мій.ipynb").touch()
    assert place.notebook_file({"__vsc_ipynb_file__": str(path)}) == path
    assert place.notebook_file({"__session__": "from/the/server/мій.ipynb"}) == path
    assert place.notebook_file({"__session__": "renamed.ipynb"}) is None
    monkeypatch.setattr("IPython.get_ipython", ColabShell)
    assert place.notebook_file({"__session__": str(path)}) is None


def test_no_other_module_asks_an_editor_or_names_its_menus():
    asks = re.compile(
        r"google\.colab|__vsc_|JPY_SESSION|parent_header|commandlinker|(Kernel|Run|Runtime) [▸>] "
    )
    files = (path for path in ROOT.glob("labkit/**/*.py") if asks.search(path.read_text("utf-8")))
    # The start-up file runs only under `labkit start`, before anything is imported.
    assert {path.name for path in files} == {"place.py", "kernel_startup.py"}
