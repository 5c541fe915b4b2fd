"""The checks as they run inside a student's kernel."""

import random
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from labkit import place
from labkit.grading import open_lab
from labkit.grading.checking import check_notebook
from labkit.grading.checks.marking import Marker, in_process
from labkit.grading.feedback import selfcheck
from labkit.grading.lab.handout import reference_copy, student_copy
from labkit.grading.lab.labs import LabError
from labkit.grading.lab.notebooks import code_cells, dumps, write_new


@pytest.fixture
def notebook(knapsack):
    return reference_copy(knapsack, knapsack.variant(1))


@pytest.fixture
def run(notebook, monkeypatch, tmp_path):
    """Run code as a cell after the solution's cells, and return what it displayed."""
    shown, namespace = [], {}
    monkeypatch.setattr(selfcheck, "display", shown.append)
    monkeypatch.chdir(tmp_path)

    def run(source):
        shown.clear()
        exec(source, namespace)
        return list(shown)

    for _, source in list(code_cells(notebook))[:2]:
        run(source)
    return run


def test_a_verdict_shows_the_smallest_failing_input_as_text(run):
    run("def load(bag, weights): return '<b>' if len(bag) > 1 else bag[0] * weights[0]")
    (panel,) = run("lab.check('load')")
    assert "load([0, 0], [" in panel.text
    assert all(label in panel.html for label in ("Input", "Expected", "Got", "Hint", "&lt;b&gt;"))


def test_the_kernel_and_the_worker_give_the_same_verdicts(knapsack, notebook):
    wrong = "def load(bag, weights): return sum(weights)\ndef random_bag(*_): return [1] * 8"
    namespace = {}
    exec(wrong, namespace)
    notebook["cells"].append({"cell_type": "code", "source": wrong})
    variant = knapsack.variant(1)
    in_kernel = Marker(knapsack, variant, in_process(namespace, knapsack)).verdicts()
    assert [verdict.mistake for verdict in in_kernel] == ["all-items", "biased"]
    assert in_kernel == check_notebook(notebook, knapsack, variant).tasks


def test_a_check_leaves_the_students_names_and_generators_as_they_were(run):
    run("def load(bag, weights): return 0\nmine = load")
    before = random.getstate(), np.random.get_bit_generator().state["state"]["key"].tolist()
    (panel,) = run("lab.check('random_bag')\nassert load is mine")
    assert "passed" in panel.text and "uses a working `load`" in panel.text
    assert before == (
        random.getstate(),
        np.random.get_bit_generator().state["state"]["key"].tolist(),
    )


def test_half_an_answer_earns_part_of_the_points(run):
    (panel,) = run(
        "def random_bag(w, limit, rng): return rng.integers(0, 2, 8)\nlab.check('random_bag')"
    )
    assert "3 of 6 points" in panel.text


def test_the_interrupt_button_stops_a_check(run):
    with pytest.raises(KeyboardInterrupt) as stop:
        run("def load(bag, weights): raise KeyboardInterrupt\nlab.check('load')")
    assert "run the cell again" in stop.value._render_traceback_()[0]


def test_the_summary_compares_the_kernel_with_the_saved_file(run, notebook, tmp_path):
    assert "Could not read" in run("lab.summary()")[1].text
    write_new(tmp_path / "mine.ipynb", notebook)
    assert "mine.ipynb, run from the top: 10 of 10" in run("lab.summary()")[0].text

    notebook["cells"][2]["source"] = notebook["cells"][2]["source"].split("\n\n\n")[1]
    write_new(tmp_path / "load deleted.ipynb", notebook)
    score, saved = run("__session__ = 'load deleted.ipynb'\nlab.summary()")
    assert "6 of 10" in score.text
    assert "Warning" in saved.text and "The load: 4 here, 0 in the file" in saved.text


def test_on_colab_the_summary_reads_the_open_notebook_and_no_file(
    run, notebook, knapsack, tmp_path, monkeypatch
):
    write_new(tmp_path / "blank.ipynb", student_copy(knapsack, knapsack.variant(1)))
    monkeypatch.setattr(place, "here", lambda: place.COLAB)
    assert "Restart session" in run("lab.summary()")[1].text  # Colab did not answer
    colab = SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": notebook})
    monkeypatch.setitem(sys.modules, "google.colab._message", colab)
    assert "This notebook, run from the top: 10 of 10" in run("lab.summary()")[0].text


def test_a_wrong_task_or_format_is_named(run):
    with pytest.raises(LabError, match="load, random_bag"):
        run("lab.check('lod')")
    with pytest.raises(LabError, match="format 3"):
        open_lab("diophantine", variant=1, format=3)


def test_an_endless_loop_leaves_a_real_kernel_usable(notebook, tmp_path):
    endless = """
def load(bag, weights):
    while True:
        try:
            sum(bag)
        except:
            pass
lab.check("load")
"""
    document = nbformat.reads(dumps(notebook), as_version=4)
    document.cells[3:] = map(nbformat.v4.new_code_cell, [endless, "6 * 7"])
    NotebookClient(document, resources={"metadata": {"path": str(tmp_path)}}).execute()
    stopped, after = (cell.outputs[0].data["text/plain"] for cell in document.cells[3:])
    assert "ran for too long" in stopped and after == "42"
