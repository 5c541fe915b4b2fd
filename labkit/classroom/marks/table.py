"""marks.csv: the journal as a table to edit by hand.

Each row's key says which attempt the row shows, and has a stamp of the edits that it was written
from. A cell that differs from those is a new edit, for that attempt. So an old copy, saved again or
merged, undoes nothing that was entered in the meantime, and marks no work that came since.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from labkit._csv import as_text
from labkit.classroom import ClassroomError
from labkit.classroom.files import FORMAT, digest
from labkit.classroom.marks.fields import checked
from labkit.classroom.marks.journal import Edit, Journal, Value, current, live, values
from labkit.classroom.marks.subjects import Subjects, Work
from labkit.classroom.release.record import Recipient
from labkit.classroom.sheets import Sheet, label, points, read_sheet, write_sheet

NAME = "marks.csv"
KEY = re.compile(r"k[0-9a-f]{10}(-[0-9a-f]{0,8}(-[0-9a-f]+\.\d+)?)?")


@dataclass(frozen=True)
class Shown:
    """What a student's row is to show: one attempt, and the edits that stand for it."""

    work: Work
    attempt: str  # in words
    edits: dict[str, list[Edit]]


def key_of(lab: str, student: str) -> str:
    """Name a row in a way that survives a spreadsheet, which turns 007 into 7, 1-2 into a date."""
    return "k" + hashlib.sha256(f"{lab}\n{student}".encode()).hexdigest()[:10]


def spelled(value: Value) -> str:
    """Spell a field's value."""
    return value if isinstance(value, str) else points(value)


def _cell(edits: list[Edit]) -> str:
    found = values(edits)
    if len(found) > 1:
        return "conflict: " + " or ".join(spelled(value) or "nothing" for value in found)
    return spelled(found[0]) if found else ""


def _stamps(history: list[Edit]) -> list[str]:
    """Give the stamp of a row before any of a student's edits, and after each."""
    return list(accumulate(history, lambda stamp, edit: digest([stamp, edit.id])[:8], initial=""))


