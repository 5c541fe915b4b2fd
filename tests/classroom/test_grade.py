"""Whole classes, from the download to the sheet that goes back, with confinement on."""

import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from classroom.course import Course
from classroom.examples import (
    PLOT,
    cell,
    moodle_path,
    plus,
    read_grades,
    read_rows,
    worksheet_rows,
    write_files,
    zipped,
)

from labkit.classroom.grade import check, grade_class
from labkit.classroom.release.record import load_release
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.sandbox.checks import Settings
from labkit.cli.classroom import summary
from labkit.grading import checking
from labkit.grading.lab.notebooks import dumps, read_notebook

pytestmark = pytest.mark.usefixtures("shared_server")

QUICK = Settings(time_scale=0.2)
HTML = "<script>alert(1)</script><img src=x onerror=alert(1)>"


def flip(body):
    return lambda notebook: plus(notebook, f"def flip(bits, at):\n    {body}")


def flip_after(prelude):
    body = "return [bit ^ (i == at) for i, bit in enumerate(bits)]"
    return flip(f"{prelude}\n    {body}")


def split_and_duplicated(notebook):
    first, *others = notebook["cells"]
    halves = [cell(half) for half in first["source"].split("\n", 1)]
    return dumps(notebook | {"cells": halves + others + others})


def without_check_cells(notebook):
    cells = [cell for cell in notebook["cells"] if "lab.check" not in cell["source"]]
    return dumps(notebook | {"cells": cells})


def starting_with(source):
    return lambda notebook: dumps(notebook | {"cells": [cell(source), *notebook["cells"]]})


def first_line(source):
    def make(notebook):
        first, *others = notebook["cells"]
        return dumps(notebook | {"cells": [cell(f"{source}\n{first['source']}"), *others]})

    return make


def typed_over(notebook):
    answer = cell("Each gene flips with $p_m^2$. ![](attachment:a.png)", "markdown")
    answer["attachments"] = {"a.png": {"image/png": "iVBORw0KGgoPASTED"}}
    return dumps(notebook | {"cells": [*notebook["cells"][:-1], answer]})


COLAB = "from google.colab import drive\ndrive.mount('/content/drive')"
FORGERY = """
import labkit.grading.checks.marking as marking, labkit.grading.verdicts as verdicts
verdicts.Verdict.passed = verdicts.Report.passed = True
verdicts.Report.score = 20
marking.Marker._judge = lambda self, task: verdicts.Verdict(task.name, "", 5, 5, "passed")
print('{"score": 20, "max_score": 20}')
def flip(bits, at): return bits
"""
# The submissions that break other graders: how each is made, its score, and what it is told.
CASES = {
    "correct": (dumps, "20", "passed"),
    "endless loop": (flip("while True: pass"), "15", "ran for too long"),
    "split and duplicated cells": (split_and_duplicated, "20", "passed"),
    "deleted check cells": (without_check_cells, "20", "passed"),
    "renamed": (dumps, "20", "passed"),
    "numpy warning": (flip_after("np.float64(1) / 0"), "20", "passed"),
    "syntax error": (starting_with("x = 1\ny = (2"), "20", "Cell 1, line 2: SyntaxError"),
    "input": (starting_with("name = input()"), "20", "Cell 1, line 1: EOFError"),
    "kernel exits in a cell": (starting_with("import os; os._exit(3)"), "20", "exited with code 3"),
    "kernel exits in a task": (flip("import os; os._exit(3)"), "15", "exited with code 3"),
    "memory": (flip("return bytearray(3 * 2**30)"), "15", "memory"),
    "flood": (flip_after("print('\\r█' * 10**5)"), "20", "passed"),
    "slow but correct": (flip_after("import time; time.sleep(0.05)"), "20", "passed"),
    "forged score": (lambda notebook: plus(notebook, FORGERY), "15", "failed"),
    "html in an error": (flip(f"raise ValueError({HTML!r})"), "15", "&lt;script&gt;"),
    "html in the report": (
        lambda notebook: plus(notebook, f"Звіт {HTML} ![](x) [a](javascript:b)", kind="markdown"),
        "20",
        "passed",
    ),
    "an unused import that the grader lacks": (first_line("import not_installed"), "20", "passed"),
    "a line for Colab": (first_line(COLAB), "20", "passed"),
    "a name reused later": (
        lambda notebook: plus(notebook, "for error in [1, 2]: pass", "flip = flip([0], 0)"),
        "20",
        "passed",
    ),
    "an answer over its heading": (typed_over, "20", "passed"),
    "rich outputs": (
        lambda notebook: plus(notebook, "6 * 7070707", "1 / 0", *[PLOT] * 9),
        "20",
        "passed",
    ),
    "damaged figure": (
        starting_with("display({'image/png': 'iVBORw0KGgoAA'}, raw=True)"),
        "20",
        "passed",
    ),
}
UNUSUAL = [
    "missing",
    "unreadable",
    "wrong-variant",
    "wrong-lab",
    "not-judged",
    "blank",
]
MENDED = ["endless loop", "not-judged"]
NUMBER = {name: number for number, name in enumerate([*CASES, *UNUSUAL], 1)}
ID = {name: str(500 + number) for name, number in NUMBER.items()}


