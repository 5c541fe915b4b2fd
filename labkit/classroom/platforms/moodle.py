"""Moodle: an assignment's grading worksheet, its download, and its zip of feedback files.

Moodle translates a worksheet's headings, so outside English a column is known by its place: the
identifier, the name and address unless marking is blind, the status, the group if any, the grade,
its maximum, the workflow state if any, whether it can be changed, two dates, and the comments.
"""

import html
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from labkit._csv import as_text
from labkit.classroom import ClassroomError
from labkit.classroom.platforms import base
from labkit.classroom.platforms.base import Change, Column, Person, Roster, Sender, Standing
from labkit.classroom.sheets import Sheet, number, write_sheet

FOLDER = re.compile(r"(?:^|/)(([^/]*?)_(\d+)_assignsubmission_)([a-z]+)(_?/|_)")
DATE = re.compile(r"\d{4}.{0,40}\d[:.h]\d\d")
REOPENED = "reopened|повторно|знову|відновлен|возобновл|erneut|rouvert|réouvert|reabiert"
# How a unit of lateness begins in English, Ukrainian and Russian, and its length in days.
UNITS = {
    "year": 365.0,
    "day|дн|ден|доб": 1.0,
    "hour|год|час": 1 / 24,
    "min|хв|мин": 1 / 1440,
    "sec|сек": 1e-5,
}


@dataclass(frozen=True)
class Layout:
    """The columns of a worksheet. None is a column that it does not have."""

    identifier: int
    name: int | None
    status: int | None
    group: int | None
    grade: int | None  # None also if the grade is not in points
    maximum: int | None
    workflow: int | None
    changeable: int | None
    submitted: int | None
    graded: int | None
    comments: int | None


def _layout(sheet: Sheet) -> Layout | None:
    identifier = sheet.column("identifier")
    if identifier is None or sheet.column("grade") is None:
        return _translated_layout(sheet)
    labels = ["fullname", "status", "group", "grade", "maximumgrade", "markingworkflowstate"]
    labels += ["gradecanbechanged", "lastmodifiedsubmission", "lastmodifiedgrade"]
    return Layout(identifier, *map(sheet.column, [*labels, "feedbackcomments"]))


def _translated_layout(sheet: Sheet) -> Layout | None:
    columns = [sheet.cells(column) for column in range(len(sheet.rows[0]))]
    dates = [n for n, cells in enumerate(columns) if all(c == "-" or DATE.search(c) for c in cells)]
    if len(dates) < 2 or dates[-2] < 4:
        return None
    submitted, graded = dates[-2:]
    grade = next((n for n in (submitted - 3, submitted - 4) if _holds_points(columns, n)), None)
    statuses = [n for n in range(1, submitted) if all(" -" in cell for cell in columns[n])]
    status = next(iter(statuses), None)
    # The name is second, unless marking is blind and the status stands there.
    named = status != 1 and (grade or submitted) > 2
    workflow = submitted - 2 if grade == submitted - 4 else None
    group = None  # Under a workflow, a marker's name may stand where a group's does.
    if status and grade and not workflow and status + 1 < grade:
        cells = columns[status + 1]
        group = status + 1 if all(cell and not DATE.search(cell) for cell in cells) else None
    comments = graded + 1 if graded + 1 < len(columns) and sheet.rows[0][graded + 1] else None
    maximum = grade and grade + 1
    first = 0, 1 if named else None, status, group, grade, maximum, workflow
    return Layout(*first, submitted - 1, submitted, graded, comments)


def _holds_points(columns: list[list[str]], column: int) -> bool:
    maxima = set(map(number, columns[column + 1]))
    grades = [number(cell) for cell in columns[column] if cell]
    return column > 1 and len(maxima) == 1 and all(maxima) and None not in grades


