"""A graded class that stays open while other tabs, commands and spreadsheets change its folder."""

from dataclasses import replace
from pathlib import Path

from labkit.classroom import ClassroomError
from labkit.classroom.files import digest
from labkit.classroom.marks.fields import checked
from labkit.classroom.marks.journal import UNDO, Edit
from labkit.classroom.marks.table import NAME, spelled
from labkit.classroom.results.cases import NOBODY, Case, Choice
from labkit.classroom.results.graded import MERGE, GradedClass
from labkit.classroom.results.state import STATE, load_state

SETTLED = "settled"
DECISIONS = ("file", "total", "days late", "exempt", "set aside", "ignore ")


def _version(path: Path) -> tuple[int, ...]:
    """Give what changes whenever a file is written; it begins with the time of that."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return (0,)
    return found.st_mtime_ns, found.st_size, found.st_ino


def case_key(case: Case) -> str:
    """Name a case by all that it says, so that a click on an outdated page settles nothing."""
    choices = [(choice.student, choice.marks, choice.attempt) for choice in case.choices]
    return digest([case.kind, case.student, case.text, choices, [f.digest for f in case.files]])


class LiveClass(GradedClass):
    """Call `catch_up` before each use. It costs three looks at the disk if nothing has changed."""

    def __init__(self, folder: Path) -> None:
        self._state_version = _version(folder / STATE)
        self._table_version: tuple[int, ...] = ()
        self.table_trouble = ""  # why marks.csv cannot be read just now
        super().__init__(folder, load_state(folder))
        self.catch_up()

    def catch_up(self) -> None:
        """Take in what a run of `labkit grade`, another desk or a spreadsheet has written."""
        if (version := _version(self.folder / STATE)) != self._state_version:
            state = load_state(self.folder)
            if state.release != self.state.release:
                raise ClassroomError(f"{self.folder} now holds another release. Open a new desk.")
            self.state, self._state_version = state, version
            self.recount()
        self._update(self.journal.refresh())
        if (version := _version(self.folder / NAME)) != self._table_version:
            self._table_version, self.table_trouble = version, ""
            try:
                self.read_table()
            except ClassroomError as error:  # A slip in the spreadsheet must not stop the marking.
                self.table_trouble = str(error)
            except OSError as error:
                self._table_version, self.table_trouble = (), f"{NAME}: {error.strerror}."

    @property
    def behind(self) -> bool:
        """Whether marks have been entered since the pages and uploads were written."""
        begun, ended = (_version(self.folder / name)[0] for name in ("grades.csv", "class.html"))
        return ended < begun or _version(self.journal.path)[0] > begun

    def enter(self, edit: Edit) -> None:
        """Enter an edit as a page made it, with the `work` and the earlier edits that it showed.

        So a mark that the page had not seen is not overwritten but becomes a conflict, and a mark
        does not pass to an attempt that has just come. An edit that is sent twice counts once.
        """
        self._enter([replace(edit, value=checked(edit.field, edit.value, self.fields))])

    def settle(self, choice: Choice, by: str = "") -> None:
        """Settle a case, or undo a step."""
        if UNDO in choice.marks:
            self.undo(str(choice.marks[UNDO]), by)
        else:
            super().settle(choice, by)

    def settled(self) -> list[Case]:
        """List the merges and decisions, newest first, each with the choice that takes it back."""
        standing = [
            edit
            for student in list(self.journal.history)
            for edits in self.journal.current(student).values()
            for edit in edits
        ]
        cases, ids = [], {edit.id for edit in standing}
        for edit in standing:  # as typed into marks.csv, or under "Tasks and total"
            if edit.value is not None and not edit.steps and edit.field.startswith(DECISIONS):
                cases.append(self._settled(edit.id, edit.student, _entered([edit])))
        for step, edits in self.journal.steps().items():
            if (label := step.partition(" ")[2]).startswith(MERGE):
                cases.append(self._settled(step, NOBODY, f"{label}. Entries: {len(edits)}."))
            elif any(edit.id in ids for edit in edits):
                cases.append(self._settled(step, edits[0].student, _entered(edits)))
        return cases[::-1]

    def _settled(self, step: str, student: str, text: str) -> Case:
        files = [file for file in self.state.files if file.path in text]
        student *= student in self.grades
        return Case(SETTLED, student, text, "", [Choice("Undo", student, {UNDO: step})], files)


def _entered(edits: list[Edit]) -> str:
    if edits[0].student == NOBODY:
        return f"Ignored: {edits[0].field.split(' ', 2)[2]}."
    return "; ".join(f"{e.field} {spelled(e.value)[:200] or 'cleared'}" for e in edits) + "."