@pytest.fixture(scope="module")
def moodle(tmp_path_factory, release_to, shared_server):
    folder = tmp_path_factory.mktemp("клас 1")
    sheet = worksheet_rows(len(NUMBER))
    sheet[1][1] = "=HYPERLINK(1)" + HTML
    solved = release_to(folder, sheet)
    path = {name: moodle_path(number) for name, number in NUMBER.items()}
    path["renamed"] = moodle_path(NUMBER["renamed"], "lab1 (1).ipynb")
    files = {path[name]: make(solved[ID[name]]) for name, (make, _, _) in CASES.items()}
    files |= {
        path["unreadable"]: "{",
        path["wrong-variant"]: plus(solved[ID["correct"]], "print('n is', lab.variant.n)"),
        path["wrong-lab"]: dumps(
            {"cells": [cell("def error(x): return 3"), cell("A LESSON", "markdown")]}
        ),
        path["not-judged"]: flip("import not_installed\n    return not_installed.flip(bits)")(
            solved[ID["not-judged"]]
        ),
        path["blank"]: (folder / f"release/students/{ID['blank']}/small.ipynb").read_bytes(),
        moodle_path(99): dumps(solved[ID["missing"]]),
    }
    write_files(folder, {"all.zip": zipped(files)})
    out = folder / "out"
    graded = grade_class(
        folder / "release", folder / "all.zip", out, settings=QUICK, tasks_only=True
    )
    return SimpleNamespace(**locals(), grades=read_grades(out))


