"""What to send for one student, given what the platform's sheet shows in their cells."""

from dataclasses import dataclass, field
from pathlib import Path

from labkit.classroom.platforms.base import Change, Column
from labkit.classroom.publishing.ledger import Ledger
from labkit.classroom.results.grades import Grade
from labkit.classroom.sheets import number


@dataclass
class Uploads:
    """The files to upload, and in words what they will change and what they leave alone."""

    files: list[Path] = field(default_factory=list)
    target: str = ""
    changes: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # by student, a grade entered there
    # By student, as "grade/maximum", what the platform shows where that is not our grade.
    shown: dict[str, str] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)  # for whose newest hand-in the upload waits
    kept_comments: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Cells:
    """One student's grade and comment, here and on the platform."""

    grade: Grade
    row: int
    account: str
    column: Column
    ledger: Ledger
    overwrite: bool
    uploads: Uploads

    def change(self, policies: bool) -> Change | None:
        """Say what to send, if anything. With `policies`, the platform marks late work down."""
        grade, student, said = self.grade, self.grade.student, []
        there, scaled = self.column.grade(self.row), None
        if closed := self.column.closed(self.row):
            self.uploads.notes += [f"{student.label} is left out: {closed}."] * grade.final
            return None
        if grade.score is not None:
            scaled = self.column.scaled(grade.score / (grade.max_score or 1))
            ours = self.column.spelled(scaled)
            if policies and self._is_marked_down(there, ours):
                self._show(there)
                scaled = None
            elif not self._is_ours("grade", there, ours):
                self._keep(there, f"the grade {there or 'was erased'}, where ours is {ours}")
                return None
            elif self.ledger.offer(self.account, "grade", ours):
                said.append(f"{there or 'no grade'} -> {ours}")
            else:
                scaled = None
        elif there and not self.ledger.allows(self.account, "grade", there):
            if policies and not grade.attempt.files:
                self._show(there)
            else:
                self._keep(there, f"the grade {there}, where we have none")
        comment, keeps = self._comment()
        if comment is not None:
            said.append("a new comment" if comment else "our comment erased")
        if not said:
            return None
        self.uploads.changes.append(f"{student.label}: {', '.join(said)}")
        return Change(self.row, scaled, comment, keeps)

    def look(self) -> None:
        """Send nothing, but notice a grade that somebody has entered."""
        there = self.column.grade(self.row)
        if there and not self.ledger.allows(self.account, "grade", there):
            self._keep(there, f"the grade {there}")

    def _comment(self) -> tuple[str | None, bool]:
        """Give the comment to send, if any, and whether one that is there must stay."""
        ours, there = self.grade.marks.comment, self.column.comment(self.row)
        if there is None:
            return None, False
        if not self._is_ours("comment", there, ours):
            self.uploads.kept_comments += [self.grade.student.label] * bool(ours)
        elif self.ledger.offer(self.account, "comment", ours):
            return ours, False
        return None, bool(there)

    def _is_ours(self, part: str, there: str, ours: str) -> bool:
        if not self.ledger.allows(self.account, part, there):
            if self.ledger.shows(part, there, ours):
                self.ledger.restart(self.account, part, ours)
            elif self.overwrite:
                self.ledger.restart(self.account, part, there)
        return self.ledger.allows(self.account, part, there)

    def _is_marked_down(self, there: str, ours: str) -> bool:
        """Tell our grade for late work, less the platform's penalty.

        Any other grade that its policies may have left there becomes ours to replace.
        """
        sent, shown = number(self.ledger.known(self.account, "grade")[-1]), number(there)
        is_late = any(each.attempt.standing.days_late != 0 for each in self.grade.attempts)
        if not is_late or shown is None or self.ledger.allows(self.account, "grade", there):
            return False
        if sent == number(ours) and shown < (sent or 0):
            return True
        if sent is None or shown < sent:
            self.ledger.restart(self.account, "grade", there)
        return False

    def _keep(self, there: str, what: str) -> None:
        self.uploads.kept[self.grade.student.id] = what
        self._show(there)

    def _show(self, there: str) -> None:
        self.uploads.shown[self.grade.student.id] = f"{there}/{self.column.maximum}"
