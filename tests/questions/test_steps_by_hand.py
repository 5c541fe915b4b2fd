"""The labs' steps by hand, which are questions of the bank too."""

import copy
import importlib
from types import SimpleNamespace

import numpy as np
import pytest

from labkit import material, questions
from labkit.grading.authoring import ByHand, Step, Task
from labkit.grading.checks.marking import Marker, in_process
from labkit.grading.lab.labs import load_lab

each_lab = pytest.mark.parametrize("name", material.lab_names())


def question_of(name):
    return importlib.import_module(f"labkit.questions.labs.{name}").QUESTION


def judged(lab, typed):
    notebook = {}
    exec(f"def by_hand(): return {typed}", notebook)
    return Marker(lab, lab.variant(1), in_process(notebook, lab), "seed").verdict("by_hand")


def students(name):
    lab = load_lab(name)
    variants = [lab.variant(1, issued_to=f"Student {number:03}") for number in range(60)]
    return [SimpleNamespace(**it.data) for it in (*variants, lab.variant(student="Student 042"))]


@each_lab
def test_every_known_mistake_shows_for_every_student(name):
    for own in students(name):
        for part in question_of(name).pose(own).parts:
            assert part.mistakes and not any(part.is_right(it.answer) for it in part.mistakes)


@pytest.mark.parametrize(
    ("name", "tests_something"),
    [
        ("diophantine", lambda own, keys: not any(child in own.guesses for child in keys[2])),
        ("pareto", lambda own, keys: keys[1][0] != pytest.approx(keys[1][1])),
        ("parity", lambda own, keys: min(keys[1]) < 0 < max(keys[1])),
        ("tours", lambda own, keys: keys[1] != keys[2]),
    ],
)
def test_no_step_can_be_answered_without_doing_it(name, tests_something):
    for own in students(name):
        assert tests_something(own, [part.answer for part in question_of(name).pose(own).parts])


@each_lab
def test_no_seed_of_the_bank_gives_a_students_own_numbers(name):
    question, variant = questions.for_lab(name)[0], load_lab(name).variant(1, issued_to="007")
    assert question.name == f"lab-{name}"
    own = question_of(name).pose(SimpleNamespace(**variant.data))
    for seed in "007", f"{name}/by hand/1/007", "by hand/1/007":
        assert question.draw(seed).text != own.text


@each_lab
def test_the_lab_names_the_banks_known_mistakes(name):
    lab = load_lab(name)
    variant = lab.variant(1)
    first, *others = question_of(name).pose(SimpleNamespace(**variant.data)).parts
    known = first.named_mistakes[0]
    typed = [np.asarray(it).tolist() for it in (known.answer, *(part.answer for part in others))]
    verdict = judged(lab, typed)
    assert verdict.mistake == known.label and known.hint in verdict.hint
    assert verdict.score == pytest.approx(verdict.max_score * len(others) / len(typed), abs=0.1)


def test_an_instructors_own_lab_has_no_questions():
    assert questions.for_lab("knapsack") == []


@pytest.mark.parametrize(
    ("right", "typed", "passes"),
    [
        ([0.25, 0.75], "[0.25, 0.75]", True),
        ([0.25, 0.75], "([0.25, 0.75],)", True),
        ([0.25, 0.75], "[0.254, 0.746]", True),
        ([0.25, 0.75], "[0.27, 0.73]", False),
        (7, "7", True),
        (7, "8", False),
        ([7], "[7]", True),
    ],
)
def test_a_step_by_hand_may_be_a_single_value(right, typed, passes):
    step = Step("chances", lambda own: right, "Divide.", tolerance=0.005)
    lab = copy.copy(load_lab("tours"))
    lab.tasks = [Task("by_hand", "One step", 4, ByHand([step]))]
    assert judged(lab, typed).passed == passes
