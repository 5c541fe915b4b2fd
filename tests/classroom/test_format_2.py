"""What commit 4a2323c stored, less the pages and pictures. The notebooks' prose is model-written.

Of the twelve students, 502 and 509 were late, 503 sent two notebooks, 504 has a total, 505 and 506
handed in again, 507 sent another's notebook, 510 has two marks, and 511 was regraded in Moodle.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from classroom.examples import moodle_path, plus, read_grades, read_rows

from labkit.classroom.gradebook import write_gradebook
from labkit.classroom.publishing.publish import publish
from labkit.classroom.results.state import COPIES, STATE
from labkit.grading.lab.notebooks import parse_notebook


@pytest.fixture
def stored(course):
    """Unpack the class. Give its grades.csv, and the download that it was graded from."""
    with zipfile.ZipFile(Path(__file__).with_name("format-2") / "hamming.zip") as archive:
        archive.extractall(course.folder)
    files = json.loads((course.out / STATE).read_bytes())["submissions"]
    copies = course.out / COPIES
    download = {f["path"]: (copies / f["copy"]).read_bytes() for f in files if f["copy"]}
    return read_grades(course.out), download


def assert_same(before, after):
    for student, row in before.items():
        if row["final"] == "yes":
            assert (row | {"notes": after[student]["notes"]}).items() <= after[student].items()
        assert [after[student][name] for name in ("status", "final")] == [
            *(row["status"], row["final"])
        ]


def test_every_mark_and_hold_is_as_it_was(course, stored):
    for _ in ("in format 2", "as saved again"):
        published = publish(course.out)
        assert_same(stored[0], read_grades(course.out))
        assert (published.uploads.changes, list(published.uploads.kept)) == ([], ["511"])
    assert "Clear, і коротко." in course.text("feedback/501.html")
    write_gradebook([course.out], course.folder / "again.csv")
    old, new = (read_rows(course.folder / name) for name in ("gradebook.csv", "again.csv"))
    assert [row[:-1] for row in new] == [row[:-1] for row in old]


def test_it_is_graded_again_and_goes_on_to_a_second_attempt(course, stored):
    before, download = stored
    del before["507"]  # The tests' checker cannot tell that its step by hand is another's.
    course.grade(download, course.folder / "sheet.csv")
    assert_same(before, read_grades(course.out))
    late = plus(parse_notebook(download[moodle_path(1, "hamming.ipynb")]), "again = 1")
    course.grade({moodle_path(1, "hamming.ipynb"): late})
    grade = course.open().grades["501"]
    assert (len(grade.attempts), grade.score, grade.final) == (2, 97, True)


@pytest.mark.parametrize("given", [".", "marks.csv"])
def test_a_colleagues_copy_in_format_2_merges(course, stored, given):
    ours, course.out = course.out, shutil.copytree(course.out, course.folder / "theirs")
    course.type("508", report=10)
    theirs, course.out = course.out, ours
    publish(ours)
    assert course.open().merge(theirs / given) == 1
    assert course.open().grades["508"].score == 86
