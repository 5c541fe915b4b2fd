"""The term project's model report is in every student's notebook, and is nobody's work."""

import pytest
from classroom.examples import answering, moodle_path, read_rows, worksheet_rows

from labkit.classroom.release.issuing import release_lab
from labkit.grading.lab.notebooks import read_notebook


def model_in(notebook):
    (cell,) = (cell for cell in notebook["cells"] if "A model report," in cell["source"])
    return cell


def graded_projects(course, tmp_path, work):
    """Grade a class of six, in which `work(number, issued)` gives each student's file."""
    release_lab("project", course.file("roster.csv", worksheet_rows(6)), tmp_path / "release")
    paths = sorted(tmp_path.glob("release/students/*/project.ipynb"))
    course.grade({moodle_path(n): work(n, read_notebook(p)) for n, p in enumerate(paths, 1)})
    return course.open()


def test_it_answers_no_part_whether_it_is_kept_changed_or_deleted(course, tmp_path):
    def work(number, notebook):
        model = model_in(notebook)
        if number == 1:
            notebook["cells"].remove(model)
        elif number in (2, 3):
            model["source"] = model["source"].replace("wind", "sun", number)
        if number == 3:  # as when a cell is cut and pasted
            model["id"] = "another"
        return answering(notebook, "", the_limits=f"Only {number} runs.")

    graded = graded_projects(course, tmp_path, work)
    for number in range(1, 7):
        answers = graded.report(f"50{number}")[0].answers
        assert [a.text for a in answers if a.question and a.text] == [f"Only {number} runs."]
    assert not read_rows(course.out / "similar.csv")[1:]


@pytest.mark.parametrize(("step", "pairs"), [(1, 0), (-1, 1)], ids=["its words", "other words"])
def test_two_who_borrow_from_it_have_not_copied_from_each_other(course, tmp_path, step, pairs):
    def work(number, notebook):
        words = model_in(notebook)["source"].partition("**The experiment.**")[2].split(" ")
        return answering(notebook, "", the_limits=" ".join(words[::step]) if number < 3 else None)

    graded_projects(course, tmp_path, work)
    assert len(read_rows(course.out / "similar.csv")[1:]) == pairs