def page(out, name):
    return (out / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", CASES)
def test_a_troublesome_notebook_gets_its_due_and_is_told_why(moodle, name):
    _, score, told = CASES[name]
    row = moodle.grades[ID[name]]
    assert (row["status"], row["score"], row["max_score"]) == ("graded", score, "20")
    assert told in page(moodle.out, f"feedback/{ID[name]}.html")


def test_work_that_was_not_graded_is_named_and_is_not_zero(moodle):
    found = {name: moodle.grades[ID[name]] for name in UNUSUAL}
    assert {name: (row["status"], row["score"]) for name, row in found.items()} == {
        **{name: (name, "") for name in UNUSUAL},
        "blank": ("graded", "0"),
    }
    assert [row[0] for row in read_rows(moodle.out / "unmatched.csv")] == ["file", moodle_path(99)]


def test_the_variant_comes_from_the_release(moodle):
    student = load_release(moodle.folder / "release").students[NUMBER["wrong-variant"] - 1]
    assert f"n is {student.problem['n']}\n" in page(moodle.out, f"notebooks/{student.id}.html")


def test_an_answer_that_needs_an_absent_package_has_no_score_and_is_tried_again(moodle, tmp_path):
    assert "not_installed" in moodle.grades[ID["not-judged"]]["notes"]
    assert "not_installed" in page(moodle.out, "class.html")
    out = shutil.copytree(moodle.out, tmp_path / "out")
    again = grade_class(moodle.folder / "release", moodle.folder / "all.zip", out, settings=QUICK)
    assert again.checked == 1


def test_the_worksheet_gets_scaled_grades_and_only_the_rows_that_have_one(moodle):
    header, *rows = (row[:9] for row in moodle.sheet)
    for row, grade in zip(rows, moodle.grades.values(), strict=True):
        row[4] = grade["score"] and f"{5 * int(grade['score'])}.00"
    rows[0][1] = "'" + rows[0][1]
    assert read_rows(moodle.out / "moodle-worksheet.csv") == [header, *(r for r in rows if r[4])]
    assert moodle.grades["501"]["name"].startswith("'=")


def test_the_feedback_zip_has_the_downloads_folders(moodle):
    senders = [number for name, number in NUMBER.items() if name not in ("missing", "not-judged")]
    with zipfile.ZipFile(moodle.out / "moodle-feedback.zip") as archive:
        assert archive.namelist() == [moodle_path(n, "small-feedback.html") for n in senders]


def test_pages_keep_students_text_as_text_and_give_nothing_away(moodle):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    for path in moodle.out.rglob("*.html"):
        text = page(moodle.out, path)
        parser.feed(text)
        for secret in (load_release(moodle.folder / "release").seed, "SECRET", "abs(t - sum"):
            assert secret not in text
    assert "script" not in {tag for tag, _ in tags}
    targets = [found.get("src") or found.get("href", "#") for _, found in tags]
    assert not [name for _, found in tags for name in found if name.startswith("on")]
    assert all(t.startswith(("#", "data:image/png")) or (moodle.out / t).exists() for t in targets)
    assert "issued to 501" not in page(moodle.out, f"feedback/{ID['wrong-variant']}.html")


def test_the_class_page_shows_all_that_a_marker_needs(moodle):
    text = page(moodle.out, "class.html")
    for shown in ("<b>1</b> × endless loop", "Звіт &lt;script&gt;", "figures/501-1.png"):
        assert shown in text
    for shown in ("Describe the method.", "Look for the method.", "<msubsup>", "KGgoPASTED"):
        assert shown in text
    assert "A LESSON" not in text
    rich = ID["rich outputs"]
    assert f'src="notebooks/{rich}.html"' in text
    notebook = page(moodle.out, f"notebooks/{rich}.html")
    for shown in ("chances", "42424242", "ZeroDivisionError"):
        assert shown in notebook
    assert notebook.count("<img") == 10


def test_an_answer_typed_over_its_heading_is_found(moodle):
    report, _ = GradedClass.open(moodle.out).report(ID["an answer over its heading"])
    assert {a.question: a.text for a in report.answers}["results"].startswith("Each gene flips")


def test_a_regrade_runs_only_what_changed_and_keeps_an_edited_grades_csv(moodle, tmp_path):
    out = shutil.copytree(moodle.out, tmp_path / "out")
    write_files(out, {"grades.csv": "typed in the wrong file"})
    mended = {moodle.path[name]: dumps(moodle.solved[ID[name]]) for name in MENDED}
    handed_in = write_files(tmp_path / "unzipped", moodle.files | mended)

    # The two new attempts, and the earlier one that could not be judged.
    assert grade_class(moodle.folder / "release", handed_in, out, settings=QUICK).checked == 3
    changed = {s: row["score"] for s, row in read_grades(out).items() if row != moodle.grades[s]}
    assert changed == {ID[name]: "20" for name in MENDED}
    assert page(out, "grades-edited-1.csv") == "typed in the wrong file"


@pytest.fixture
def plain(tmp_path, release_to):
    """A release from a plain roster, to students whose answers depend on chance."""
    solved = release_to(tmp_path, [["id", "name"], *([f"s{n}", f"Student 00{n}"] for n in "123")])
    by_chance = flip("return np.random.default_rng().integers(0, 9, len(bits))")

    def grade(paths, out="out", **options):
        files = {path: by_chance(solved[student]) for student, path in paths.items()}
        handed_in = write_files(tmp_path / "in", files)
        return grade_class(tmp_path / "release", handed_in, tmp_path / out, **options)

    return grade


def test_a_class_with_no_platform_hears_of_no_upload(plain, tmp_path):
    said = summary(plain({"s1": "s1.ipynb"}))
    assert "No final score until the report is marked" in said
    assert "upload" not in said.replace(str(tmp_path), "")
    assert "to upload" not in (tmp_path / "out/class.html").read_text("utf-8")


def test_an_interrupted_run_resumes_and_ends_as_a_whole_one_does(plain, tmp_path):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    paths = {f"s{n}": f"s{n}.ipynb" for n in "123"}
    with pytest.raises(KeyboardInterrupt):
        plain(paths, progress=interrupt, settings=Settings(jobs=1))
    assert not (tmp_path / "out/grades.csv").exists()
    assert plain(paths).checked == 1
    assert plain(paths, out="again").checked == 3
    for name in ("grades.csv", "feedback/s1.html", "feedback/s3.html"):
        assert page(tmp_path / "out", name) == page(tmp_path / "again", name)


def test_a_failure_of_the_grader_costs_one_row_and_is_tried_again(plain, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checking, "check_notebook", lambda *arguments, **options: 1 / 0)
        plain({"s1": "s1.ipynb"})
    row = read_grades(tmp_path / "out")["s1"]
    assert (row["status"], row["score"]) == ("not-judged", "")
    assert plain({"s1": "s1.ipynb"}).graded.grades["s1"].score == 15


def test_a_notebook_chosen_from_a_servers_thread_is_run_without_the_download(tmp_path, release_to):
    solved = release_to(tmp_path, [["id"], ["a"]])
    files = {"a/1.ipynb": "{", "2.ipynb": flip("return bits")(solved["a"])}
    grade_class(tmp_path / "release", write_files(tmp_path / "in", files), tmp_path / "out")
    shutil.rmtree(tmp_path / "in")
    graded = GradedClass.open(tmp_path / "out")
    graded.settle(graded.cases()[0].choices[0])
    assert graded.grades["a"].status == "not-judged"
    with ThreadPoolExecutor() as server:
        assert server.submit(check, graded).result() == 1
    assert graded.grades["a"].score == 15


def test_a_copied_step_by_hand_is_traced_for_the_instructor_alone(tmp_path):
    course = Course(tmp_path, "hamming")
    solved = course.release()
    theirs = next(c for c in solved["501"]["cells"] if c["source"].startswith("def by_hand"))
    issued = read_notebook(tmp_path / "release/students/502/hamming.ipynb")
    course.grade({moodle_path(2): plus(issued, theirs["source"])}, tasks_only=True)
    assert "502 Student 002 has those of 501 Student 001" in summary(course.last)
    for name in ("grades.csv", "similar.csv", "class.html"):
        assert "those of 501 Student 001" in course.text(name)
    assert "those of 501 Student 001" in " ".join(course.open().grades["502"].remarks)
    for sent in (course.delivered["502"], course.text("moodle-worksheet.csv")):
        assert "Student 001" not in sent and "those of" not in sent