class Table:
    """A marks.csv, or a new one if there is none. `fields` is from `Outline.fields`."""

    def __init__(
        self, path: Path, lab: str, students: list[Recipient], fields: dict[str, float | None]
    ) -> None:
        self.path, self._lab, self._fields = path, lab, fields
        self._students = {student.id: student for student in students}
        self._by_key = {key_of(lab, student): student for student in self._students}
        self._whole = read_sheet(path) if path.exists() else Sheet(NAME, [["id"]], [1], [1])
        sheet = self._whole.from_header(
            lambda labels: any(re.fullmatch(r"id|keyformat\d+", each) for each in labels)
        )
        if sheet is None:
            raise ClassroomError(f"{path} has lost its header row. Undo that in your spreadsheet.")
        if len(sheet.columns("score", "maxscore", "status")) == 3:
            raise ClassroomError(f"{path} is a grades.csv, which holds results. Give marks.csv.")
        self.sheet, self.notes = sheet, list[str]()
        self._columns = self._find_columns()
        self._rows = self._find_rows()

    def _find_columns(self) -> dict[str, int]:
        sheet, columns = self.sheet, dict[str, int]()
        by_label = {label(name): name for name in ("id", "name", "attempt", "key", *self._fields)}
        for column, heading in enumerate(sheet.rows[0]):
            version = re.fullmatch(r"keyformat(\d+)", label(heading))
            if version and int(version[1]) > FORMAT:
                raise ClassroomError(
                    f"{self.path} is in format {version[1]}. Upgrade labkit to read it."
                )
            name = by_label.get(label(heading) if label(heading) in by_label else _bare(heading))
            if name in columns:
                raise sheet.error(0, f"there are two columns for {name!r}. Rename or delete one.")
            if name is not None:
                columns[name] = column
            elif any(sheet.cells(column)):
                self.notes.append(
                    f"{self.path}: column {column + 1}, {heading!r}, is kept but not used."
                )
        return columns

    def _find_rows(self) -> dict[str, list[int]]:
        """Give each student's rows, with the one that holds the marks first."""
        rows: dict[str, list[int]] = {}
        for row in range(1, len(self.sheet.rows)):
            self._check_shape(row)
            if (student := self._owner(row)) is None:
                continue
            earlier = rows.setdefault(student, [])
            if earlier and {} != self._entered(earlier[0]) != self._entered(row) != {}:
                problem = f"{student!r} has marks in an earlier row too. Keep one row."
                raise self.sheet.error(row, problem)
            earlier.insert(0 if self._entered(row) else len(earlier), row)
        return rows

    def _check_shape(self, row: int) -> None:
        """Refuse a row whose cells have slid sideways, which would make a comment's 2 a total."""
        sheet, key = self.sheet, self._columns.get("key")
        beyond = sheet.rows[row][sheet.widths[0] : sheet.widths[row]]
        keys = [n for n, cell in enumerate(sheet.rows[row]) if KEY.fullmatch(cell.strip())]
        uneven = beyond and self._entered(row) and (any(beyond) or not keys)
        if uneven or (key is not None and keys and key not in keys):
            raise sheet.error(
                row,
                "its cells do not line up with the headings. Put quotation marks round a comment "
                f"that has a {sheet.separator!r} in it, and give each column a heading.",
            )

    def _owner(self, row: int) -> str | None:
        sheet, key = self.sheet, self._text(row, "key").lower()
        typed = sheet.cell(row, self._columns.get("id"))
        student = self._by_key.get(key[:11]) if key else typed * (typed in self._students)
        if not student:
            if self._entered(row):
                raise sheet.error(row, f"{typed!r} is no student of this release of the lab.")
            return None
        if typed in self._students and typed.lstrip("0") != student.lstrip("0"):
            raise sheet.error(
                row,
                f"the ID is {typed!r}, but the key is that of {student!r}. Was one column "
                "sorted without the others? Undo that, or empty the key to go by the ID.",
            )
        return student

    def _text(self, row: int, name: str) -> str:
        cell = self.sheet.rows[row][self._columns[name]] if name in self._columns else ""
        return re.sub(r"^'(?=[-=+@])", "", cell.strip())

    def _entered(self, row: int) -> dict[str, str]:
        return {name: text for name in self._fields if (text := self._text(row, name))}

    def changes(
        self,
        journal: Journal,
        subjects: Mapping[str, Subjects],
        works: Mapping[str, Work],
        by: str,
        ours: bool = True,
    ) -> Iterator[tuple[int, Edit]]:
        """Give each cell that was typed since its row was written, with the row.

        A row of ours that has no key is for the present `works`. A table that is not `ours` is
        another marker's copy, which has not seen what we typed; `by` tells it from other copies.
        """
        for student, (row, *_) in self._rows.items():
            key, history = self._text(row, "key").lower(), journal.history.get(student, [])
            stamp, _, named = key[12:].partition("-")
            work = subjects[student].work(named) if key or not ours else works[student]
            origin = key[12:] if ours else f"{by} {key[12:]}"
            stamps = _stamps(history)
            shown = stamps.index(stamp) if stamp in stamps else 0
            if ours:
                typed_before = [edit for edit in history[shown:] if edit.stamp == origin]
            else:
                typed_before = [edit for edit in live(history[shown:]) if edit.by == by]
            seen = current(history[:shown] + typed_before)
            if named:  # An earlier format showed a mark whatever work it was given for.
                own = subjects[student].own(seen, work.attempt)
                seen = {
                    name: [e for e in edits if e.stamp == origin] or own.get(name, [])
                    for name, edits in seen.items()
                }
            now = subjects[student].own(current(history), work.attempt)
            for name in filter(self._columns.__contains__, self._fields):
                if not self._differs(row, name, edits := seen.get(name, [])):
                    continue
                value, earlier = self._value(row, name), tuple(edit.id for edit in edits)
                # A blank may be a third marker's, whose copy was saved under the same name.
                unsure = value is None and any(edit in typed_before for edit in edits)
                if ours or not (unsure or [value] == values(now.get(name, []))):
                    yield row, Edit(student, name, value, str(work), by, earlier, origin)

    def _value(self, row: int, name: str) -> Value:
        try:
            return checked(name, self._text(row, name), self._fields)
        except ClassroomError as error:
            raise self.sheet.error(row, str(error)) from None

    def _differs(self, row: int, name: str, edits: list[Edit]) -> bool:
        if self._text(row, name) == _cell(edits):
            return False
        return [self._value(row, name)] != (values(edits) or [None])

    def write(self, journal: Journal, shown: Mapping[str, Shown]) -> None:
        """Bring the file up to date, if it is not."""
        behind = any(self._is_behind(student, shown[student]) for student in self._students)
        total = self.sheet.cell(0, self._columns.get("total"))
        rescaled = "(max" in total and total != self._heading("total")
        if not (behind or rescaled):
            return
        titles = self._whole.rows[: -len(self.sheet.rows)]
        rows = [list(row) for row in self.sheet.rows]
        for name in ("id", "name", *self._fields, "attempt", "key"):
            if name not in self._columns:
                self._columns[name] = len(rows[0])
                rows = [[*row, ""] for row in rows]
            rows[0][self._columns[name]] = self._heading(name)
        for student, each in shown.items():
            stamp = _stamps(journal.history.get(student, []))[-1]
            cells = {name: _cell(each.edits.get(name, [])) for name in self._fields}
            cells |= {"id": student, "name": self._students[student].name, "attempt": each.attempt}
            cells["key"] = f"{key_of(self._lab, student)}-{stamp}-{each.work}"
            if student not in self._rows:
                self._rows[student] = [len(rows)]
                rows.append([""] * len(rows[0]))
            for row in self._rows[student]:
                for name, text in cells.items():
                    rows[row][self._columns[name]] = text
        write_sheet(
            self.path, (list(map(as_text, row)) for row in titles + rows), self.sheet.separator
        )

    def _is_behind(self, student: str, shown: Shown) -> bool:
        if student not in self._rows:
            return True
        row = self._rows[student][0]
        if not self._text(row, "key").lower().endswith(f"-{shown.work}"):
            return True
        try:
            return any(self._differs(row, name, shown.edits.get(name, [])) for name in self._fields)
        except ClassroomError:  # Not typed, or `changes` had refused it: a conflict since settled.
            return True

    def _heading(self, name: str) -> str:
        if name == "key":
            return f"key (format {FORMAT})"
        maximum = self._fields.get(name)
        return name if maximum is None or name == "days late" else f"{name} (max {maximum:g})"


def _bare(heading: str) -> str:
    """Give the label of a heading without what stands in brackets at its end."""
    return label(re.sub(r"[(（][^(（]*$", "", heading))
