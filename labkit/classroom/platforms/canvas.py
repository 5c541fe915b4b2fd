"""Canvas: a course's gradebook, and an assignment's download."""

import re
import time
from dataclasses import dataclass
from pathlib import Path

from labkit._csv import as_text
from labkit.classroom import ClassroomError
from labkit.classroom.platforms import base
from labkit.classroom.platforms.base import Change, Column, Person, Roster, Sender
from labkit.classroom.sheets import Sheet, label, number, tidy, write_sheet

NAMED = re.compile(r"(?:^|/)([^/]*?)(_LATE|_late)?_(\d+)_\d+_[^/]+(?:/.*)?$")
ANONYMOUS = re.compile(r"(?:^|/)(LATE_)?anon_(LATE_)?([0-9A-Za-z]+)_")
EXPORTED = re.compile(r"\d{4}-\d\d-\d\dT\d{4}")  # how the name of an export begins
ZONES_SECONDS = 14 * 3600  # That time is in the teacher's zone, and this clock may be in another.
ASSIGNMENT = re.compile(r"(.*?) ?[(（](\d+)[)）]")


@dataclass(kw_only=True)
class Assignment(Column):
    """One assignment's column of a gradebook. `index` is None if the upload is to create it."""

    index: int | None

    @property
    def identity(self) -> str:
        """The title, without the number that Canvas adds once the assignment exists."""
        return ASSIGNMENT.sub(r"\1", tidy(self.title))

    def grade(self, row: int) -> str:
        """Give the grade that Canvas holds."""
        return self.sheet.cell(row, self.index)

    def closed(self, row: int) -> str:
        """Tell a cell that Canvas does not import."""
        why = "Canvas shows N/A, as for an anonymous assignment not yet posted, and would drop it"
        return why * (self.grade(row) == "N/A")

    def write(self, changes: list[Change], path: Path, saved: float) -> list[Path]:
        """Write who is who and our column. Canvas leaves alone every column that is not there."""
        width = (self.sheet.column("section") or 0) + 1
        rows = [[*self.sheet.rows[0][:width], self.title]]
        rows.append(["    Points Possible", *[""] * (width - 1), self.maximum])
        rows += [
            [*map(as_text, self.sheet.rows[change.row][:width]), self.spelled(change.grade)]
            for change in changes
            if change.grade is not None
        ]
        write_sheet(path, rows, ";" if self.sheet.separator == ";" else ",", self.sheet.bom)
        return [path]


class Canvas(base.Platform):
    """Canvas knows a person by one number throughout."""

    name = "canvas"
    order = 1  # Its file names are the easier to match by chance.
    upload = "canvas-gradebook.csv"
    advice = "Import it now: it would replace any of these grades entered in Canvas meanwhile."

    def roster(self, sheet: Sheet) -> Roster | None:
        """Read a gradebook, with names in one column or in two."""
        table = sheet.from_header(
            lambda labels: (
                {"id", "section"} <= set(labels)
                and ("student" in labels or {"lastname", "firstname"} <= set(labels))
            )
        )
        if table is None:
            return None
        names = table.columns("student") or table.columns("lastname", "firstname")
        ids, main, roster = table.columns(*base.ID), table.column("id"), Roster(self, table, {})
        for row in range(1, len(table.rows)):
            user, name = table.cell(row, main), ", ".join(table.cell(row, n) for n in names)
            others = base.other_ids(table, row, ids, user)
            if not user and label(name) in ("", "pointspossible"):
                continue  # The maxima and the posting policy have rows of their own.
            if name in ("Student, Test", "Test Student"):
                roster.notes.append(f"{table.place(row)}: Canvas's Test Student is left out.")
                continue
            email = next(filter(base.is_address, others), "")
            roster.people[row] = Person(user, name, email, self.name, others)
        return roster

    def sender(self, path: str) -> Sender | None:
        """Read a file's name in a download.

        >>> sender = PLATFORM.sender("001student_LATE_52_90817_lab.ipynb")
        >>> sender.id, sender.name, sender.late
        ('52', '001student', True)
        """
        if found := ANONYMOUS.search(path):
            return Sender(self.name, f"anon {found[3]}", "", late=bool(found[1] or found[2]))
        if found := NAMED.search(path):
            return Sender(self.name, found[3], found[1], late=bool(found[2]), certain=False)
        return None

    def saved(self, path: Path) -> float:
        """Go by the time in the export's name, since a copy of an old file looks new."""
        try:
            named = time.mktime(time.strptime(EXPORTED.findall(path.name)[0], "%Y-%m-%dT%H%M"))
        except (IndexError, ValueError):
            return 0
        return time.time() if abs(time.time() - named) < ZONES_SECONDS else 0

    def column(self, roster: Roster, names: list[str], points: float, title: str | None) -> Column:
        """Find the assignment with exactly this title or number, or plan a new one."""
        sheet, notes = roster.sheet, []
        index = _assignment(sheet, [title] if title else names, must_exist=bool(title))
        possible = [n for n, row in enumerate(sheet.rows) if "pointspossible" in map(label, row)]
        maximum = sheet.cell(possible[0], index) if possible else ""
        heading = names[0] if index is None else sheet.rows[0][index]
        if index is None:
            notes.append(
                f"{sheet.name} has no assignment {heading!r}, so the upload creates one. "
                "To fill in an existing assignment, run again with --column TITLE."
            )
        elif not number(maximum):
            raise ClassroomError(
                f"{sheet.name} gives no 'Points Possible' for {heading!r}. "
                "Set the assignment's points in Canvas, and export the gradebook again."
            )
        return Assignment(sheet, heading, maximum or f"{points:g}", notes, index=index)


def _assignment(sheet: Sheet, wanted: list[str], must_exist: bool) -> int | None:
    headings = (ASSIGNMENT.fullmatch(tidy(cell).casefold()) for cell in sheet.rows[0])
    titles = {column: match for column, match in enumerate(headings) if match}
    exact = {tidy(name).casefold() for name in wanted}
    found = [column for column, match in titles.items() if exact & {match[0], *match.groups()}]
    near = any(name in match[1] for name in exact for match in titles.values())
    if len(found) > 1 or (not found and (must_exist or near)):
        raise ClassroomError(
            f"{len(found) or 'No'} assignments in {sheet.name} are called exactly {wanted[0]!r}. "
            "Give the title or number of one with --column: "
            + "; ".join(sheet.rows[0][column] for column in titles)
        )
    return found[0] if found else None


PLATFORM = Canvas()
