"""The search for the line at fault."""

import ast
import copy
import inspect
import linecache
import sys

import numpy as np
import pytest
from labs import harness

from labkit.grading.checking import check_notebook, check_own_notebook
from labkit.grading.feedback import selfcheck
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import code_cells
from labkit.grading.locating import search
from labkit.grading.locating.edits import edits
from labkit.grading.running.rewriting import harmless_source, rewritten
from labkit.lessons.selection import exercises

TOTAL = """
def total(packing, amounts):
    result = 0
    for at in range(len(packing)):
        if packing[at] == 1:
            result += amounts[at]
    return result
"""
NEAREST = """
def nearest_neighbour(table, home):
    tour, here = [home], home
    while len(tour) < len(table):
        best, least = None, float("inf")
        for town in range(len(table)):
            if town not in tour and table[here][town] < least:
                best, least = town, table[here][town]
        tour.append(best)
        here = best
    return tour
"""
EXCHANGE = """
def exchange(packing, rng):
    new = list(packing)
    ones = [at for at, bit in enumerate(new) if bit]
    zeros = [at for at, bit in enumerate(new) if not bit]
    if ones and zeros:
        new[rng.choice(ones)] = 0
        new[rng.choice(zeros)] = 1
    return new
"""
GENERATION = """
def next_generation(population, weights, values, limit, rng):
    scores = [total(packing, values) for packing in population]
    new = [population[np.argmax(scores)]]
    while len(new) < len(population):
        mother = population[tournament(scores, 3, rng)]
        father = population[tournament(scores, 3, rng)]
        child = two_point(mother, father, rng)
        mutant = exchange(child, rng)
        new.append(repair(mutant, weights, values, limit))
    return new
"""


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """On a busy machine the search may end early, or take a right change for an endless one."""
    monkeypatch.setattr(search, "SECONDS", 120)
    monkeypatch.setattr(search, "_LEAST_SECONDS", 0.1)
    monkeypatch.setattr(search, "_BATCH_SECONDS", 3)


def as_cell(source, namespace):
    linecache.cache["<cell>"] = len(source), None, source.splitlines(keepends=True), "<cell>"
    exec(compile(source, "<cell>", "exec"), namespace)
    return namespace


def line_at_fault(name, source, beside_the_cause=False):
    lab, task = load_lab(name), source.split("def ")[-1].partition("(")[0]
    with harness.solved(lab, lab.variant(1)) as namespace:
        before = dict(as_cell(source, namespace))
        marker = harness.marker(lab, lab.variant(1), namespace)
        verdict = marker.verdict(task)
        if student := marker._student_behind(verdict):
            student.mistakes[0].explained &= beside_the_cause
        line = marker.line_at_fault(verdict)
        assert namespace.keys() == before.keys()
        assert all(namespace[name] is value for name, value in before.items())
        assert sys.getprofile() is None
        return line


@pytest.mark.parametrize(
    ("lab", "right", "was", "mistake", "line", "question"),
    [
        ("rucksack", TOTAL, "+=", "=", "result = amounts[at]", "or add to it?"),
        ("rucksack", TOTAL, "    return", "        return", "return result", "inside `for at"),
        ("rucksack", TOTAL, "packing)", "packing) - 1", "for at in range(", "Does `1` belong"),
        ("rucksack", TOTAL, "range(", "range(1, ", "for at in range(", "one too large?"),
        ("rucksack", TOTAL, "+= amounts", "+= packing", "result += packing", "`amounts` is never"),
        ("tours", NEAREST, "< least", "<= least", "if town not in tour", "the `<=` before"),
        ("tours", NEAREST, 'float("inf")', "999", "best, least = None", "a good start"),
        ("tours", NEAREST, "here = best", "pass", "tour, here = [home]", "`here` keeps this"),
        ("tours", NEAREST, "here = best", "hre = best", "hre = best", "spelt right?"),
        ("rucksack", EXCHANGE, "list(packing)", "packing", "new = packing", "a copy of"),
        ("rucksack", EXCHANGE, "] = 1", "] == 1", "new[rng.choice(zeros)]", "only compares"),
        ("rucksack", EXCHANGE, "ones and", "ones or", "if ones or zeros", "the `or` before"),
        ("rucksack", GENERATION, "repair(mutant", "repair(child", "new.append(", "`mutant` is"),
    ],
)
def test_a_mistake_is_traced_to_its_line(lab, right, was, mistake, line, question):
    assert line_at_fault(lab, right) == ""
    head, _, tail = right.rpartition(was)
    found = line_at_fault(lab, head + mistake + tail)
    assert f"Look at `{line}" in found and question in found


def test_the_same_mistake_twice_is_found_and_so_are_two_different_ones():
    alike = EXCHANGE.replace("(ones)", "(len(ones))").replace("(zeros)", "(len(zeros))")
    assert "Does `len` belong here? Ask that in 2 places." in line_at_fault("rucksack", alike)
    two = TOTAL.replace("amounts[at]", "packing[at]").replace("== 1", "== 2")
    found = line_at_fault("rucksack", two)
    assert found.startswith("Two small") and "== 2" in found and "result += packing" in found


