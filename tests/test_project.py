"""The project as a whole: its layers, its two lists of dependencies, and its reference page."""

import ast
import doctest
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "_bar _csv _files _table _text material place progress",
    "ga",
    "diophantine experiments hamming landscapes perceptron simulations strategies programs tsp",
    "plots",
    "explorers grading",
    "catalogue",
    "classroom exercises questions",
    "home lessons slides",
    "cli __main__",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = ((prefix + alias.name).split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "labkit" and name[1:])


def files_of(part):
    return [*(ROOT / "labkit" / part).rglob("*.py"), *ROOT.glob(f"labkit/{part}.py")]


def test_every_module_has_a_layer():
    assert {path.stem for path in ROOT.glob("labkit/*.py")} - {"__init__"} | {
        path.parent.name for path in ROOT.glob("labkit/*/__init__.py")
    } <= set(LEVEL)


@pytest.mark.parametrize("part", LEVEL)
def test_imports_run_one_way(part):
    # A mechanism's front door finds a lesson's part by name, and imports none of them.
    doors = [ROOT / "labkit" / kind / "__init__.py" for kind in ("plots", "explorers", "exercises")]
    used = {name for path in files_of(part) if path not in doors for name in imported_by(path)}
    assert {name for name in used if LEVEL[name] > LEVEL[part]} == set()


def test_grading_knows_no_particular_lab():
    used = {name for path in files_of("grading") for name in imported_by(path)}
    assert used.isdisjoint({"diophantine", "hamming", "perceptron"})


def test_conda_and_pip_ask_for_the_same_packages():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    listed = re.findall(r"- (\S+>=[\d.]+)$", (ROOT / "environment.yml").read_text("utf-8"), re.M)
    assert {name.replace("matplotlib-base", "matplotlib") for name in listed} == set(wanted)


def test_the_reference_pages_examples():
    page = str(ROOT / "docs/reference.md")
    failed, tried = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert tried and not failed
