"""Have a class compared for copied work, whenever its notebooks have changed."""

from typing import Any

from labkit.classroom.files import digest
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.grades import Grade
from labkit.grading.lab.installing import address_in, with_install_cell
from labkit.grading.lab.labs import Lab
from labkit.grading.lab.master import filled
from labkit.grading.lab.notebooks import Notebook, without_packed_checks


def look_for_copies(graded: GradedClass, lab: Lab) -> None:
    """Write similar.csv and similar.html, and keep their summary for the class page."""
    # An attempt that is still being marked may come to count before the next comparison.
    state, grades = graded.state, [grade.to_mark for grade in graded.grades.values()]
    seen = ([grade.student.label, grade.attempt.id, grade.checked] for grade in grades)
    compared = digest([state.checker, *seen])
    pages = [graded.folder / name for name in ("similar.csv", "similar.html")]
    if state.copying.get("of") == compared and all(page.exists() for page in pages):
        return
    from labkit.classroom.similarity import Finding, Work, report_copies
    from labkit.grading.checks.by_hand import whose_numbers, worked_answers

    works, worked = [], {}
    for grade in grades:
        student, variant = grade.student, lab.variant_from(grade.student.variant)
        notebook, handout = _notebook(graded, grade), filled(lab, variant, False)
        aliases = [*student.other_ids, *filter(None, [student.email])]
        handout = with_install_cell(handout, address_in(notebook) if notebook else None)
        works.append(Work(student.id, student.name, notebook, handout, student.problem, aliases))
        worked[student.id] = worked_answers(lab, variant)
    findings, state.by_hand_of = [], {}
    for grade in grades:
        student_id = grade.student.id
        others = whose_numbers(lab, grade.verdicts, worked)
        for other in others:
            owner = graded.grades[other].student.label
            state.by_hand_of.setdefault(grade.attempt.key, []).append(owner)
            text = f"The values that {grade.student.label} worked by hand are those of {owner}."
            findings.append(Finding(student_id, other, text, "weak" if others[1:] else "strong"))
    found = report_copies(graded.folder, lab.title, works, filled(lab, variant, True), findings)
    state.copying = {"of": compared, "summary": found.summary, "alarm": found.alarm}
    graded.recount()


def _notebook(graded: GradedClass, grade: Grade) -> Notebook | None:
    """Load the notebook to compare, without the pictures that would fill the memory.

    The checks that an instructor's own lab packs into each notebook are nobody's work.
    """
    file = grade.attempt.notebook
    if file is None or (notebook := graded.notebook(file)) is None:
        return None
    cells = [
        {
            "cell_type": cell["cell_type"],
            "source": without_packed_checks(cell["source"]),
            "outputs": _printed(cell),
        }
        for cell in notebook["cells"]
    ]
    return notebook | {"cells": cells}


def _printed(cell: dict[str, Any]) -> list[Any]:
    outputs = cell.get("outputs") if isinstance(cell.get("outputs"), list) else None
    return [each for each in outputs or [] if isinstance(each, dict) and "text" in each][:1]
