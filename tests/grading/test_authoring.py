"""Copying, changing and translating a lab, and what of it reaches a student."""

import base64
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from labkit.cli import app
from labkit.grading.checking import Examiner
from labkit.grading.checks.marking import in_process
from labkit.grading.lab.cutting import cut
from labkit.grading.lab.labs import load_lab, open_record
from labkit.grading.lab.master import questions
from labkit.grading.lab.notebooks import opening_arguments, read_notebook, recorded_variant
from labkit.grading.lab.written import written_answers


def labkit(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def edit(path, old, new, count=-1):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, count), encoding="utf-8")


def handed_out(folder):
    """Return the notebook that a student gets, and all the text that is in it or packed in it."""
    result = labkit("new", folder, "--student", "Student 001", "-o", "student.ipynb")
    assert result.exit_code == 0, result.output
    notebook = read_notebook("student.ipynb")
    packed = zipfile.ZipFile(io.BytesIO(base64.b64decode(opening_arguments(notebook)["checks"])))
    texts = [cell["source"] for cell in notebook["cells"]]
    return notebook, "\n".join([*texts, *(packed.read(n).decode() for n in packed.namelist())])


def refusal(folder):
    result = labkit("new", folder, "--variant", 1, "-o", "student.ipynb")
    assert result.exit_code == 2 and not Path("student.ipynb").exists(), result.output
    return result.output


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def mine(knapsack):
    return shutil.copytree(knapsack.folder, Path("mine"))


@pytest.fixture
def of_version_1(mine):
    """A lab as the first release's page had it written, with its own reference solution."""
    checks = re.sub(
        r"QUESTIONS = .*", "WRITTEN_POINTS = 5", (mine / "checks.py").read_text("utf-8")
    )
    (mine / "checks.py").write_text(checks, encoding="utf-8")
    edit(mine / "master.ipynb", r"<!-- ANSWER heavy -->\n\n", "")
    edit(mine / "master.ipynb", "{{ points.heavy }}", "5")
    return mine


def test_a_copy_with_other_points_fewer_tasks_and_a_translation():
    assert labkit("copy", "diophantine", "лаба").exit_code == 0
    assert "already exists" in labkit("copy", "diophantine", "лаба").output
    edit("лаба/checks.py", '"results": 8', '"results": 13')
    checks = Path("лаба/checks.py").read_text(encoding="utf-8")
    Path("лаба/checks.py").write_text(re.sub(r' *Task\("creep".*\n', "", checks), encoding="utf-8")
    edit("лаба/master.ipynb", "**Your answer:", "**Ваша відповідь:")
    edit("лаба/master.ipynb", " ({{ points.creep }} points)", "")
    edit("лаба/master.ipynb", r"lab.check(\"creep\")", "")
    notebook, text = handed_out("лаба")
    assert "(13 points)" in text and "Look for: one" not in text and "ANSWER" not in text
    lab, original = load_lab("лаба"), load_lab("diophantine")
    assert lab.max_score == original.max_score - original.task("creep").points
    assert (lab.written_points, lab.edition) == (25, original.edition)

    variant = lab.variant_from(recorded_variant(notebook))
    first = questions(lab, variant)[0]
    notebook["cells"][first.cell - 1]["source"] += "\nВідповідь."
    answers = written_answers(notebook, lab, variant)
    assert [answer.text for answer in answers] == ["Відповідь.", *[""] * 5]
    assert first.title == "The algorithm" and first.guide.startswith("Look for")
    Path("лаба/master.ipynb").unlink()  # as on a student's machine
    answers = written_answers(notebook, lab, variant)
    assert [answer.text for answer in answers] == ["Відповідь.", *[""] * 5]
    assert answers[0].title == "The algorithm"


def test_a_copy_of_a_lab_without_solutions_works_and_says_so(mine):
    master = mine / "master.ipynb"
    master.write_text(json.dumps(cut(json.loads(master.read_bytes()))), encoding="utf-8")
    assert "no solutions" in labkit("copy", mine, "again").output
    assert "no solutions" in labkit("new", "again", "--variant", 1, "--solved").output
    assert "raise NotImplementedError" in handed_out("again")[1]


