import base64
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from typer.testing import CliRunner

from labkit.cli import app
from labkit.grading.feedback.summary import left_to_do, remarks_box
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import opening_arguments, read_notebook, write_new
from labkit.grading.lab.written import written_answers
from labkit.grading.reports import Report


def labkit(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_following_the_authors_page(knapsack, page_blocks, tmp_path, monkeypatch):
    shutil.copytree(knapsack.folder, tmp_path / "knapsack")
    monkeypatch.chdir(tmp_path)
    (commands,) = (text for language, text in page_blocks if language == "console")
    results = [labkit(*shlex.split(line)[1:]) for line in commands.splitlines()]
    assert [result.exit_code for result in results] == [0, 0, 0]
    assert "Score: 10 of 10" in results[1].output

    nbformat.validate(nbformat.read("blank.ipynb", as_version=4))
    text = (tmp_path / "blank.ipynb").read_text(encoding="utf-8")
    assert "zip(bag" not in text and "model answer" not in text and "{{" not in text
    packed = base64.b64decode(opening_arguments(read_notebook("blank.ipynb"))["checks"])
    names = {name.split("/")[1] for name in zipfile.ZipFile(io.BytesIO(packed)).namelist()}
    assert names == {"checks.py", "key.json", "stand_ins.py", "variants.py"}

    shutil.rmtree("knapsack")  # a student has only the notebook
    blank = labkit("check", "blank.ipynb", "--json")
    result = json.loads(blank.output)
    assert (blank.exit_code, result["score"], result["max_score"]) == (1, 0, 10)
    assert all(task["message"].startswith("Not attempted") for task in result["tasks"])


def test_new_never_overwrites(knapsack, tmp_path):
    (tmp_path / "knapsack.ipynb").write_text("my work", encoding="utf-8")
    for output in (tmp_path, tmp_path / "knapsack", tmp_path / "knapsack.ipynb"):
        result = labkit("new", knapsack.folder, "--variant", 1, "-o", output)
        assert result.exit_code == 2 and "already exists" in result.output
    assert (tmp_path / "knapsack.ipynb").read_text(encoding="utf-8") == "my work"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "either"),
        (["--variant", 1, "--student", "x"], "either"),
        (["--variant", 11], "from 1 to 10"),
        (["--student", "  "], "ID must have"),
    ],
)
def test_new_names_what_is_wrong(knapsack, tmp_path, options, cause):
    result = labkit("new", knapsack.folder, *options, "-o", tmp_path / "lab.ipynb")
    assert result.exit_code == 2 and cause in result.output
    assert not list(tmp_path.iterdir())


def test_an_unknown_lab_lists_the_known_ones():
    result = labkit("new", "nonesuch", "--variant", 1)
    assert result.exit_code == 2 and "diophantine" in result.output


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        ("print(1)", "not a Jupyter notebook"),
        ('{"cells": [1]}', "not a Jupyter notebook"),
        ("[" * 100_000, "not a Jupyter notebook"),
        ('{"cells": []}', "not a lab notebook"),
        (" " * 20_000_001, "larger than 20 MB"),
        (
            '{"cells": [], "metadata": {"labkit": {"lab": "diophantine", "format": 9}}}',
            "format 9",
        ),
    ],
    ids=range(7),
)
def test_check_refuses_what_it_cannot_read(tmp_path, content, cause):
    if content:
        (tmp_path / "lab.ipynb").write_text(content, encoding="utf-8")
    result = labkit("check", tmp_path / "lab.ipynb")
    assert result.exit_code == 2 and cause in result.output


def test_a_renamed_cyrillic_notebook_in_a_locale_that_is_not_utf8(knapsack, tmp_path):
    notebook = reference_copy(knapsack, knapsack.variant(student="Студент 001"))
    notebook["cells"][3]["source"] = "print('привіт')\nraise ValueError('помилка')"
    write_new(tmp_path / "lab1 (1).ipynb", notebook)
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "labkit", "check", tmp_path / "lab1 (1).ipynb"]
    result = subprocess.run(command, env=os.environ | locale, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
    assert b"Score: 10 of 10" in result.stdout and b"Cell 4, line 2: ValueError" in result.stdout


def test_what_cannot_travel_in_the_file_is_told_before_handing_in():
    lab = load_lab("rucksack")
    variant = lab.variant(1)
    notebook = reference_copy(lab, variant)
    cell = next(cell for cell in notebook["cells"] if "labkit" in cell["metadata"])
    cell["source"] += "\n\n![](sketch.png) and $\\unknown{x}$"
    report = Report([], answers=written_answers(notebook, lab, variant))
    told = [line for line in left_to_do(report, notebook, lab, variant) if "In your answer" in line]
    assert [line.split("`")[1] for line in told] == ["sketch.png", "$\\unknown{x}$"]
    assert "You can hand the file in" not in remarks_box(report, [], told).text
