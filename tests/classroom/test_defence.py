"""Sheets for a defence: own code, answers that are true of it, and no answer leaked."""

import ast
import html
import re
from dataclasses import replace
from unittest import mock

import pytest
from classroom.course import Course
from classroom.examples import moodle_path, plus, worksheet_rows
from lessons.jupyterlab import open_page
from typer.testing import CliRunner

from labkit import material
from labkit.classroom.defence import sheets, writing
from labkit.classroom.defence.functions import definitions, only_for
from labkit.classroom.defence.sheets import fresh_question
from labkit.classroom.defence.writing import KEYS, SHEETS, write_defence
from labkit.cli import app
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import dumps

OWN = """
def error(genes, target):
    total = 0  # <script>alert(1)</script>
    for gene in genes:
        total += gene
    return abs(target - total)
"""
WRONG = "def flip(bits, at):\n    return list(bits)"


@pytest.fixture(scope="module")
def course(tmp_path_factory, small_lab, shared_server):
    course = Course(tmp_path_factory.mktemp("defence"), small_lab)
    rows = worksheet_rows(4)
    rows[1][1] = "<b>Student</b> 001"
    with mock.patch("secrets.token_hex", return_value="a fixed seed"):
        solved = list(course.release(rows).values())
    blank = next((course.folder / "release/students").glob("503/*.ipynb")).read_bytes()
    notebooks = [plus(solved[0], OWN, WRONG), dumps(solved[1]), blank]
    course.grade({moodle_path(number): text for number, text in enumerate(notebooks, 1)})
    return course


@pytest.fixture(scope="module")
def written(course):
    return write_defence(course.out)


def result_of(code, traced):
    namespace = {}
    exec(f"import numpy as np\n{code}", namespace)
    return list_of(namespace[traced.name](*(ast.literal_eval(v) for _, v in traced.given)))


def list_of(value):
    return pytest.approx(list(value) if hasattr(value, "__len__") else value)


def test_the_keys_are_what_the_printed_code_does(written):
    asked = [each for sheet in written.sheets for each in (sheet.traced, sheet.planted) if each]
    assert len(asked) == 3
    for traced in asked:
        assert ast.literal_eval(traced.result) == result_of(traced.code, traced)
        lines, change = traced.code.split("\n"), traced.change
        lines[change.line - 1] = change.becomes
        assert ast.literal_eval(change.result) == result_of("\n".join(lines), traced)
        assert change.result != traced.result


def test_each_student_is_asked_about_their_own_work(written):
    with_mistake, all_right, blank = written.sheets
    assert "total += gene" in with_mistake.traced.code
    assert with_mistake.traced.values["total"][0] == "0"
    assert with_mistake.mistake.name == "flip" and with_mistake.mistaken_code == WRONG
    assert all_right.planted.name != all_right.traced.name
    assert blank.traced is None and [student.id for student in written.left_out] == ["504"]


def test_text_stays_text_and_the_keys_stay_apart(course, written):
    asked, keys = course.text(SHEETS), course.text(KEYS)
    assert not re.search("<script|<b>Student", asked + keys)
    assert "&lt;script&gt;" in asked
    planted, hint = written.sheets[1].planted, written.sheets[0].mistake.hint.split("`")[0]
    own_sheet = html.unescape(asked.split("<article")[2])
    assert f"<li>{planted.change.was}</li>" not in own_sheet
    assert hint in html.unescape(keys) and hint not in html.unescape(asked)


def test_the_same_seed_gives_the_same_sheets_and_another_gives_others(course, written):
    assert write_defence(course.out).sheets == written.sheets
    result = CliRunner().invoke(app, ["defence", str(course.out), "--seed", "second try"])
    assert "no checked notebook: 504" in result.output and "traced: 503" in result.output
    assert write_defence(course.out, "second try").sheets != written.sheets


def test_a_folder_without_results_is_refused(tmp_path):
    assert CliRunner().invoke(app, ["defence", str(tmp_path)]).exit_code == 2


def test_only_what_the_functions_need_is_run():
    cells = ["%matplotlib inline\nimport math, os\nSTEP = 2", "broken(", "best = f(9)\nf = 3"]
    cells.insert(1, "def f(x):\n    best = x\n    return math.sqrt(best) + STEP")
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in cells]}
    kept = only_for(list(definitions(notebook)), ["f"])["cells"]
    assert [cell["source"] for cell in kept] == ["import math, os\nSTEP = 2", cells[1]]


@pytest.mark.parametrize("name", material.lab_names())
def test_a_lab_of_the_course_has_fresh_numbers(name):
    lab = load_lab(name)
    assert fresh_question(lab, "a") != fresh_question(lab, "b")


@pytest.mark.needs("chromium")
def test_the_fullest_sheet_fits_one_page(written, chromium):
    def lines(count):
        return "\n".join(["x = " + "y + " * 23 + "z"] * count)

    sheet, text = written.sheets[0], "[123, 4], " * 20
    given = [(f"argument_{at}", text[:22]) for at in range(5)]
    change = replace(sheet.traced.change, becomes=lines(1))
    full = replace(
        sheet,
        traced=replace(sheet.traced, code=lines(sheets._LISTING), given=given, change=change),
        mistaken_code=lines(sheets._LISTINGS - sheets._LISTING),
        mistake=replace(sheet.mistake, call=text, expected=text, got=text),
        fresh=sheets.Fresh("Words", "\n\n".join(["word " * 17] * sheets._QUESTION), ""),
    )
    page = writing._templates().get_template(SHEETS).render(title="A lab " * 12, sheets=[full] * 2)
    with open_page(chromium) as browser:
        browser.set_content(page)
        pdf = browser.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 2