def test_a_folder_with_the_name_of_a_course_lab_is_not_passed_over(mine):
    mine.rename("parity")
    assert "./parity" in refusal("parity")
    assert "knapsack" in labkit("new", "./parity", "--variant", 1, "-o", "a").output
    assert "perceptron" in labkit("new", "built-in:parity", "--variant", 1, "-o", "b").output


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("master.ipynb", "<!-- ANSWER heavy -->", "<!-- ВІДПОВІДЬ heavy -->", "ANSWER heavy"),
        ("master.ipynb", "<!-- ANSWER heavy -->", "<!-- ANSWER light -->", "ANSWER heavy"),
        ("master.ipynb", "Your items", r"### BEGIN SOLUTION\n", "cuts nothing"),
        ("master.ipynb", " SOLUTION", " РОЗВ'ЯЗКУ", "`load` already solved"),
        ("checks.py", 'Task("load"', 'Task("weight"', "points of load"),
        ("checks.py", "TITLE =", "WRITTEN_POINTS = 7\nTITLE =", "twice"),
        (
            "stand_ins.py",
            "np.dot(bag, weights)",
            "sum(bit * weight for bit, weight in zip(bag, weights))",
            "the solution itself",
        ),
        (
            "checks.py",
            "if np.dot(call.value, weights)",
            "if right_load(call.value, weights)",
            "PUBLIC",
        ),
    ],
)
def test_a_leak_or_a_contradiction_is_refused(mine, file, old, new, cause):
    edit(mine / file, old, new)
    assert cause in refusal(mine)


def test_a_lab_of_version_1_keeps_working(of_version_1):
    _, text = handed_out(of_version_1)
    assert "model answer" not in text and "**Your answer: Heavy bags**" in text
    lab = load_lab(of_version_1)
    assert [(each.name, each.points) for each in questions(lab, lab.variant(1))] == [
        ("Heavy bags", None)
    ]


@pytest.mark.parametrize("heading", ["**Ваша відповідь:", "**Deine Antwort zu", "## **Answer 1:"])
def test_its_translation_is_refused_with_the_step_to_take(of_version_1, heading):
    edit(of_version_1 / "master.ipynb", "**Your answer:", heading)
    assert "<!-- ANSWER name -->" in refusal(of_version_1)


@pytest.mark.parametrize(
    "right",
    [
        "right_load",
        "(lambda a: 0, lambda bag, weights: secret_sum(bag, weights), lambda b: 1)[1]",
        "__import__('functools').partial(secret_sum, start=0)",
    ],
)
def test_the_reference_stays_behind_and_the_self_check_still_works(mine, right):
    secret = (
        "def secret_sum(bag, weights, start=0):\n    return start + int(np.inner(bag, weights))\n"
    )
    if right == "right_load":
        edit(mine / "checks.py", "return np.dot(bag, weights)", "return secret_sum(bag, weights)")
    edit(mine / "checks.py", "def check_load", f"{secret}\n\ndef check_load")
    edit(mine / "checks.py", "cases, right_load,", f"cases, {right},")
    notebook, text = handed_out(mine)
    assert "np.inner" not in text

    lab, variant = open_record(recorded_variant(notebook), opening_arguments(notebook)["checks"])
    answers = {
        "": lambda bag, weights: sum(b * w for b, w in zip(bag, weights, strict=True)),
        "all-items": lambda bag, weights: sum(weights),
    }
    for mistake, answer in answers.items():
        for judged_by, seed in ((lab, "self-check"), (lab, "7"), (load_lab(mine), "private")):
            backend = in_process({"load": answer}, judged_by)
            verdict = Examiner(judged_by, variant, backend, seed).verdict("load")
            assert (verdict.passed, verdict.mistake) == (not mistake, mistake)


def test_a_function_that_is_marked_public_travels(mine):
    edit(mine / "checks.py", "if np.dot(call.value, weights)", "if right_load(call.value, weights)")
    edit(
        mine / "checks.py",
        "def right_load(bag, weights):",
        "def right_load(bag, weights):  # PUBLIC",
    )
    assert "def right_load" in handed_out(mine)[1]


#: From the checks of `tours` in 0.2.0. No lab of the course has it now.
ONCE_PUBLISHED = """
def _mapped(*case):
    return _child(ga.PartiallyMapped(), *case)


_child = lambda crossover, bag, weights: np.dot(bag, weights)
ga = __import__("labkit.ga").ga
"""


@pytest.mark.parametrize("changed", [False, True])
def test_a_function_of_an_earlier_version_travels_unless_it_was_changed(mine, changed):
    function = ONCE_PUBLISHED.replace("PartiallyMapped", "OrderCrossover", int(changed))
    edit(mine / "checks.py", "def check_load", f"{function}\n\ndef check_load")
    edit(mine / "checks.py", "cases, right_load,", "cases, _mapped,")
    edit(mine / "checks.py", "if np.dot(call.value, weights)", "if _mapped(call.value, weights)")
    if changed:
        assert "PUBLIC" in refusal(mine)
    else:
        assert "def _mapped" in handed_out(mine)[1]


def test_a_lab_whose_solution_fails_is_not_released(knapsack):
    shutil.copytree(knapsack.folder, "broken")
    edit("broken/master.ipynb", "return sum(", "return 1 + sum(", 1)
    Path("class.csv").write_text("id,name\n001,Student 001\n", encoding="utf-8")
    result = labkit("release", "./broken", "--roster", "class.csv", "-o", "out")
    assert result.exit_code == 2 and "fails its own task `load`" in result.output
    assert not list(Path("out").rglob("*.ipynb"))
