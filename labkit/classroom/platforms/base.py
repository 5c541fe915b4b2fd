"""The interface of a platform, and the things that pass through it."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from labkit.classroom import ClassroomError
from labkit.classroom.sheets import Sheet, number

# Headings as `sheets.label` reduces them, best first.
ID = (
    *("id", "studentid", "idnumber", "studentnumber", "studentno", "matriculationnumber"),
    *("sisuserid", "userid", "username", "login", "sisloginid", "netid", "identifier"),
    *("matrikelnummer", "ідентифікатор", "идентификатор", "логін", "логин"),
)


@dataclass
class Person:
    """One row of a roster. On a platform's sheet, `id` is the number in its file names."""

    id: str
    name: str = ""
    email: str = ""
    platform: str = "plain"
    other_ids: list[str] = field(default_factory=list)
    group: str = ""

    @property
    def label(self) -> str:
        """The ID and the name, for messages."""
        return self.id if self.name in ("", self.id) else f"{self.id} {self.name}"


@dataclass(frozen=True)
class Standing:
    """What a platform says of a student's work, with its own words as `text`. None is unknown."""

    text: str = ""
    submitted: bool | None = None
    draft: bool = False
    days_late: int | None = 0  # begun days
    sent: str = ""  # when the newest hand-in was made or last changed, as the platform spells it
    reopened: bool = False  # whether it waits for another hand-in
    extended: bool = False  # whether the student has an extension
    late_by: float = 0  # days and parts of a day, where the platform tells them


@dataclass(frozen=True)
class Sender:
    """What a platform wrote in front of a file's name. Under blind marking, `name` is empty."""

    platform: str
    id: str
    name: str
    late: bool | None = None  # None if the name does not tell
    folder: str = ""  # where a file for this sender goes, in a zip to upload
    certain: bool = True  # False if a student might have named a file so by chance


@dataclass
class Roster:
    """A sheet, from its header row down, and the person in each row that holds one."""

    platform: "Platform"
    sheet: Sheet
    people: dict[int, Person]
    standings: dict[int, Standing] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Change:
    """What to send for one row. None leaves a cell as it is, and "" erases a comment."""

    row: int
    grade: float | None
    comment: str | None
    keeps_comment: bool = False  # whether the platform holds one that must stay untouched


@dataclass
class Column(ABC):
    """The place in a platform's sheet where a lab's grades stand."""

    sheet: Sheet
    title: str
    maximum: str  # as the platform spells it, such as "100,00"
    notes: list[str] = field(default_factory=list)

    @property
    def identity(self) -> str:
        """What tells this column from the sheet's others."""
        return ""

    @property
    def decimals(self) -> int:
        """How many decimals of a grade the sheet shows."""
        return 2

    @abstractmethod
    def grade(self, row: int) -> str:
        """Give the grade that the platform holds, as it spells it."""

    def comment(self, row: int) -> str | None:
        """Give the comment that the platform holds, or None if its sheet carries no comments."""
        return None

    def closed(self, row: int) -> str:
        """Say why the platform would drop a grade for this row, if it would."""
        return ""

    def overridden(self, row: int) -> bool:
        """Tell whether a grade that the sheet does not show may count on the platform."""
        return False

    @abstractmethod
    def write(self, changes: list[Change], path: Path, saved: float) -> list[Path]:
        """Write what makes these changes and no others, as `path` and any files beside it.

        The sheet was `saved` at that time, or 0 if it is not known when.
        """

    def scaled(self, share: float) -> float:
        """Turn a share of the lab's points into the platform's, which has no room for a bonus."""
        return round(min(share, 1) * (number(self.maximum) or 0), 2)

    def spelled(self, grade: float) -> str:
        """Spell a grade with the platform's decimal sign."""
        return f"{grade:.2f}".replace(".", "," if "," in self.maximum else ".")


class Platform(ABC):
    """A kind of class list, with the downloads and uploads that go with it."""

    name: str  # that of its file
    order = 0  # of trying a sheet or a path; the plain list, which takes any sheet, is last
    ids_last = True  # whether a person has the same ID in every assignment
    keeps_newer = False  # whether its import skips what was entered after the sheet was saved
    upload = ""  # the name of the sheet to upload
    advice = ""  # how to upload it and do no harm

    @abstractmethod
    def roster(self, sheet: Sheet) -> Roster | None:
        """Read the class, or give None if the sheet is not this platform's."""

    def sender(self, path: str) -> Sender | None:
        """Read a path of a download, or give None if it is not in this platform's form."""
        return None

    def saved(self, path: Path) -> float:
        """Say when a sheet was downloaded, by this computer's clock; 0 if that is not known."""
        return path.stat().st_mtime

    def folder(self, person: Person) -> str:
        """Name the folder that reaches a person, if the platform hands out a zip of files."""
        return ""

    def cautions(self, roster: Roster) -> list[str]:
        """Say what could keep notebooks from students. Raise if the assignment cannot work."""
        return []

    def column(self, roster: Roster, names: list[str], points: float, title: str | None) -> Column:
        """Find the place for grades: by the instructor's `title`, or else by the lab's `names`."""
        raise ClassroomError(
            f"{roster.sheet.name} is a plain list, not a platform's worksheet or gradebook. "
            "Give that just as it was downloaded."
        )


def is_address(cell: str) -> bool:
    """Tell an e-mail address by its shape."""
    return len(cell) < 255 and bool(re.fullmatch(r"[^\s@]+@[\w.-]+", cell))


def other_ids(sheet: Sheet, row: int, columns: list[int], main: str) -> list[str]:
    """Give what else the `columns` of IDs call a person."""
    return [other for column in columns if (other := sheet.cell(row, column)) not in ("", main)]
