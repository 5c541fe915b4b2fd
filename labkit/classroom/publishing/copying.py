"""Have a class compared for copied work, whenever its notebooks have changed."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labkit.classroom import ClassroomError
from labkit.classroom.files import digest
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.grades import Grade
from labkit.classroom.results.state import load_state
from labkit.grading.lab.installing import address_in, with_install_cell
from labkit.grading.lab.labs import Lab
from labkit.grading.lab.master import filled
from labkit.grading.lab.notebooks import Notebook, without_packed_checks

if TYPE_CHECKING:  # It loads NumPy, which a run with nothing new to compare does without.
    from labkit.classroom.similarity import Work


def earlier_classes(folders: Iterable[str | Path], out: Path, lab: str) -> dict[str, GradedClass]:
    """Open the results to compare with, each under a name of its own. Nothing in them changes."""
    paths = list(dict.fromkeys(Path(folder).resolve() for folder in folders))
    if out.resolve() in paths:
        raise ClassroomError(f"After --against, give an earlier class's results, not {out} itself.")
    classes = {}
    for path in paths:
        if (state := load_state(path)).outline.name != lab:
            raise ClassroomError(f"{path} holds the lab {state.outline.name!r}, not {lab!r}.")
        is_unique = sum(other.name == path.name for other in (out.resolve(), *paths)) == 1
        classes[path.name if is_unique else path.as_posix()] = GradedClass(path, state)
    return classes


def look_for_copies(graded: GradedClass, lab: Lab) -> None:
    """Write similar.csv and similar.html, and keep their summary for the class page."""
    state, grades = graded.state, _compared(graded)
    gone = [folder for folder in state.against if not Path(folder).is_dir()]
    graded.notes += [f"Not compared with {folder}, which is no longer there." for folder in gone]
    there = (folder for folder in state.against if folder not in gone)
    earlier = earlier_classes(there, graded.folder, state.outline.name)
    everyone = [grade for each in (graded, *earlier.values()) for grade in _compared(each)]
    seen = ([grade.student.label, grade.attempt.id, grade.checked] for grade in everyone)
    compared = digest([state.checker, *seen])
    pages = [graded.folder / name for name in ("similar.csv", "similar.html")]
    if state.copying.get("of") == compared and all(page.exists() for page in pages):
        return
    from labkit.classroom.similarity import Finding, report_copies
    from labkit.grading.checks.by_hand import whose_numbers, worked_answers

    works, worked = [_work(graded, grade, lab) for grade in grades], {}
    for grade in grades:
        variant = lab.variant_from(grade.student.variant)
        worked[grade.student.id] = worked_answers(lab, variant)
    findings, state.by_hand_of = [], {}
    for grade in grades:
        student_id = grade.student.id
        others = whose_numbers(lab, grade.verdicts, worked)
        for other in others:
            owner = graded.grades[other].student.label
            state.by_hand_of.setdefault(grade.attempt.key, []).append(owner)
            text = f"The values that {grade.student.label} worked by hand are those of {owner}."
            findings.append(Finding(student_id, other, text, "weak" if others[1:] else "strong"))
    for name, old in earlier.items():
        for work in (_work(old, grade, lab) for grade in _compared(old)):
            aliases = [work.id, *work.aliases]
            works.append(replace(work, id=f"{name}/{work.id}", aliases=aliases, earlier=True))
    reference = None if state.outline.project else filled(lab, variant, True)
    found = report_copies(graded.folder, lab.title, works, reference, findings)
    state.copying = {"of": compared, "summary": found.summary, "alarm": found.alarm}
    graded.recount()


def _compared(graded: GradedClass) -> list[Grade]:
    """An attempt that is still being marked may come to count before the next comparison."""
    return [grade.to_mark for grade in graded.grades.values()]


def _work(graded: GradedClass, grade: Grade, lab: Lab) -> "Work":
    from labkit.classroom.similarity import Work

    student, notebook = grade.student, _notebook(graded, grade)
    handout = filled(lab, lab.variant_from(student.variant), False)
    handout = with_install_cell(handout, address_in(notebook) if notebook else None)
    aliases = [*student.other_ids, *filter(None, [student.email])]
    return Work(student.id, student.name, notebook, handout, student.problem, aliases)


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
