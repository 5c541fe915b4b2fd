"""Every lab of the course, held to the same standard. See harness.py for how one plugs in."""

import ast
import json
import re

import nbformat
import pytest
from labs import harness

from labkit import material
from labkit.catalogue.definition import Check
from labkit.grading.authoring import show
from labkit.grading.checking import check_notebook
from labkit.grading.checks.by_hand import BY_HAND, whose_numbers, worked_answers
from labkit.grading.checks.chance import LAB_RISK
from labkit.grading.lab.handout import reference_copy, student_copy
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import dumps, recorded_variant
from labkit.grading.running.crashes import REMEMBERS
from labkit.grading.running.messages import as_data

LOOPS = {"solve", "train", "evolve", "nsga2", "next_generation"}
NOT_THE_TASK = {"not-a-ga", "borrowed-from-labkit", "function-ignored"}
MORE_VARIANTS = [pytest.param(n, marks=pytest.mark.exhaustive) for n in (2, 3, *range(5, 11))]
each_lab = pytest.mark.parametrize("name", harness.LABS)


def every_specimen():
    """Further ways to make the same mistake in the same task are left to the exhaustive run."""
    seen = set()
    for name in harness.LABS:
        for item in harness.specimens(name).MISTAKES:
            kind = f"{name}-{item.task}-{item.label}"
            marks = [pytest.mark.exhaustive] if item.label and kind in seen else []
            yield pytest.param(name, item, id=kind, marks=marks)
            seen.add(kind)


def pytest_generate_tests(metafunc):
    if "specimen" in metafunc.fixturenames:
        metafunc.parametrize(("name", "specimen"), list(every_specimen()))
    if "style" in metafunc.fixturenames:
        cases = [(name, key) for name in harness.LABS for key in harness.specimens(name).CORRECT]
        metafunc.parametrize(("name", "style"), cases)


def test_every_lab_has_specimens():
    assert material.lab_names() == harness.LABS


def assert_full_marks(verdicts):
    assert not [f"{task.name}: {task.message}" for task in verdicts if not task.passed]
    assert sum(task.risk for task in verdicts) < LAB_RISK


@each_lab
@pytest.mark.parametrize("which", [1, 4, "Student 007", *MORE_VARIANTS])
def test_the_reference_gets_full_marks_and_the_blank_none(name, which):
    lab = load_lab(name)
    variant = lab.variant(which) if isinstance(which, int) else lab.variant(student=which)
    # The catalogue's checks know nothing of variants, and other tests here make them.
    own = [task.name for task in lab.tasks if not isinstance(task.check, Check)]
    with harness.solved(lab, variant) as namespace:
        assert_full_marks([harness.judge(lab, variant, namespace, task) for task in own])
    # The blank also runs to its end without an error, so that Run All works from the start.
    verdicts = harness.marker(lab, variant, harness.blank(lab, variant)).verdicts()
    assert {(task.score, task.status) for task in verdicts} == {(0, "not attempted")}


@pytest.mark.parametrize("name", [name for name in harness.LABS if load_lab(name).edition > 1])
def test_the_first_edition_still_gets_full_marks(name):
    lab = load_lab(name).edition_of({})
    variant = lab.variant(student="Student 001")
    with harness.solved(lab, variant) as namespace:
        assert_full_marks(harness.marker(lab, variant, namespace).verdicts())


@each_lab
def test_the_whole_master_runs_in_a_worker(name):
    lab = load_lab(name)
    variant = lab.variant(student="Student 001")
    report = check_notebook(reference_copy(lab, variant), lab, variant)
    assert_full_marks(report.tasks)
    assert report.score == report.max_score == lab.max_score
    assert not report.errors
    assert report.answers and all(answer.text for answer in report.answers)


def test_a_differently_written_solution_passes(name, style):
    lab, correct = load_lab(name), harness.specimens(name).CORRECT
    assert len(correct) >= 3
    for task in (task for task in lab.tasks if task.name != BY_HAND):
        assert re.search(rf"^(def )?(\w+, )*{task.name}\b", correct[style], re.MULTILINE), task.name
    variant = lab.variant(5)
    with harness.solved(lab, variant, correct[style]) as namespace:
        assert_full_marks(harness.marker(lab, variant, namespace).verdicts())


def test_a_mistake_is_caught_and_its_cause_named(name, specimen):
    verdict = harness.judge_mistake(load_lab(name), specimen)
    assert verdict.mistake == specimen.label, verdict.message
    assert verdict.passed == (not specimen.label) == (not verdict.hint)
    if specimen.task in LOOPS and specimen.label not in NOT_THE_TASK:
        assert verdict.score > 0
    repeatable = specimen.task not in LOOPS and specimen.label != REMEMBERS
    if verdict.rerun and verdict.got.startswith("[") and repeatable:
        lab = load_lab(name)
        source = harness.source_of(lab, specimen)
        with harness.solved(lab, lab.variant(specimen.variant), source) as namespace:
            again = show(as_data(eval(verdict.rerun, namespace)))
        reordered = specimen.task == "survivors" and verdict.got == show(sorted(json.loads(again)))
        assert verdict.got.removesuffix("…") in again or reordered or "random" in specimen.source


@each_lab
def test_values_worked_by_hand_fail_in_another_notebook_and_show_whose_they_are(name):
    lab = load_lab(name)
    variants = {f"{number:03}": lab.variant(3, issued_to=f"{number:03}") for number in range(300)}
    answers = {who: worked_answers(lab, variant) for who, variant in variants.items()}
    assert len({repr(theirs) for theirs in answers.values()}) == 300

    def judged(source):
        notebook = {"answers": answers}
        exec(source, notebook)
        return harness.marker(lab, variants["001"], notebook).verdict(BY_HAND)

    own, copied = (
        judged(f"by_hand = lambda: {[*answers[who].values()]}") for who in ("001", "002")
    )
    assert own.passed and not whose_numbers(lab, [own], answers)
    assert copied.score < copied.max_score / 2
    assert whose_numbers(lab, [copied], answers) == ["002"]
    assert str(next(iter(answers["001"].values()))) not in copied.message
    assert judged("by_hand = lambda: [*answers['001'].values()]").mistake == "not-typed"


@each_lab
def test_a_wrong_early_answer_does_not_cost_the_later_ones(name):
    lab = load_lab(name)
    variant = lab.variant(3)
    used = {earlier for task in lab.tasks for earlier in task.uses}
    broken = "\n".join(f"def {earlier}(*arguments): return -1" for earlier in used)
    with harness.solved(lab, variant, broken) as namespace:
        verdicts = harness.marker(lab, variant, namespace).verdicts()
    assert {task.name for task in verdicts if not task.passed} == used


@each_lab
def test_personal_variants_differ_across_a_class_of_300(name):
    lab = load_lab(name)
    variants = [lab.variant(student=f"Student {number:03}") for number in range(300)]
    assert len({json.dumps(variant.data) for variant in variants}) == 300


@each_lab
def test_the_student_copy_is_valid_and_records_its_variant(name):
    lab = load_lab(name)
    variant = lab.variant(student='O\'Student "001" (<b>)')
    notebook = student_copy(lab, variant)
    nbformat.validate(nbformat.reads(dumps(notebook), as_version=4))
    assert recorded_variant(notebook) == notebook["metadata"]["labkit"] == variant.record
    text = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] != "code")
    assert not re.search(r"\{\{ *[\w.]+ *\}\}|<b>", text)
    assert not {"variant", "points", "written_points"} & variant.data.keys()  # it would hide these
    code = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    assert all(f'lab.check("{task.name}")' in code for task in lab.tasks)
    ast.parse(code)
