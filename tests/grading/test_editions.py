"""What a lab once issued, it issues and grades alike for ever."""

import hashlib
import json

import pytest

from labkit.grading.lab.handout import student_copy
from labkit.grading.lab.labs import LabError, load_lab
from labkit.grading.lab.master import questions
from labkit.grading.lab.notebooks import recorded_variant

# What version 0.1.0 made: digests of 40 variants, of the tasks and points, and of a notebook.
RELEASED = {
    "diophantine": ("a4a0d35cc3c0c2b9", "9d8bcd12984b2b07", "0e1c1e4338037390"),
    "encodings": ("1a9f37ee19501480", "eb148ee863b842fe", "5b56a5ee73819651"),
    "hamming": ("c44ecd538204558e", "aae8ff8218e1f53f", "6cf16e3aa67825fb"),
    "parity": ("927614c90f37bafe", "3cf6d46d0872e7e6", "c75798d44cbae437"),
}


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", RELEASED)
def test_format_1_keeps_its_variants_tasks_points_and_text(name):
    lab = load_lab(name).as_issued(None)
    which = [{"variant": number} for number in range(1, 11)]
    which += [{"student": f"student {number:03}"} for number in range(30)]
    records = [{"format": 1, "lab": name} | each for each in which]
    variants = [lab.variant_from(record) for record in records]
    notebook = student_copy(lab, variants[-1])
    assert [variant.record for variant in variants] == records
    assert recorded_variant(notebook) == records[-1]
    assert (lab.max_score, lab.written_points, len(questions(lab, variants[0]))) == (80, 20, 6)
    assert RELEASED[name] == (
        digest([variant.data for variant in variants]),
        digest([[task.name, task.points] for task in lab.tasks]),
        digest([cell["source"] for cell in notebook["cells"]]),
    )


# What each edition issues. To change a lab's variants or points, make a new edition of it.
EDITIONS = {
    ("diophantine", 2): "b4169eb42f007d86",
    ("diophantine", 3): "eea78ad9c2220f0b",
    ("encodings", 2): "73343ac28b1e86b9",
    ("encodings", 3): "a33506f9b86fa674",
    ("hamming", 2): "feaa0818e9e831e8",
    ("hamming", 3): "1726d4ca48e3879b",
    ("pareto", 1): "26d31a92b9ba614a",
    ("pareto", 2): "56370ec077a19ddc",
    ("parity", 2): "04272d2774598502",
    ("parity", 3): "caa98715735950ff",
    ("rucksack", 1): "00e30504ecc09b7f",
    ("rucksack", 2): "d46aba2dddc391b8",
    ("tours", 1): "35290dc827dcf5da",
    ("tours", 2): "55454c3f83dd3923",
}


@pytest.mark.parametrize(("name", "edition"), EDITIONS)
def test_an_edition_keeps_its_variants_and_points(name, edition):
    lab = load_lab(name).edition_of({"edition": edition})
    variants = [lab.variant(number, issued_to="007") for number in (1, 10)]
    variants += [lab.variant(student=f"student {number:03}") for number in range(5)]
    assert digest([lab.terms, [variant.data for variant in variants]]) == EDITIONS[name, edition]


@pytest.mark.parametrize("which", [{"number": 3}, {"student": "007#2"}, {"student": "007"}])
def test_a_notebook_says_its_edition_and_whom_it_was_issued_to(which):
    lab = load_lab("diophantine")
    variant = lab.variant(**which, issued_to="007")
    record = recorded_variant(student_copy(lab, variant) | {"metadata": {}})
    assert (record["format"], record["edition"], record["issued_to"]) == (2, lab.edition, "007")
    assert lab.variant_from(record) == variant


def test_a_release_is_graded_by_its_recorded_terms():
    lab = load_lab("diophantine")
    terms = lab.terms | {"tasks": {"error": 1.5, "solve": 7}, "questions": {"results": 3}}
    issued = lab.as_issued(json.loads(json.dumps(terms | {"written_points": 3})))
    assert (issued.max_score, issued.written_points) == (8.5, 3)
    assert issued.task("solve").uses == ("error",)
    assert lab.terms["tasks"] != issued.terms["tasks"]
    with pytest.raises(LabError, match="issued with the task gone"):
        lab.as_issued(terms | {"tasks": {"gone": 1}})
    with pytest.raises(LabError, match="no edition 9"):
        lab.as_issued(terms | {"edition": 9})