def _standing(status: str, submitted: str) -> Standing:
    """Read a status, which is the only place where Moodle tells of lateness and drafts.

    >>> _standing("Submitted for grading - 2 days 3 hours late -  - ", "today").days_late
    3
    """
    parts = [part for part in re.split(r"(?:^| )[-–—](?= |$)", status) if part.strip()]
    text = ", ".join(part.strip() for part in parts)
    draft = bool(re.match("draft|чернетка|черновик|entwurf|brouillon|borrador", text, re.I))
    # A part with a number in it is a span of time, unless it is the date of an extension.
    spans = [part for part in parts[1:] if re.search(r"\d", part) and not DATE.search(part)]
    sent = submitted != "-" if submitted else None
    span, time = _days(spans[0]) if spans and sent is not False else 0, submitted * bool(sent)
    extended = any(DATE.search(part) for part in parts[1:])
    if re.match(REOPENED, text, re.I):  # Its time and lateness are those of the reopening.
        return Standing(text, False, sent=time, reopened=True)
    days = None if span is None else math.ceil(span)
    return Standing(text, sent, draft, days, time, extended=extended, late_by=span or 0)


def _days(span: str) -> float | None:
    days = 0.0
    for count, word in re.findall(r"(\d{1,4})\s*(\w*)", span):
        unit = next((size for start, size in UNITS.items() if re.match(start, word)), None)
        if unit is None:
            return None
        days += int(count) * unit
    return days


@dataclass(kw_only=True)
class Worksheet(Column):
    """The grades and comments of a worksheet."""

    layout: Layout

    @property
    def decimals(self) -> int:
        """As many as the maximum has: it is a setting of the course's gradebook."""
        return len(self.maximum.replace(",", ".").partition(".")[2])

    def grade(self, row: int) -> str:
        """Give the grade that Moodle holds."""
        return self.sheet.cell(row, self.layout.grade)

    def comment(self, row: int) -> str | None:
        """Give the comment that Moodle holds, which it exports without its markup."""
        comments = self.layout.comments
        return None if comments is None else self.sheet.cell(row, comments)

    def overridden(self, row: int) -> bool:
        """Tell a grade that cannot be changed. In most languages, "no" begins with an n."""
        return self.sheet.cell(row, self.layout.changeable).casefold().startswith(("n", "н"))

    def closed(self, row: int) -> str:
        """Tell a grade that is locked, or overridden in the course's gradebook."""
        return "its grade is locked or overridden in Moodle's gradebook" * self.overridden(row)

    def write(self, changes: list[Change], path: Path, saved: float) -> list[Path]:
        """Write the changed rows. Moodle skips a blank grade, but a blank comment erases one.

        So a row whose comment must stay goes into a file with no column of comments.
        """
        if all(change.comment is None for change in changes):
            return [self._write(changes, path, saved, with_comments=False)]
        others = [change for change in changes if not change.keeps_comment]
        written = [self._write(others, path, saved, with_comments=True)]
        if keeping := [change for change in changes if change.keeps_comment]:
            written.append(self._write(keeping, path.with_stem(f"{path.stem}-2"), saved, False))
        return written

    def _write(self, changes: list[Change], path: Path, saved: float, with_comments: bool) -> Path:
        rows, comments = [list(self.sheet.rows[0])], self.layout.comments
        for change in changes:
            row = [as_text(cell) for cell in self.sheet.rows[change.row]]
            row[self.layout.grade or 0] = "" if change.grade is None else self.spelled(change.grade)
            if saved and (graded := self.layout.graded) is not None:
                row[graded] = _unchanged_since(row[graded], saved)
            if comments is not None:
                # Moodle reads this column as HTML, which also keeps a leading sign from a formula.
                lines = html.escape(change.comment or "", quote=False).splitlines()
                row[comments] = f"<p>{'<br>'.join(lines)}</p>" if lines else ""
            # Moodle takes a backslash for an escape, and then rejects the whole sheet.
            rows.append([cell.replace("\\", "&#92;") for cell in row])
        if comments is not None and not with_comments:
            rows = [row[:comments] + row[comments + 1 :] for row in rows]
        write_sheet(path, rows, ",", self.sheet.bom)
        return path


def _unchanged_since(shown: str, saved: float) -> str:
    """Give the time after which a change in Moodle must make it skip our row.

    Moodle writes this cell in the teacher's language and zone, but reads it as English in the
    server's. It reads a time in UTC rightly everywhere, so we give that of the download.

    >>> _unchanged_since("понеділок, 4 січня 2027, 6:32 PM", 1799091346)
    '2027-01-04 19:35:46 UTC'
    """
    if shown == "-":  # Nothing has been entered, and Moodle then protects whatever is.
        return shown
    latest = datetime.fromtimestamp(saved, UTC)
    with suppress(ValueError):  # A copy of an old file looks new, but no zone is over 12 h behind.
        local = datetime.strptime(shown, "%A, %d %B %Y, %I:%M %p").replace(tzinfo=UTC)
        latest = min(latest, local + timedelta(hours=12))
    return f"{latest:%Y-%m-%d %H:%M:%S} UTC"


