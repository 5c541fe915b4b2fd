"""The class as the page holds it: a row of marks for each student, sent again when it changes."""

from typing import Any

from labkit.classroom.desk.live import LiveClass
from labkit.classroom.desk.names import Names
from labkit.classroom.desk.views import Viewer
from labkit.classroom.files import digest
from labkit.classroom.intake.submissions import Submission
from labkit.classroom.marks.table import spelled
from labkit.classroom.results.cases import cases_of
from labkit.classroom.results.counting import outcome
from labkit.classroom.results.grades import Grade
from labkit.classroom.sheets import points


class Rows:
    """Numbers each change to the class, so that a page can ask for what came after its last."""

    def __init__(self, graded: LiveClass) -> None:
        self.graded, self.revision = graded, 0
        self._state = graded.state
        self.names = Names(graded.state)
        self._changed: dict[str, tuple[Grade, int, int]] = {}  # at which revision; its cases

    def catch_up(self) -> None:
        """Follow the folder. A grade that has been worked out again is a new object."""
        self.graded.catch_up()
        if self._state is not self.graded.state:
            self._state, self.names = self.graded.state, Names(self.graded.state)
        for student, grade in self.graded.grades.items():
            if student not in self._changed or self._changed[student][0] is not grade:
                self.revision += 1
                self._changed[student] = grade, self.revision, len(list(cases_of(grade)))

    def since(self, revision: int, viewer: Viewer) -> dict[str, Any]:
        """Give the rows that changed after a revision, and how the class stands."""
        graded, rows, held = self.graded, [], len(self.graded.unmatched)
        for place, student in enumerate(graded.grades):
            grade, changed, cases = self._changed[student]
            held += cases
            if changed > revision:
                rows.append(self._row(grade, viewer) | {"place": place, "cases": cases})
        news = {"revision": self.revision, "rows": rows, "held": held, "behind": graded.behind}
        return news | {"lab": self._lab(), "trouble": viewer.told(graded.table_trouble)}

    def _lab(self) -> dict[str, Any]:
        outline, state = self.graded.outline, self.graded.state
        parts = [
            {"name": q.name, "title": q.title, "field": f"answer {q.name}"}
            | {"comment": f"comment {q.name}"}
            for q in outline.pointed
        ] or [{"name": "", "title": "The report", "field": "report", "comment": "comment"}]
        if state.rules.defence:
            parts.append({"name": "", "title": "Defence", "field": "defence", "comment": "comment"})
        return {
            "title": outline.title,
            "parts": parts,
            "most": self.graded.fields,
            "maximum": state.maximum,
            "tasksOnly": state.rules.tasks_only,
            "groups": sorted({state.group_of(student) for student in state.students} - {""}),
            "id": digest([state.release, str(self.graded.folder.resolve())]),
        }

    def _row(self, grade: Grade, viewer: Viewer) -> dict[str, Any]:
        student = grade.student.id
        excused = grade.marks.exempt or (grade.final and grade.marks.total is not None)
        files = [file for each in grade.attempts for file in each.attempt.files]
        return {
            "key": self.names.keys[student],
            "label": viewer.label(student),
            "number": self.names.numbers[student],
            "group": self.graded.state.group_of(grade.student),
            "status": "exempt" if grade.marks.exempt else grade.status,
            "settled": bool(excused),
            "tasks": points(sum(grade.tasks.values())) if grade.tasks else "",
            "score": points(grade.score),
            "final": grade.final,
            "attempts": [self._attempt(each, grade, viewer, files) for each in grade.attempts],
            "toMark": grade.to_mark.attempt.id,
        }

    def _attempt(
        self, each: Grade, grade: Grade, viewer: Viewer, files: list[Submission]
    ) -> dict[str, Any]:
        student, attempt = grade.student.id, each.attempt
        job, counts = self.graded.job(student, attempt), attempt is grade.attempt
        marks = {
            name: [{"id": e.id, "value": spelled(e.value), "by": e.by} for e in edits]
            for name, edits in self.graded.edits(student, attempt.id).items()
            if name != "file"  # A path would give a hidden name away.
        }
        remarks = (grade if counts else each).remarks
        return {
            "attempt": attempt.id,
            "outcome": outcome(each),
            "briefly": _briefly(each, counts and grade.final),
            "work": str(self.graded.work(student, attempt.id)),
            "checked": each.checked,
            "result": job.result.stem if job and job.result.exists() else "",
            "marks": marks,
            "remarks": viewer.told(" ".join(remarks), student, files),
        }


def _briefly(attempt: Grade, counts: bool) -> str:
    if attempt.set_aside or attempt.score is None:
        return "set aside" if attempt.set_aside else attempt.status
    return points(attempt.score) + (", counts" if counts else "" if attempt.final else " so far")
