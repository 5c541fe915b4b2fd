"""`--install-from`: a first cell that installs the course only where it is absent."""

import subprocess
from importlib import metadata
from types import SimpleNamespace

import nbformat
import pytest
from typer.testing import CliRunner

from labkit.cli import app
from labkit.grading.checking import check_notebook
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.installing import address_in, checked_address, wheel_name, with_install_cell
from labkit.grading.lab.labs import LabError, load_lab

ADDRESS = f"https://files.test/ga/{wheel_name()}"


def labkit(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def first_cell(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return notebook.cells[0].source


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("labkit", "starts https://"),
        (f"dist/{wheel_name()}", "starts https://"),
        ("https://files.test/file/d/1abc/view?usp=sharing", "the file itself"),
        ("https://files.test/labkit-0.2.0-py3-none-any.whl", "the file itself"),
        (f"https://github.com/a/b/blob/main/{wheel_name()}", "/raw/"),
    ],
)
def test_an_address_that_could_not_work_is_refused(address, cause):
    with pytest.raises(LabError, match=cause):
        checked_address(address)


def test_the_cell_asks_pip_for_that_file_alone_and_only_if_the_course_is_absent(monkeypatch):
    address = checked_address(f' https://files.test/a "b"/{wheel_name()}?x=$1&y={{z}} ')
    notebook = {"cells": [{"cell_type": "code", "source": "import labkit"}]}
    code, asked = with_install_cell(notebook, address)["cells"][0]["source"], []

    def pip(command, **_):
        asked.append(command[3:])
        return SimpleNamespace(returncode=1, stderr=b"404")

    monkeypatch.setattr(subprocess, "run", pip)
    exec(code, {})
    assert asked == []
    monkeypatch.setattr(metadata, "distributions", lambda name: [])
    with pytest.raises(RuntimeError, match="failed:\n404"):
        exec(code, {})
    spelt = f"https://files.test/a%20%22b%22/{wheel_name()}?x=$1&y=%7Bz%7D"
    assert asked == [["install", f"ga-labkit @ {spelt}"]]


def test_the_cell_costs_no_marks():
    lab = load_lab("rucksack")
    notebook = with_install_cell(reference_copy(lab, lab.variant(1)), ADDRESS)
    report = check_notebook(notebook, lab, lab.variant(1), outputs=False)
    assert report.passed and not report.errors
    assert address_in(notebook) == ADDRESS  # so the search for copies knows that it was given


def test_a_release_remembers_the_address_for_latecomers(tmp_path):
    def release(names, *options):
        (tmp_path / "class.csv").write_text("id\n" + "\n".join(names), encoding="utf-8")
        return labkit("release", "rucksack", "--roster", tmp_path / "class.csv", *options)

    out = tmp_path / "out"
    assert ADDRESS in release(["a1"], "-o", out, "--install-from", ADDRESS).output
    assert release(["a1", "b2"], "-o", out).exit_code == 0
    assert ADDRESS in first_cell(out / "students/b2/rucksack.ipynb")
    assert (out / wheel_name()).exists()
    moved = release(["a1"], "-o", out, "--install-from", ADDRESS.replace("/ga/", "/other/"))
    assert moved.exit_code == 2 and "never change" in moved.output


def test_the_lessons_get_the_cell_and_keep_it(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    assert labkit("start", tmp_path, "--no-launch", "--install-from", ADDRESS).exit_code == 0
    assert (tmp_path / wheel_name()).exists()
    assert "0 added" in labkit("start", tmp_path, "--no-launch").output
    for name in "02-selection.ipynb", "labs/rucksack-variant-1.ipynb":
        assert ADDRESS in first_cell(tmp_path / name)