class Moodle(base.Platform):
    """Moodle numbers the participants afresh in each assignment."""

    name = "moodle"
    ids_last = False
    keeps_newer = True
    upload = "moodle-worksheet.csv"
    advice = (
        "Upload the worksheet before the zip. Do not tick 'Allow updating records'. If Moodle "
        "skips a row, it has changed since your download: give a new worksheet with --sheet."
    )

    def roster(self, sheet: Sheet) -> Roster | None:
        """Read a grading worksheet, in any language."""
        table = sheet.from_header(lambda labels: sum(map(bool, labels)) >= 4)
        if table is None or len(table.rows) < 2 or (layout := _layout(table)) is None:
            return None
        found = [re.fullmatch(r"\D+(\d+)", cell) for cell in table.cells(layout.identifier)]
        if not any(found):
            return None
        before_status = range(layout.identifier + 1, layout.status or layout.grade or 0)
        identity = table.columns("emailaddress") or before_status
        ids = [column for column in table.columns(*base.ID) if column != layout.identifier]
        roster = Roster(self, table, {})
        for row, match in enumerate(found, 1):
            if match is None:
                raise table.error(row, "this is no participant of the worksheet. Delete the row.")
            email = next(filter(base.is_address, (table.cell(row, n) for n in identity)), "")
            name, others = table.cell(row, layout.name), base.other_ids(table, row, ids, "")
            roster.people[row] = Person(match[1], name, email, self.name, others)
            status, submitted = table.cell(row, layout.status), table.cell(row, layout.submitted)
            roster.standings[row] = _standing(status, submitted)
        return roster

    def sender(self, path: str) -> Sender | None:
        """Read a path of a download, with or without folders.

        >>> PLATFORM.sender("Student 001_417_assignsubmission_file/lab (1).ipynb").id
        '417'
        """
        if not (found := FOLDER.search(path)):
            return None
        name = found[2] if len(found[2].split()) > 1 else ""  # Blind marking puts one word there.
        folder = found[1] + "file" + found[5].removesuffix("/")
        return Sender(self.name, found[3], name, folder=folder)

    def folder(self, person: Person) -> str:
        """Name a folder for Moodle, which reads only the number and splits at underscores.

        >>> PLATFORM.folder(Person("417", "../Student_001"))
        'Student 001_417_assignsubmission_file_'
        """
        harmless = " ".join(re.sub(r"[^\w'-]|_", " ", person.name[:80]).split())
        return f"{harmless or 'Participant'}_{person.id}_assignsubmission_file_"

    def cautions(self, roster: Roster) -> list[str]:
        """Refuse group submissions and scales, and warn of a marking workflow."""
        if _workable(roster.sheet).workflow is None:
            return []
        return [
            "The assignment uses a marking workflow, so students see no notebook until their "
            "state is 'Released'. Set that state for everyone, or turn the workflow off."
        ]

    def column(self, roster: Roster, names: list[str], points: float, title: str | None) -> Column:
        """Give the worksheet's one column of grades."""
        sheet, layout = roster.sheet, _workable(roster.sheet)
        heading = sheet.cell(0, layout.grade)
        return Worksheet(sheet, heading, sheet.cell(1, layout.maximum), layout=layout)


def _workable(sheet: Sheet) -> Layout:
    layout, again = _layout(sheet), "and download the worksheet again."
    assert layout is not None
    if layout.group is not None:
        raise ClassroomError(
            f"{sheet.name} has the column {sheet.rows[0][layout.group]!r}, so the assignment takes "
            "group submissions. Moodle then files work by group, but each student has a notebook "
            f"of their own. In its settings, turn off 'Students submit in groups', {again}"
        )
    if not number(sheet.cell(1, layout.maximum)):
        raise ClassroomError(
            f"{sheet.name} has no maximum grade, so the assignment is graded on a scale or not at "
            f"all. In its settings, set the grade type to Point, {again}"
        )
    return layout


PLATFORM = Moodle()