def test_beside_a_named_cause_no_question_points_another_way():
    short = TOTAL.replace("range(", "range(1, ")
    assert line_at_fault("rucksack", short, True) == "Look at `for at in range(1, len(packing)):`."
    assert "or add to it?" in line_at_fault("rucksack", TOTAL.replace("+=", "="), True)


def test_a_loop_that_returns_on_every_way_is_told():
    once = TOTAL.replace("result += amounts[at]", "return amounts[at]\n        else: return 0")
    assert "has only one round" in line_at_fault("rucksack", once)
    skipping = TOTAL.replace("result += amounts[at]", "continue\n        return 7 * at")
    assert "has only one round" not in line_at_fault("rucksack", skipping)


def test_a_helper_in_the_same_cell_is_searched():
    helper = "def packed(bit):\n    return bit != 1\n"
    found = line_at_fault(
        "rucksack", helper + TOTAL.replace("packing[at] == 1", "packed(packing[at])")
    )
    assert "Look at `return bit != 1`" in found


def test_a_row_is_never_tried_as_the_shape_of_an_array():
    (source,) = (
        edit.source
        for edit in edits("def f(row, count):\n    return np.zeros(count)")
        if edit.question == "Is `count` the variable that you mean?"
    )
    namespace = {"np": np}
    with rewritten(namespace, source), pytest.raises(OverflowError):
        namespace["f"]([900, 900, 900], 3)


def test_letters_of_other_alphabets_do_not_shift_a_change():
    source = TOTAL.replace("result", "сума").replace("+= amounts[at]", "+= amounts[at] + 1")
    assert "`сума += amounts[at] + 1`" in line_at_fault("rucksack", source)


@pytest.mark.parametrize("name", harness.LABS)
def test_every_change_to_a_reference_solution_is_python(name):
    lab = load_lab(name)
    with harness.solved(lab, lab.variant(1)) as namespace:
        for _, cell in code_cells(reference_copy(lab, lab.variant(1))):
            for task in (task.name for task in lab.tasks if f"def {task.name}(" in cell):
                source = inspect.getsource(as_cell(cell, dict(namespace))[task])
                for edit in list(edits(source))[::7]:
                    assert edit.line in source and edit.question.count("`") % 2 == 0
                    assert edit.source != source and edit.source.startswith(f"def {task}(")
                    ast.parse(edit.source)


@pytest.mark.parametrize(
    "source",
    [
        "def f(x): open('log', 'w').write(x)",
        "import os\ndef f(x): os.remove(x)",
        "from os import remove\ndef f(x): remove(x)",
        "def f(x):\n    import shutil",
        "def f(x):\n    global best\n    best = x",
        "def log(x): open('log', 'w')\ndef f(x): return [log(y) for y in x]",
        "from labkit import plots\ndef f(x): plots.show(x)",
        "import functools\n@functools.cache\ndef f(x): return x",
        "f = 3",
    ],
)
def test_a_function_that_does_more_than_compute_is_left_alone(source):
    assert harmless_source(as_cell(source, {"__name__": "__main__"})["f"]) == ""


def test_a_changed_function_cannot_touch_the_notebooks_data():
    namespace = as_cell("def spoil(): rows[0].clear()\ndef f(): pass", {"rows": [[1], [2]]})
    namespace["rng"] = np.random.default_rng(1)
    before = copy.deepcopy([namespace["rows"], namespace["rng"].bit_generator.state])
    with rewritten(namespace, "def f(): spoil(), rng.random()"):
        namespace["f"]()
    assert [namespace["rows"], namespace["rng"].bit_generator.state] == before


def test_a_huge_number_is_not_tried_as_a_size():
    source = "def f(n):\n    best = 10**7\n    return len([0] * n), len(np.full(n, best))"
    namespace, sizes = {"np": np}, set()
    for edit in edits(source):
        with rewritten(namespace, edit.source):
            try:
                sizes.update(namespace["f"](3))
            except Exception:
                continue
    assert 3 in sizes and max(size for size in sizes if isinstance(size, int)) < 10**6


def test_students_get_the_line_and_it_changes_no_points(tmp_path, monkeypatch):
    lab = load_lab("rucksack")
    variant, mistake = lab.variant(1), TOTAL.replace("+=", "=")
    notebook = reference_copy(lab, variant)
    notebook["cells"] = [*notebook["cells"][:2], {"cell_type": "code", "source": mistake}]
    graded = check_notebook(notebook, lab, variant).tasks[0]
    own = check_own_notebook(notebook, lab, variant, tmp_path).tasks[0]
    assert own.hint.startswith(graded.hint + "\nOne small change") and own.score == graded.score
    shown = []
    monkeypatch.setattr(selfcheck, "display", shown.append)
    selfcheck.SelfCheck(lab, variant, as_cell(mistake, {})).check("total")
    assert own.hint.splitlines()[1] in shown[0].text and "<br>One small" in shown[0].html


def test_an_exercise_names_the_line_too():
    source = "def windowed(fitness):\n    lead = fitness - fitness.max()\n"
    source += "    return lead / lead.sum() if lead.any() else np.ones(len(lead)) / len(lead)"
    verdict = exercises.windowed.check(as_cell(source, {"np": np})["windowed"])
    assert verdict.hint.endswith("`lead = fitness - fitness.max()`.")
